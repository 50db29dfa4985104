"""A problem in words, as `trajopt check` prints it."""

import math
from collections.abc import Iterator

import numpy as np

from trajopt.apps.cli.common.summaries import own_name, row
from trajopt.core.geometry import Pose
from trajopt.costs import Cost
from trajopt.problem.checks import slot_title
from trajopt.problem.datasheet import Vehicle
from trajopt.problem.problem import Problem
from trajopt.problem.start_goal import GoalSlot
from trajopt.quantities import KMH_PER_MPS, speed_text, zone_rules
from trajopt.scene.goals import PoseGoal, SlotChoice, SlotGoal
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Scenario
from trajopt.vehicles import corridor, turning
from trajopt.vehicles.car import Car
from trajopt.vehicles.off_tracking import tightest_circling
from trajopt.vehicles.wheels import wheels_of
from trajopt.wording import Message, join, term

MOST_MOVERS = 50  # that are listed


def problem_rows(problem: Problem) -> Iterator[tuple[str, str]]:
    """Give a label and a text for the start, the goal, the scene and the cost."""
    scenario = problem.scenario
    if values := [f"{name} = {value:.6g}" for name, value in problem.parameters.items()]:
        yield Message("cli.parameters"), ", ".join(values)
    yield Message("cli.start"), _start(problem)
    for number, waypoint in enumerate(scenario.waypoints, 1):
        stop = Message("cli.with_stop") * waypoint.stop
        yield Message("cli.waypoint", number=number), _area(waypoint.area) + stop
    yield Message("cli.end_of_moves" if problem.ends_with_its_moves else "cli.goal"), _goal(problem)
    if scenario.earliest:
        yield Message("cli.earliest_arrival"), f"{scenario.earliest:g} s"
    if scenario.latest < math.inf:
        yield Message("cli.latest_arrival"), f"{scenario.latest:g} s"
    counts = {
        "obstacle": len(scenario.solids),
        "kerb": len(scenario.kerbs),
        "moving obstacle": len(scenario.movers),
        "slot": len(scenario.slots),
        "lane": len(scenario.lanes),
        "zone": len(scenario.zones),
        "given move": len(scenario.moves),
    }
    parts = [Message(f"count.{what}{'s' * (n > 1)}", count=n) for what, n in counts.items() if n]
    parts.append(
        Message("cli.no_boundary") if scenario.boundary is None else Message("cli.boundary")
    )
    yield Message("cli.scene"), join(parts, "comma")
    yield from _mover_rows(scenario)
    for rules in dict.fromkeys(zone_rules(scenario.car, zone) for zone in scenario.zones):
        names = [zone.name for zone in scenario.zones if zone_rules(scenario.car, zone) == rules]
        yield Message("cli.zone_rules"), join([_some(names), rules], "colon")
    yield Message("cli.clearance"), f"{scenario.clearance:g} m"
    still = (*scenario.solids, *scenario.kerbs)
    for clearance in sorted({s.clearance for s in still if s.clearance is not None}):
        names = list(dict.fromkeys(s.name for s in still if s.clearance == clearance))
        yield "", Message("cli.clearance_from", clearance=clearance, names=_some(names))
    for wheel in wheels_of(scenario.car)[2::2] if scenario.kerbs else ():
        label = (
            Message("cli.trailer_tyres", number=wheel.unit) if wheel.unit else Message("cli.tyres")
        )
        yield (
            label,
            Message(
                "cli.tyre_sizes", diameter=wheel.diameter, width=wheel.width, track=2 * abs(wheel.y)
            ),
        )
    weights = ", ".join(f"{term} {weight:g}" for term, weight in problem.weights.items())
    preset = problem.cost if isinstance(problem.cost, str) else ""
    yield Message("cli.cost"), join([preset, weights], "colon")
    if (
        problem.layout
        and problem.layout.kind == "parallel"
        and not (scenario.car.pivot or scenario.car.trailers)
    ):
        shift = abs(scenario.start.y - scenario.goal_pose.y)
        if (angle := turning.switching_angle(scenario.car, shift)) is not None:
            yield row("lock_switch", angle=math.degrees(angle), shift=shift)


def _some(names: list[str]) -> str:
    more = Message("cli.and_more", count=len(names) - 3) * (len(names) > 3)
    return join([own_name(name) for name in dict.fromkeys(names)][:3], "comma") + more


