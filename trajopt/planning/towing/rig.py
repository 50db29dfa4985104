"""The vehicle and its trailers as the compiled search sees them: how they move, and where they fit.

A state is x, y and θ of the car's pivot, and then the hitch angles. A step is a signed length, a
curvature, and the state that they lead to.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from trajopt.collision.bodies import least_room
from trajopt.collision.distance import nearest_edge
from trajopt.collision.lane_rules import LaneRules, may_drive
from trajopt.collision.world import Body, World, padded_world
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import advance
from trajopt.planning.query import Query, ahead
from trajopt.planning.space import PathWeights
from trajopt.vehicles.car import Car
from trajopt.vehicles.model import Twist
from trajopt.vehicles.train import steady_turn, towed_twist

LENGTH, CURVATURE, STATE = range(3)  # columns of a step
X, Y, THETA, HITCH = range(4)  # entries of a state
OFFSET, WHEELBASE, BACK, FRONT, HALF_WIDTH, LIMIT = range(6)  # columns of a trailer

STEP = 0.22  # of the shortest trailer's wheelbase
BENDS = (0.0, 0.4, -0.4, 1.0, -1.0)  # the steady turns that moves aim at, as shares of the tightest
STEADY_SHARE, STEADY_HITCH = 0.85, 1.0  # of its limit, and in rad: the most in such a turn
FULL_LOCK_ERROR = 0.5  # rad; about this error in a hitch angle is answered with full lock


class Rig(NamedTuple):
    """`turns` has a row for each steady turn: its curvature, and then its hitch angles.

    `gains` (2, k) steer toward such a turn, forward and in reverse. `radius` is that of the
    tightest one, and `full_lock` is the car's own greatest curvature. `size` is the overall length.
    """

    world: World
    lane_rules: LaneRules
    trailers: Array
    turns: Array
    gains: Array
    weights: PathWeights
    frame: Pose
    clearance: float
    step: float
    radius: float
    full_lock: float
    size: float
    can_reverse: bool
    most_gear_changes: int


def build_rig(query: Query, hitches: Sequence[float]) -> Rig:
    """Set up the search for a goal with these hitch angles."""
    scenario, space = query.scenario.local, query.space
    car, world = scenario.car, padded_world(scenario)
    trailers = np.array(
        [(*t[:2], *t.corners[:2, 0], t.width / 2, t.max_hitch) for t in car.trailers]
    )
    trailers[0, OFFSET] += car.pivot
    # An end may be as near to something as the clearance allows, and the search must reach it.
    goals = [(*ahead(goal, -car.pivot), *hitches) for goal in query.goals]
    at_goal = max((least_room(world, car, goal) for goal in goals), default=np.inf) or np.inf
    at_ends = min(least_room(world, car, scenario.start_configuration), at_goal)
    bend, limit = _tightest_steady_turn(car), scenario.max_gear_changes
    rig = Rig(
        world=space.world,
        lane_rules=space.lane_rules,
        trailers=trailers,
        turns=np.array([_steady(car, share * bend) for share in BENDS]),
        gains=np.zeros((2, len(trailers))),
        weights=space.path_weights,
        frame=space.frame,
        clearance=float(min(space.safety_margin.distance, at_ends) * (1 - 1e-6)),
        step=STEP * float(min(trailers[:, WHEELBASE].min(), 2 * car.wheelbase)),
        radius=1 / bend,
        full_lock=1 / car.turning_radius,
        size=float(car.overall_length),
        can_reverse=car.can_reverse,
        most_gear_changes=1_000_000 if limit is None else limit,
    )
    return rig._replace(gains=np.array([_gains(rig, gear) for gear in (1, -1)]))


def eased(rig: Rig, fineness: float, slimming: float) -> Rig:
    """The rig with this share of its step, and a share of the car's width taken off every side."""
    back, front, half_width = rig.world.body
    cut, trailers = 2 * slimming * half_width, rig.trailers.copy()
    cuts = np.minimum(
        cut, np.minimum(trailers[:, HALF_WIDTH], trailers[:, FRONT] - trailers[:, BACK]) / 4
    )
    trailers[:, [BACK, FRONT, HALF_WIDTH]] += np.outer(cuts, (1, -1, -1))
    body = Body(back + cut, front - cut, half_width - cut)
    outline = rig.world.outline * ((body.front - body.back) / (front - back), 1 - 2 * slimming)
    world = rig.world._replace(body=body, outline=outline)
    return rig._replace(world=world, trailers=trailers, step=fineness * rig.step)


