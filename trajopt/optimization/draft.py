"""A motion at knots, cut into stages: what each program starts from and gives back."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from trajopt.car import Car
from trajopt.geometry import Array, Indices

X, Y, THETA, V, DELTA, A = range(6)
OFF_LANE = -1

# What one interval of the finest grid may span.
SHARE_OF_TRIP, SHARE_OF_PHASE, SHARE_OF_TOP_SPEED = 1 / 40, 1 / 7, 1 / 7
WHEELBASES, STEERING, TURN = 0.3, 0.17, 0.2


class Stage(NamedTuple):
    """A stretch with its own duration and one set of rules."""

    gear: int
    top_speed: float
    lane: int = OFF_LANE


@dataclass(frozen=True, eq=False)
class Draft:
    """`t` (n + 1,); `states` (n + 1, 6), about the world's origin; `stage` (n,) by interval."""

    t: Array
    states: Array
    stage: Indices
    stages: tuple[Stage, ...]

    @cached_property
    def seconds(self) -> Array:
        return np.diff(self.t)

    @cached_property
    def gear(self) -> Indices:
        """Of each interval."""
        return np.array([stage.gear for stage in self.stages])[self.stage]

    @cached_property
    def phase(self) -> Indices:
        """Of each interval: how many gear changes came before it."""
        return np.append(0, np.cumsum(self.gear[1:] != self.gear[:-1]))

    @cached_property
    def phase_lengths(self) -> Array:
        speed = np.abs(self.states[:, V])
        return np.bincount(self.phase, (speed[1:] + speed[:-1]) / 2 * self.seconds).astype(float)

    @property
    def gears(self) -> str:
        """Such as "FRF"."""
        first = "FR" if self.gear[0] > 0 else "RF"
        return (first * len(self.phase_lengths))[: len(self.phase_lengths)]

    def word(self, car: Car) -> Array:
        """One arc for each interval."""
        v, delta = ((self.states[1:] + self.states[:-1]) / 2).T[V:A]
        return np.column_stack([v * self.seconds, np.tan(delta) / car.wheelbase])

    def at(self, times: Array) -> Array:
        """States (m, 6) at any times; poses follow a cubic, so that arcs stay arcs."""
        knot = np.clip(np.searchsorted(self.t, times, side="right") - 1, 0, len(self.stage) - 1)
        share = ((times - self.t[knot]) / self.seconds[knot])[:, None]
        first, last = self.states[knot], self.states[knot + 1]
        states: Array = first + (last - first) * share
        chord = (last - first)[:, :THETA]
        bulge = (last - first)[:, THETA, None] / 2 * share * (1 - share)
        states[:, :THETA] += bulge * np.column_stack([chord[:, Y], -chord[:, X]])
        return states

    def control_points(self, car: Car) -> Array:
        """(n, 4, 6), as `collision.separation` wants them."""
        first, last = self.states[:-1, :A], self.states[1:, :A]
        x, y, theta, v, delta = np.stack([first, first, last, last], axis=1).T
        ahead = v * self.seconds * np.array([[0], [1 / 3], [-1 / 3], [0]])
        turn = ahead * np.tan(delta) / car.wheelbase
        return np.ascontiguousarray(np.array([x, y, np.cos(theta), np.sin(theta), ahead, turn]).T)


def regrid(draft: Draft, car: Car, coarseness: float) -> Draft:
    """New knots, closer where more happens. Each measure is a ratio, so any size of car suits."""
    change = np.abs(np.diff(draft.states, axis=0))
    phase_seconds = np.bincount(draft.phase, draft.seconds)[draft.phase]
    need = np.max(
        [
            draft.seconds / (SHARE_OF_TRIP * draft.t[-1]),
            draft.seconds / (SHARE_OF_PHASE * phase_seconds),
            np.hypot(change[:, X], change[:, Y]) / (WHEELBASES * car.wheelbase),
            change[:, THETA] / TURN,
            change[:, V] / (SHARE_OF_TOP_SPEED * car.max_speed),
            change[:, DELTA] / STEERING,
        ],
        axis=0,
    )
    needed = np.append(0.0, np.cumsum(need)) / coarseness
    edges = np.searchsorted(draft.stage, np.arange(len(draft.stages) + 1))
    marks, stage = [np.zeros(1)], []
    for index, (low, high) in enumerate(zip(needed[edges[:-1]], needed[edges[1:]], strict=True)):
        inner = np.linspace(low, high, max(2, math.ceil(high - low - 1e-6)) + 1)
        if not car.steer_at_standstill:  # the wheels are held in the intervals next to a stop
            quarter = (inner[1] - low) / 4
            inner = np.sort(np.append(inner, [low + quarter, high - quarter]))
        marks.append(inner[1:])
        stage += [index] * (len(inner) - 1)
    t = np.interp(np.concatenate(marks), needed, draft.t)
    return replace(draft, t=t, states=draft.at(t), stage=np.array(stage))
