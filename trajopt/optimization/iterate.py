"""A motion at knots, cut into stages: what each NLP starts from and gives back."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.geometry import Array, Indices
from trajopt.core.trajectory import HITCHES
from trajopt.optimization import tuning
from trajopt.vehicles.car import Car
from trajopt.vehicles.model import VehicleModel, states_of

OFF_LANE = -1  # in the goal's manoeuvring disc; one less is the start's


class Stage(NamedTuple):
    """A stretch with its own duration and one set of rules. `gear` is 1 forward, -1 in reverse.

    `passed` counts the waypoints behind it. While `settling`, the start's acceleration fades.
    A `top_speed` of 0 makes it the pause at a change of gear. `lock` is a zone's limit on the
    steering, and `charged` numbers the zones whose penalty it pays.
    """

    gear: int
    top_speed: float
    lane: int = OFF_LANE
    passed: int = 0
    settling: bool = False
    lock: float = math.inf
    charged: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Iterate:
    """`t` and `states` have a row for each of n + 1 knots; `stage` (n,) is each interval's.

    `states` has the model's states and the acceleration `a`, in the local scenario's coordinates.
    """

    t: Array
    states: Columns
    stage: Indices
    stages: tuple[Stage, ...]

    @cached_property
    def seconds(self) -> Array:
        """The duration of each interval."""
        return np.diff(self.t)

    @cached_property
    def gear(self) -> Indices:
        """The gear of each interval."""
        return np.array([stage.gear for stage in self.stages])[self.stage]

    @cached_property
    def top_speed(self) -> Array:
        """The speed limit of each interval."""
        return np.array([stage.top_speed for stage in self.stages])[self.stage]

    @cached_property
    def lock(self) -> Array:
        """The limit that zones set on the steering in each interval."""
        return np.array([stage.lock for stage in self.stages])[self.stage]

    def pays(self, zone: int) -> np.ndarray:
        """Whether each interval pays the penalty of the zone with this number."""
        return np.array([zone in stage.charged for stage in self.stages])[self.stage]

    @cached_property
    def paused(self) -> np.ndarray:
        """Whether each interval belongs to the pause at a change of gear."""
        return np.asarray(self.top_speed == 0)

    @cached_property
    def phase(self) -> Indices:
        """For each interval, how many gear changes came before it."""
        return np.append(0, np.cumsum(self.gear[1:] != self.gear[:-1]))

    @cached_property
    def phase_lengths(self) -> Array:
        """The distance driven in each phase."""
        speed = np.abs(self.states.v)
        return np.bincount(self.phase, (speed[1:] + speed[:-1]) / 2 * self.seconds).astype(float)

    @cached_property
    def positions(self) -> Array:
        """(n + 1, 2): x and y."""
        return np.asarray(self.states.only("x", "y").table)

    @cached_property
    def middles(self) -> Columns:
        """The mean of each interval's two knots."""
        return self.states.holding((self.states.table[1:] + self.states.table[:-1]) / 2)

    @property
    def gear_changes(self) -> int:
        return int(self.phase[-1])

    @cached_property
    def gears(self) -> str:
        """The gear of each phase, such as "FRF"."""
        first = "FR" if self.gear[0] > 0 else "RF"
        return (first * len(self.phase_lengths))[: len(self.phase_lengths)]

    def waypoint_knot(self, index: int) -> int:
        """The knot at which the car passes a waypoint."""
        passed = np.array([stage.passed for stage in self.stages])[self.stage]
        return int(np.searchsorted(passed, index, side="right"))

    def word(self, car: Car) -> Array:
        """The motion as a path of arcs (n, 2): a length and a curvature for each interval."""
        return np.column_stack([self.middles.v * self.seconds, car.curvature(self.middles.delta)])

    def at(self, model: VehicleModel, times: Array) -> Columns:
        """The states at any times. The configuration follows a cubic, with the model's rates."""
        knot = np.clip(np.searchsorted(self.t, times, side="right") - 1, 0, len(self.stage) - 1)
        seconds = self.seconds[knot, None]
        share = (times - self.t[knot])[:, None] / seconds
        change = self.states.table[knot + 1] - self.states.table[knot]
        table = self.states.table[knot] + change * share
        rates, placing = np.column_stack(model.rates(self.states, np)), len(model.configuration)
        tangents = seconds * (rates[knot] * (1 - share) - rates[knot + 1] * share)
        table[:, :placing] += (
            share * (1 - share) * (tangents - (1 - 2 * share) * change[:, :placing])
        )
        return self.states.holding(table)


def blank_states(car: Car, count: int) -> Columns:
    """`count` rows of zeros, with the columns of an iterate."""
    names = tuple(channel.name for channel in states_of(car.model, continuous_acceleration=True))
    return Columns(names, np.zeros((count, len(names))))


def regrid(iterate: Iterate, car: Car, coarseness: float) -> Iterate:
    """The same motion at new knots, which lie closer where more happens."""
    change = iterate.states.holding(np.abs(np.diff(iterate.states.table, axis=0)))
    phase_seconds = np.bincount(iterate.phase, iterate.seconds)[iterate.phase]
    shortest = min([car.wheelbase, *(trailer.wheelbase for trailer in car.trailers)])
    long = min(
        tuning.SHARE_OF_LONG_TRIP * iterate.phase_lengths.sum(), tuning.TURN * car.turning_radius
    )
    step = max(tuning.WHEELBASES * shortest, 0.0 if car.trailers else long)
    need = np.max(
        [
            iterate.seconds / (tuning.SHARE_OF_TRIP * iterate.t[-1]),
            iterate.seconds / (tuning.SHARE_OF_PHASE * phase_seconds),
            np.hypot(change.x, change.y) / step,
            *(getattr(change, name) / tuning.TURN for name in HITCHES[: len(car.trailers)]),
            change.theta / tuning.TURN,
            change.v / (tuning.SHARE_OF_TOP_SPEED * max(car.speed_limits)),
            change.delta / tuning.STEERING,
        ],
        axis=0,
    )
    needed = np.append(0.0, np.cumsum(need)) / coarseness
    edges = np.searchsorted(iterate.stage, np.arange(len(iterate.stages) + 1))
    marks, stage = [np.zeros(1)], []
    for index, (low, high) in enumerate(zip(needed[edges[:-1]], needed[edges[1:]], strict=True)):
        inner = np.linspace(low, high, max(2, math.ceil(high - low - 1e-6)) + 1)
        if not car.steer_at_standstill:  # the wheels are held in the intervals next to a stop
            quarter = (inner[1] - low) / 4
            inner = np.sort(np.append(inner, [low + quarter, high - quarter]))
        marks.append(inner[1:])
        stage += [index] * (len(inner) - 1)
    t = np.interp(np.concatenate(marks), needed, iterate.t)
    return replace(iterate, t=t, states=iterate.at(car.model, t), stage=np.array(stage))