def _steady(car: Car, curvature: float) -> list[float]:
    """The curvature, and the hitch angles that it settles to; infinite if it never does."""
    settled = steady_turn(car.trailers, 1 / max(abs(curvature), 1e-12), car.pivot)
    angles = [hitch for hitch, _ in settled] if settled else [math.inf] * len(car.trailers)
    return [curvature, *(np.sign(curvature) * angle for angle in angles)]


def _tightest_steady_turn(car: Car) -> float:
    limits = [min(STEADY_SHARE * trailer.max_hitch, STEADY_HITCH) for trailer in car.trailers]
    bend = 1 / car.turning_radius
    while (np.abs(_steady(car, bend)[1:]) > limits).any():
        bend *= 0.97
    return bend


def _gains(rig: Rig, gear: int) -> Array:
    """The linear-quadratic regulator of the hitch angles about straight ahead, for one step."""
    count, nudge = len(rig.trailers), 1e-6
    nudged = nudge * np.eye(HITCH + count)[HITCH - 1 :]
    for row, state in enumerate(nudged):  # first by the curvature, then by each hitch angle
        move(rig, state, gear * rig.step, 0.0 if row else nudge)
    slopes = nudged[:, HITCH:].T / nudge
    b, a = slopes[:, 0], slopes[:, 1:]
    effort = (FULL_LOCK_ERROR / min(rig.full_lock, 2 / rig.radius)) ** 2
    value, gains = np.eye(count), np.zeros(count)
    for _ in range(100):
        gains = b @ value @ a / (effort + b @ value @ b)
        value = np.eye(count) + a.T @ value @ (a - np.outer(b, gains))
        value = (value + value.T) / 2
    return gains


@kernel
def pose_of(state: Array) -> Pose:
    return Pose(state[X], state[Y], state[THETA])


@kernel
def copy_into(target: Array, source: Array) -> None:
    """Like `target[:] = source`, which takes seconds to compile."""
    for index in range(len(target)):
        target[index] = source[index]


@kernel
def move(rig: Rig, state: Array, length: float, curvature: float) -> None:
    """Drive one step from `state`, in place. The hitch angles follow by the midpoint rule."""
    state[X], state[Y], state[THETA] = advance(pose_of(state), length, curvature)
    twist = Twist(length, 0.0, length * curvature)
    for n in range(len(rig.trailers)):
        offset, wheelbase = rig.trailers[n, OFFSET], rig.trailers[n, WHEELBASE]
        hitch = state[HITCH + n]
        middle = hitch + (twist.yaw - towed_twist(twist, offset, wheelbase, hitch, np).yaw) / 2
        behind = towed_twist(twist, offset, wheelbase, middle, np)
        state[HITCH + n], twist = hitch + twist.yaw - behind.yaw, behind


@kernel
def fits(rig: Rig, state: Array, gear: float) -> bool:
    """Whether every hitch is within its limit, every body clear, and the lanes allow this gear."""
    world, trailers, (x, y, theta) = rig.world, rig.trailers, pose_of(state)
    for n in range(len(trailers)):
        if abs(state[HITCH + n]) > trailers[n, LIMIT]:
            return False
    if nearest_edge(world, Pose(x, y, theta), rig.clearance)[0] < rig.clearance:
        return False
    for n in range(len(trailers)):
        offset, wheelbase = trailers[n, OFFSET], trailers[n, WHEELBASE]
        x, y = x - offset * math.cos(theta), y - offset * math.sin(theta)
        theta -= state[HITCH + n]
        x, y = x - wheelbase * math.cos(theta), y - wheelbase * math.sin(theta)
        body = Body(trailers[n, BACK], trailers[n, FRONT], trailers[n, HALF_WIDTH])
        own = World(body, world.outline[:0], world.edges, world.boxes, world.bounded)
        if nearest_edge(own, Pose(x, y, theta), rig.clearance)[0] < rig.clearance:
            return False
    return gear == 0 or may_drive(rig.lane_rules, pose_of(state), gear)


@kernel
def step_cost(rig: Rig, gear: float, length: float, curvature_change: float) -> float:
    """In metres of forward driving."""
    per_metre = 1.0 if gear > 0 else rig.weights.reverse_metre
    return per_metre * abs(length) + rig.weights.full_lock * abs(curvature_change) / rig.full_lock