def _mover_rows(scenario: Scenario) -> Iterator[tuple[str, str]]:
    """Give each mover's times and top speed, in which a wrong unit or clock shows."""
    for mover in scenario.movers[:MOST_MOVERS]:
        steps = np.diff(np.column_stack([mover.times, mover.poses[:, :2]]), axis=0)
        turn = mover.reach * np.abs(np.diff(mover.poses[:, 2]))
        speed = (np.maximum(np.hypot(*steps.T[1:]), turn) / steps[:, 0]).max(initial=0)
        (first, last), top = mover.times[[0, -1]], speed_text(scenario.car, speed, ".3g")
        text = join(
            [mover.name, Message("cli.mover_times", first=first, last=last, top=top)], "colon"
        )
        text += Message("cli.vanishes") * mover.vanishes
        yield Message("cli.moving_obstacle"), text
    if (more := len(scenario.movers) - MOST_MOVERS) > 0:
        yield "", Message("cli.more_movers", count=more)


def vehicle_rows(vehicle: Vehicle) -> Iterator[tuple[str, str]]:
    """Give a label and a text for each figure of the car."""
    car = vehicle.car
    if name := vehicle.shipped_name:
        yield Message("cli.vehicle"), Message(f"word.vehicle.{name}")
    yield row("body", length=car.length, width=car.width, wheelbase=car.wheelbase)
    if car.outline is not None:
        yield row("outline", count=len(car.outline))
    yield row("overhangs", front=car.front_overhang, rear=car.rear_overhang)
    lock, rate = math.degrees(car.max_steering), math.degrees(car.max_steering_rate)
    yield row("lock", lock=lock, rate=rate)
    if ratio := car.rear_steering_ratio:
        yield row("rear_lock", angle=ratio * lock)
    for point, radius in turning.turning_radii(car).items():
        yield Message("cli.turning_radius", point=term("word", point)), f"{radius:.3f} m"
    yield Message("cli.swept_width"), f"{turning.swept_width(car):.3f} m"
    yield Message("cli.tail_swing"), f"{turning.tail_swing(car):.4f} m"
    if car.trailers:
        yield from _trailer_rows(car)
    else:
        gap = turning.one_move_gap(car)
        yield row("parallel_gap", gap=gap)
    yield from _corridor_rows(car)
    for field in ("max_speed", "max_reverse_speed"):
        if (speed := getattr(vehicle, field)) is not None:
            is_si = vehicle.as_typed(field)[1] == "m/s"
            other = f"{KMH_PER_MPS * speed:.4g} km/h" if is_si else f"{speed:.4g} m/s"
            yield Message(f"cli.heading.{field}"), f"{vehicle.speed_text(field)} ({other})"
    if car.gear_change_time:
        yield Message("cli.rest_change_gear"), f"{car.gear_change_time:g} s"
    run_up = "cli.distance_top_speed" if car.can_advance else "cli.distance_top_reverse"
    yield Message(run_up), f"{turning.distance_to_top_speed(car):.4f} m"
    for wheels, steering in (("straight wheels", 0.0), ("full lock", car.max_steering)):
        limit = turning.max_curvature_change(car, steering)
        yield row("curvature_rate", wheels=term("word", wheels), limit=limit)


def _corridor_rows(car: Car) -> Iterator[tuple[str, str]]:
    label = Message("cli.corridor", outer=corridor.OUTER, inner=corridor.INNER)
    if (turn := corridor.corridor_turn(car)) is None:
        yield label, Message("cli.corridor_too_wide", outer=tightest_circling(car).outer)
    else:
        verdict = "cli.corridor_passes" if turn.inner >= corridor.INNER else "cli.corridor_cuts"
        yield label, Message(verdict, inner=turn.inner, outer=corridor.OUTER)
    if len(car.trailers) == 1 and (longest := corridor.longest_trailer(car)):
        yield "", Message("cli.corridor_longest", wheelbase=longest)


