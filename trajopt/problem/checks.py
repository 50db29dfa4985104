"""Reasons to refuse a scenario before any search: ends that no trajectory could have."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from trajopt.core.geometry import Array, Pose
from trajopt.errors import FaultShape, Issue
from trajopt.problem.polygons import MAX_VERTICES, SIMPLIFY
from trajopt.problem.schema import MAX_EXTENT
from trajopt.quantities import speed_text
from trajopt.scene.goals import PoseGoal, SlotGoal
from trajopt.scene.region import RegionGoal
from trajopt.scene.scenario import Lane, Scenario
from trajopt.scene.surroundings import Surroundings
from trajopt.vehicles.car import Car
from trajopt.vehicles.wheels import tyres_at
from trajopt.wording import Message, bad_input, join, term

ROUNDING = 1e-9


def check_size(scenario: Scenario) -> None:
    """Refuse a scene past the limits on vertices and extent."""
    still = (*scenario.solids, *scenario.kerbs)
    parts: list[tuple[str, Array]] = [(s.name, ring) for s in still for ring in s.rings]
    parts += [(zone.name, zone.points) for zone in scenario.zones]
    if scenario.boundary is not None:
        parts.append(("boundary", scenario.boundary))
    shapes = [(mover.name, ring) for mover in scenario.movers for ring in mover.shape.rings]
    if (vertices := sum(len(points) for _, points in parts + shapes)) > MAX_VERTICES:
        raise bad_input(
            "problem.too_many_vertices",
            "obstacles",
            vertices=vertices,
            limit=MAX_VERTICES,
            remedy=SIMPLIFY,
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
            raise bad_input("problem.too_far", name, reach=reach, limit=MAX_EXTENT)


def check_start_rules(scenario: Scenario) -> None:
    """Refuse a start that already breaks a limit of the vehicle, a zone or the lanes."""
    _check_motion(scenario)
    local = scenario.local
    car, speed, steering = scenario.car, scenario.start_speed, abs(scenario.start_steering)
    for zone in local.zones:
        is_too_fast = abs(speed) > zone.top_speed(speed)
        is_broken = is_too_fast or steering > zone.max_steering + ROUNDING
        if not (is_broken and zone.binds(car, [[local.start_configuration]])):
            continue
        if is_too_fast:
            given, limit = (speed_text(car, v) for v in (speed, zone.top_speed(speed)))
            key = "problem.start_too_fast"
            raise bad_input(key, "start.speed", speed=given, limit=limit, zone=zone.name)
        most = math.degrees(zone.max_steering)
        raise bad_input("problem.start_steers", "start.steering_deg", limit=most, zone=zone.name)
    if scenario.lanes and not _may_manoeuvre(scenario):
        _check_on_lane(scenario)


def check_movers(scenario: Scenario) -> None:
    """Refuse a mover that is in the car's way at time 0, or has its shape in the wrong frame."""
    for mover in scenario.movers:
        if mover.reach > MAX_EXTENT:
            raise bad_input("problem.mover_too_far", mover.name, reach=mover.reach)
    if scenario.movers:
        solids = tuple(mover.solid_at(0.0) for mover in scenario.movers if mover.is_present(0))
        at_start = replace(scenario, solids=solids, boundary=None, movers=(), kerbs=())
        if fault := pose_fault(at_start, Surroundings(at_start), scenario.start_configuration):
            raise bad_input(
                "problem.mover_at_start", "start", fault=fault.message, shape=fault.shape
            )


def pose_fault(scenario: Scenario, around: Surroundings, pose: Sequence[float]) -> Issue | None:
    """Give the first of `pose_faults`, if there is one."""
    return next(pose_faults(scenario, around, pose), None)


def pose_faults(scenario: Scenario, around: Surroundings, pose: Sequence[float]) -> Iterator[Issue]:
    """Say why the car cannot stand at `pose`. With hitch angles, the trailers must fit too.

    Each message is the rest of a sentence about the car, in two parts: the fault and a remedy.
    """
    own = Pose(*pose[:3])
    rounding = ROUNDING + 4 * math.ulp(max(abs(own.x), abs(own.y)))
    local = (*scenario.to_local(own), *pose[3:])
    for number, body in enumerate(around.bodies(local)):
        for fault, remedy, shape in _body_faults(scenario, around, body, rounding):
            fault = (
                Message("problem.trailer_fault", number=number, fault=fault) if number else fault
            )
            yield Issue("", join([fault, remedy]), shape)
    if around.kerbs:
        steering = scenario.start_steering if own == scenario.start else 0.0
        for tyre in map(shapely.Polygon, tyres_at(scenario.car, local, steering)):
            for fault, remedy, shape in _body_faults(scenario, around.kerbs, tyre, rounding):
                yield Issue("", join([Message("problem.tyre_fault", fault=fault), remedy]), shape)


