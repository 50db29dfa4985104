"""Solves, studies and drives the problem, or reads what is saved already."""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from numpy import array_equal

from trajopt import studies
from trajopt.core.provenance import provenance
from trajopt.errors import ProblemError, TrajoptError, WriteError
from trajopt.files.documents import saved_provenance
from trajopt.files.outputs import set_aside
from trajopt.files.results import load_result, result_contents, save
from trajopt.files.simulations import DRIVE, save_drive
from trajopt.pipeline import solve
from trajopt.problem.problem import Problem
from trajopt.report.commands import Source, drive_arguments, study_command
from trajopt.report.default_studies import RUNS, SETTINGS, SWEPT, Recipe, error_recipes, recipes
from trajopt.report.outline import Sweep
from trajopt.result import Result
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.tracking.drives import Drive, Plan, drive_plan
from trajopt.simulation.practice import drive, saved_drive, saved_result
from trajopt.simulation.practice.reserved_plan import plan_as_solved
from trajopt.studies.busy_lot.study import traffic
from trajopt.studies.engine.jobs import LOST
from trajopt.studies.engine.processes import keep_workers
from trajopt.studies.engine.runner import RunOptions
from trajopt.studies.files import STUDY, folder_name, load_study
from trajopt.studies.study import Study
from trajopt.wording import Message, message_of

REPORT, OPEN_LOOP, NO_RESERVE = "report", "open-loop", "no-reserve"  # folders
TRAFFIC_RUNS = 100


@dataclass
class Findings:
    """All that a report's numbers come from.

    `commands` holds the topic and the command of each. `failures` says why a topic has nothing.
    """

    result: Result
    topics: Collection[str]
    studies: dict[str, list[Study]] = field(default_factory=dict)
    traffic: Study | None = None
    drives: list[Drive] = field(default_factory=list)
    commands: list[tuple[str, str]] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def is_studied(self) -> bool:
        return bool(self.topics)

    @property
    def has_own_formulas(self) -> bool:
        """Whether the result has terms or constraints from Python, which no study could repeat."""
        return bool(self.result.own_terms or self.result.own_constraints)

    @property
    def is_repeatable(self) -> bool:
        """Whether solving the problem's file gives this result."""
        return self.result.provenance == provenance(self.result.problem)

    @property
    def moves(self) -> bool:
        """Whether there is a manoeuvre to study."""
        return bool(self.result.metrics.get("length"))


def gather(
    subject: Problem | Result,
    home: Path,
    source: Source,
    topics: Collection[str],
    running: RunOptions,
    on_step: Callable[[Path], object] = lambda folder: None,
) -> Findings:
    """Collect the evidence under `home`, where it replaces whatever is stale.

    A result is saved there as it is, and not solved again.
    `on_step` is called with the folder of each solve, study or drive, before its turn.
    """
    on_step(home)
    result = _result(subject, home)
    problem, evidence = result.problem, Findings(result, topics)
    if evidence.is_repeatable:
        evidence.commands.append(("solve", source.command("solve", (), home)))
    if evidence.has_own_formulas:
        reason = Message("output.own_formulas")
        evidence.failures = dict.fromkeys(topics, reason)
        return evidence
    if problem.traffic and problem.scenario.goal.slots:  # it is the problem's answer, and no extra
        recipe = Recipe("traffic", folder_name("traffic"), partial(traffic, problem, TRAFFIC_RUNS))
        on_step(home / recipe.folder)
        evidence.traffic = _study(problem, recipe, home, running)
        verb, arguments = study_command(evidence.traffic) or ("", [])
        evidence.commands.append((recipe.topic, source.command(verb, arguments, home)))
    if (slot := evidence.result.chosen_slot) is not None:
        problem = problem.with_slot(slot)
        source = source._replace(options=(*source.options, "--set", f"goal.slot={slot}"))
    if evidence.moves:
        _investigate(evidence, problem, home, source, running, on_step)
    _set_aside_stale({provenance(problem), result.provenance}, home)
    return evidence


def swept(
    problem: Problem, sweep: Sweep, home: Path, source: Source, running: RunOptions
) -> tuple[Study, str]:
    """Give a sweep that an outline asks for, and its command. Its saved jobs are reused."""
    how: dict[str, Any] = sweep.model_dump(include={"threshold", "most_gear_changes", "tolerance"})
    keywords: RunOptions = {**running, "folder": home / folder_name("sweep", sweep.fields)}
    study = studies.sweep(problem, sweep.fields, **how, **keywords)
    verb, arguments = study_command(study) or ("", [])
    return study, source.command(verb, arguments, home)


