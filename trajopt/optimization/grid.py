"""The variables of multiple shooting: a state at each knot, and controls in each interval."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import casadi
import numpy as np

from trajopt.core.columns import Columns
from trajopt.core.equation import Equation
from trajopt.core.geometry import Array, Indices
from trajopt.optimization import tuning
from trajopt.optimization.blocks import Variables
from trajopt.optimization.control_points import (
    CONTROL_POINTS,
    KNOT,
    LEAD,
    ControlFrame,
    control_frame,
)
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem, unit_of
from trajopt.optimization.tuning import RoundSettings
from trajopt.vehicles.model import Bodies, controls_of, states_of


class Interval(NamedTuple):
    """The input of a formula about one interval. It lasts `share` of the variable `duration`.

    `began` is the time at its first knot, or `None` if the grid has no clock.
    """

    first: Any
    last: Any
    controls: Any
    duration: Any
    share: Any
    began: Any = None

    @property
    def seconds(self) -> Any:
        return self.share * self.duration

    def time_after(self, share: float) -> Any:
        """The time (s) after this share of the interval; 0 without a clock, as none is read."""
        return 0.0 if self.began is None else self.began + share * self.seconds

    def samples(self) -> tuple[list[Any], list[Any], list[Any]]:
        """Acceleration, speed and steering angle, each at the start, the middle and the end."""
        first, controls = self.first, self.controls
        a, jerk = (first.a, controls.jerk) if "jerk" in controls.names else (controls.a, 0)
        times = 0, self.seconds / 2, self.seconds
        return (
            [a + jerk * time for time in times],
            [first.v + (a + jerk * time / 2) * time for time in times],
            [first.delta + controls.omega * time for time in times],
        )


class ControlPoint(NamedTuple):
    """The input of a formula about one control point. At a knot, `lead` may be `None`."""

    state: Any
    duration: Any
    lead: Any

    def frame(self, model: Bodies, body: int = 0) -> ControlFrame:
        seconds = 0 if self.lead is None else self.lead * self.duration
        return control_frame(model.body_motions(self.state, casadi)[body], seconds, casadi)


@dataclass(frozen=True, eq=False)
class Grid:
    """One round's variables, which start `around` the last iterate.

    `states` has a row for each of n + 1 knots. `controls`, `duration` and `share` have one for
    each interval. With a `penalty` on each wheelbase of overlap, obstacles may be entered.
    `clock` is the time at each knot. It is `None` unless `ocp.needs_clock`. Where the NLP only
    approximates a cost, one of `corrections` gives the rest, from a solution and its iterate.
    """

    ocp: OptimalControlProblem
    around: Iterate
    settings: RoundSettings
    penalty: float | None
    states: Columns
    controls: Columns
    duration: Variables
    share: Array
    clock: Variables | None = None
    corrections: list[Callable[[Array, Iterate], float]] = field(default_factory=list)

    def intervals(self, which: Any = slice(None)) -> Interval:
        first, last = self.states[:-1][which], self.states[1:][which]
        began = None if self.clock is None else self.clock[:-1][which]
        timing = self.duration[which], self.share[which], began
        return Interval(first, last, self.controls[which], *timing)

    def control_points(self, interval: Indices, control: Indices) -> ControlPoint:
        """Control point number `control`, from 0 to 3, of each `interval`."""
        lead = LEAD[control] * self.share[interval]
        return ControlPoint(self.states[interval + KNOT[control]], self.duration[interval], lead)

    def throughout(self, intervals: Indices) -> tuple[ControlPoint, Indices]:
        """All control points of the intervals, and each one's place in `intervals`.

        Those of the start are left out: it is given, and may lie on the very edge of a rule.
        """
        place, control = np.divmod(np.arange(CONTROL_POINTS * len(intervals)), CONTROL_POINTS)
        free = intervals[place] + KNOT[control] > 0
        return self.control_points(intervals[place[free]], control[free]), place[free]

    @cached_property
    def reach(self) -> Array:
        """How far the rear axle can get from the middle of each interval in this round (m)."""
        half_chord = np.hypot(*np.diff(self.around.positions, axis=0).T) / 2
        return np.asarray(half_chord + 1.5 * self.settings.trust * self.ocp.model.wheelbase)

    def read(self, values: Array) -> Iterate:
        """The iterate that a solution's `values` describe."""
        t = np.append(0.0, np.cumsum(values[self.duration] * self.share))
        table = values[self.states.table]
        if not self.ocp.continuous:
            a = values[self.controls.a]
            table = np.column_stack([table, (np.append(a[0], a) + np.append(a, a[-1])) / 2])
        return replace(self.around, t=t, states=self.around.states.holding(table))


