"""The vehicle and its trailers as the compiled search sees them: how they move and fit."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trajopt.collision.distance import nearest_edge
from trajopt.collision.hulls import widest_gap
from trajopt.collision.kerbs import Kerbs, rolling, tyre_world
from trajopt.collision.lane_rules import LaneRules, may_drive
from trajopt.collision.vehicle import least_room
from trajopt.collision.world import Box, World, padded_world, unit_worlds
from trajopt.collision.zone_rules import ZoneRules, forbids, gap_to_zone
from trajopt.core.geometry import Array, Indices, Pose
from trajopt.core.jit import kernel
from trajopt.core.trajectory import HITCHES
from trajopt.curves.arcs import advance, wrap_angle
from trajopt.planning.lattice.best_first import FROM_START, NODE, Node, pose_of, time_direction
from trajopt.planning.query import UNLIMITED, Query, ahead
from trajopt.planning.space import PathWeights
from trajopt.vehicles.car import Car
from trajopt.vehicles.model import Twist
from trajopt.vehicles.train import steady_turn, swing_hitches, towed_pose

STEADY_TURN = np.dtype([("curvature", np.float64), ("hitches", np.float64, len(HITCHES))])
# A unit's `Box`, and how many corners its outline has; none if it is that box.
UNIT = np.dtype([*((name, float) for name in Box._fields), ("corners", np.int64)])
WAYPOINT = np.dtype([(name, np.float64) for name in ("x", "y", "theta", "radius", "tolerance")])

STEP = 0.22  # of the shortest trailer's wheelbase
BENDS = (0.0, 0.4, -0.4, 1.0, -1.0)  # the steady turns that moves aim at, as shares of the tightest
STEADY_SHARE, STEADY_HITCH = 0.85, 1.0  # of its limit, and in rad: the most in such a turn
MISS, MISS_ANGLE = (
    0.1,
    0.15,
)  # of the width, and rad: so far beyond a waypoint, the optimizer mends it
LARGEST_JUMP, EXACT_JUMP = 0.15, 0.025  # rad, that a join may leave; the second if the first fails
FULL_LOCK_ERROR = 0.5  # rad; about this error in a hitch angle is answered with full lock


class Rig(NamedTuple):
    """The moves aim at the steady `turns`, with a feedback gain on each hitch angle.

    `radius` is that of the tightest such turn, and `full_lock` is the car's own greatest curvature.
    `size` is the overall length. `waypoints` are widened by the miss that is allowed.
    `units` and `outlines` (units, m, 2) stand in for the world's own. `apart` (n, 2) numbers the
    units that are no neighbours and must not touch, and `bodies` has the corners of each.
    """

    world: World
    lane_rules: LaneRules
    zone_rules: ZoneRules
    kerbs: Kerbs
    joints: np.ndarray
    units: np.ndarray
    outlines: Array
    apart: Indices
    bodies: Array
    waypoints: np.ndarray
    pivot: float
    turns: np.ndarray
    forward_gains: Array
    reverse_gains: Array
    weights: PathWeights
    frame: Pose
    clearance: float
    largest_jump: float
    step: float
    radius: float
    full_lock: float
    size: float
    can_advance: bool
    can_reverse: bool
    most_gear_changes: int


def build_rig(query: Query, hitches: Sequence[float]) -> Rig:
    """Set up the search for a goal with these hitch angles."""
    scenario, space = query.scenario.local, query.space
    car, world = scenario.car, padded_world(scenario)
    joints, worlds = car.joints, [space.world, *unit_worlds(world, car)[1:]]
    joints["offset"][0] += car.pivot
    outlines = np.zeros((len(worlds), max(len(own.outline) for own in worlds), 2))
    for outline, own in zip(outlines, worlds, strict=True):
        outline[: len(own.outline)] = own.outline
    bodies = np.array([car.corners - (car.pivot, 0), *(one.corners for one in car.trailers)])
    apart = sorted({pair[:2] for pair in car.apart if pair.behind > pair.ahead + 1})
    # An end may be as near to something as the clearance allows, and the search must reach it.
    goals = [(*ahead(goal, -car.pivot), *hitches) for goal in query.goals]
    at_goal = max((least_room(world, car, goal) for goal in goals), default=np.inf) or np.inf
    at_ends = min(least_room(world, car, scenario.start_configuration), at_goal)
    bend, limit = _tightest_steady_turn(car), scenario.max_gear_changes
    turns = np.zeros(len(BENDS), STEADY_TURN)
    turns["curvature"] = np.multiply(BENDS, bend)
    turns["hitches"][:, : len(joints)] = [_settled(car, share * bend) for share in BENDS]
    rig = Rig(
        world=space.world,
        lane_rules=space.lane_rules,
        zone_rules=space.zone_rules,
        kerbs=space.kerbs,
        joints=joints,
        units=np.array([(*own.body, len(own.outline)) for own in worlds], UNIT),
        outlines=outlines,
        apart=np.array(apart, np.int64).reshape(-1, 2),
        bodies=bodies,
        waypoints=np.array(
            [
                (
                    *area.pose,
                    area.position_tolerance + MISS * car.width,
                    area.heading_tolerance + MISS_ANGLE,
                )
                for area in (waypoint.area for waypoint in scenario.waypoints)
            ],
            WAYPOINT,
        ),
        pivot=float(car.pivot),
        turns=turns,
        forward_gains=np.zeros(len(joints)),
        reverse_gains=np.zeros(len(joints)),
        weights=space.path_weights,
        frame=space.frame,
        clearance=float(min(space.safety_margin.distance, at_ends) * (1 - 1e-6)),
        largest_jump=EXACT_JUMP if query.is_exact else LARGEST_JUMP,
        step=STEP * float(min(joints["wheelbase"].min(), 2 * car.wheelbase)),
        radius=1 / bend,
        full_lock=1 / car.turning_radius,
        size=float(car.overall_length),
        can_advance=car.can_advance,
        can_reverse=car.can_reverse,
        most_gear_changes=UNLIMITED if limit is None else limit,
    )
    return rig._replace(forward_gains=_gains(rig, 1), reverse_gains=_gains(rig, -1))


def eased(rig: Rig, fineness: float, slimming: float) -> Rig:
    """The rig with this share of its step, and a share of the car's width taken off every side."""
    units = rig.units.copy()
    length, half_width = rig.units["front"] - rig.units["back"], rig.units["half_width"]
    cuts = np.minimum(2 * slimming * half_width[0], 0.4 * np.minimum(2 * half_width, length))
    for name, way in zip(Box._fields, (1, -1, -1), strict=True):
        units[name] += way * cuts
    scales = np.column_stack([1 - 2 * cuts / length, 1 - cuts / half_width])[:, None]
    wheels = rig.kerbs.wheels.copy()
    wheels["y"] -= np.sign(wheels["y"]) * np.minimum(cuts[wheels["unit"]], np.abs(wheels["y"]))
    wheels["x"] -= np.sign(wheels["x"]) * np.minimum(cuts[wheels["unit"]], np.abs(wheels["x"]))
    rig = rig._replace(kerbs=rig.kerbs._replace(wheels=wheels))
    return rig._replace(units=units, outlines=rig.outlines * scales, step=fineness * rig.step)