def _trailer_rows(car: Car) -> Iterator[tuple[str, str]]:
    trailers = zip(car.trailers, car.hitch_limits, car.contact_angles, strict=True)
    for number, (trailer, limit, contact) in enumerate(trailers, 1):
        length = trailer.rear_overhang + trailer.wheelbase + trailer.front_overhang
        size = Message(
            "cli.trailer_size", length=length, width=trailer.width, wheelbase=trailer.wheelbase
        )
        yield row("trailer", number=number, size=size, limit=math.degrees(limit))
        if not any(pair[:2] == (number - 1, number) for pair in car.apart):
            yield "", Message("cli.lies_over")
        elif contact < math.inf:
            yield "", Message("cli.meets_unit", contact=math.degrees(contact))
    yield Message("cli.length_trailers"), f"{car.overall_length:g} m"
    turn = tightest_circling(car)
    is_full = turn.steering == car.max_steering
    why = term("word", "full lock") if is_full else Message("cli.would_fold")
    yield row("steady_turn", steering=math.degrees(turn.steering), why=why)
    yield Message("cli.steady_hitch_angle"), _angles(turn.hitches)
    yield row("off_tracking", distance=turn.off_tracking)
    yield Message("cli.swept_width_turn"), f"{turn.swept_width:.3f} m"


def _angles(hitches: tuple[float, ...]) -> str:
    return ", ".join(f"{math.degrees(hitch):.4g}°" for hitch in hitches)


def _pose(pose: Pose) -> str:
    return Message(
        "cli.pose",
        x=round(pose.x, 9) + 0.0,
        y=round(pose.y, 9) + 0.0,
        heading=math.degrees(pose.theta),
    )


def _start(problem: Problem) -> str:
    scenario = problem.scenario
    parts = [
        _area(PoseGoal(scenario.start, math.pi)) if scenario.any_heading else _pose(scenario.start)
    ]
    if scenario.start_hitches:
        parts.append(Message("cli.hitch", angles=_angles(scenario.start_hitches)))
    if scenario.start_slot:
        parts.append(Message("cli.in_slot", slot=slot_title(scenario.start_slot.name)))
    if scenario.start_speed:
        parts.append(Message("cli.at_speed", speed=problem.start.speed_text("speed")))
    if scenario.start_acceleration:
        parts.append(Message("cli.acceleration", value=scenario.start_acceleration))
        if not Cost(problem.weights).needs_continuous_acceleration(scenario.car):
            parts.append(Message("cli.acceleration_ignored"))
    return join(parts, "comma")


def _area(area: PoseGoal) -> str:
    place = f"({area.pose.x:.13g}, {area.pose.y:.13g})"
    heading: str = Message("cli.heading_of", heading=math.degrees(area.pose.theta))
    if isinstance(area, RegionGoal) and area.by_centre:
        place = Message("cli.vehicle_centre_region", place=place)
    elif isinstance(area, RegionGoal):
        place = Message("cli.whole_vehicle_region", place=place)
    elif area.position_tolerance:
        place = Message("cli.within", radius=area.position_tolerance, place=place)
    if area.heading_tolerance:
        heading += f" ± {math.degrees(area.heading_tolerance):g}°"
    heading = heading if area.heading_tolerance < math.pi else Message("cli.any_heading")
    return join([place, heading], "comma")


def _goal(problem: Problem) -> str:
    goal = problem.scenario.goal
    if isinstance(goal, SlotChoice):
        return Message("cli.best_free_slots", count=len(goal.options))
    if not isinstance(goal, SlotGoal):
        parts = [_pose(goal.pose) if problem.ends_with_its_moves else _area(goal)]
        if goal.hitches and not goal.any_hitches:
            parts.append(Message("cli.hitch", angles=_angles(goal.hitches)))
        if isinstance(problem.goal, GoalSlot):  # it is the end of the moves
            parts += [Message("cli.at_speed", speed=speed_text(problem.scenario.car, goal.speed))]
        elif goal.any_speed:
            parts.append(Message("cli.any_speed"))
        elif goal.speed:
            parts.append(Message("cli.at_speed", speed=problem.goal.speed_text("speed")))
        return join(parts, "comma")
    slot = goal.slot
    name = Message(f"cli.slot.{slot.kind}")
    if slot.name.isdecimal():
        name = Message("cli.numbered_slot", slot=name, number=slot.name)
    place = Message("cli.centred_in" if goal.centred else "cli.parked_in", slot=name)
    place = Message("cli.last_trailer", place=place) if goal.first_body else place
    return Message(
        "cli.slot_goal", place=place, length=slot.length, width=slot.width, margin=goal.margin
    )
