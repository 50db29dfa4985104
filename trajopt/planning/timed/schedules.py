"""When to drive a route: a search over distance, speed and time that may wait.

The route is a motion that ignores the movers. Distance along it is measured as *progress*, which
is that motion's own time, so turning the wheels at a stop is progress too. *Pace* is progress per
second: 0 waits, 1 drives as the motion does, and more hurries. Dynamic programming finds the
cheapest sequence of paces that keeps the vehicle's limits and stays out of the blocked cells.
"""

import math
from typing import NamedTuple

import numpy as np
import scipy

from trajopt.collision.movers import gap_table, padded_movers, vehicle_shapes
from trajopt.core.formulas import Motion
from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel
from trajopt.core.trajectory import Trajectory
from trajopt.costs import RUNNING_COSTS, Cost
from trajopt.planning.timed.retiming import free_from, retimed, sampled
from trajopt.scene.scenario import Scenario

LEVELS = 6  # of pace, from waiting to the motion's own
FASTEST = 2 * LEVELS
MOST_CHANGE = 3  # levels in one step
FEWEST_STEPS, MOST_STEPS = 10, 60  # for the motion at its own pace
USUAL_ROWS, MOST_ROWS = 400, 5000  # steps of time in one search
OVERLAP = 0.4  # widths of the vehicle; so much may be left for the optimizer to steer round
WORTHWHILE = 0.98  # an overlap must bring the cost down to this share
LEEWAY = 1.1  # on the limits, as speeds come in levels


class Schedule(NamedTuple):
    """A guess for the optimizer, its estimated cost, and a few words on what it does.

    `order` tells, for each blocked region of the distance-time plane, whether the car goes first.
    """

    guess: Trajectory
    cost: float
    origin: str
    order: tuple[bool, ...]
    is_clear: bool = True  # or else the optimizer must steer round an overlap


class PaceGrid(NamedTuple):
    """A step at pace level r advances r cells of progress, and the speed changes by `change`.

    `speeds` (cells,) is that of level 1. `costs` (cells, levels) is for a step that ends there,
    and infinite over a limit. The car may arrive from step `earliest` on.
    """

    speeds: Array
    costs: Array
    change: float
    per_squared_change: float
    earliest: int


