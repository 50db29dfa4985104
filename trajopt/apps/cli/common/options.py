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

from trajopt.apps.cli.common.language import HELP_VALUES, VARIABLE
from trajopt.costs import PRESETS
from trajopt.files.folders import output_folder
from trajopt.problem.settings import Effort, PlannerName
from trajopt.wording import bad_input

if TYPE_CHECKING:
    from trajopt.figures.drawing import Subject
    from trajopt.problem.problem import Problem


def option(panel: str, text: str, metavar: str | None = None, *names: str) -> Any:
    """Declare an option by the keys of its help. Without `names`, it is named as its field."""
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel=panel)


_solving, _output = partial(option, "help.panel.solving"), partial(option, "help.panel.output")
HELP_VALUES.update(presets=", ".join(PRESETS), planners=", ".join(get_args(PlannerName)))

ProblemFile = Annotated[Path, typer.Argument(metavar="PROBLEM", help="help.problem")]
ProblemFiles = Annotated[list[Path], typer.Argument(metavar="PROBLEM", help="help.problem")]
SetOption = Annotated[list[str] | None, _solving("help.set", "FIELD=VALUE", "--set")]
OutputOption = Annotated[Path, _output("help.output", "DIR", "-o", "--output")]
LangOption = Annotated[
    Literal["en", "zh"],
    typer.Option(help="help.lang", envvar=VARIABLE, rich_help_panel="help.panel.output"),
]


@dataclasses.dataclass(frozen=True)
class CommonOptions:
    """What the user gave. `None` leaves a field as the problem file has it."""

    cost: Annotated[str | None, _solving("help.cost", "NAME", "--cost")] = None
    planner: Annotated[PlannerName | None, _solving("help.planner", "NAME")] = None
    effort: Annotated[Effort | None, _solving("help.effort", "LEVEL")] = None
    seed: Annotated[int | None, _solving("help.seed", "N")] = None
    time_limit: Annotated[float | None, _solving("help.time_limit", "SECONDS")] = None
    fields: SetOption = None
    no_optimize: Annotated[bool, _solving("help.no_optimize", None, "--no-optimize")] = False
    output: OutputOption = Path("results")
    no_figures: Annotated[bool, _output("help.no_figures", None, "--no-figures")] = False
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
            raise bad_input("cli.term_twice", "--cost", term=term)
        try:
            weights[term] = float(weight)
        except ValueError:
            raise bad_input("cli.not_term_weight", "--cost", pair=repr(pair.strip())) from None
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
