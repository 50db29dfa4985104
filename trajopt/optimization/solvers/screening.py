"""A small primal-dual interior-point method, for comparing many manoeuvres quickly.

It follows Wächter and Biegler (2006): a falling barrier parameter μ, Newton steps, and a filter
line search. Each inequality row has a slack variable. Equations get a stiff penalty in the Newton
step alone, so that step needs just one banded Cholesky factorization. There is no restoration
phase: where IPOPT would restore feasibility, this method gives up.
"""

from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.solvers.banded_nlp import BandedNlp
from trajopt.optimization.solvers.skyline import factorize, substitute
from trajopt.optimization.solvers.solution import Accuracy, Solution

STIFFNESS = 1e7  # of an equation; more would cost the factorization too many digits
TO_THE_BOUNDARY = 0.99  # a step goes at most this share of the way to a bound
SUFFICIENT = 1e-5  # the share by which a step must improve on the filter
HALVINGS = 8  # of a step, after which it is taken anyway
STALLED_STEP, MOST_STALLS = 0.02, 10  # so many steps in a row of a smaller share mean failure


class Step(NamedTuple):
    """Changes of the variables with the slacks, of the rows' multipliers and of the bounds'."""

    w: Array
    y: Array
    z: Array


def can_screen(nlp: Nlp) -> bool:
    """Whether this solver can evaluate every formula. A user's own may be beyond it."""
    return all(use.block.tapes for use in (*nlp.costs, *nlp.rows))


def solve_screening(nlp: Nlp, accuracy: Accuracy) -> Solution:
    """Solve the NLP from its guess."""
    with np.errstate(all="ignore"):  # a wild step is refused by its NaN
        return _InteriorPoint(nlp, accuracy).run()


