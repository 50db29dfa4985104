"""A user's own constraints: each formula stays at or above 0, also between the knots.

In each interval the formula is sampled at five instants. The polynomial through those samples lies
within the hull of its Bézier control points, so the control points are what is constrained.
"""

import math
from typing import Any

import casadi
import numpy as np

from trajopt.core.formulas import Formula, Motion
from trajopt.core.geometry import Array
from trajopt.core.verdict import own_title
from trajopt.motion.cost_heuristic import estimate_cost
from trajopt.optimization.grid import Grid, Interval, intervals_of
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.objective import weighted
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.tuning import RoundSettings
from trajopt.vehicles.model import VehicleModel

DEGREE = 4
SHARES = np.linspace(0, 1, DEGREE + 1)
PLAY = 1e-6  # leaves the NLP an interior where a formula can only be 0, such as m.v at a stop
FORGIVEN = 1e-4
PENALTY = 20  # whole costs, for a breach of a formula's typical size in one interval


def _bernstein(shares: Array) -> Array:
    """The weight of each control point (columns) at each share of an interval (rows)."""
    powers = range(DEGREE + 1)
    return np.transpose(
        [math.comb(DEGREE, k) * shares**k * (1 - shares) ** (DEGREE - k) for k in powers]
    )


TO_CONTROL_POINTS = np.linalg.inv(_bernstein(SHARES)).round(12)


def add(nlp: Nlp, grid: Grid) -> None:
    """A warm start may break these rules. So while one is broken, a breach has a price."""
    ocp, around = grid.ocp, grid.around
    for formula in ocp.scenario.own_constraints.values():
        samples = _values(ocp, around, formula, SHARES)
        size = float(np.abs(samples).mean()) or 1.0
        shortfall = None
        if samples.min() < -FORGIVEN * min(size, 1) or grid.penalty is not None:
            shortfall = nlp.variables(np.maximum(-samples.min(axis=0) / size, 0), low=0.0)
            cost = estimate_cost(ocp.cost_model, around.word(ocp.scenario.car))
            nlp.minimize(weighted, value=shortfall, weight=PENALTY * cost)
        nlp.require(
            _control_points,
            ocp.model,
            formula,
            interval=grid.intervals(),
            gear=around.gear,
            origin=ocp.scenario.origin,
            size=size,
            shortfall=shortfall,
            low=-PLAY / max(size, 1),
        )


def breach(ocp: OptimalControlProblem, iterate: Iterate, settings: RoundSettings) -> str:
    """Name the first formula that fails at a sample, to the accuracy of this round."""
    for name, formula in ocp.scenario.own_constraints.items():
        samples = _values(ocp, iterate, formula, SHARES)
        size = float(np.abs(samples).mean())
        if samples.min() < -max(FORGIVEN * min(size, 1), settings.infeasibility * size):
            return own_title(name)
    return ""


def _values(ocp: OptimalControlProblem, iterate: Iterate, formula: Formula, shares: Array) -> Array:
    """The formula at each share (rows) of each interval (columns). No number counts as broken."""
    interval, origin = intervals_of(ocp, iterate), ocp.scenario.origin
    motions = (_motion(ocp.model, interval, share, iterate.gear, origin, np) for share in shares)
    with np.errstate(all="ignore"):
        values = [formula(motion, np) + np.zeros(len(iterate.gear)) for motion in motions]
    return np.asarray(np.nan_to_num(values, nan=-1.0, posinf=1.0, neginf=-1.0))


def _control_points(
    model: VehicleModel,
    formula: Formula,
    interval: Interval,
    gear: Any,
    origin: tuple[Any, Any],
    size: Any,
    shortfall: Any,
) -> list[Any]:
    motions = (_motion(model, interval, share, gear, origin, casadi) for share in SHARES.tolist())
    samples = [formula(motion, casadi) / size for motion in motions]
    return [
        sum(weight * sample for weight, sample in zip(weights, samples, strict=True))
        + (0 if shortfall is None else shortfall)
        for weights in TO_CONTROL_POINTS.tolist()
    ]


def _motion(
    model: VehicleModel, interval: Interval, share: float, gear: Any, origin: Any, xp: Any
) -> Motion:
    """The car after this share of the interval, in the problem's coordinates."""
    part, controls = interval._replace(share=share * interval.share), interval.controls
    a, v, delta = part.samples()
    x, y, theta, *_ = model.step(interval.first, v, delta, part.seconds, xp)
    return Motion(
        x=origin[0] + x,
        y=origin[1] + y,
        theta=theta,
        v=v[-1],
        delta=delta[-1],
        a=a[-1],
        omega=controls.omega,
        jerk=getattr(controls, "jerk", 0),
        speed=gear * v[-1],
        steering_speed=xp.sqrt(controls.omega**2 + 1e-10),
        t=interval.time_after(share),
    )
