"""The options that every solving command takes.

@app.command()
@takes_options
def sweep(file: ProblemFile, options: Options, points: int = 9) -> None:
    problem, folder = options.load(file)
"""

import dataclasses
import inspect
import re
import unicodedata
from collections.abc import Callable
from functools import partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import typer

from trajopt.apps.cli.app import LANG_HELP
from trajopt.apps.cli.common.language import VARIABLE
from trajopt.costs import PRESETS
from trajopt.errors import ProblemError
from trajopt.files.folders import output_folder
from trajopt.problem.settings import Effort, PlannerName

if TYPE_CHECKING:
    from trajopt.figures.drawing import Subject
    from trajopt.problem.problem import Problem

PROBLEM_HELP = "A problem file (.toml) or a TPCAP case (.csv)."


def option(panel: str, text: str, metavar: str | None = None, *names: str) -> Any:
    """Declare an option in this `panel` of the help. Without `names`, it is named as its field."""
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel)


_solving, _output = partial(option, "Solving"), partial(option, "Output")
_COSTS = f"A preset ({', '.join(PRESETS)}), or weights such as `time=1,steering=2`."
_PLANNERS = f"The search: {', '.join(get_args(PlannerName))}."
_EFFORTS = "How many manoeuvres to try: quick, normal or thorough."
_LIMIT = "Stop each solve after this long, with its best verified answer. By default 600."
_FIELDS = "Override any field, such as `vehicle.max_speed=1.5`. May be repeated."

ProblemFile = Annotated[Path, typer.Argument(metavar="PROBLEM", help=PROBLEM_HELP)]
ProblemFiles = Annotated[list[Path], typer.Argument(metavar="PROBLEM", help=PROBLEM_HELP)]
SetOption = Annotated[list[str] | None, _solving(_FIELDS, "FIELD=VALUE", "--set")]
OutputOption = Annotated[Path, _output("Write under `DIR/<file stem>/`.", "DIR", "-o", "--output")]
LangOption = Annotated[
    Literal["en", "zh"], typer.Option(help=LANG_HELP, envvar=VARIABLE, rich_help_panel="Output")
]


@dataclasses.dataclass(frozen=True)
class CommonOptions:
    """What the user gave. `None` leaves a field as the problem file has it."""

    cost: Annotated[str | None, _solving(_COSTS, "NAME", "--cost")] = None
    planner: Annotated[PlannerName | None, _solving(_PLANNERS, "NAME")] = None
    effort: Annotated[Effort | None, _solving(_EFFORTS, "LEVEL")] = None
    seed: Annotated[int | None, _solving("The same seed gives the same result.", "N")] = None
    time_limit: Annotated[float | None, _solving(_LIMIT, "SECONDS")] = None
    fields: SetOption = None
    no_optimize: Annotated[bool, _solving("Stop after the search.", None, "--no-optimize")] = False
    output: OutputOption = Path("results")
    no_figures: Annotated[bool, _output("Draw nothing.", None, "--no-figures")] = False
    lang: LangOption = "en"

    @property
    def overrides(self) -> dict[str, Any]:
        """Dotted fields and their values. `--set` comes last, so it can adjust `--cost`."""
        from trajopt.files.problems import parse_override

        named = ("cost", "planner", "effort", "seed", "time_limit")
        given = {name: value for name in named if (value := getattr(self, name)) is not None}
        given |= {"optimize": False} if self.no_optimize else {}
        given |= dict(map(parse_override, self.fields or ()))
        if isinstance(cost := given.get("cost"), str):
            given["cost"] = parse_cost(cost)
        return given

    def save_figures(self, subject: "Subject", folder: Path) -> None:
        """Add every figure of `subject` to its folder as PNG, unless `--no-figures` was given."""
        if not self.no_figures:
            from trajopt.figures.drawing import PlotOptions, save_figures

            save_figures(subject, folder, PlotOptions(lang=self.lang, formats=("png",)))

    def load(self, file: Path) -> "tuple[Problem, Path]":
        """Give the problem with these options applied, and its folder, `DIR/<stem>`."""
        from trajopt.files.problems import load

        return load(file, self.overrides), output_folder(self.output, file)


def listed(text: str) -> list[str]:
    """Give the parts of `a,b,c`, also as a Chinese keyboard types it."""
    parts = re.split("[,、]", unicodedata.normalize("NFKC", text))
    return [part.strip() for part in parts if part.strip()]


def parse_cost(text: str) -> str | dict[str, float]:
    """Give a preset's name, or weights joined by `,` or `+`. The problem validates both."""
    pairs = [pair for part in listed(text) for pair in re.split(r"\+(?=\s*[a-zA-Z])", part)]
    if not any("=" in pair for pair in pairs):
        return text.strip()
    weights: dict[str, float] = {}
    for pair in pairs:
        term, _, weight = map(str.strip, pair.partition("="))
        if term in weights:
            raise ProblemError(f"--cost: {term} is given twice. Give each term one weight.")
        try:
            weights[term] = float(weight)
        except ValueError:
            raise ProblemError(
                f"--cost: {pair.strip()!r} is not TERM=WEIGHT. Write it as time=1,steering=2."
            ) from None
    return weights


def takes_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show the command's `options` parameter to typer as one option for each of its fields."""
    kind = command.__annotations__["options"]
    shared = inspect.signature(kind).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]

    @wraps(command)
    def expanded(**values: Any) -> None:
        options = kind(**{name: values.pop(name) for name in shared})
        command(**values, options=options)

    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {p.name: p.annotation for p in parameters}
    return expanded
