"""The options that every solving command takes.

@app.command()
@takes_options
def sweep(file: ProblemFile, options: Options, workers: int = 1) -> None:
    problem, folder = options.load(file)
"""

import dataclasses
import functools
import inspect
import re
import unicodedata
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import typer

from trajopt.costs import PRESETS
from trajopt.errors import ProblemError
from trajopt.files.folders import output_folder
from trajopt.problem.settings import Effort, PlannerName

if TYPE_CHECKING:
    from trajopt.problem.problem import Problem

PROBLEM_HELP = "A problem file (.toml) or a TPCAP case (.csv)."
SOLVING, OUTPUT = "Solving", "Output"


def _option(*names: str, text: str, panel: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=text, rich_help_panel=panel, metavar=metavar)


ProblemFile = Annotated[Path, typer.Argument(metavar="PROBLEM", help=PROBLEM_HELP)]
ProblemFiles = Annotated[list[Path], typer.Argument(metavar="PROBLEM", help=PROBLEM_HELP)]
OutputOption = Annotated[
    Path,
    _option("-o", "--output", text="Write under `DIR/<file stem>/`.", panel=OUTPUT, metavar="DIR"),
]
CostOption = Annotated[
    str | None,
    _option(
        "--cost",
        text=f"A preset ({', '.join(PRESETS)}), or weights such as `time=1,steering=2`.",
        panel=SOLVING,
        metavar="NAME",
    ),
]
PlannerOption = Annotated[
    PlannerName | None,
    _option(
        "--planner",
        text=f"The search: {', '.join(get_args(PlannerName))}.",
        panel=SOLVING,
        metavar="NAME",
    ),
]
EffortOption = Annotated[
    Effort | None,
    _option(
        "--effort",
        text="How many manoeuvres to try: quick, normal or thorough.",
        panel=SOLVING,
        metavar="LEVEL",
    ),
]
SeedOption = Annotated[
    int | None,
    _option("--seed", text="The same seed gives the same result.", panel=SOLVING, metavar="N"),
]
TimeLimitOption = Annotated[
    float | None,
    _option(
        "--time-limit",
        text="Stop each solve after this long, with its best verified answer. By default 600.",
        panel=SOLVING,
        metavar="SECONDS",
    ),
]
SetOption = Annotated[
    list[str] | None,
    _option(
        "--set",
        text="Override any field, such as `vehicle.max_speed=1.5`. May be repeated.",
        panel=SOLVING,
        metavar="FIELD=VALUE",
    ),
]
NoOptimizeOption = Annotated[
    bool, _option("--no-optimize", text="Stop after the search.", panel=SOLVING)
]
NoFiguresOption = Annotated[bool, _option("--no-figures", text="Draw nothing.", panel=OUTPUT)]
LangOption = Annotated[
    Literal["en", "zh"], _option("--lang", text="The language of figures and tables.", panel=OUTPUT)
]


@dataclasses.dataclass(frozen=True)
class Options:
    """What the user gave. `None` leaves a field as the problem file has it."""

    cost: CostOption = None
    planner: PlannerOption = None
    effort: EffortOption = None
    seed: SeedOption = None
    time_limit: TimeLimitOption = None
    fields: SetOption = None
    no_optimize: NoOptimizeOption = False
    output: OutputOption = Path("results")
    no_figures: NoFiguresOption = False
    lang: LangOption = "en"

    @property
    def overrides(self) -> dict[str, Any]:
        """Dotted fields and their values. `--set` comes last, so it can adjust `--cost`."""
        from trajopt.files.problems import parse_override

        named = {
            "cost": self.cost,
            "planner": self.planner,
            "effort": self.effort,
            "seed": self.seed,
            "time_limit": self.time_limit,
            "optimize": False if self.no_optimize else None,
        }
        given: dict[str, Any] = {
            field: value for field, value in named.items() if value is not None
        }
        given |= dict(map(parse_override, self.fields or ()))
        if isinstance(cost := given.get("cost"), str):
            given["cost"] = parse_cost(cost)
        return given

    def load(self, file: Path) -> "tuple[Problem, Path]":
        """The problem with these options applied, and its folder, `DIR/<stem>`."""
        from trajopt.files.problems import load

        return load(file, self.overrides), output_folder(self.output, file)


def listed(text: str) -> list[str]:
    """The parts of `a,b,c`, also as a Chinese keyboard types it."""
    parts = re.split("[,、]", unicodedata.normalize("NFKC", text))
    return [part.strip() for part in parts if part.strip()]


def parse_cost(text: str) -> str | dict[str, float]:
    """A preset's name, or weights joined by `,` or `+`. The problem validates both."""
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
    """Show the command's `options: Options` parameter to typer as one option for each field."""
    shared = inspect.signature(Options).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *shared.values())]

    @functools.wraps(command)
    def expanded(**values: Any) -> None:
        options = Options(**{name: values.pop(name) for name in shared})
        command(**values, options=options)

    expanded.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    expanded.__annotations__ = {p.name: p.annotation for p in parameters}
    return expanded