def _settled(car: Car, curvature: float) -> list[float]:
    """The hitch angles that a curvature settles to; infinite if they never do."""
    settled = steady_turn(car.trailers, 1 / max(abs(curvature), 1e-12), car.pivot)
    angles = [hitch for hitch, _ in settled] if settled else [math.inf] * len(car.trailers)
    return [np.sign(curvature) * angle for angle in angles]


def _tightest_steady_turn(car: Car) -> float:
    limits = [min(STEADY_SHARE * limit, STEADY_HITCH) for limit in car.hitch_limits]
    bend = 1 / car.turning_radius
    while (np.abs(hitches := _settled(car, bend)) > limits).any() or car.folds((0, 0, 0, *hitches)):
        bend *= 0.97
    return bend


def _gains(rig: Rig, gear: int) -> Array:
    """The linear-quadratic regulator of the hitch angles about straight ahead, for one step."""
    count, nudge = len(rig.joints), 1e-6
    nudged = np.zeros(1 + count, NODE)  # first by the curvature, then by each hitch angle
    nudged["hitches"][1:, :count] = nudge * np.eye(count)
    for row, node in enumerate(nudged):
        move(rig, node, gear * rig.step, 0.0 if row else nudge)
    slopes = nudged["hitches"][:, :count].T / nudge
    b, a = slopes[:, 0], slopes[:, 1:]
    effort = (FULL_LOCK_ERROR / min(rig.full_lock, 2 / rig.radius)) ** 2
    value, gains = np.eye(count), np.zeros(count)
    for _ in range(100):
        gains = b @ value @ a / (effort + b @ value @ b)
        value = np.eye(count) + a.T @ value @ (a - np.outer(b, gains))
        value = (value + value.T) / 2
    return gains


