"""The commands that make a saved study or drive again, read from what was saved."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from trajopt.costs import PRESETS
from trajopt.files.shell import command_line, typed_path
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.tracking.drives import Drive
from trajopt.studies.costs import cost_name
from trajopt.studies.planners import NO_WARM_START
from trajopt.studies.study import Study

DEFAULT_OUTPUT = Path("results")


class Source(NamedTuple):
    """How a command names the problem: its file, then options that every command accepts."""

    file: Path
    options: tuple[str, ...] = ()

    def command(
        self, verb: str, arguments: Sequence[str], home: Path, others: Sequence[Path] = ()
    ) -> str:
        """Give the command that writes under `home`, as it is typed, with any `others` too."""
        output = () if home.parent == DEFAULT_OUTPUT else ("-o", typed_path(home.parent))
        words = [
            "trajopt",
            verb,
            *map(typed_path, (self.file, *others)),
            *self.options,
            *arguments,
            *output,
        ]
        return command_line(words)


def study_command(study: Study) -> tuple[str, list[str]] | None:
    """Give the verb and its arguments; `None` if only Python can make this study."""
    settings = study.settings
    if study.kind == "costs":
        weights = settings["weights"]
        if not all(_is_typed_as(name, weights[name]) for name in weights):
            return None
        if sum("=" in name for name in weights) > 1:
            return "compare", [word for name in weights for word in ("--costs", name)]
        return "compare", ["--costs", ",".join(weights)]
    if study.kind == "traffic":
        return "traffic", ["--runs", str(settings["runs"])]
    if study.kind == "planners":
        names = [name for name in dict.fromkeys(study.column("planner")) if name != NO_WARM_START]
        seeds = len(set(study.column("seed")))
        return "compare", ["--planners", ",".join(names), "--seeds", str(seeds)]
    if study.kind in ("sweep", "errors"):
        words = [w for f, v in settings["vary"].items() for w in ("--vary", f"{f}={_listed(v)}")]
        if study.kind == "errors":
            return "sweep", [*words, "--runs", str(settings["runs"])]
        words += ["--alone"] * (not settings["share"])
        if settings["threshold"]:
            words += ["--threshold", "--most-gear-changes", str(settings["most_gear_changes"])]
            words += ["--tolerance", str(settings["tolerance"])] * bool(settings["tolerance"])
        return "sweep", words
    words = [f"--{axis}={_listed(v)}" for axis, v in settings["given"].items() if v is not None]
    words += ["--cells", str(settings["cells"])] + ["--by", "cost"] * (settings["by"] == "cost")
    return "region", words + ["--optimize"] * settings["optimize"]


def drive_arguments(drive: Drive) -> list[str]:
    """Give the options of a drive that differ from their defaults, as words of a command."""
    car, given = drive.problem.scenario.car, drive.options
    usual = DriveOptions.for_car(car, position_noise=given.position_noise).model_dump()
    usual["position_noise"] = DriveOptions.for_car(car).position_noise
    words = []
    for name, value in given.model_dump().items():
        if value != usual[name]:
            words += [f"--{name.replace('_', '-')}", *[str(value)] * (value is not True)]
    return words


def _is_typed_as(name: str, weights: dict[str, float]) -> bool:
    if name in PRESETS:
        return weights == PRESETS[name]
    typed = {part for part in name.split("+") if not part.endswith("=0")}
    return typed <= set(cost_name(weights).split("+"))


def _listed(values: str | Iterable[object]) -> str:
    return values if isinstance(values, str) else ",".join(map(str, values))