def add_grid(
    nlp: Nlp,
    ocp: OptimalControlProblem,
    around: Iterate,
    settings: RoundSettings,
    penalty: float | None = None,
) -> Grid:
    """Add the variables of a motion to `nlp`, with the iterate `around` as their guess."""

    def add(channels: Any, guess: Array, knot: Any = np.nan) -> Columns:
        units = [unit_of(ocp.model, channel) for channel in channels]
        return Columns(tuple(c.name for c in channels), nlp.variables(guess, unit=units, knot=knot))

    channels = states_of(ocp.model, ocp.continuous)
    guess = around.states.only(*(channel.name for channel in channels)).table
    states = add(channels, guess, np.arange(len(guess))[:, None])
    duration, share = _durations(nlp, around, settings.stretch)
    controls = add(controls_of(ocp.continuous), intervals_of(ocp, around).controls.table)
    clock = _add_clock(nlp, around, duration, share) if ocp.needs_clock else None
    return Grid(ocp, around, settings, penalty, states, controls, duration, share, clock)


def intervals_of(ocp: OptimalControlProblem, iterate: Iterate) -> Interval:
    """An iterate's intervals in numbers, so that a formula can be evaluated on them."""
    states, seconds = iterate.states, iterate.seconds
    controlled = states.only("a" if ocp.continuous else "v", "delta").table
    names = tuple(channel.name for channel in controls_of(ocp.continuous))
    controls = Columns(names, np.diff(controlled, axis=0) / seconds[:, None])
    return Interval(states[:-1], states[1:], controls, seconds, 1.0, iterate.t[:-1])


def _add_clock(nlp: Nlp, around: Iterate, duration: Variables, share: Array) -> Variables:
    """The time at each knot. A sum of all earlier durations would make the NLP dense."""
    clock = nlp.variables(around.t, knot=np.arange(len(around.t)))
    nlp.bound(clock[:1], 0, 0)
    nlp.require(_tick, began=clock[:-1], ended=clock[1:], duration=duration, share=share, high=0)
    return clock


def _tick(began: Any, ended: Any, duration: Any, share: Any) -> Any:
    return ended - began - share * duration


def durations_equation(own_durations: bool) -> Equation:
    """State `_durations`, with the gear that each interval keeps."""
    gear = r"\sigma_k v_k \ge 0, \quad \sigma_k v_{k+1} \ge 0"
    if own_durations:
        return Equation("intervals", (rf"T = \sum_k h_k, \qquad {gear}",))
    return Equation("stages", (rf"T = \sum_m T_m, \qquad h_k = \lambda_k T_m, \qquad {gear}",))


def _durations(nlp: Nlp, around: Iterate, stretch: float) -> tuple[Variables, Array]:
    """One variable for each stage; or with a `stretch` above 1, one for each interval.

    Intervals of their own length let a control switch at the best instant, at the cost of about
    twice the iterations. Each may then grow by that factor, and shrink by its square.
    """
    seconds, stage = around.seconds, around.stage
    if stretch > 1:
        shortest = np.maximum(seconds / stretch**2, tuning.SHORTEST_INTERVAL)
        return nlp.variables(seconds, shortest, stretch * seconds + shortest), np.ones(len(seconds))
    total, factor = np.bincount(stage, seconds), tuning.DURATION_RANGE
    shortest = np.maximum(total / factor, tuning.SHORTEST_INTERVAL * np.bincount(stage))
    duration: Any = nlp.variables(total, shortest, factor * (total + shortest))
    return duration[stage], seconds / total[stage]