@kernel
def move(rig: Rig, node: Node, length: float, curvature: float) -> None:
    """Drive a node one step on, in place. The hitch angles follow by the midpoint rule."""
    node["x"], node["y"], node["theta"] = advance(pose_of(node), length, curvature)
    node["length"], node["curvature"] = length, curvature
    hitches = node["hitches"][: len(rig.joints)]
    swing_hitches(rig.joints, hitches, Twist(length, 0.0, length * curvature))


@kernel
def pass_waypoints(rig: Rig, node: Node) -> None:
    """Count the waypoints that the node's last step met. The goal's tree meets the last first."""
    count = len(rig.waypoints)
    while node["passed"] < count:
        is_forward = node["tree"] == FROM_START
        point = rig.waypoints[node["passed"] if is_forward else count - 1 - node["passed"]]
        cos, sin = math.cos(node["theta"]), math.sin(node["theta"])
        x, y = point["x"] - node["x"], point["y"] - node["y"]
        along, across = x * cos + y * sin + rig.pivot, y * cos - x * sin
        back = min(max(along, min(-node["length"], 0.0)), max(-node["length"], 0.0))
        askew = wrap_angle(node["theta"] + back * node["curvature"] - point["theta"])
        if math.hypot(along - back, across) > point["radius"] or abs(askew) > point["tolerance"]:
            return
        node["passed"] += 1


@kernel
def fits(rig: Rig, node: Node, gear: float) -> bool:
    """Whether every hitch is within its limit, every unit clear, and the lanes allow this gear."""
    for n in range(len(rig.joints)):
        if abs(node["hitches"][n]) > rig.joints[n]["limit"]:
            return False
    pose = pose_of(node)
    for n in range(len(rig.units)):
        pose = _behind(rig, node, pose, n - 1) if n else pose
        if nearest_edge(_unit_world(rig, n), pose, rig.clearance)[0] < rig.clearance:
            return False
    if len(rig.kerbs.wheels) and _meets_kerb(rig, node):
        return False
    for pair in range(len(rig.apart)):
        if _touch(rig, node, rig.apart[pair, 0], rig.apart[pair, 1]):
            return False
    return gear == 0 or may_drive(rig.lane_rules, pose_of(node), gear)


