"""DXF drawings: what is drawn in model space on the chosen layers, seen from above."""

import struct
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, ClassVar, TypeAlias

import shapely
from ezdxf.lldxf.const import DXFError
from ezdxf.math import Matrix44
from pydantic import BeforeValidator, Field

from trajopt.errors import ProblemError
from trajopt.files.maps.base import (
    READ,
    Context,
    MapContent,
    MapOptions,
    Tolerance,
    counted,
    read_bytes,
)
from trajopt.files.maps.dxf_blocks import PURGE, Placing, check_expansion
from trajopt.files.maps.dxf_file import open_drawing
from trajopt.files.maps.dxf_layers import Layer, Layers
from trajopt.files.maps.dxf_shapes import Shapes
from trajopt.files.maps.dxf_walk import Walk
from trajopt.files.maps.extent import extent_of
from trajopt.files.maps.formats import DWG
from trajopt.files.maps.scale import check_units
from trajopt.problem.schema import Name
from trajopt.problem.units import UNITS, UnitName
from trajopt.wording import Message, bad_input, known_as

MAX_BYTES = 50_000_000
Names: TypeAlias = Annotated[
    tuple[Name, ...],
    Field(min_length=1),
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
]


class DxfOptions(MapOptions):
    """Without `layers`, all that are shown are read. `units` replaces the drawing's own.

    The `kerb_layers` are read too, and block only the wheels.
    """

    synonyms: ClassVar[Mapping[str, str]] = {"scale": "units"}

    layers: Names | None = None
    kerb_layers: Names | None = None
    units: UnitName | None = None
    tolerance: Tolerance = 0.01


def read(file: Path, options: DxfOptions, context: Context) -> MapContent:
    """Read a drawing. A closed outline is filled, unless the car starts inside it."""
    content = read_bytes(file, MAX_BYTES, PURGE)
    if content.startswith(b"AC10"):
        raise ProblemError(DWG, file=file)
    try:
        drawing = open_drawing(file, content)
        # ezdxf gives metres to a drawing that has no header.
        code = drawing.header.get("$INSUNITS", 0) if b"$INSUNITS" in content else 0
        units = options.units or _unit_name(code)
        check_expansion(drawing.modelspace())
        shapes = Shapes(options.tolerance, context)
        walk = Walk(Layers(drawing, options.layers or (), options.kerb_layers or ()), shapes)
        try:
            walk.visit(drawing.modelspace(), Placing(Matrix44.scale(UNITS[units].metres)), Layer())
        except ProblemError:  # curves that are far too large soon pass the limit on points
            check_units(shapes.drawn, units, bool(options.units), context, whole=False)
            raise
        walk.check()
        check_units(shapes.drawn, units, bool(options.units), context)
    except ProblemError as error:
        raise ProblemError(error.issues, file=file) from None
    except (
        *(DXFError, OSError, ValueError, LookupError, ArithmeticError, TypeError),
        *(StopIteration, struct.error, shapely.errors.ShapelyError),
    ) as error:
        said = " ".join(str(error).split())[:120]
        cause = known_as(said, f"library.dxf.{type(error).__name__}") or Message("maps.ends_early")
        if error.args and isinstance(error.args[0], Message):  # one of our own
            cause = error.args[0]
        raise bad_input("maps.not_dxf", cause=cause, file=file) from None
    source = "map.units" if options.units else Message("maps.drawing")
    notes = [
        (READ, Message("maps.units_source", units=units, source=source)),
        (READ, Message("maps.curves", tolerance=options.tolerance)),
        *walk.notes(),
    ]
    if options.kerb_layers:
        notes.append((READ, Message("maps.kerb_layers", names=", ".join(options.kerb_layers))))
    if shapes.rooms:
        rooms = counted(shapes.rooms, "closed outline")
        notes.append((READ, Message("maps.rooms", rooms=rooms)))
    return MapContent(
        shapes.obstacles, notes, fields={"drawing_units": units}, extent=extent_of(shapes.drawn)
    )


def _unit_name(code: int) -> str:
    for name, unit in UNITS.items():
        if unit.dxf_code == code:
            return name
    raise bad_input("maps.no_units", units=", ".join(UNITS))
