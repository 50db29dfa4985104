"""Finds the plan that `drive` follows: the largest reserve that keeps the manoeuvre comparable."""

import math
from collections.abc import Callable
from dataclasses import replace

from trajopt import pipeline
from trajopt.core.deadline import Deadline
from trajopt.core.provenance import provenance
from trajopt.errors import NoPathFound
from trajopt.problem.problem import Problem
from trajopt.result import Result
from trajopt.simulation.driving.tracking.drives import Plan
from trajopt.simulation.driving.tracking.reserve import Reserve, fitted_reserve, with_reserve
from trajopt.wording import Message

RESERVE_SHARES = (1.0, 0.5, 0.25, 0.125)  # tried in turn, before none
LONGEST_PLAN = 1.5  # times the duration without a reserve
LEAST_TRIAL_ITERATIONS = 5000
LEAST_TRIAL_SECONDS, TRIAL_SOLVES = 30, 4  # a slower trial seldom gives a comparable plan
SEARCH_LUCK = 3  # gear changes of a search path that the optimizer may yet remove

SavedResult = Callable[[Problem], Result | None]


def plan_with_reserve(
    problem: Problem, wanted: Reserve, saved: SavedResult = lambda problem: None
) -> tuple[Plan, Result]:
    """The plan, and the result of the stricter problem that it solves.

    The problem is first solved as it is. A reserve is kept only if its plan is comparable to that
    solution in duration and gear changes. All the solves share the problem's `time_limit`.
    `saved` gives an earlier result of a problem, if there is one. Raises `NoPathFound`.
    """
    pipeline.compile_for(problem)
    deadline = Deadline.after(problem.time_limit)
    solution = saved(problem) or pipeline.solve(problem)
    if solution.trajectory is None:
        raise NoPathFound(Message("running.no_plan", message=solution.message))
    bare = plan_as_solved(solution, wanted)
    aimed = problem if bare.slot is None else problem.with_slot(bare.slot)
    fitted = fitted_reserve(problem.scenario, wanted)
    for reserve in map(fitted.scaled, RESERVE_SHARES):
        if reserve == bare.kept or deadline.is_over() or problem.moves:
            break
        stricter = with_reserve(aimed, reserve)
        result = saved(stricter) or _solve_if_promising(stricter, solution, deadline)
        if result is None or result.trajectory is None or not _is_comparable(result, solution):
            continue
        if pipeline.verify(problem, result.trajectory).passed:
            cut_short = bare.cut_short or result.cut_short or deadline.was_reached
            plan = replace(bare, trajectory=result.trajectory, kept=reserve, cut_short=cut_short)
            return plan, result
    return replace(bare, cut_short=bare.cut_short or deadline.was_reached), solution


def plan_as_solved(solution: Result, wanted: Reserve) -> Plan:
    """The solution's own trajectory, as a plan that keeps no reserve."""
    assert solution.trajectory is not None
    return Plan(
        solution.trajectory,
        wanted,
        kept=wanted.scaled(0),
        slot=solution.chosen_slot,
        solved_duration=solution.trajectory.duration,
        solved_gear_changes=_gear_changes(solution),
        cut_short=solution.cut_short,
    )


def _solve_if_promising(stricter: Problem, solution: Result, deadline: Deadline) -> Result | None:
    """Solve it, unless a short search shows that the reserve calls for a much longer manoeuvre.

    In a tight slot a centimetre can add dozens of gear changes, which take minutes to optimize.
    """
    found = solution.search.paths if solution.search else ()
    usual = max([_gear_changes(solution), *(path.gear_changes for path in found[:1])])
    iterations = max(LEAST_TRIAL_ITERATIONS, 2 * solution.iterations.get("search", 0))
    brief = {"search.max_iterations": min(iterations, stricter.search.max_iterations)}
    try:
        promising = not found or (
            pipeline.plan(_in_time(stricter.with_fields(brief), deadline)).gear_changes
            <= _most_gear_changes(usual) + SEARCH_LUCK
        )
    except NoPathFound:
        promising = False
    if deadline.is_over() or not promising:
        return None
    patience = max(LEAST_TRIAL_SECONDS, TRIAL_SOLVES * solution.seconds["total"])
    result = pipeline.solve(_in_time(stricter, deadline, patience))
    if result.cut_short:
        deadline.was_reached = True
    return replace(result, problem=stricter, provenance=provenance(stricter))


def _in_time(problem: Problem, deadline: Deadline, most: float = math.inf) -> Problem:
    return problem.with_fields({"time_limit": max(min(deadline.seconds_left, most), 1e-3)})


def _is_comparable(result: Result, solution: Result) -> bool:
    assert result.trajectory is not None and solution.trajectory is not None
    brief = result.trajectory.duration <= LONGEST_PLAN * solution.trajectory.duration
    return brief and _gear_changes(result) <= _most_gear_changes(_gear_changes(solution))


def _most_gear_changes(usual: int) -> int:
    """A third more, or at least one more move back and forth."""
    return usual + max(2, usual // 3)


def _gear_changes(result: Result) -> int:
    return int(result.metrics["gear_changes"] or 0)
