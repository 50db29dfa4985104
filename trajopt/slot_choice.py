"""Choosing among free slots by branch and bound: solve only those that can still win."""

import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from trajopt.costs import Cost
from trajopt.problem import Problem
from trajopt.records import RankedSlot
from trajopt.result import Result
from trajopt.slot_bounds import lower_bounds


def choose_slot(problem: Problem, cost: Cost, solve_one: Callable[[Problem], Result]) -> Result:
    """The best slot's result, with the ranking of all, and the effort spent on all."""
    began = time.perf_counter()
    bounds = lower_bounds(problem.scenario, cost)
    reachable = sorted((bound, slot) for slot, bound in bounds.items() if bound is not None)
    results: dict[str, Result] = {}
    costs: dict[str, float] = {}
    for bound, slot in reachable:
        # A user's own term may be negative, and then the bounds prove nothing.
        if bound >= min(costs.values(), default=math.inf) and not cost.own_terms:
            break
        results[slot] = solve_one(problem.with_slot(slot))
        if results[slot].trajectory is not None:
            costs[slot] = cost.total(results[slot].metrics)

    chosen = min(costs, key=costs.__getitem__, default=None)
    ranking = [
        RankedSlot(slot, bounds[slot], costs[slot], "chosen" if slot == chosen else "costlier")
        for slot in sorted(costs, key=costs.__getitem__)
    ]
    ranking += [
        RankedSlot(slot, bound, None, "unsolved" if slot in results else "cannot_win")
        for bound, slot in reachable
        if slot not in costs
    ]
    ranking += [RankedSlot(s, None, None, "out_of_reach") for s in bounds if bounds[s] is None]

    nothing = Result(problem, "no_path", "lanes or obstacles cut off every free slot")
    shown = results[chosen] if chosen is not None else next(iter(results.values()), nothing)
    iterations = Counter({"search": 0, "optimize": 0})
    seconds = dict.fromkeys(("search", "optimize", "verify"), 0.0)
    for result in results.values():
        iterations.update(result.iterations)
        seconds = {stage: spent + result.seconds[stage] for stage, spent in seconds.items()}
    seconds["total"] = time.perf_counter() - began
    return replace(
        shown, problem=problem, ranking=tuple(ranking), iterations=dict(iterations), seconds=seconds
    )
