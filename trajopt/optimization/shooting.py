"""Multiple shooting: the variables, the bicycle model between knots, the limits and the cost."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

import casadi
import numpy as np

from trajopt.car import Car, pose_rates
from trajopt.collision.world import local_pose
from trajopt.costs import RUNNING_COSTS, Motion, RunningCost
from trajopt.geometry import Array, Indices, wrap
from trajopt.optimization.draft import DELTA, THETA, A, Draft, V, X, Y
from trajopt.optimization.program import Block, Program
from trajopt.optimization.task import Task, metre_of
from trajopt.rollout import simpson, turning
from trajopt.scene.scenario import SlotGoal

SHORTEST_INTERVAL = 2e-3  # s
DURATION_RANGE = 8  # a stage may become this many times longer or shorter in one program


@dataclass(frozen=True, eq=False)
class Grid:
    """Where a draft's unknowns are among a program's variables.

    `knots` is (n + 1, 5), or (n + 1, 6) when acceleration is a state. Interval k lasts `share[k]`
    times the variable `duration[k]`.
    """

    draft: Draft
    knots: Indices
    steering_rate: Indices
    duration: Indices
    share: Array

    def read(self, values: Array) -> Draft:
        t = np.append(0.0, np.cumsum(values[self.duration] * self.share))
        states = values[self.knots]
        if states.shape[1] == A:
            states = np.column_stack([states, np.gradient(states[:, V], t)])
        return replace(self.draft, t=t, states=states)


def shoot(
    program: Program, task: Task, draft: Draft, trust: Array, scale: float, stretch: float
) -> Grid:
    """Add the motion, each knot's pose within `trust` (n + 1, 3) and the cost times `scale`."""
    car, seconds = task.scenario.car, draft.seconds
    low, high = _state_limits(task, draft, trust)
    width = A + 1 if task.continuous else A
    knots = program.variables(
        draft.states[:, :width], low[:, :width], high[:, :width], _units(car.wheelbase)[:width]
    )

    duration, share = _durations(program, draft, stretch)
    rates = np.diff(draft.states, axis=0) / seconds[:, None]
    top_rate = np.full(len(seconds), car.max_steering_rate)
    if not car.steer_at_standstill:
        at_rest = (low[:, V] == 0) & (high[:, V] == 0)
        top_rate[at_rest[:-1] | at_rest[1:]] = 0
    steering_rate = program.variables(rates[:, DELTA], -top_rate, top_rate)
    if task.continuous:
        top_jerk = car.max_jerk or np.inf
        drive = program.variables(rates[:, A], -top_jerk, top_jerk, task.metre)
    else:
        drive = program.variables(rates[:, V], *_acceleration_limits(car, draft.gear), task.metre)
    columns = [knots[:-1], knots[1:], drive, steering_rate, duration]
    if task.cost.weight("steering_travel") or task.cost.own_terms:
        # |ω| as a variable that its price presses down onto ±ω.
        speed = program.variables(np.abs(rates[:, DELTA]), -np.inf, 2 * car.max_steering_rate)
        program.add(_magnitude_block(), [speed, steering_rate], [])
        columns.append(speed)

    weights = [(RUNNING_COSTS[term], task.cost.weight(term)) for term in RUNNING_COSTS]
    terms = [(term, weight) for term, weight in weights if weight]
    terms += [(term, 1.0) for term in task.cost.own_terms.values()]
    block = _interval_block(car.wheelbase, width, len(columns) > 5, tuple(t for t, _ in terms))
    constants = [*task.scenario.start[:2], *(scale * weight for _, weight in terms)]
    program.add(block, columns, [share, draft.gear, np.tile(constants, (len(share), 1))], 0, 0)
    return Grid(draft, knots, steering_rate, duration, share)


def _units(wheelbase: float) -> list[float]:
    return [1.0 if state in (THETA, DELTA) else metre_of(wheelbase) for state in range(A + 1)]


def _durations(program: Program, draft: Draft, stretch: float) -> tuple[Indices, Array]:
    """One variable for each stage; or with a `stretch` above 1, one for each interval.

    Intervals of their own length let a control switch at the best instant, at the price of about
    twice the iterations. Each may then grow by that factor, and shrink by its square.
    """
    seconds = draft.seconds
    if stretch > 1:
        shortest = np.maximum(seconds / stretch**2, SHORTEST_INTERVAL)
        return program.variables(seconds, shortest, stretch * seconds + shortest), np.ones(
            len(seconds)
        )
    total = np.bincount(draft.stage, seconds)
    shortest = np.maximum(total / DURATION_RANGE, SHORTEST_INTERVAL * np.bincount(draft.stage))
    duration = program.variables(total, shortest, DURATION_RANGE * (total + shortest))
    return duration[draft.stage], seconds / total[draft.stage]