class _InteriorPoint:
    """`w` holds the variables and then a slack for each row; `y` and `z` are the multipliers."""

    def __init__(self, nlp: Nlp, accuracy: Accuracy) -> None:
        self.nlp, self.accuracy, self.mu = BandedNlp(nlp), accuracy, accuracy.barrier
        free, costs = self.nlp.free, np.full(self.nlp.cost_rows, np.inf)
        self.n, self.costs = len(free), slice(len(costs))
        low = np.concatenate([nlp.low[free] / nlp.unit[free], -costs, nlp.row_low])
        high = np.concatenate([nlp.high[free] / nlp.unit[free], costs, nlp.row_high])
        self.equation = (low == high)[self.n :]
        self.lower_only = np.flatnonzero((np.isfinite(low) & np.isinf(high))[self.n :])
        # Each finite bound: the variable, 1 for a lower bound or -1, and the limit.
        lower, upper = (np.flatnonzero(np.isfinite(end) & (low < high)) for end in (low, high))
        self.bounded = np.concatenate([lower, upper])
        self.sign = np.repeat([1.0, -1.0], [len(lower), len(upper)])
        self.limit = np.concatenate([low[lower], high[upper]])

        push = self.mu * np.minimum(1, high - low)
        inside, n = (low + push, high - push), self.n
        x = np.clip(nlp.guess[free] / nlp.unit[free], inside[0][:n], inside[1][:n])
        self.values = self.nlp.move_to(x)
        self.w = np.clip(np.concatenate([x, self.values]), *inside)
        self.gap = self.sign * (self.w[self.bounded] - self.limit)
        self.z = self.mu / self.gap
        self.y = -self._sum_by_variable(self.sign * self.z)[n:]
        self.has_slack = self._sum_by_variable(self.gap)[n:] > 0
        self.y[self.costs] = accuracy.cost_scale
        self.residual = self._residual(self.values, self.w)
        self.filter: list[tuple[float, float]] = []
        self.shift, self.cost_slope = 0.0, 0.0
        self.factor = np.empty(self.nlp.shape.size)

    def run(self) -> Solution:
        accuracy, history, stalls = self.accuracy, [], 0
        status, least_mu = "Maximum_Iterations_Exceeded", accuracy.tolerance / 110
        for iteration in range(accuracy.max_iterations + 1):
            self.nlp.differentiate(self.y)
            gradient = np.concatenate([self.nlp.transposed_times(self.y), -self.y * self.has_slack])
            optimality = np.abs(gradient - self._sum_by_variable(self.sign * self.z)).max()
            infeasibility, products = np.abs(self.residual).max(), self.gap * self.z
            history.append((self.values[self.costs].sum(), infeasibility, optimality))
            if (
                optimality <= accuracy.tolerance
                and infeasibility <= accuracy.infeasibility
                and products.max() <= accuracy.tolerance / 10
            ):
                status = "Solve_Succeeded"
                break
            if iteration == accuracy.max_iterations or not accuracy.deadline.seconds_left:
                break
            error = max(optimality, infeasibility, products.max() - self.mu)
            if error <= 30 * self.mu and self.mu > least_mu:
                self.mu, self.filter = max(least_mu, min(0.2 * self.mu, self.mu**1.5)), []
            step = self._newton_step(gradient)
            share = 0.0 if step is None else self._line_search(step)
            stalls = stalls + 1 if share < STALLED_STEP else 0
            if not share or stalls > MOST_STALLS:
                status = "Stalled"
                break
        bounds = np.zeros(len(self.nlp.point))
        bounds[self.nlp.free] = -self._sum_by_variable(self.sign * self.z)[: self.n]
        rows, converged = self.y[self.nlp.cost_rows :], status == "Solve_Succeeded"
        return Solution(self.nlp.point, rows, bounds, converged, status, *np.array(history).T)

    def _sum_by_variable(self, by_bound: Array) -> Array:
        return np.asarray(np.bincount(self.bounded, by_bound, len(self.w)))

    def _residual(self, values: Array, w: Array) -> Array:
        residual: Array = values - w[self.n :]
        residual[self.costs] = 0
        return residual

    def _newton_step(self, gradient: Array) -> Step | None:
        """Eliminate the slacks and all multipliers, solve for the variables, and go back."""
        n, nlp, curvature, pull = self.n, self.nlp, self.z / self.gap, self.mu / self.gap
        diagonal = self._sum_by_variable(curvature)
        gradient = gradient - self._sum_by_variable(self.sign * pull)
        weights = diagonal[n:] + STIFFNESS * self.equation
        if not self._factorize(nlp.newton_matrix(diagonal[:n], weights)):
            return None
        dx = -gradient[:n] - nlp.transposed_times(weights * self.residual + gradient[n:])
        substitute(nlp.shape, self.factor, dx)
        rows = nlp.times(dx) + self.residual
        self.cost_slope = self.accuracy.cost_scale * rows[self.costs].sum()
        dw = np.concatenate([dx, rows * self.has_slack])
        dz = pull - self.z - curvature * self.sign * dw[self.bounded]
        return Step(dw, weights * rows + gradient[n:], dz)

    def _factorize(self, matrix: Array) -> bool:
        """Shift the diagonal until the matrix is positive definite, so that the step descends."""
        if factorize(self.nlp.shape, matrix, 0.0, self.factor):
            return True
        self.shift = max(self.shift / 3, 1e-4)
        while not factorize(self.nlp.shape, matrix, self.shift, self.factor):
            self.shift *= 4
            if self.shift > STIFFNESS:
                return False
        return True

    def _line_search(self, step: Step) -> float:
        """Take as much of the step as the filter accepts, and give that share."""
        closing = self.sign * step.w[self.bounded] / self.gap
        share = TO_THE_BOUNDARY / max(-closing.min(), TO_THE_BOUNDARY)
        violation, merit = np.abs(self.residual).sum(), self._merit(self.values, self.gap)
        slope = self.cost_slope - self.mu * closing.sum()
        here = (1 - SUFFICIENT) * violation, merit - SUFFICIENT * violation
        for halvings in range(HALVINGS + 1):
            w = self.w + share * step.w
            values = self.nlp.move_to(w[: self.n])
            slacks = w[self.n :]  # a row with more room than expected may keep it
            slacks[self.lower_only] = np.maximum(slacks[self.lower_only], values[self.lower_only])
            gap, residual = self.sign * (w[self.bounded] - self.limit), self._residual(values, w)
            trial = np.abs(residual).sum(), self._merit(values, gap)
            if all(trial[0] < old[0] or trial[1] < old[1] for old in (here, *self.filter)):
                break
            if halvings == HALVINGS:
                if not np.isfinite(trial).all():
                    return 0.0
                self.filter = []
                break
            share /= 2
        if not (slope < 0 and trial[1] <= merit + 1e-4 * share * slope):
            self.filter.append(here)
        self.w, self.values, self.gap, self.residual = w, values, gap, residual
        self.y += share * step.y
        self.z += step.z * TO_THE_BOUNDARY / max(-(step.z / self.z).min(), TO_THE_BOUNDARY)
        return float(share)

    def _merit(self, values: Array, gap: Array) -> float:
        cost = self.accuracy.cost_scale * values[self.costs].sum()
        return float(cost - self.mu * np.log(gap).sum())