@kernel
def _meets_kerb(rig: Rig, node: Node) -> bool:
    """Whether a tyre came too near to a kerb in the node's last step, which is longer than it."""
    pose, unit, wanted = pose_of(node), 0, rig.kerbs.safety_margin.distance
    length, curvature = node["length"], node["curvature"]
    for wheel in rig.kerbs.wheels:
        if wheel["unit"] > unit:
            hitch, wheelbase = node["hitches"][unit], rig.joints[unit]["wheelbase"]
            length, curvature = length * math.cos(hitch), math.tan(hitch) / wheelbase
            pose, unit = _behind(rig, node, pose, unit), unit + 1
        own, pace = rolling(wheel, pose, curvature)
        chord = Pose(own.x, own.y, own.theta - length * curvature / 2)
        if nearest_edge(tyre_world(rig.kerbs, wheel, length * pace), chord, wanted)[0] < wanted:
            return True
    return False


@kernel
def zone_charge(rig: Rig, before: Node, after: Node) -> float:
    """What the zones charge for the step between two nodes; infinite if one forbids it."""
    gear, total = after["length"] * time_direction(after["tree"]), 0.0
    for zone in rig.zone_rules.zones:
        is_forbidden = forbids(zone, gear, after["curvature"])
        if is_forbidden or zone["per_metre"]:
            ends = int(_is_in(rig, zone, before, 0.0)) + int(_is_in(rig, zone, after, 0.0))
            if ends and is_forbidden:
                return math.inf
            total += zone["per_metre"] * abs(after["length"]) * ends / 2
    return total


@kernel
def sharpest_at(rig: Rig, node: Node) -> float:
    """The greatest curvature that the car's lock and the zones allow at a node."""
    sharpest = rig.full_lock
    for zone in rig.zone_rules.zones:
        if zone["max_curvature"] < sharpest and _is_in(rig, zone, node, rig.step):
            sharpest = zone["max_curvature"]
    return sharpest


@kernel
def _is_in(rig: Rig, zone: np.void, node: Node, margin: float) -> bool:
    pose = pose_of(node)
    for n in range(1 if zone["on_axle"] else len(rig.units)):
        pose = _behind(rig, node, pose, n - 1) if n else pose
        if gap_to_zone(rig.zone_rules, zone, _unit_world(rig, n), pose) <= margin:
            return True
    return False


@kernel
def _unit_world(rig: Rig, n: int) -> World:
    unit, world = rig.units[n], rig.world
    box = Box(unit["back"], unit["front"], unit["half_width"])
    return World(box, rig.outlines[n, : unit["corners"]], world.edges, world.boxes, world.bounded)


@kernel
def _behind(rig: Rig, node: Node, pose: Pose, n: int) -> Pose:
    """The pose of the trailer on joint `n`, from the `pose` of the unit ahead of it."""
    offset, wheelbase = rig.joints[n]["offset"], rig.joints[n]["wheelbase"]
    hitch = node["hitches"][n]
    x, y, theta = towed_pose(pose.x, pose.y, pose.theta, offset, wheelbase, hitch, np)
    return Pose(x, y, theta)


@kernel
def _touch(rig: Rig, node: Node, ahead: int, behind: int) -> bool:
    """Whether the bodies of two units meet."""
    pose, corners = Pose(0.0, 0.0, 0.0), np.empty((4, 2))
    for n in range(ahead, behind):
        pose = _behind(rig, node, pose, n)
    cos, sin = math.cos(pose.theta), math.sin(pose.theta)
    for k in range(4):
        x, y = rig.bodies[behind, k, 0], rig.bodies[behind, k, 1]
        corners[k, 0], corners[k, 1] = pose.x + x * cos - y * sin, pose.y + x * sin + y * cos
    return widest_gap(rig.bodies[ahead], corners).width <= 0


@kernel
def step_cost(rig: Rig, gear: float, length: float, curvature: float, before: float) -> float:
    """Price an arc that follows one of the curvature `before`, in metres of forward driving."""
    weights = rig.weights
    per_metre = 1.0 if gear > 0 else weights.reverse_metre
    per_metre += weights.turning_metre * (curvature / rig.full_lock) ** 2
    return per_metre * abs(length) + weights.full_lock * abs(curvature - before) / rig.full_lock
