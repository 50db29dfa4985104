"""The tables of a problem's own data."""

import math
from dataclasses import replace

import shapely

from trajopt.costs import Cost
from trajopt.markup.table import Column, Table
from trajopt.markup.text import Line, Math, Number, given, rounded
from trajopt.problem.problem import Problem
from trajopt.quantities import quantity
from trajopt.scene.goals import PoseGoal, SlotChoice, SlotGoal
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario
from trajopt.tables.columns import aligned, assemble, listing, words
from trajopt.vehicles import turning
from trajopt.vehicles.car import Car
from trajopt.vehicles.off_tracking import tightest_circling
from trajopt.vehicles.wheels import wheels_of
from trajopt.wording import say

VEHICLE = (
    *("length", "width", "wheelbase", "front_overhang", "rear_overhang", "track"),
    *("max_steering", "max_steering_rate", "max_speed", "max_reverse_speed"),
    *("max_acceleration", "max_deceleration", "max_jerk"),
    *("max_yaw_rate", "max_lateral_acceleration"),
)


def vehicle_table(problem: Problem, lang: str) -> Table:
    """List the sizes and limits that the car has."""
    car = problem.scenario.car
    values = {f"vehicle.{name}": getattr(car, name) for name in VEHICLE}
    values["vehicle.rear_steering_ratio"] = car.rear_steering_ratio or None
    if problem.scenario.kerbs:
        tyre = wheels_of(car)[1]
        values |= {"vehicle.track": 2 * tyre.y, "vehicle.tyre_diameter": tyre.diameter}
        values["vehicle.tyre_width"] = tyre.width
    values["vehicle.gear_change_time"] = car.gear_change_time or None
    table = listing("vehicle", lang, _given(values, lang, car), car)
    return replace(table, caption=say("table.vehicle.towing", lang)) if car.trailers else table


def outline_table(problem: Problem, lang: str) -> Table:
    """List the vertices of the car's outline, in the body's frame."""
    outline = problem.scenario.car.body.outline
    filled = [words("vertex", lang, map(given, range(1, len(outline) + 1)))]
    for symbol, values in zip((r"\xi", r"\eta"), outline.T.tolist(), strict=True):
        filled.append((Column(Math(symbol), "m", "right"), aligned(values)))
    return assemble("outline", lang, filled)


def handling_table(problem: Problem, lang: str) -> Table:
    """List what follows from the car's data, such as its turning radii."""
    car = problem.scenario.car
    values = {
        **{name.replace(" ", "_"): radius for name, radius in turning.turning_radii(car).items()},
        "swept_width": turning.swept_width(car),
        "tail_swing": turning.tail_swing(car),
        "one_move_gap": turning.one_move_gap(car) if car.can_reverse else None,
        "to_top_speed": turning.distance_to_top_speed(car),
        "change_straight": turning.max_curvature_change(car, 0),
        "change_locked": turning.max_curvature_change(car, car.max_steering),
    }
    if car.trailers:
        turn = tightest_circling(car)
        values |= {"one_move_gap": None, "swept_width": None, "overall_length": car.overall_length}
        values |= {"steady_steering": math.degrees(turn.steering)}
        values |= {"off_tracking": turn.off_tracking, "towing_width": turn.swept_width}
    entries = [(f"table.handling.{k}", rounded(v)) for k, v in values.items() if v is not None]
    table = listing("handling", lang, entries)
    return replace(table, note=say("table.handling.towing", lang)) if car.trailers else table


def scene_table(problem: Problem, lang: str) -> Table:
    """List the slot, the start, the goal and the rules of the scene."""
    scenario, goal = problem.scenario, problem.scenario.goal
    entries: list[tuple[str, Line]] = []
    values: dict[str, float | None] = {}
    if isinstance(goal, SlotGoal):
        entries.append(("table.scene.slot_kind", say(f"slot_kind.{goal.slot.kind}", lang)))
        if problem.layout is None:
            entries.append(("table.scene.slot_number", Number(goal.slot.name)))
        values |= {"scene.slot_length": goal.slot.length, "scene.slot_width": goal.slot.width}
    if scenario.start_slot and problem.layout is None:
        entries.append(("table.scene.start_slot", Number(scenario.start_slot.name)))
    if problem.layout is not None:
        values["scene.aisle_width"] = problem.layout.aisle_width
    values["scene.clearance"] = scenario.clearance
    if own := [solid.clearance for solid in scenario.solids if solid.clearance is not None]:
        if min(own) == max(own):
            values["table.scene.own_clearance"] = min(own)
        else:
            values["table.scene.least_own_clearance"] = min(own)
            values["table.scene.most_own_clearance"] = max(own)
    values |= {f"table.scene.{name}": value for name, value in _conditions(scenario).items()}
    if not Cost(problem.weights).needs_continuous_acceleration(scenario.car):
        del values["table.scene.start_acceleration"]
    entries += _given(values, lang, scenario.car)
    return listing("scene", lang, entries, scenario.car, scenario=problem.name)


def _conditions(scenario: Scenario) -> dict[str, float | None]:
    """`None` stands for what the scenario does not have."""
    goal = scenario.goal
    values: dict[str, float | None] = {
        f"start_{name}": value for name, value in scenario.start._asdict().items()
    }
    values["start_theta"] = None if scenario.any_heading else scenario.start.theta
    values["start_speed"] = scenario.start_speed or None
    values["start_steering"] = scenario.start_steering or None
    values["start_acceleration"] = scenario.start_acceleration or None
    if isinstance(goal, SlotChoice):
        values["options"], goal = len(goal.options), goal.options[0]
    elif isinstance(goal, RegionGoal):
        turns = goal.heading_tolerance < math.pi
        values["region_area"] = shapely.Polygon(goal.corners).area
        values["goal_theta"] = goal.pose.theta if turns else None
        values["goal_heading_tolerance"] = (turns and goal.heading_tolerance) or None
    elif isinstance(goal, PoseGoal):
        values |= {f"goal_{name}": value for name, value in goal.pose._asdict().items()}
        values["position_tolerance"] = goal.position_tolerance or None
        values["goal_heading_tolerance"] = goal.heading_tolerance or None
    elif goal.centred:
        values |= {f"goal_{name}": value for name, value in scenario.goal_pose._asdict().items()}
    if isinstance(goal, SlotGoal) and not goal.centred:
        values |= {"margin": goal.margin, "heading_tolerance": goal.heading_tolerance}
    return values | {
        "goal_speed": None if goal.any_speed else goal.speed or None,
        "earliest": scenario.earliest or None,
        "latest": scenario.latest if scenario.latest < math.inf else None,
        "max_gear_changes": scenario.max_gear_changes,
        "solids": len(scenario.solids),
        "kerbs": len(scenario.kerbs) or None,
        "zones": len(scenario.zones) or None,
        "lanes": len(scenario.lanes) or None,
        "manoeuvring_distance": scenario.manoeuvring_distance if scenario.lanes else None,
    }


def _given(values: dict[str, float | None], lang: str, car: Car) -> list[tuple[str, Line]]:
    known = ((key, value) for key, value in values.items() if value is not None)
    return [(key, given(quantity(key, lang, car).shown(value))) for key, value in known]
