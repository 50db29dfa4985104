"""Solves, studies and drives the problem, or reads what is saved already."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from trajopt.driving.drives import Drive, drive_plan
from trajopt.errors import TrajoptError
from trajopt.files.practice import DRIVE, load_drive, save_drive
from trajopt.files.results import RESULT, save
from trajopt.pipeline import solve
from trajopt.practice import drive, saved_result
from trajopt.problem import Problem
from trajopt.report.commands import Source, drive_arguments, study_command
from trajopt.report.recipes import RUNS, Recipe, recipes
from trajopt.report.shelf import Shelf
from trajopt.reserved_plan import plan_as_solved
from trajopt.result import Result
from trajopt.studies.engine import Running
from trajopt.studies.files import STUDY, folder_name, load_study
from trajopt.studies.jobs import LOST, context_of, digest_of
from trajopt.studies.processes import keep_workers
from trajopt.studies.study import Study
from trajopt.version import __version__

TOPICS = ("costs", "planners", "sensitivity", "region", "robustness")


@dataclass
class Evidence:
    """All that a report's numbers come from.

    `commands` holds the topic and the command of each. `failures` says why a topic has nothing.
    """

    result: Result
    topics: Collection[str]
    studies: dict[str, list[Study]] = field(default_factory=dict)
    drives: list[Drive] = field(default_factory=list)
    commands: list[tuple[str, str]] = field(default_factory=list)
    failures: dict[str, str] = field(default_factory=dict)

    @property
    def moves(self) -> bool:
        """Whether there is a manoeuvre to study."""
        return bool(self.result.metrics.get("length"))


def gather(
    problem: Problem, home: Path, source: Source, topics: Collection[str], running: Running
) -> Evidence:
    shelf = Shelf(home)
    result, place = shelf.find(RESULT, partial(saved_result, problem)) or _solve(problem, shelf)
    evidence = Evidence(result, topics, commands=[("solve", source.command("solve", (), place))])
    if not evidence.moves:
        return evidence
    if (slot := evidence.result.chosen_slot) is not None:
        problem = problem.with_slot(slot)
        source = source._replace(options=(*source.options, "--set", f"goal.slot={slot}"))
    with keep_workers():
        for recipe in recipes(problem, result):
            if recipe.topic in topics:
                study, place = _study(problem, recipe, shelf, running)
                evidence.studies.setdefault(recipe.topic, []).append(study)
                verb, arguments = study_command(study) or ("", [])
                evidence.commands.append((recipe.topic, source.command(verb, arguments, place)))
    if "robustness" in topics:
        try:
            for driven, place in _drives(problem, result, shelf):
                evidence.drives.append(driven)
                command = source.command("drive", drive_arguments(driven), place)
                evidence.commands.append(("robustness", command))
        except TrajoptError as error:  # the simulator has limits that a valid problem may pass
            if isinstance(error.__cause__, OSError):
                raise
            evidence.failures["robustness"] = str(error)
    return evidence


def _solve(problem: Problem, shelf: Shelf) -> tuple[Result, Path]:
    result = solve(problem)
    with shelf.room_for(RESULT) as home:
        save(result, home)
    return result, home


def _study(problem: Problem, recipe: Recipe, shelf: Shelf, running: Running) -> tuple[Study, Path]:
    marker = f"{recipe.folder}/{STUDY}"
    if found := shelf.find(marker, partial(_saved_study, problem)):
        return found
    with shelf.room_for(marker) as home:
        return recipe.run(**{**running, "folder": home / recipe.folder}), home


def _saved_study(problem: Problem, folder: Path) -> Study | None:
    """Any whole study of this problem by this code will do, whatever its arguments."""
    study = load_study(folder)
    if folder.name != folder_name(study.kind, study.fields if study.kind == "sweep" else ()):
        return None
    source = study.settings.get("source") or digest_of(study.problem.to_data())
    same = source == digest_of(problem.to_data()) and study.context == context_of({})
    whole = not any(row.get("status") in LOST for row in (*study.rows, *study.summary))
    return study if same and whole and len(study.problems) == 1 and study_command(study) else None


def _drives(problem: Problem, result: Result, shelf: Shelf) -> Iterator[tuple[Drive, Path]]:
    """The plan with feedback and without; then, if the plan keeps a reserve, `result` itself."""

    def saved_drive(folder: Path) -> Drive | None:
        saved = load_drive(folder)
        same = saved.problem.to_data() == problem.to_data() and saved.version == __version__
        return saved if same and not saved.options.open_loop else None

    marker = f"drive/{DRIVE}"
    if found := shelf.find(marker, saved_drive):
        closed, home = found
    else:
        with shelf.room_for(marker) as home:
            closed = drive(problem, folder=home / "drive", runs=RUNS)
    yield closed, home
    blind = drive_plan(problem, closed.plan, closed.options.model_copy(update={"open_loop": True}))
    home = shelf.aside("open-loop")
    save_drive(blind, home / "drive")
    yield blind, home
    if closed.plan.has_reserve:
        plan = replace(plan_as_solved(result, closed.plan.wanted.scaled(0)), slot=None)
        bare = drive_plan(problem, plan, closed.options.model_copy(update={"reserve": 0.0}))
        home = shelf.aside("no-reserve")
        save_drive(bare, home / "drive")
        yield bare, home
