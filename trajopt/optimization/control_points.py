"""The Bézier control points that hold a moving point between two knots.

Over an interval, any point of the car follows a cubic very closely. A cubic stays inside the hull
of its four control points: its two ends, and each end moved along its velocity for a third of the
interval. So a half-plane that holds those four holds the whole motion.

    b1 o-----------o b2        b0 = p(0)       b1 = p(0) + p'(0) h / 3
      /  ,-------.  \\          b3 = p(h)       b2 = p(h) - p'(h) h / 3
  b0 o -'         '- o b3

The formulas serve numbers, symbols and compiled code alike.
"""

from typing import Any, NamedTuple

import numpy as np

from trajopt.core.equation import Equation
from trajopt.core.geometry import Array
from trajopt.core.jitable import jitable
from trajopt.optimization.iterate import Iterate
from trajopt.vehicles.model import Bodies, BodyMotion

CONTROL_POINTS = 4
# For each control point: its knot, counted from the interval's first, and its lead in intervals.
KNOT, LEAD = np.array([0, 0, 1, 1]), np.array([0, 1 / 3, -1 / 3, 0])
EQUATION = Equation(
    "control_points",
    (
        r"\boldsymbol{b}_0 = \boldsymbol{r}_k, \quad"
        r" \boldsymbol{b}_1 = \boldsymbol{r}_k + \frac{h_k}{3} \dot{\boldsymbol{r}}_k, \quad"
        r" \boldsymbol{b}_2 = \boldsymbol{r}_{k+1} - \frac{h_k}{3} \dot{\boldsymbol{r}}_{k+1},"
        r" \quad \boldsymbol{b}_3 = \boldsymbol{r}_{k+1}",
    ),
)


class ControlFrame(NamedTuple):
    """A body's pose at a knot, and how far its twist there would take it to a control point."""

    x: Any
    y: Any
    cos: Any
    sin: Any
    forward: Any
    sideways: Any
    turn: Any


def control_frame(body: BodyMotion, lead_seconds: Any, xp: Any) -> ControlFrame:
    moves = (rate * lead_seconds for rate in body.twist)
    return ControlFrame(body.x, body.y, xp.cos(body.theta), xp.sin(body.theta), *moves)


@jitable
def in_world(frame: ControlFrame, along: Any, across: Any) -> tuple[Any, Any]:
    """The control point, in the world, of a point that is fixed to the body."""
    ahead = along + frame.forward - frame.turn * across
    left = across + frame.sideways + frame.turn * along
    return (
        frame.x + ahead * frame.cos - left * frame.sin,
        frame.y + ahead * frame.sin + left * frame.cos,
    )


@jitable
def in_body(frame: ControlFrame, x: Any, y: Any) -> tuple[Any, Any]:
    """The control point, as the body sees it, of a point that is fixed to the ground."""
    along = (x - frame.x) * frame.cos + (y - frame.y) * frame.sin
    across = (y - frame.y) * frame.cos - (x - frame.x) * frame.sin
    return along - frame.forward + frame.turn * across, across - frame.sideways - frame.turn * along


def control_frames(model: Bodies, iterate: Iterate) -> list[Array]:
    """For each body, an array (n, 4, 7): the `ControlFrame` of each interval's control points."""
    count = len(iterate.stage)
    states = iterate.states[(np.arange(count)[:, None] + KNOT).ravel()]
    lead = (iterate.seconds[:, None] * LEAD).ravel()
    return [
        np.column_stack(control_frame(body, lead, np)).reshape(count, CONTROL_POINTS, -1)
        for body in model.body_motions(states, np)
    ]
