"""The Newton step of the primal-dual interior-point method.

Each inequality row has a slack variable. An equation c(x) = 0 is not imposed exactly on the step,
as IPOPT imposes it, but by a quadratic penalty of weight ρ = `STIFFNESS` = 1e8:

    (H + ρ Jᵀ J) Δx = -(∇f + Jᵀ y) - ρ Jᵀ c,    Δy = ρ (c + J Δx).

Here H includes the barrier's terms. So the slacks and all multipliers can be eliminated, and one
banded Cholesky factorization is enough. A step misses the linearized equations by Δy / ρ. That
vanishes as the multipliers y settle, so the penalty does not shift the solution, and convergence
is judged by c itself. But the matrix is ill-conditioned, so the final accuracy is left to IPOPT.
"""

from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel
from trajopt.optimization.solvers.banded.nlp import BandedNlp, add_row, newton_matrix, row_times
from trajopt.optimization.solvers.banded.skyline import factorize, substitute

STIFFNESS = 1e8  # of an equation; more would cost the factorization too many digits
LEAST_SHIFT = 1e-4
COST, IGNORED, EQUATION, BOUNDED, AT_LEAST = range(5)  # kinds of row; the last two have a slack
# A finite bound on a variable or a slack. `sign` is 1 for a lower bound, and -1 for an upper one.
BOUND = np.dtype([("on", np.uint64), ("sign", np.float64), ("limit", np.float64)], align=True)


class NewtonStep(NamedTuple):
    """Changes of the variables with the slacks, of the rows' multipliers and of the bounds'."""

    w: Array
    y: Array
    z: Array


class Point(NamedTuple):
    """`w` holds the variables and then a slack for each row. The rest follows from that.

    A row's `residual` is its value less its slack, and `gap` is the distance to each bound.
    """

    w: Array
    values: Array
    residual: Array
    gap: Array


class Newton(NamedTuple):
    """An NLP, the present point with its multipliers `y` and `z`, and the linear system there."""

    nlp: BandedNlp
    kinds: Indices
    bounds: np.ndarray
    point: Point
    y: Array
    z: Array
    gradient: Array
    weights: Array
    matrix: Array
    factor: Array


@kernel
def linearize(newton: Newton, spare: Array) -> float:
    """Find the gradient and the weights, once the NLP is differentiated; gives the dual error."""
    n, gradient, weights = len(newton.nlp.shape.base), newton.gradient, newton.weights
    for i in range(len(gradient)):
        gradient[i] = weights[i] = spare[i] = 0.0
    for row, kind in enumerate(newton.kinds):
        add_row(newton.nlp, row, newton.y[row], gradient)
        gradient[n + row] = -newton.y[row] if kind >= BOUNDED else 0.0
        weights[n + row] = STIFFNESS if kind == EQUATION else 0.0
    for k, bound in enumerate(newton.bounds):
        spare[bound["on"]] += bound["sign"] * newton.z[k]
        weights[bound["on"]] += newton.z[k] / newton.point.gap[k]
    error = 0.0
    for i in range(len(gradient)):
        error = max(error, abs(gradient[i] - spare[i]))
    return error


@kernel
def factorize_shifted(newton: Newton, last_shift: float) -> float:
    """Shift the diagonal until the matrix is positive definite, so that the step descends.

    Gives the shift, or infinity if none will do.
    """
    newton_matrix(newton.nlp, newton.weights, newton.matrix)
    shift = 0.0
    while not factorize(newton.nlp.shape, newton.matrix, shift, newton.factor):
        shift = 4 * shift if shift else max(last_shift / 3, LEAST_SHIFT)
        if shift > STIFFNESS:
            return np.inf
    return shift


@kernel
def solve_step(newton: Newton, mu: float, residual: Array, step: NewtonStep) -> float:
    """Write the step that would remove `residual`; gives the merit function's slope along it.

    That function is the scaled cost plus the barrier with the parameter `mu`.
    """
    nlp, gap, weights, z = newton.nlp, newton.point.gap, newton.weights, newton.z
    n, slope = len(nlp.shape.base), 0.0
    for i in range(len(step.w)):
        step.w[i] = -newton.gradient[i]
    for k, bound in enumerate(newton.bounds):
        step.w[bound["on"]] += bound["sign"] * mu / gap[k]
    for row in range(len(residual)):
        step.y[row] = weights[n + row] * residual[row] - step.w[n + row]
        add_row(nlp, row, -step.y[row], step.w)
    substitute(nlp.shape, newton.factor, step.w)
    for row, kind in enumerate(newton.kinds):
        change = row_times(nlp, row, step.w)
        step.y[row] += weights[n + row] * change
        step.w[n + row] = change + residual[row] if kind >= BOUNDED else 0.0
        slope += newton.y[row] * change if kind == COST else 0.0
    for k, bound in enumerate(newton.bounds):
        opening = bound["sign"] * step.w[bound["on"]] / gap[k]
        step.z[k] = mu / gap[k] - z[k] * (1 + opening)
        slope -= mu * opening
    return slope
