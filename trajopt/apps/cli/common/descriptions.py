"""A problem in words, as `trajopt check` prints it."""

import math
from collections.abc import Iterator

import numpy as np

from trajopt.core.geometry import Pose
from trajopt.costs import Cost
from trajopt.problem.checks import slot_title
from trajopt.problem.datasheet import Vehicle
from trajopt.problem.problem import Problem
from trajopt.problem.start_goal import GoalSlot
from trajopt.quantities import KMH_PER_MPS, speed_text
from trajopt.scene.goals import PoseGoal, SlotChoice, SlotGoal
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario
from trajopt.vehicles import turning
from trajopt.vehicles.car import Car
from trajopt.vehicles.off_tracking import tightest_circling

MOST_MOVERS = 50  # that are listed


def problem_rows(problem: Problem) -> Iterator[tuple[str, str]]:
    """Give a label and a text for the start, the goal, the scene and the cost."""
    scenario = problem.scenario
    yield "Start", _start(problem)
    for number, waypoint in enumerate(scenario.waypoints, 1):
        yield f"Waypoint {number}", _area(waypoint.area) + ", with a stop" * waypoint.stop
    yield "Goal", _goal(problem)
    if scenario.earliest:
        yield "Earliest arrival", f"{scenario.earliest:g} s"
    if scenario.latest < math.inf:
        yield "Latest arrival", f"{scenario.latest:g} s"
    counts = {
        "obstacles": len(scenario.solids),
        "moving obstacles": len(scenario.movers),
        "slots": len(scenario.slots),
        "lanes": len(scenario.lanes),
        "speed zones": len(scenario.zones),
    }
    parts = [f"{n} {what[:-1] if n == 1 else what}" for what, n in counts.items() if n]
    yield "Scene", ", ".join([*parts, "no boundary" if scenario.boundary is None else "a boundary"])
    yield from _mover_rows(scenario)
    if limits := dict.fromkeys(zone.speed_text("max_speed") for zone in problem.zones):
        yield "Limits in zones", ", ".join(limits)
    yield "Clearance", f"{scenario.clearance:g} m"
    for clearance in sorted({s.clearance for s in scenario.solids if s.clearance is not None}):
        names = list(dict.fromkeys(s.name for s in scenario.solids if s.clearance == clearance))
        more = f" and {len(names) - 3} more" * (len(names) > 3)
        yield "", f"{clearance:g} m from {', '.join(names[:3])}{more}"
    weights = ", ".join(f"{term} {weight:g}" for term, weight in problem.weights.items())
    yield "Cost", f"{problem.cost}: {weights}" if isinstance(problem.cost, str) else weights
    if (
        problem.layout
        and problem.layout.kind == "parallel"
        and not (scenario.car.pivot or scenario.car.trailers)
    ):
        shift = abs(scenario.start.y - scenario.goal_pose.y)
        if (angle := turning.switching_angle(scenario.car, shift)) is not None:
            yield (
                "Textbook switch of lock",
                f"at {math.degrees(angle):.1f}°, to shift {shift:.4g} m",
            )


def _mover_rows(scenario: Scenario) -> Iterator[tuple[str, str]]:
    """Give each mover's times and top speed, in which a wrong unit or clock shows."""
    for mover in scenario.movers[:MOST_MOVERS]:
        steps = np.diff(np.column_stack([mover.times, mover.poses[:, :2]]), axis=0)
        turn = mover.reach * np.abs(np.diff(mover.poses[:, 2]))
        speed = (np.maximum(np.hypot(*steps.T[1:]), turn) / steps[:, 0]).max(initial=0)
        (first, last), top = mover.times[[0, -1]], speed_text(scenario.car, speed, ".3g")
        text = f"{mover.name}: moves from {first:g} to {last:g} s at up to {top}"
        yield "Moving obstacle", text + ", absent at other times" * mover.vanishes
    if (more := len(scenario.movers) - MOST_MOVERS) > 0:
        yield "", f"and {more} more"


def vehicle_rows(vehicle: Vehicle) -> Iterator[tuple[str, str]]:
    """Give a label and a text for each figure of the car."""
    car = vehicle.car
    yield "Body", f"{car.length:g} by {car.width:g} m, wheelbase {car.wheelbase:g} m"
    if car.outline is not None:
        yield "Outline", f"{len(car.outline)} vertices, within that rectangle"
    yield "Overhangs", f"{car.front_overhang:g} m front, {car.rear_overhang:g} m rear"
    lock, rate = math.degrees(car.max_steering), math.degrees(car.max_steering_rate)
    yield "Full lock at the road wheels", f"{lock:.5g}°, at up to {rate:.5g}°/s"
    if ratio := car.rear_steering_ratio:
        yield "Rear wheels at full lock", f"{ratio * lock:.5g}°, the other way"
    for point, radius in turning.turning_radii(car).items():
        yield f"Turning radius, {point}", f"{radius:.3f} m"
    yield "Swept width", f"{turning.swept_width(car):.3f} m"
    yield "Tail swing", f"{turning.tail_swing(car):.4f} m"
    if car.trailers:
        yield from _trailer_rows(car)
    else:
        gap = turning.one_move_gap(car)
        yield "Shortest one-move parallel gap", f"{gap:.3f} m, with no clearance"
    for label, field in (("Top speed", "max_speed"), ("Top reverse speed", "max_reverse_speed")):
        if (speed := getattr(vehicle, field)) is not None:
            is_si = vehicle.as_typed(field)[1] == "m/s"
            other = f"{KMH_PER_MPS * speed:.4g} km/h" if is_si else f"{speed:.4g} m/s"
            yield label, f"{vehicle.speed_text(field)} ({other})"
    if car.gear_change_time:
        yield "At rest to change gear", f"{car.gear_change_time:g} s"
    yield "Distance to top speed", f"{turning.distance_to_top_speed(car):.4f} m"
    for wheels, steering in (("straight wheels", 0.0), ("full lock", car.max_steering)):
        limit = turning.max_curvature_change(car, steering)
        yield f"Limit on dκ/ds, {wheels}", f"{limit:.4f} 1/m^2 at top speed"


