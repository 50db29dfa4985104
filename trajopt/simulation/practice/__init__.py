"""Joins planning to the simulator: `drive` for a controller, and `lesson` for a learner."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from trajopt.core.provenance import provenance
from trajopt.costs import Cost
from trajopt.curves.textbook import needed_gap
from trajopt.errors import NoPathFound
from trajopt.files import simulations as files
from trajopt.files.documents import saved_provenance
from trajopt.files.outputs import PLAN, set_aside
from trajopt.files.results import RESULT, load_result
from trajopt.pipeline import solve, verify
from trajopt.planning.baselines.textbook import choose_manoeuvre, has_gears_for, neighbour_reach
from trajopt.planning.query import build_query
from trajopt.problem.problem import Problem
from trajopt.result import Result
from trajopt.scene.goals import SlotChoice
from trajopt.scene.region import RegionGoal
from trajopt.simulation.driving.options import DriveOptions, LessonOptions
from trajopt.simulation.driving.teaching.lessons import Course, Lesson
from trajopt.simulation.driving.tracking.drives import Drive, Plan, drive_plan
from trajopt.simulation.driving.tracking.reserve import Reserve, wanted_reserve
from trajopt.simulation.practice.reserved_plan import plan_with_reserve
from trajopt.simulation.practice.way_out import find_way_out
from trajopt.wording import Message, bad_input

DECISIVE_PHASES = ("counter", "turn")  # the cue that begins one of these is mistimed by default

Folder = str | os.PathLike[str] | None


def drive(
    problem: Problem,
    *,
    folder: Folder = None,
    on_run: Callable[[], object] | None = None,
    **options: Any,
) -> Drive:
    """Plan with a safety reserve, then simulate many runs of a car with errors along that plan.

    Args:
        folder: Where to save the drive. An earlier drive or plan there is reused if it applies.
        on_run: Called after each run, to show progress.
        options: The fields of `DriveOptions`, such as `runs=200, lag=0.3`. Times are in seconds
            and lengths in metres; fields that end in `_deg` are in degrees.

    Raises:
        NoPathFound: There is no plan to drive.
        ProblemError: An option is invalid, or the drive cannot be saved.
    """
    if (goal := problem.scenario.goal.options[0]).speed or goal.any_speed:
        raise bad_input("running.drive_ends_at_rest", "goal.speed")
    settings = DriveOptions.for_car(problem.scenario.car, **options)
    wanted = wanted_reserve(problem.scenario, settings)
    folder = None if folder is None else Path(folder)
    saved = None if folder is None else saved_drive(problem, folder)
    if folder and saved and saved.options == settings and (folder / "runs.csv").is_file():
        return saved
    try:
        plan, result = _plan(problem, wanted, folder, saved)
    except NoPathFound:
        if folder is not None:
            set_aside(folder, "drive")
        raise
    driven = replace(drive_plan(problem, plan, settings, on_run), provenance=provenance(problem))
    if folder is not None:
        files.save_drive(driven, folder, result)
    return driven


def lesson(problem: Problem, *, folder: Folder = None, **options: Any) -> Lesson:
    """Simulate a learner on the textbook manoeuvre, and find how early or late each cue may be.

    A manoeuvre that does not fit is still driven, to show what it hits.

    Args:
        folder: Where to save the lesson.
        options: The fields of `LessonOptions`: `lag` and `delay` (s), `speed` (m/s), and `late`
            (m), by which the cue with the number `cue` is missed.

    Raises:
        NoPathFound: The start does not suit the textbook manoeuvre.
        ProblemError: An option is invalid, or the textbook does not cover this problem or vehicle.
    """
    settings = LessonOptions.for_car(problem.scenario.car, **options)
    _check_teachable(problem)
    try:
        manoeuvre, _, fault = choose_manoeuvre(build_query(problem.scenario, Cost(problem.weights)))
        if not manoeuvre.phases:
            raise NoPathFound(Message("running.nothing_to_teach"))
        if not has_gears_for(problem.scenario.car, manoeuvre):
            raise NoPathFound(fault)
    except NoPathFound:
        if folder is not None:
            set_aside(Path(folder), "lesson")
        raise
    if settings.cue is None:
        names = [phase.name for phase in manoeuvre.phases]
        decisive = next((i for i, name in enumerate(names) if name in DECISIVE_PHASES), 0)
        settings = settings.model_copy(update={"cue": max(decisive, 1)})
    course = Course(problem.scenario, manoeuvre, settings)
    asked = course.run(settings.cue or 1, settings.late)
    on_time, mistimed = (course.run(), asked) if settings.late else (asked, None)
    reach = neighbour_reach(problem.scenario)
    gap = None if reach is None else needed_gap(problem.scenario.car, reach, 0.0)
    taught = Lesson(problem, settings, manoeuvre, fault, gap, course.cues(), on_time, mistimed)
    if problem.optimize:
        result = _saved_solution(problem, None if folder is None else Path(folder)) or solve(
            problem
        )
        if result.status == "verified":
            taught = replace(taught, optimized=result.trajectory)
    if mistimed is not None and mistimed.ending.outcome != "parked":
        taught = replace(taught, way_out=find_way_out(problem, mistimed))
    taught = replace(taught, provenance=provenance(problem))
    if folder is not None:
        files.save_lesson(taught, folder)
    return taught


def saved_result(problem: Problem, folder: Path) -> Result | None:
    """Give the result in `folder`, unless it is stale, was cut short or fails the verifier."""
    if saved_provenance(folder / RESULT) != provenance(problem):
        return None
    saved = load_result(folder)
    holds = saved.trajectory is None or verify(problem, saved.trajectory).passed
    return saved if holds and not saved.cut_short else None


def saved_drive(problem: Problem, folder: Path) -> Drive | None:
    """Give the drive in `folder`, on the same terms as `saved_result`."""
    if saved_provenance(folder / files.DRIVE) != provenance(problem):
        return None
    saved = files.load_drive(folder)
    holds = verify(problem, saved.plan.trajectory).passed
    return saved if holds and not saved.plan.cut_short else None


def _check_teachable(problem: Problem) -> None:
    scenario = problem.scenario
    if isinstance(scenario.goal, SlotChoice):
        raise bad_input("running.lesson_needs_slot", "goal.slot")
    if scenario.car.trailers:
        raise bad_input("running.lesson_trailers", "vehicle.trailers")
    for field in ("outline", "rear_steering_ratio"):
        if getattr(scenario.car, field):
            raise bad_input("running.lesson_vehicle", f"vehicle.{field}")
    if scenario.movers:
        raise bad_input("running.lesson_movers", scenario.movers[0].name)
    extras = {
        "waypoints": scenario.waypoints,
        "moves": scenario.moves,
        "start.heading_deg": scenario.any_heading,
        "start.slot": scenario.start_slot,
        "start.acceleration": scenario.start_acceleration,
        "goal.speed": scenario.goal.speed or scenario.goal.any_speed,
        "goal.region": isinstance(scenario.goal, RegionGoal),
        "goal.earliest": scenario.earliest,
        "goal.latest": problem.goal.latest,
    }
    for field in filter(extras.get, extras):
        raise bad_input("running.lesson_extra", field)
    if scenario.start_speed:
        raise bad_input("running.lesson_begins_rest", "start.speed")
    if not scenario.car.steer_at_standstill:
        raise bad_input("running.lesson_standstill", "vehicle.steer_at_standstill")


def _plan(
    problem: Problem, wanted: Reserve, folder: Path | None, saved: Drive | None
) -> tuple[Plan, Result]:
    """Give the plan of the `saved` drive if it has the `wanted` reserve, or else a new one."""
    if folder and saved and saved.plan.wanted == wanted and (folder / PLAN / RESULT).is_file():
        return saved.plan, load_result(folder / PLAN)
    return plan_with_reserve(problem, wanted, lambda asked: _saved_solution(asked, folder))


def _saved_solution(problem: Problem, folder: Path | None) -> Result | None:
    """A saved solution of just this problem, from `folder` or the solve above it."""
    for place in () if folder is None else (folder / PLAN, folder.parent):
        if (saved := saved_result(problem, place)) and saved.trajectory:
            return saved
    return None