def _body_faults(
    scenario: Scenario, around: Surroundings, body: shapely.Polygon, rounding: float
) -> Iterator[tuple[str, str, FaultShape]]:
    """Give each fault of one body, the worst first, with its remedy and its shape."""
    gaps = around.gaps(body, within=around.clearances.max(initial=0) + rounding)
    if around.ground is not None and not around.ground.covers(body):
        where = term("word", "partly outside" if around.ground.intersects(body) else "outside")
        depth = around.depth(body, -1)
        fault = Message("problem.outside_boundary", where=where, depth=depth)
        shape = FaultShape("outside", (body - around.ground) or body, depth)
        yield fault, Message("problem.move_inside"), shape
        gaps.pop(len(scenario.solids), None)
    clearances = around.clearances
    for index in sorted(gaps, key=lambda i: (gaps[i] > rounding, gaps[i] - clearances[i])):
        name, gap, clearance = around.names[index], gaps[index], clearances[index]
        core, radius = around.tree.geometries[index], around.radii[index]
        if gap <= rounding:
            depth = around.depth(body, index)
            fault = Message("problem.overlaps", name=name, depth=depth)
            fault = fault if depth > 2 * rounding else Message("problem.touches", name=name)
            overlap = body & (core.buffer(radius) if radius else core)
            shape = FaultShape("overlap", overlap or shapely.shortest_line(body, core), depth)
            yield fault, Message("problem.move_one"), shape
        elif gap < clearance - rounding:
            whose = term(
                "word", "the clearance" if clearance == scenario.clearance else "its own clearance"
            )
            fault = Message(
                "problem.too_near", gap=round(gap, 5), name=name, whose=whose, clearance=clearance
            )
            middle = shapely.shortest_line(body, core).interpolate(gap / 2)
            yield fault, Message("problem.move_or_lower"), FaultShape("too_near", middle, gap)


def slot_fault(scenario: Scenario, around: Surroundings, goal: SlotGoal) -> Issue | None:
    """Give the first of `slot_faults`, if there is one."""
    return next(slot_faults(scenario, around, goal), None)


def slot_faults(scenario: Scenario, around: Surroundings, goal: SlotGoal) -> Iterator[Issue]:
    """Say why the car cannot park in a slot."""
    car, slot, title = scenario.car, goal.slot, slot_title(goal.slot.name)
    if slot.occupied:
        yield Issue("", Message("problem.occupied", title=title))
    size, pose = goal.size(car), (*goal.target(car), *goal.end_hitches(car))
    length, width = (metres + 2 * goal.margin for metres in size)
    if (lack := max(length - slot.length, width - slot.width)) < -ROUNDING:
        for fault in pose_faults(scenario, around, pose):
            yield fault._replace(
                message=Message("problem.in_slot", title=title, fault=fault.message)
            )
        return
    held = "last trailer" if goal.first_body else "combination" if car.trailers else "car"
    bodies = shapely.union_all([*map(shapely.Polygon, car.bodies_at(pose)[goal.first_body :])])
    needed = bodies.buffer(goal.margin + ROUNDING, join_style="mitre")
    beyond = (needed - shapely.Polygon(slot.corners)) or needed.centroid
    beyond = shapely.transform(beyond, lambda points: points - scenario.start[:2])
    message = Message(
        "problem.slot_too_small",
        slot=title,
        length=slot.length,
        width=slot.width,
        held=term("word", held),
        long=size[0],
        wide=size[1],
        least_length=length,
        least_width=width,
        margin=goal.margin,
    )
    yield Issue("", message, FaultShape("too_large", beyond, max(lack, 0.0)))


def slot_title(name: str) -> str:
    """A car park's slots have numbers; a layout has only the one."""
    return (
        Message("problem.numbered_slot", name=name)
        if name.isdecimal()
        else Message("problem.the_slot")
    )


def check_speed(end: str, speed: float, car: Car) -> None:
    """Refuse a speed at the start or the goal that the vehicle cannot have."""
    low, high = 0.0 - car.max_reverse_speed, car.max_speed
    if not low <= speed <= high:
        given, least, most = (speed_text(car, value, "g") for value in (speed, low, high))
        raise bad_input(
            "problem.speed_range", f"{end}.speed", given=given, least=least.split()[0], most=most
        )


def _check_motion(scenario: Scenario) -> None:
    car, speed, steering = scenario.car, scenario.start_speed, scenario.start_steering
    if abs(steering) > car.max_steering + ROUNDING:
        raise bad_input(
            "problem.beyond_lock",
            "start.steering_deg",
            steering=math.degrees(steering),
            limit=math.degrees(car.max_steering),
        )
    check_speed("start", speed, car)
    yaw_rate = abs(speed * car.curvature(steering))
    yaw_limit = None if car.max_yaw_rate is None else math.degrees(car.max_yaw_rate)
    for field, value, limit in (
        ("max_yaw_rate_deg", math.degrees(yaw_rate), yaw_limit),
        ("max_lateral_acceleration", abs(speed) * yaw_rate, car.max_lateral_acceleration),
    ):
        if limit is not None and value > limit + ROUNDING:
            raise bad_input(
                "problem.start_cornering", "start.speed", value=value, field=field, limit=limit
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
        raise bad_input("problem.start_off_lanes", "start", distance=scenario.manoeuvring_distance)
    course = start.theta + scenario.car.slip(scenario.start_steering)
    if not scenario.any_heading and all(
        lane.one_way and scenario.start_speed * math.cos(course - lane.heading) < -ROUNDING
        for lane in lanes
    ):
        raise bad_input("problem.against_arrow", "start.speed", name=lanes[0].name)


def _holds(lane: Lane, pose: Pose) -> bool:
    x, y = pose.x - lane.start[0], pose.y - lane.start[1]
    cos, sin = math.cos(lane.heading), math.sin(lane.heading)
    along, across = x * cos + y * sin, y * cos - x * sin
    return -ROUNDING <= along <= lane.length + ROUNDING and abs(across) <= lane.width / 2 + ROUNDING