class Scheduler:
    """Schedules one motion within `horizon` seconds. `gaps` has two rows for each step of time."""

    def __init__(self, scenario: Scenario, cost: Cost, motion: Trajectory, horizon: float) -> None:
        car, duration = scenario.car, motion.duration
        horizon = min(max(horizon, scenario.earliest + duration), scenario.latest)
        acceleration = min(car.max_acceleration, car.max_deceleration)
        wanted = max(np.abs(motion.v).max() / acceleration / LEVELS, horizon / USUAL_ROWS)
        steps = int(np.clip(duration // wanted, FEWEST_STEPS, MOST_STEPS))
        self.scenario, self.motion, self.step = scenario, motion, duration / steps
        self.progress = np.linspace(0, duration, steps * LEVELS + 1)
        rows, count = sampled(motion, self.progress), min(math.ceil(horizon / self.step), MOST_ROWS)
        self.times = np.arange(2 * count + 1) * self.step / 2
        self.distance = max(scenario.clearance, 1e-9)
        shapes = vehicle_shapes(scenario, rows)
        self.gaps = gap_table(padded_movers(scenario), shapes, self.times, self.distance)
        labels, regions = scipy.ndimage.label(self.gaps < self.distance, np.ones((3, 3)))
        self.centres = scipy.ndimage.center_of_mass(labels > 0, labels, range(1, regions + 1))
        effort = cost.weight("acceleration") + 0.05 * cost.weight("time") / acceleration**2
        self.grid = PaceGrid(
            np.abs(rows.v) / LEVELS,
            self.step * _running_costs(scenario, cost, rows),
            LEEWAY * acceleration * self.step,
            effort / self.step,  # even where it is free, a steady pace is the better guess
            math.ceil(min(free_from(scenario, motion) / self.step, count + 1)),
        )

    def schedules(self) -> list[Schedule]:
        """Give schedules that differ in what they pass first, or that leave room to swerve."""
        found: dict[tuple[bool, ...], Schedule] = {}
        for fastest in (LEVELS, FASTEST):
            if schedule := self._search(fastest, self.distance):
                found.setdefault(schedule.order, schedule)
                least = schedule.cost
        tight = self._search(FASTEST, -OVERLAP * self.scenario.car.width)
        if tight and (not found or tight.cost < WORTHWHILE * least):
            return [*found.values(), tight._replace(origin="swerve", is_clear=False)]
        return list(found.values())

    def order_of(self, times: Array, progress: Array) -> tuple[bool, ...]:
        """Tell, for each blocked region, whether a schedule passes its centre before its time."""
        return tuple(
            bool(np.interp(row * self.step / 2, times, progress) > cell * self.progress[1])
            for row, cell in self.centres
        )

    def _search(self, fastest: int, distance: float) -> Schedule | None:
        moving = bool(self.scenario.start_speed)
        cells, cost = _cheapest(self.grid, self.gaps < distance, fastest, moving)
        if not len(cells):
            return None
        times = self.times[: 2 * len(cells) - 1]
        progress = np.interp(times, times[::2], self.progress[cells])
        origin = "wait" if (np.diff(cells) == 0).any() else "slow down"
        if times[-1] < self.motion.duration + self.step / 2:
            origin = "go first"
        guess = retimed(self.motion, times, progress)
        return Schedule(guess, cost, origin, self.order_of(times, progress))


def _running_costs(scenario: Scenario, cost: Cost, rows: Trajectory) -> Array:
    """Give the cost per second (cells, levels), without that of acceleration."""
    car, pace = scenario.car, np.arange(FASTEST + 1) / LEVELS
    x, y, theta, delta = (column[:, None] for column in (rows.x, rows.y, rows.theta, rows.delta))
    v, omega = np.outer(rows.v, pace), np.outer(rows.omega, pace)
    motion = Motion(
        x=x,
        y=y,
        theta=theta,
        v=v,
        delta=delta,
        a=0.0,
        omega=omega,
        jerk=0.0,
        speed=abs(v),
        steering_speed=abs(omega),
    )
    rates = sum(cost.weight(name) * term(motion, np) for name, term in RUNNING_COSTS.items())
    top = np.where(v > 0, car.max_speed, car.max_reverse_speed)
    too_fast = (abs(v) > LEEWAY * top) | (abs(omega) > LEEWAY * car.max_steering_rate)
    return np.where(too_fast & (pace > 1), np.inf, rates)


@kernel
def _cheapest(
    grid: PaceGrid, blocked: np.ndarray, fastest: int, moving: bool
) -> tuple[Indices, float]:
    """Give the cell after each step of the cheapest schedule, and its cost; no cells if none."""
    steps, last = len(blocked) // 2, len(grid.speeds) - 1
    came_from = np.empty((steps + 1, last + 1, fastest + 1), np.int32)
    costs = np.full((last + 1, fastest + 1), np.inf)
    for level in range(LEVELS if moving else 0, LEVELS + 1):
        costs[0, level] = 0.0
    best, arrival, final = math.inf, 0, 0
    for step in range(1, steps + 1):
        costs = _one_step(grid, blocked[2 * step - 1 : 2 * step + 1], costs, came_from[step], best)
        for level in range(fastest + 1):
            if step >= grid.earliest and costs[last, level] < best:
                best, arrival, final = costs[last, level], step, level
    cells = np.zeros(arrival + 1 if arrival else 0, np.int64)
    cell, level = last, final
    for step in range(arrival, 0, -1):
        cells[step], state = cell, came_from[step, cell, level]
        cell, level = state // (fastest + 1), state % (fastest + 1)
    return cells, best


@kernel
def _one_step(
    grid: PaceGrid, blocked: np.ndarray, costs: Array, came_from: np.ndarray, bound: float
) -> Array:
    """Give each state's cost one step later. `blocked` is for that step's middle and its end."""
    cells, levels = costs.shape
    after = np.full((cells, levels), np.inf)
    for cell in range(cells):
        for level in range(levels):
            if costs[cell, level] >= bound:
                continue
            for pace in range(max(level - MOST_CHANGE, 0), min(level + MOST_CHANGE + 1, levels)):
                there = min(cell + pace, cells - 1)
                if blocked[0, (cell + there) // 2] or blocked[1, there]:
                    continue
                change = abs(grid.speeds[there] * pace - grid.speeds[cell] * level)
                as_planned = level - 1 <= pace <= min(level, LEVELS)
                if change > grid.change and not as_planned:
                    continue
                cost = costs[cell, level] + grid.costs[there, pace]
                cost += grid.per_squared_change * change * change
                if cost < after[there, pace]:
                    after[there, pace], came_from[there, pace] = cost, cell * levels + level
    return after
