"""The filter line search: a step is taken if it improves the violation or the merit function."""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.jit import kernel
from trajopt.optimization.solvers.banded.newton import (
    AT_LEAST,
    COST,
    EQUATION,
    Newton,
    NewtonStep,
    Point,
    solve_step,
)
from trajopt.optimization.solvers.banded.nlp import move_to

TO_THE_BOUNDARY = 0.99  # a step goes at most this share of the way to a bound
OVERREACH = 2.0  # times as far as the nearest bound allows; those in the way stop only their own
SUFFICIENT = 1e-5  # the share by which a step must improve on the filter
HALVINGS = 8  # of a step, after which it is taken anyway
SHORTEST_CORRECTED = 0.3  # of the step that it replaces


class LineSearch(NamedTuple):
    """Room for two steps and a trial point. `filter` has rows of (violation, merit)."""

    step: NewtonStep
    corrected: NewtonStep
    trial: Point
    filter: Array


@kernel
def line_search(newton: Newton, search: LineSearch, mu: float, filled: int) -> tuple[float, int]:
    """Take as much of a Newton step as the first `filled` rows of the filter accept.

    Gives that share, which is 0 if every trial is undefined, and the rows that are filled now.
    """
    step, here = search.step, newton.point
    slope = solve_step(newton, mu, here.residual, step)
    violation, merit = _measure(newton, here, mu)
    search.filter[filled, 0] = (1 - SUFFICIENT) * violation
    search.filter[filled, 1] = merit - SUFFICIENT * violation
    to_beat, share = search.filter[: filled + 1], _longest(newton, step)
    for halvings in range(HALVINGS + 1):
        trial = _try(newton, step, share, search.trial, mu)
        if _is_acceptable(to_beat, trial):
            break
        if halvings == 0 and violation < trial[0] < np.inf:
            _correct(newton, search, mu, share)
            shorter = min(share, _longest(newton, search.corrected))
            trial = _try(newton, search.corrected, shorter, search.trial, mu)
            if shorter > SHORTEST_CORRECTED * share and _is_acceptable(to_beat, trial):
                step, share = search.corrected, shorter
                break
        if halvings < HALVINGS:
            share /= 2
    else:
        if not math.isfinite(trial[0] + trial[1]):
            return 0.0, filled
        search.filter[0, 0], search.filter[0, 1] = to_beat[-1, 0], to_beat[-1, 1]
        filled = 0
    _take(newton, step, share, search.trial)
    descends = slope < 0 and trial[1] <= merit + 1e-4 * share * slope
    return share, filled if descends else filled + 1


@kernel
def _longest(newton: Newton, step: NewtonStep) -> float:
    closing = 0.0
    for k, bound in enumerate(newton.bounds):
        closing = max(closing, -bound["sign"] * step.w[bound["on"]] / newton.point.gap[k])
    return min(1.0, OVERREACH * TO_THE_BOUNDARY / closing)


@kernel
def _try(
    newton: Newton, step: NewtonStep, share: float, trial: Point, mu: float
) -> tuple[float, float]:
    """Write the point after a share of the step to `trial`, and measure it."""
    w, n = trial.w, len(newton.nlp.shape.base)
    for i in range(len(w)):
        w[i] = newton.point.w[i] + share * step.w[i]
    for k, bound in enumerate(newton.bounds):
        least = (1 - TO_THE_BOUNDARY) * newton.point.gap[k]
        if bound["sign"] * (w[bound["on"]] - bound["limit"]) < least:
            w[bound["on"]] = bound["limit"] + bound["sign"] * least
    move_to(newton.nlp, w, trial.values)
    for row, kind in enumerate(newton.kinds):
        if kind == AT_LEAST:  # a row with more room than expected may keep it
            w[n + row] = max(w[n + row], trial.values[row])
        trial.residual[row] = trial.values[row] - w[n + row] if kind >= EQUATION else 0.0
    for k, bound in enumerate(newton.bounds):
        trial.gap[k] = bound["sign"] * (w[bound["on"]] - bound["limit"])
    return _measure(newton, trial, mu)


@kernel
def _measure(newton: Newton, point: Point, mu: float) -> tuple[float, float]:
    """The violation of the constraints, and the merit function."""
    violation, merit, product = 0.0, 0.0, 1.0
    for row, kind in enumerate(newton.kinds):
        violation += abs(point.residual[row])
        merit += newton.y[row] * point.values[row] if kind == COST else 0.0
    for gap in point.gap:  # logarithms are slow, so each is taken of many gaps
        product *= gap
        if not 1e-200 < product < 1e200:
            merit, product = merit - mu * math.log(product), 1.0
    return violation, merit - mu * math.log(product)


@kernel
def _is_acceptable(to_beat: Array, trial: tuple[float, float]) -> bool:
    for row in range(len(to_beat)):
        if not (trial[0] < to_beat[row, 0] or trial[1] < to_beat[row, 1]):
            return False
    return math.isfinite(trial[0] + trial[1])


@kernel
def _correct(newton: Newton, search: LineSearch, mu: float, share: float) -> None:
    """The second-order correction: a step that also undoes the rows' curvature at the trial."""
    residual = search.trial.residual
    for row, before in enumerate(newton.point.residual):
        residual[row] = before + (residual[row] - (1 - share) * before) / share
    solve_step(newton, mu, residual, search.corrected)


@kernel
def _take(newton: Newton, step: NewtonStep, share: float, trial: Point) -> None:
    """Move to the trial point. The bounds' multipliers go as far as they can and stay positive."""
    point, closing = newton.point, TO_THE_BOUNDARY
    for i in range(len(trial.w)):
        point.w[i] = trial.w[i]
    for row in range(len(trial.values)):
        point.values[row], point.residual[row] = trial.values[row], trial.residual[row]
        newton.y[row] += share * step.y[row]
    for k in range(len(trial.gap)):
        point.gap[k], closing = trial.gap[k], max(closing, -step.z[k] / newton.z[k])
    for k in range(len(trial.gap)):
        newton.z[k] += step.z[k] * TO_THE_BOUNDARY / closing
