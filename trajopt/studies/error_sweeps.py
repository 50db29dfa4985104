"""How often one plan parks, as one of the simulated car's errors grows."""

from collections.abc import Mapping
from statistics import median

from trajopt.problem.problem import Problem
from trajopt.problem.schema import suggest
from trajopt.simulation import practice
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.runs import outcomes_of
from trajopt.simulation.driving.tracking.drives import Drive, Plan, drive_plan
from trajopt.simulation.driving.tracking.reserve import wanted_reserve
from trajopt.studies.engine.jobs import Row
from trajopt.studies.engine.runner import Engine, RunOptions, start
from trajopt.studies.study import Study
from trajopt.studies.values import Values, as_given, count_of, read_values
from trajopt.wording import Message, bad_input

PREFIX = "drive."
FIELDS = tuple(
    PREFIX + name
    for name in DriveOptions.model_fields
    if name not in ("runs", "open_loop", "reserve")
)
MOST_VALUES = 200


def sweep_errors(
    problem: Problem, vary: Mapping[str, Values], runs: int, running: RunOptions
) -> Study:
    """Drive the plan of `trajopt drive`, which allows for the default errors, under each value."""
    if len(vary) > 1:
        raise bad_input("running.error_swept_alone", "vary", vary=", ".join(vary))
    [(field, typed)] = vary.items()
    if field not in FIELDS:
        raise bad_input(
            "running.unknown_error", "vary", field=repr(field), hint=suggest(field, FIELDS)
        )
    if running.get("terms") or running.get("constraints"):
        raise bad_input("running.drive_own_terms", "terms")
    values, name = read_values(field, typed), field.removeprefix(PREFIX)
    if count_of(values) > MOST_VALUES:
        raise bad_input("running.too_many_errors", field, limit=MOST_VALUES)
    car = problem.scenario.car
    options = [DriveOptions.for_car(car, runs=runs, **{name: value}) for value in values]
    progress = running.get("progress") or (lambda stage, done, total: None)
    with start(running) as engine:
        progress(Message("running.driving"), 0, len(options))
        plan, rows = _plan(problem, engine), []
        for each in options:
            rows.append({field: getattr(each, name), **_row(drive_plan(problem, plan, each))})
            progress(Message("running.driving"), len(rows), len(options))
        settings = {"vary": {field: as_given(values)}, "runs": runs}
        settings |= {"duration": plan.trajectory.duration, "has_reserve": plan.has_reserve}
        return engine.finish(Study("errors", (problem,), (field,), rows, [], [], settings))


def _plan(problem: Problem, engine: Engine) -> Plan:
    """That of the drive saved beside the study, if it allows for the same errors."""
    wanted = wanted_reserve(problem.scenario, DriveOptions.for_car(problem.scenario.car))
    saved = engine.folder and practice.saved_drive(problem, engine.folder.parent / "drive")
    if saved and saved.plan.wanted == wanted:
        return saved.plan
    return practice.drive(problem, runs=1).plan


def _row(drive: Drive) -> Row:
    errors = [ending.position_error for ending in drive.endings if not ending.contact]
    low, high = drive.interval
    return {
        "status": "verified",  # the plan is
        "runs": len(drive.endings),
        **{outcome: drive.count(outcome) for outcome in outcomes_of(drive.scenario.car)},
        "success_rate": drive.success_rate,
        "success_low": low,
        "success_high": high,
        "final_error": median(errors) if errors else None,
        "cut_short": drive.plan.cut_short,
    }
