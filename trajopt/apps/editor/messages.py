"""What the page is sent: scenes, motions and results as plain data, in metres and radians."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import shapely
from pydantic_core import to_json

from trajopt.apps.editor.inspection import Inspection
from trajopt.core.trajectory import Trajectory
from trajopt.costs import PRESETS, terms_in
from trajopt.errors import FaultShape
from trajopt.motion.given_moves import drive_moves
from trajopt.quantities import decimals_of, quantity
from trajopt.result import Result
from trajopt.scene.goals import SlotChoice
from trajopt.scene.scenario import Scenario
from trajopt.vehicles.car import Car
from trajopt.wording import catalogue, say, worded

if TYPE_CHECKING:
    from trajopt.simulation.driving.teaching.lessons import Lesson
    from trajopt.studies.study import Study

Json = dict[str, Any]
METRICS = (*terms_in("headline"), "clearance", "peak_speed")
MOST_FAULTS = 6
_WORDS = ("editor.", "preset.", "planner.", "gear.", "signal.", "metric.", "word.vehicle.")


def encoded(message: object) -> bytes:
    """Give a message as JSON. It may hold arrays; `nan` and `inf` become null."""
    return to_json(message, inf_nan_mode="null", fallback=lambda array: array.tolist())


def words(lang: str) -> dict[str, str]:
    """Give the entries of the wording that the page uses."""
    return {key: text for key, text in catalogue(lang).items() if key.startswith(_WORDS)}


def scene_message(found: Inspection, lang: str) -> Json:
    """Describe a problem, valid or not. Each error names its field, if it has one."""
    backdrop, deepest = found.backdrop, found.faults[:MOST_FAULTS]
    return {
        "data": found.data,
        "written": found.written,
        "derived": found.derived,
        "editable": found.editable,
        "weights": found.problem.weights if found.problem else {},
        "backdrop": backdrop and _backdrop(backdrop),
        "errors": [
            {"field": issue.field, "text": worded(issue.message, lang), "line": worded(line, lang)}
            for issue, line in zip(found.issues, found.errors, strict=True)
        ],
        "faults": [_fault(fault, backdrop, lang) for fault in deepest if backdrop],
    }


def result_message(result: Result, lang: str) -> Json:
    """Describe a result: its status, metrics and motion, or else what is in the way."""
    blocked, cost = result.obstruction, result.problem.cost
    key = f"preset.{cost}" if isinstance(cost, str) else "editor.own_weights"
    name = say("editor.form.moves" if result.problem.moves else key, lang)
    spot = blocked or (result.search.nearest if result.search and not result.trajectory else None)
    metrics = _metrics(result.scenario.car, result.metrics, lang)
    shown = result.trajectory or (drive_moves(result.scenario) if result.scenario.moves else None)
    if (gap := result.gap) and not gap.is_wide:
        metrics.append({"name": say("editor.gap", lang), "text": f"≤ {gap.percent:.1f}%"})
    return {
        "status": result.status,
        "title": say(f"status.{result.status}", lang),
        "name": name,
        "message": worded(blocked.reason if blocked else result.message, lang),
        "slot": result.chosen_slot,
        "seconds": result.seconds.get("total"),
        "metrics": metrics,
        "motion": shown and motion(result.scenario.car, shown),
        "mark": spot and {"at": (spot.x, spot.y), "proved": blocked is not None},
        "cues": [],
    }


def lesson_message(lesson: "Lesson", lang: str) -> Json:
    """Describe a learner's run in the form of a result, with the time and words of each cue."""
    from trajopt.motion.metrics import measure
    from trajopt.simulation.driving.teaching.instructions import instruction, opening, outcome

    run, scenario = lesson.run, lesson.problem.scenario
    cues = [(time, instruction(lesson, index, lang)) for index, time in enumerate(run.cue_times)]
    if late := lesson.options.late:  # the cue is the right one, but this learner misses it
        key, index = (
            "editor.cue_late" if late > 0 else "editor.cue_early",
            (lesson.options.cue or 1) - 1,
        )
        cues[index : index + 1] = [
            (time, say(key, lang, cue=text, distance=abs(late)))
            for time, text in cues[index : index + 1]
        ]
    cues = [(time, say("editor.next_cue", lang, cue=text)) for time, text in cues]
    measured = measure(scenario, run.trajectory) | {"clearance": run.ending.clearance}
    return {
        "status": "lesson",
        "title": say("editor.simulated", lang, outcome=outcome(run.ending, lang)),
        "name": say("editor.lesson", lang),
        "message": worded(lesson.fault, lang),
        "metrics": _metrics(scenario.car, measured, lang),
        "motion": motion(scenario.car, run.trajectory),
        "cues": [
            {"time": time, "text": text} for time, text in [(0, opening(lesson, lang)), *cues]
        ],
    }