def _result(subject: Problem | Result, home: Path) -> Result:
    """Give the result, once it is saved in `home`."""
    if isinstance(subject, Problem) and (saved := saved_result(subject, home)):
        return saved
    result = solve(subject) if isinstance(subject, Problem) else subject
    with suppress(ProblemError):  # then nothing readable is there
        if result_contents(load_result(home)) == result_contents(result):
            return result
    save(result, home)
    return result


def _investigate(
    evidence: Findings,
    problem: Problem,
    home: Path,
    source: Source,
    running: RunOptions,
    on_step: Callable[[Path], object],
) -> None:
    def make(recipe: Recipe) -> None:
        on_step(home / recipe.folder)
        study = _study(problem, recipe, home, running)
        evidence.studies.setdefault(recipe.topic, []).append(study)
        verb, arguments = study_command(study) or ("", [])
        evidence.commands.append((recipe.topic, source.command(verb, arguments, home)))

    with keep_workers():
        for recipe in recipes(problem, evidence.result) if evidence.topics else ():
            if recipe.topic in evidence.topics:
                make(recipe)
    if "robustness" in evidence.topics:
        on_step(home / "drive")
        try:
            for driven, place in _drives(problem, evidence.result, home):
                evidence.drives.append(driven)
                command = source.command("drive", drive_arguments(driven), place)
                evidence.commands.append(("robustness", command))
            for recipe in error_recipes(problem, (RUNS + 1) // 2):  # these reuse the drive's plan
                make(recipe)
        except WriteError:
            raise
        except TrajoptError as error:  # the simulator has limits that a valid problem may pass
            evidence.failures["robustness"] = message_of(error)


def _set_aside_stale(fresh: set[str], home: Path) -> None:
    """Clear the folders that a report may draw on, but this one did not, of what is stale."""
    names = [folder_name("costs"), folder_name("planners"), folder_name("region")]
    names += [folder_name("sweep", [field]) for field in SWEPT]
    names += [folder_name("sweep", [field, "seed"]) for field in SETTINGS]
    homes = [home, *(home / REPORT / name / home.name for name in (OPEN_LOOP, NO_RESERVE))]
    files = [home / name / STUDY for name in names] + [place / "drive" / DRIVE for place in homes]
    for file in files:
        if file.is_file() and saved_provenance(file) not in fresh:
            set_aside(file.parent, file.stem)


def _study(problem: Problem, recipe: Recipe, home: Path, running: RunOptions) -> Study:
    """Any whole study of this problem by this code will do, whatever its arguments."""
    folder = home / recipe.folder
    if saved_provenance(folder / STUDY) == provenance(problem):
        study = load_study(folder)
        rows = (*study.rows, *study.summary)
        whole = not any(row.get("status") in LOST or row.get("cut_short") for row in rows)
        named = folder_name(study.kind, study.fields if study.kind in ("sweep", "errors") else ())
        if whole and named == folder.name and study_command(study):
            return study
        set_aside(folder, "study")  # it may be the user's own, with other arguments
    return recipe.run(**{**running, "folder": folder})


def _drives(problem: Problem, result: Result, home: Path) -> Iterator[tuple[Drive, Path]]:
    """The plan with feedback and without; then, if the plan keeps a reserve, `result` itself."""
    closed = saved_drive(problem, home / "drive")
    if closed is not None and closed.options.open_loop:
        set_aside(home / "drive", "drive")
    if closed is None or closed.options.open_loop:
        closed = drive(problem, folder=home / "drive", runs=RUNS)
    solved, place = replace(plan_as_solved(result, closed.plan.wanted), slot=None), home
    apart = home / REPORT / NO_RESERVE / home.name
    is_same = array_equal(closed.plan.trajectory.x, solved.trajectory.x)
    if not closed.plan.has_reserve and not is_same:
        # Two solves that were cut short may differ, and the report is about this one.
        closed, place = _drive_apart(problem, solved, closed.options, apart)
    yield closed, place
    blind = closed.options.model_copy(update={"open_loop": True})
    yield _drive_apart(problem, closed.plan, blind, home / REPORT / OPEN_LOOP / home.name)
    if closed.plan.has_reserve:
        plan = replace(solved, wanted=solved.kept)
        bare = closed.options.model_copy(update={"reserve": 0.0})
        yield _drive_apart(problem, plan, bare, apart)


def _drive_apart(
    problem: Problem, plan: Plan, options: DriveOptions, home: Path
) -> tuple[Drive, Path]:
    """Give a further drive of `plan`, and its `home`, which a command's `-o` can name."""
    saved = saved_drive(problem, home / "drive")
    if (
        saved
        and saved.options == options
        and array_equal(saved.plan.trajectory.x, plan.trajectory.x)
    ):
        return saved, home
    driven = replace(drive_plan(problem, plan, options), provenance=provenance(problem))
    save_drive(driven, home / "drive")
    return driven, home
