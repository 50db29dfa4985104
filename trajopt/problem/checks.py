"""Reasons to refuse a scenario before any search: ends that no trajectory could have."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import shapely

from trajopt.core.geometry import Array, Pose
from trajopt.errors import ProblemError
from trajopt.problem.polygons import MAX_VERTICES, SIMPLIFY
from trajopt.problem.schema import MAX_EXTENT
from trajopt.quantities import speed_text
from trajopt.scene.goals import PoseGoal, SlotGoal
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Lane, Scenario
from trajopt.scene.surroundings import Surroundings
from trajopt.vehicles.car import Car

ROUNDING = 1e-9


def check_size(scenario: Scenario) -> None:
    """Refuse a scene past the limits on vertices and extent."""
    parts: list[tuple[str, Array]] = [(s.name, ring) for s in scenario.solids for ring in s.rings]
    parts += [(zone.name, zone.points) for zone in scenario.zones]
    if scenario.boundary is not None:
        parts.append(("boundary", scenario.boundary))
    shapes = [(mover.name, ring) for mover in scenario.movers for ring in mover.shape.rings]
    if (vertices := sum(len(points) for _, points in parts + shapes)) > MAX_VERTICES:
        raise ProblemError(
            f"obstacles: the scene has {vertices:,} vertices, and the limit is {MAX_VERTICES:,}; "
            f"{SIMPLIFY}"
        )
    parts += [(mover.name, mover.poses[:, :2]) for mover in scenario.movers]
    parts += [(lane.name, np.array([lane.start, lane.end])) for lane in scenario.lanes]
    parts += [(slot_title(slot.name), np.array([[slot.x, slot.y]])) for slot in scenario.slots]
    parts += [(point.name, np.array([point.area.destination])) for point in scenario.waypoints]
    if isinstance(scenario.goal, PoseGoal):
        parts.insert(0, ("goal", np.array([scenario.destination])))
    if isinstance(scenario.goal, RegionGoal):
        parts.insert(0, ("goal.region", scenario.goal.points))
    for name, points in parts:
        if (reach := np.hypot(*(points - scenario.start[:2]).T).max()) > MAX_EXTENT:
            raise ProblemError(
                f"{name}: reaches {reach:,.0f} m from the start, and the limit is "
                f"{MAX_EXTENT:,} m; give everything in metres, from one origin"
            )


def check_start_rules(scenario: Scenario) -> None:
    """Refuse a start that already breaks a limit of the vehicle, a zone or the lanes."""
    _check_motion(scenario)
    local = scenario.local
    for zone in local.zones:
        is_too_fast = abs(scenario.start_speed) > zone.max_speed
        if is_too_fast and zone.binds(scenario.car, [[local.start_configuration]]):
            raise ProblemError(
                f"start.speed: {speed_text(scenario.car, scenario.start_speed)} is over the limit "
                f"of {speed_text(scenario.car, zone.max_speed)} in {zone.name}; "
                "start more slowly, or outside it"
            )
    if scenario.lanes and not _may_manoeuvre(scenario):
        _check_on_lane(scenario)


def check_movers(scenario: Scenario) -> None:
    """Refuse a mover that is in the car's way at time 0, or has its shape in the wrong frame."""
    for mover in scenario.movers:
        if mover.reach > MAX_EXTENT:
            raise ProblemError(
                f"{mover.name}: its shape reaches {mover.reach:,.0f} m from its own origin; write "
                "the shape about (0, 0), as the rows of motion place it in the scene"
            )
    if scenario.movers:
        solids = tuple(mover.solid_at(0.0) for mover in scenario.movers if mover.is_present(0))
        at_start = replace(scenario, solids=solids, boundary=None, movers=())
        if fault := pose_fault(at_start, Surroundings(at_start), scenario.start_configuration):
            raise ProblemError(
                f"start: at time 0 the car {fault}. A moving obstacle stands at the first row of "
                "its motion until that row's time, unless it has vanishes = true"
            )


def pose_fault(scenario: Scenario, surroundings: Surroundings, pose: Sequence[float]) -> str | None:
    """Why the car cannot stand at `pose`, as the rest of a sentence about it.

    If the pose goes on with hitch angles, the trailers must fit too.
    """
    own = Pose(*pose[:3])
    for number, shape in enumerate(surroundings.bodies((*scenario.to_local(own), *pose[3:]))):
        if fault := _body_fault(scenario, surroundings, shape, own):
            return f"fits, but its trailer {number} {fault}" if number else fault
    return None


