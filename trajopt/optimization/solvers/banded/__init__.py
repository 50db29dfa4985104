"""The banded solver: trajopt's own primal-dual interior-point method, which is quick.

It follows Wächter and Biegler (2006): a falling barrier parameter μ, Newton steps, and a filter
line search. There is no restoration phase: where IPOPT would restore feasibility, it gives up.
And in each step, equations are a penalty of weight 1e8: see `newton.py`.
"""

import numpy as np

from trajopt.core.geometry import Array, Indices
from trajopt.core.jit import kernel
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.solvers.banded.line_search import LineSearch, line_search
from trajopt.optimization.solvers.banded.newton import (
    AT_LEAST,
    BOUND,
    BOUNDED,
    COST,
    EQUATION,
    IGNORED,
    Newton,
    NewtonStep,
    Point,
    factorize_shifted,
    linearize,
)
from trajopt.optimization.solvers.banded.nlp import banded, differentiate, move_to
from trajopt.optimization.solvers.solution import SUCCEEDED, Accuracy, Solution

NEAR_ENOUGH = 60  # times μ; with a smaller error, μ falls
STALLED_STEP, MOST_STALLS = 0.02, 10  # so many steps in a row of a smaller share mean failure
BATCH = 20  # iterations between returns to Python, where Ctrl-C and the time limit are noticed
RUNNING, CONVERGED, STALLED = range(3)
STATUSES = ("Maximum_Iterations_Exceeded", SUCCEEDED, "Stalled")
STATE = np.dtype(
    [
        *((name, np.float64) for name in ("mu", "tolerance", "infeasibility", "shift")),
        *((name, np.int64) for name in ("status", "iterates", "stalls", "filled")),
    ],
    align=True,
)


def can_evaluate(nlp: Nlp) -> bool:
    """Whether this solver can evaluate every formula. A user's own may be beyond it."""
    return all(use.block.tape for use in (*nlp.costs, *nlp.rows))


def solve_banded(nlp: Nlp, accuracy: Accuracy) -> Solution:
    """Solve the NLP from its guess."""
    newton, free = _begin(nlp, accuracy)
    history = np.empty((accuracy.max_iterations + 1, 3))
    steps = (
        NewtonStep(*map(np.empty_like, (newton.point.w, newton.y, newton.z))) for _ in range(2)
    )
    trial = Point(*map(np.empty_like, newton.point))
    search = LineSearch(next(steps), next(steps), trial, np.empty((len(history), 2)))
    errors = accuracy.barrier, accuracy.tolerance, accuracy.infeasibility
    state = np.array([(*errors, 0, RUNNING, 0, 0, 0)], STATE)[0]
    while state["status"] == RUNNING and state["iterates"] < len(history):
        _iterate(newton, search, state, history)
        if not accuracy.deadline.seconds_left:
            break
    values, bounds = np.clip(nlp.guess, nlp.low, nlp.high), np.zeros(len(nlp.guess))
    values[free] = newton.point.w[: len(free)] * nlp.unit[free]
    bounds[free] = _bounds_multipliers(newton.bounds, newton.z, len(trial.w))[: len(free)]
    rows, status = newton.y[newton.kinds != COST], int(state["status"])
    trace = history[: state["iterates"]].T
    return Solution("banded", values, rows, bounds, status == CONVERGED, STATUSES[status], *trace)


def _begin(nlp: Nlp, accuracy: Accuracy) -> tuple[Newton, Indices]:
    """Start from the guess, pushed just inside its bounds. Also gives the free variables."""
    problem, free = banded(nlp)
    n, unit = len(free), nlp.unit[free]
    costs = np.full(len(problem.rows) - 1 - len(nlp.row_low), np.inf)
    low = np.concatenate([nlp.low[free] / unit, -costs, nlp.row_low])
    high = np.concatenate([nlp.high[free] / unit, costs, nlp.row_high])
    has_low, has_high = np.isfinite(low), np.isfinite(high)
    kinds = np.where(has_high, BOUNDED, np.where(has_low, AT_LEAST, IGNORED))[n:]
    kinds[(low == high)[n:]] = EQUATION
    kinds[: len(costs)] = COST
    lower, upper = np.flatnonzero(has_low & (low < high)), np.flatnonzero(has_high & (low < high))
    bounds = np.empty(len(lower) + len(upper), BOUND)
    bounds["on"], bounds["limit"] = np.append(lower, upper), np.append(low[lower], high[upper])
    bounds["sign"] = np.repeat([1.0, -1.0], [len(lower), len(upper)])

    push = accuracy.barrier * np.minimum(1, high - low)
    low, high, values = low + push, high - push, np.empty(len(kinds))
    x = np.clip(nlp.guess[free] / unit, low[:n], high[:n])
    move_to(problem, x, values)
    w = np.clip(np.append(x, values), low, high)
    gap = bounds["sign"] * (w[bounds["on"]] - bounds["limit"])
    point, z = Point(w, values, values - w[n:], gap), accuracy.barrier / gap
    y = _bounds_multipliers(bounds, z, len(w))[n:]
    y[: len(costs)] = accuracy.cost_scale
    system = *np.empty((2, len(w))), *np.empty((2, problem.shape.size))
    return Newton(problem, kinds, bounds, point, y, z, *system), free


def _bounds_multipliers(bounds: np.ndarray, z: Array, size: int) -> Array:
    """One for each variable and slack, with CasADi's sign."""
    return -np.bincount(bounds["on"].astype(np.int64), bounds["sign"] * z, size).astype(float)


@kernel
def _iterate(newton: Newton, search: LineSearch, state: np.void, history: Array) -> None:
    """A batch of iterations. Each adds its cost, infeasibility and dual error to `history`."""
    point, tolerance = newton.point, state["tolerance"]
    for row in range(state["iterates"], min(state["iterates"] + BATCH, len(history))):
        differentiate(newton.nlp, newton.y)
        optimality, cost, infeasibility, slackness = (
            linearize(newton, search.trial.w),
            0.0,
            0.0,
            0.0,
        )
        for index, kind in enumerate(newton.kinds):
            cost += point.values[index] if kind == COST else 0.0
            infeasibility = max(infeasibility, abs(point.residual[index]))
        for index, gap in enumerate(point.gap):
            slackness = max(slackness, gap * newton.z[index])
        history[row, 0], history[row, 1], history[row, 2] = cost, infeasibility, optimality
        state["iterates"] = row + 1
        if max(optimality, 10 * slackness) <= tolerance and infeasibility <= state["infeasibility"]:
            state["status"] = CONVERGED
        elif state["stalls"] > MOST_STALLS:
            state["status"] = STALLED
        if state["status"] != RUNNING or row == len(history) - 1:
            return
        mu, least = state["mu"], tolerance / 110
        if max(optimality, infeasibility, slackness - mu) <= NEAR_ENOUGH * mu and mu > least:
            state["mu"], state["filled"] = max(least, min(0.2 * mu, mu**1.5)), 0
        shift, share = factorize_shifted(newton, state["shift"]), 0.0
        if shift < np.inf:
            share, state["filled"] = line_search(newton, search, state["mu"], state["filled"])
        if not share:
            state["status"] = STALLED
            return
        state["shift"] = shift or state["shift"]
        state["stalls"] = state["stalls"] + 1 if share < STALLED_STEP else 0