def _acceleration_limits(car: Car, gear: Indices) -> tuple[Array, Array]:
    speeding_up, slowing = car.max_acceleration, car.max_deceleration
    return -np.where(gear > 0, slowing, speeding_up), np.where(gear > 0, speeding_up, slowing)


def speed_limits(draft: Draft) -> tuple[Array, Array]:
    """Of each interval; the gear fixes the sign."""
    top = np.array([stage.gear * stage.top_speed for stage in draft.stages])[draft.stage]
    return np.minimum(top, 0), np.maximum(top, 0)


def _state_limits(task: Task, draft: Draft, trust: Array) -> tuple[Array, Array]:
    """Each knot obeys the intervals on both sides of it, so a cusp has zero speed."""
    scenario, car = task.scenario, task.scenario.car
    low, high = np.full((2, len(draft.stage) + 2, A + 1), [[[-np.inf]], [[np.inf]]])
    low[1:-1, V], high[1:-1, V] = speed_limits(draft)
    low[1:-1, A], high[1:-1, A] = _acceleration_limits(car, draft.gear)
    low, high = np.maximum(low[1:], low[:-1]), np.minimum(high[1:], high[:-1])
    high = np.maximum(low, high)
    low[:, :V], high[:, :V] = draft.states[:, :V] - trust, draft.states[:, :V] + trust
    low[:, DELTA], high[:, DELTA] = -car.max_steering, car.max_steering

    start = local_pose(scenario, scenario.start)
    low[0] = high[0] = (*start, scenario.start_speed, scenario.start_steering, 0)
    goal, last_heading = local_pose(scenario, scenario.goal_pose), draft.states[-1, THETA]
    low[-1] = high[-1] = (goal.x, goal.y, last_heading + wrap(goal.theta - last_heading), 0, 0, 0)
    if isinstance(scenario.goal, SlotGoal) and not scenario.goal.centred:
        low[-1, :THETA], high[-1, :THETA] = -np.inf, np.inf
        low[-1, THETA] -= 0.99 * scenario.goal.heading_tolerance
        high[-1, THETA] += 0.99 * scenario.goal.heading_tolerance
    return low, high


@lru_cache
def _magnitude_block() -> Block:
    return Block(lambda z, _: (0, [z[0] - z[1], z[0] + z[1]]), 2, 0)


@lru_cache(maxsize=32)
def _interval_block(
    wheelbase: float, width: int, has_magnitude: bool, terms: tuple[RunningCost, ...]
) -> Block:
    """Integrates the model and the cost over an interval; its rows are the gaps at the end."""

    def formula(z: list[Any], constants: list[Any]) -> tuple[Any, list[Any]]:
        first, last, (drive, omega, duration) = z[:width], z[width:], z[2 * width : 2 * width + 3]
        share, gear, origin_x, origin_y, *weights = constants
        h = share * duration
        a0, jerk = (first[A], drive) if width > A else (drive, 0)
        times = (0, h / 2, h)
        a = [a0 + jerk * time for time in times]
        v = [first[V] + (a0 + jerk * time / 2) * time for time in times]
        delta = [first[DELTA] + omega * time for time in times]
        theta = [first[THETA] + turn for turn in (0, *turning(v, delta, h, wheelbase, casadi))]
        rates = [pose_rates(theta[i], v[i], delta[i], wheelbase, casadi) for i in range(3)]
        x_end, y_end = (first[i] + simpson([rate[i] for rate in rates], h) for i in (X, Y))
        reached = [x_end, y_end, theta[2], v[2], delta[2], a[2]]

        def motion(i: int) -> Motion:
            x = origin_x + first[X] + (last[X] - first[X]) * i / 2
            y = origin_y + first[Y] + (last[Y] - first[Y]) * i / 2
            steering_speed = z[-1] if has_magnitude else None
            state = (x, y, theta[i], v[i], delta[i])
            return Motion(*state, a[i], omega, jerk, gear * v[i], steering_speed)

        cost = sum(
            weight * simpson([term(motion(i), casadi) for i in range(3)], h)
            for term, weight in zip(terms, weights, strict=True)
        )
        return cost, [(last[i] - reached[i]) / _units(wheelbase)[i] for i in range(width)]

    return Block(formula, 2 * width + 3 + has_magnitude, 4 + len(terms))
