"""Choosing among free slots by branch and bound: solve only those that can still win."""

import math
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from trajopt.core.deadline import Deadline
from trajopt.core.diagnostics import Obstruction, RankedSlot, SlotOutcome
from trajopt.costs import Cost
from trajopt.optimization.solvers import SOLVERS
from trajopt.pipeline.obstruction import find_obstruction
from trajopt.pipeline.task import STAGES
from trajopt.problem.problem import Problem
from trajopt.result import Result
from trajopt.slot_bounds import lower_bounds
from trajopt.wording import Message, join


def choose_slot(
    problem: Problem, cost: Cost, solve_one: Callable[[Problem], Result], deadline: Deadline
) -> Result:
    """The best slot's result, with the ranking of all, and the effort spent on all."""
    began = time.perf_counter()
    bounds = lower_bounds(problem.scenario, cost)
    reachable = sorted((bound, slot) for slot, bound in bounds.items() if bound is not None)
    results: dict[str, Result] = {}
    costs: dict[str, float] = {}

    @cache
    def every_slot_obstructed() -> Obstruction | None:
        return find_obstruction(problem.scenario)

    def can_win(bound: float) -> bool:
        # A user's own term may be negative, and then the bounds prove nothing.
        return bound < min(costs.values(), default=math.inf) or bool(cost.own_terms)

    for bound, slot in reachable:
        if not can_win(bound) or (results and deadline.is_over()):
            break
        left = sum(can_win(other) for other, name in reachable if name not in results)
        deadline.progress.slots = len(results), len(results) + left
        results[slot] = solve_one(problem.with_slot(slot))
        if results[slot].trajectory is not None:
            costs[slot] = cost.total(results[slot].metrics)
        elif len(results) == 1 and results[slot].obstruction and every_slot_obstructed():
            break

    chosen = min(costs, key=costs.__getitem__, default=None)
    may_be_impossible = all(result.obstruction for result in results.values())
    obstruction = every_slot_obstructed() if may_be_impossible else None

    def outcome(bound: float, slot: str) -> SlotOutcome:
        if obstruction:
            return "out_of_reach"
        if slot not in results:
            return "out_of_time" if can_win(bound) else "cannot_win"
        if slot not in costs:
            return "unsolved"
        if slot == chosen:
            return "chosen"
        failed = problem.optimize and results[slot].status == "unoptimized"
        return "unoptimized" if failed else "costlier"

    ranking = [
        RankedSlot(slot, None if obstruction else bound, costs.get(slot), outcome(bound, slot))
        for bound, slot in sorted(reachable, key=lambda pair: costs.get(pair[1], math.inf))
    ]
    doubtful = [
        entry.slot
        for entry in ranking
        if entry.outcome == "unoptimized" and can_win(entry.lower_bound or 0.0)
    ]
    ranking += [RankedSlot(s, None, None, "out_of_reach") for s in bounds if bounds[s] is None]

    nothing = Result(problem, "no_path", Message("solving.no_slot_reached"))
    if chosen is not None:
        shown = results[chosen]
    elif obstruction:
        shown = replace(nothing, message=obstruction.message, obstruction=obstruction)
    else:  # one slot's obstruction says nothing of the others
        shown = next((result for result in results.values() if not result.obstruction), nothing)
    if doubtful:
        doubt = Message("solving.slot_unoptimized", slots=", ".join(doubtful))
        shown = replace(shown, message=join([shown.message, doubt]))
    if shown.bound is not None:  # it must hold for every slot
        solved = {slot: result.bound or 0.0 for slot, result in results.items()}
        proved = (max(bound, solved.get(slot, 0.0)) for bound, slot in reachable)
        shown = replace(shown, bound=min(proved))
    iterations = Counter(dict.fromkeys(("search", "optimize", *SOLVERS), 0))
    seconds = dict.fromkeys(STAGES, 0.0)
    for result in results.values():
        iterations.update(result.iterations)
        seconds = {stage: spent + result.seconds[stage] for stage, spent in seconds.items()}
    seconds["total"] = time.perf_counter() - began
    return replace(
        shown, problem=problem, ranking=tuple(ranking), iterations=dict(iterations), seconds=seconds
    )
