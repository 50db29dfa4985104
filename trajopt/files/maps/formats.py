"""The table of map formats."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple, get_type_hints

from pydantic import ValidationError

from trajopt.errors import ProblemError
from trajopt.files.maps.base import Context, MapContent, Suggestions
from trajopt.files.watching import needed
from trajopt.problem.messages import explain
from trajopt.wording import Message, bad_input, join

DWG = Message("maps.dwg_drawing")


class MapFormat(NamedTuple):
    """One kind of map.

    Attributes:
        module: It has `read(file, options, context)`, where the type of `options` is the model of
            `[map]`. It is imported only when such a map is read.
        template: The lines that `trajopt new --map` adds to `[map]`.
        has_ends: It may give a start and a goal. Then its module also has `suggestions(file)`.
    """

    title: str
    suffixes: tuple[str, ...]
    module: str
    template: str
    has_ends: bool = False


FORMATS = (
    MapFormat(
        Message("maps.ros_map"),
        (".yaml", ".yml"),
        "ros",
        'unknown = "solid"            # or "free", to drive where the robot has not looked',
    ),
    MapFormat(
        Message("maps.image"),
        (".png", ".pgm", ".pbm", ".ppm", ".bmp", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".webp"),
        "images",
        "# resolution = 0.05          # the scale, in metres for each pixel; or else\n"
        "# width = 40.0               # the whole image's width in metres",
    ),
    MapFormat(
        Message("maps.dxf_drawing"),
        (".dxf",),
        "dxf",
        '# layers = ["walls"]         # by default, all that are shown\n'
        '# units = "mm"               # needed if the drawing does not say',
    ),
    MapFormat(
        Message("maps.commonroad_scenario"),
        (".xml",),
        "commonroad",
        "# planning_problem = 1       # the id of the one that gives the start and the goal",
        has_ends=True,
    ),
)


def format_of(file: Path) -> MapFormat | None:
    """Give the format that a file's suffix stands for. Raises `ProblemError` for a DWG file."""
    if file.suffix.lower() == ".dwg":
        raise bad_input("maps.dwg_then_new", dwg=DWG, file=file)
    return next((kind for kind in FORMATS if file.suffix.lower() in kind.suffixes), None)


def checked_format(file: Path) -> MapFormat:
    """Give the format of a map. Raises `ProblemError` if there is no such map."""
    if (kind := format_of(file)) is None:
        known = join((kind.title + f" ({kind.suffixes[0]})" for kind in FORMATS), "comma")
        raise bad_input("maps.unknown_kind", known=known, file=file)
    if not needed(file).is_file():
        raise bad_input("maps.no_file", file=file)
    return kind


def suggestions_for(file: Path) -> Suggestions:
    """Give what a map says about a new problem in it. Raises `ProblemError`."""
    kind = checked_format(file)
    if not kind.has_ends:
        return Suggestions()
    found: Suggestions = import_module(f"{__package__}.{kind.module}").suggestions(file)
    return found


def read_map(table: Mapping[str, Any], context: Context) -> MapContent:
    """Read the map that a `[map]` table names. Raises `ProblemError`."""
    file = Path(table["file"])
    reader = import_module(f"{__package__}.{checked_format(file).module}")
    try:
        options = get_type_hints(reader.read)["options"].model_validate(table)
    except ValidationError as error:
        raise ProblemError(explain(error, table="map")) from None
    content: MapContent = reader.read(file, options, context)
    return content