def _trailer_rows(car: Car) -> Iterator[tuple[str, str]]:
    trailers = zip(car.trailers, car.hitch_limits, car.contact_angles, strict=True)
    for number, (trailer, limit, contact) in enumerate(trailers, 1):
        length = trailer.rear_overhang + trailer.wheelbase + trailer.front_overhang
        size = f"{length:g} by {trailer.width:g} m, wheelbase {trailer.wheelbase:g} m"
        yield f"Trailer {number}", f"{size}, hitch within {math.degrees(limit):.4g}°"
        if not any(pair[:2] == (number - 1, number) for pair in car.apart):
            yield "", "it lies over the unit ahead, so only that limit holds"
        elif contact < math.inf:
            yield "", f"it would meet the unit ahead at {math.degrees(contact):.1f}°"
    yield "Length with the trailers", f"{car.overall_length:g} m"
    turn = tightest_circling(car)
    why = (
        "full lock" if turn.steering == car.max_steering else "with more, the trailers fold too far"
    )
    yield "Tightest steady turn", f"with the wheels at {math.degrees(turn.steering):.2f}°: {why}"
    yield "Steady hitch angle in that turn", _angles(turn.hitches)
    yield "Off-tracking in that turn", f"{turn.off_tracking:.3f} m, from the front axle to the last"
    yield "Swept width in that turn", f"{turn.swept_width:.3f} m"


def _angles(hitches: tuple[float, ...]) -> str:
    return ", ".join(f"{math.degrees(hitch):.4g}°" for hitch in hitches)


def _pose(pose: Pose) -> str:
    return f"({pose.x:.13g}, {pose.y:.13g}), heading {math.degrees(pose.theta):g}°"


def _start(problem: Problem) -> str:
    scenario = problem.scenario
    parts = [_pose(scenario.start)]
    if scenario.start_hitches:
        parts.append(f"hitch {_angles(scenario.start_hitches)}")
    if scenario.start_slot:
        parts.append(f"in {slot_title(scenario.start_slot.name)}")
    if scenario.start_speed:
        parts.append(f"at {problem.start.speed_text('speed')}")
    if scenario.start_acceleration:
        parts.append(f"acceleration {scenario.start_acceleration:g} m/s^2")
        if not Cost(problem.weights).needs_continuous_acceleration(scenario.car):
            parts.append(
                "which has no effect: with no limit or weight on jerk, it may step at once"
            )
    return ", ".join(parts)


def _area(area: PoseGoal) -> str:
    place, _, heading = _pose(area.pose).rpartition(", ")
    if isinstance(area, RegionGoal) and area.by_centre:
        place = f"the vehicle's centre in a region about {place}"
    elif isinstance(area, RegionGoal):
        place = f"the whole vehicle in a region about {place}"
    elif area.position_tolerance:
        place = f"within {area.position_tolerance:g} m of {place}"
    if area.heading_tolerance:
        heading += f" ± {math.degrees(area.heading_tolerance):g}°"
    return f"{place}, {heading if area.heading_tolerance < math.pi else 'any heading'}"


def _goal(problem: Problem) -> str:
    goal = problem.scenario.goal
    if isinstance(goal, SlotChoice):
        return f"the best of {len(goal.options)} free slots"
    if not isinstance(goal, SlotGoal):
        assert not isinstance(problem.goal, GoalSlot)
        parts = [_area(goal)]
        parts += [f"hitch {_angles(goal.hitches)}"] * bool(goal.hitches and not goal.any_hitches)
        if goal.any_speed or goal.speed:
            parts += [
                "at any speed" if goal.any_speed else f"at {problem.goal.speed_text('speed')}"
            ]
        return ", ".join(parts)
    slot, where = goal.slot, "centred in" if goal.centred else "in"
    where = f"the last trailer {where}" if goal.first_body else where
    number = f" {slot.name}" if slot.name.isdecimal() else ""
    size = f"{slot.length:g} by {slot.width:g} m"
    return f"{where} {slot.kind} slot{number}, {size}, margin {goal.margin:g} m"