def comparison_message(
    study: "Study", motions: Sequence[Trajectory | None], lang: str
) -> list[Json]:
    """Describe each row of a comparison of costs, in the form of a result."""
    from trajopt.studies.labels import cost_titles

    car, titles = study.problem.scenario.car, cost_titles(study, lang)
    return [
        {
            "status": row["status"],
            "title": say(f"table.status.{row['status']}", lang),
            "name": titles[row["cost"]],
            "preset": row["cost"] if row["cost"] in PRESETS else None,
            "metrics": _metrics(car, {**row, "clearance": row.get("least_clearance")}, lang),
            "motion": trajectory and motion(car, trajectory),
        }
        for row, trajectory in zip(study.rows, motions, strict=True)
    ]


def motion(car: Car, trajectory: Trajectory) -> Json:
    """Give the signals, and for each of the car's bodies its pose in every row."""
    poses = car.body_poses(np.nan_to_num(trajectory.configurations(len(car.trailers))))
    signals = {name: getattr(trajectory, name).round(4) for name in ("t", "v", "delta", "a")}
    return {**signals, "poses": [body.round(4) for body in poses], "car": _car(car)}


def _metrics(car: Car, metrics: dict[str, float | None], lang: str) -> list[Json]:
    rows = []
    for key in METRICS:
        about, value = quantity(f"metric.{key}", lang, car), metrics.get(key)
        text = "–" if value is None else about.text(value, f".{decimals_of(key)}f")
        rows.append({"name": about.name, "text": text})
    return rows if metrics else []


def _car(car: Car) -> Json:
    return {
        "outlines": [unit.solid.outline for unit in car.units],
        "axles": [pose[0] for pose in car.body_poses((0, 0, 0))],
        "wheelbase": car.wheelbase,
        "width": car.width,
        "rear_steering_ratio": car.rear_steering_ratio,
        "speed_unit": car.speed_unit,
    }


def _backdrop(scenario: Scenario) -> Json:
    car, aimed = scenario.car, {slot.name for slot in scenario.goal.slots}
    has_goal = not isinstance(scenario.goal, SlotChoice)
    return {
        "car": _car(car),
        "start": car.body_poses(scenario.start_configuration),
        "goal": car.body_poses(scenario.goal_configuration) if has_goal else None,
        "boundary": scenario.boundary,
        "solids": [
            {"rings": s.rings, "closed": s.closed, "radius": s.radius, "look": s.looks_like}
            for s in (*scenario.solids, *scenario.kerbs)
        ],
        "slots": [
            {"name": s.name, "corners": s.corners, "occupied": s.occupied, "aimed": s.name in aimed}
            for s in scenario.slots
        ],
        "lanes": [
            {"start": lane.start, "end": lane.end, "oneWay": lane.one_way}
            for lane in scenario.lanes
        ],
    }


def _fault(fault: FaultShape, scenario: Scenario, lang: str) -> Json:
    origin = np.array(scenario.start[:2])
    return {
        "rings": [shapely.get_coordinates(p) + origin for p in shapely.get_parts(fault.geometry)],
        "at": shapely.get_coordinates(shapely.point_on_surface(fault.geometry))[0] + origin,
        "text": say(f"fault.{fault.kind}", lang, size=fault.size),
    }