def _body_fault(
    scenario: Scenario, surroundings: Surroundings, body: shapely.Polygon, pose: Pose
) -> str | None:
    if surroundings.ground is not None and not surroundings.ground.covers(body):
        where = "partly outside" if surroundings.ground.intersects(body) else "outside"
        return f"is {where} the boundary, by {surroundings.depth(body, -1):.3g} m; move it inside"
    rounding = ROUNDING + 4 * math.ulp(max(abs(pose.x), abs(pose.y)))
    gaps = surroundings.gaps(body, within=surroundings.clearances.max(initial=0) + rounding)
    if not gaps:
        return None
    clearances = surroundings.clearances
    index = min(gaps, key=lambda near: (gaps[near] > rounding, gaps[near] - clearances[near]))
    name, gap, clearance = surroundings.names[index], gaps[index], clearances[index]
    if gap <= rounding:
        if (depth := surroundings.depth(body, index)) > 2 * rounding:
            return f"overlaps {name} by {depth:.3g} m; move one of them"
        return f"touches {name}; move one of them"
    if gap < clearance - rounding:
        whose = "the" if clearance == scenario.clearance else "its own"
        return (
            f"is {round(gap, 5):g} m from {name}, and {whose} clearance is {clearance:g} m; "
            "move one of them, or lower clearance"
        )
    return None


def slot_fault(scenario: Scenario, surroundings: Surroundings, goal: SlotGoal) -> str | None:
    """Why the car cannot park in a slot."""
    car, slot, title = scenario.car, goal.slot, slot_title(goal.slot.name)
    if slot.occupied:
        return f"{title} is occupied; choose another, or free it in [car_park]"
    size = goal.size(car)
    length, width = (metres + 2 * goal.margin for metres in size)
    held = "last trailer" if goal.first_body else "combination" if car.trailers else "car"
    if min(slot.length - length, slot.width - width) <= ROUNDING:
        return (
            f"{title} is {slot.length:g} by {slot.width:g} m, and the {held}, {size[0]:g} by "
            f"{size[1]:g} m, needs more than {length:g} by {width:g} m with a margin of "
            f"{goal.margin:g} m; enlarge the slot, or lower goal.margin"
        )
    if fault := pose_fault(scenario, surroundings, (*goal.target(car), *goal.end_hitches(car))):
        return f"in the middle of {title}, the car {fault}"
    return None


def slot_title(name: str) -> str:
    """A car park's slots have numbers; a layout has only the one."""
    return f"slot {name}" if name.isdecimal() else "the slot"


def check_speed(end: str, speed: float, car: Car) -> None:
    """Refuse a speed at the start or the goal that the vehicle cannot have."""
    low, high = 0.0 - car.max_reverse_speed, car.max_speed
    if not low <= speed <= high:
        given, least, most = (speed_text(car, value, "g") for value in (speed, low, high))
        raise ProblemError(
            f"{end}.speed: {given} is outside the vehicle's range, {least.split()[0]} to {most}"
        )


def _check_motion(scenario: Scenario) -> None:
    car, speed, steering = scenario.car, scenario.start_speed, scenario.start_steering
    if abs(steering) > car.max_steering + ROUNDING:
        raise ProblemError(
            f"start.steering_deg: {math.degrees(steering):g} is beyond the vehicle's full lock, "
            f"{math.degrees(car.max_steering):g} degrees"
        )
    check_speed("start", speed, car)
    yaw_rate = abs(speed * car.curvature(steering))
    yaw_limit = None if car.max_yaw_rate is None else math.degrees(car.max_yaw_rate)
    for field, value, limit in (
        ("max_yaw_rate_deg", math.degrees(yaw_rate), yaw_limit),
        ("max_lateral_acceleration", abs(speed) * yaw_rate, car.max_lateral_acceleration),
    ):
        if limit is not None and value > limit + ROUNDING:
            raise ProblemError(
                f"start.speed: with this steering_deg it gives {value:.4g}, and vehicle.{field} "
                f"is {limit:g}; start more slowly, or with less steering"
            )


def _may_manoeuvre(scenario: Scenario) -> bool:
    local = scenario.local
    centres = [goal.destination for goal in local.goal.options] + local.start_centres
    nearest = min((math.hypot(*centre) for centre in centres), default=math.inf)
    return nearest <= scenario.manoeuvring_distance


def _check_on_lane(scenario: Scenario) -> None:
    start = scenario.start
    lanes = [lane for lane in scenario.lanes if _holds(lane, start)]
    if not lanes:
        raise ProblemError(
            "start: the rear axle is on none of car_park.lanes, and further than "
            f"car_park.manoeuvring_distance ({scenario.manoeuvring_distance:g} m) from the goal; "
            "move it onto a lane, or add one"
        )
    course = start.theta + scenario.car.slip(scenario.start_steering)
    if all(
        lane.one_way and scenario.start_speed * math.cos(course - lane.heading) < -ROUNDING
        for lane in lanes
    ):
        raise ProblemError(
            f"start.speed: the car moves against the arrow of {lanes[0].name}; "
            "turn it round, or swap the lane's start and end"
        )


def _holds(lane: Lane, pose: Pose) -> bool:
    x, y = pose.x - lane.start[0], pose.y - lane.start[1]
    cos, sin = math.cos(lane.heading), math.sin(lane.heading)
    along, across = x * cos + y * sin, y * cos - x * sin
    return -ROUNDING <= along <= lane.length + ROUNDING and abs(across) <= lane.width / 2 + ROUNDING
