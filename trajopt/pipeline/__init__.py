"""Solving a problem: the whole of it, or one stage at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial
from importlib.metadata import version
from numbers import Integral
from platform import python_version

from trajopt.core.deadline import Deadline, Progress
from trajopt.core.path import Path
from trajopt.core.provenance import provenance
from trajopt.core.threads import MAX_THREADS, using_threads, usual_threads
from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Verdict
from trajopt.errors import NoPathFound, NotConverged, interruptible
from trajopt.optimization.own_latex import own_formulas
from trajopt.optimization.user_terms import signature
from trajopt.pipeline.guesses import find_paths, given
from trajopt.pipeline.one_goal import solve_one
from trajopt.pipeline.own import Formulas, constrained, cost_with
from trajopt.pipeline.slot_choice import choose_slot
from trajopt.pipeline.stages import solve_scenario
from trajopt.pipeline.task import Task, WarmStarts
from trajopt.pipeline.warm_up import compile_for, compile_kernels
from trajopt.problem.problem import Problem
from trajopt.result import Result
from trajopt.scene.goals import SlotChoice
from trajopt.verification import verify_trajectory
from trajopt.version import __version__
from trajopt.wording import Message, bad_input, join

__all__ = ["compile_for", "compile_kernels", "optimize", "plan", "solve", "verify"]


@interruptible()
def solve(
    problem: Problem,
    *,
    terms: Formulas = None,
    constraints: Formulas = None,
    warm_starts: WarmStarts = (),
    progress: Callable[[Progress], object] | None = None,
    threads: int | None = None,
) -> Result:
    """Search for a path, optimize it, and verify the trajectory.

    If the problem has `moves`, those are driven and verified instead.

    Args:
        problem: From `load` or `Problem.from_data`. It holds the cost and the solver's settings.
        terms: Your own running costs by name, such as `{"drift": lambda m, xp: 0.5 * m.y**2}`.
            `m` is a `core.formulas.Motion`, in SI units and radians.
        constraints: Your own rules by name, each a formula that must stay at or above 0 at every
            instant. `{"lane": lambda m, xp: 3 - m.y}` keeps y at or below 3.
        warm_starts: Paths or trajectories to try beside the planner's. A trajectory may be that
            of a similar problem.
        progress: Is called with a `Progress` at each step, and at least ten times a second. Its
            `cancel()` stops the solve as `time_limit` would.
        threads: How many to use; by default one for each core, up to four. The answer is the same.

    Returns:
        The result. A failure to park is its `status` and `message`, and not an exception.

    Raises:
        ProblemError: One of `terms` has a built-in name, or the optimizer cannot use a formula.
    """
    if not isinstance(problem, Problem):
        raise TypeError(
            f"solve takes a Problem, not {type(problem).__name__}: use trajopt.load(file)"
        )
    threads = usual_threads() if threads is None else threads
    if not (isinstance(threads, Integral) and 1 <= threads <= MAX_THREADS):
        raise bad_input("solving.threads", "threads", most=MAX_THREADS)
    with using_threads(int(threads)):
        if not problem.moves:
            compile_for(problem)
        return _solve(problem, terms, constraints, warm_starts, progress)


def _solve(
    problem: Problem,
    terms: Formulas,
    constraints: Formulas,
    warm_starts: WarmStarts,
    progress: Callable[[Progress], object] | None,
) -> Result:
    cost, deadline = cost_with(problem, terms), Deadline.after(problem.time_limit, progress)
    solve_slot = partial(
        solve_one,
        cost=cost,
        warm_starts=warm_starts,
        deadline=deadline,
        constraints=constraints,
    )
    if isinstance(problem.scenario.goal, SlotChoice) and not problem.moves:
        result = choose_slot(problem, cost, solve_slot, deadline)
    else:
        result = solve_slot(problem)
    digest = provenance(
        problem,
        terms=signature(terms),
        constraints=signature(constraints, "constraints"),
        warm_starts=len(warm_starts),
    )
    formulas = own_formulas(terms, constraints)
    result = replace(result, provenance=digest, versions=dict(_versions()), formulas=formulas)
    if deadline.was_reached and not result.obstruction:
        return _cut_short(result, deadline.progress.cancelled)
    return result


def _cut_short(result: Result, cancelled: bool = False) -> Result:
    """Mark a result as stopped by `time_limit` or its caller, and say so in its message."""
    limit = Message("solving.time_limit", limit=result.problem.time_limit)
    if cancelled:
        message: str = Message("solving.cancelled")
    elif result.status == "no_path":
        message = Message("solving.no_path_in_time", limit=limit)
    else:
        parts = (Message("solving.cut_short", limit=limit), result.message)
        message = join(parts)
    return replace(result, cut_short=True, message=message)


@interruptible()
def plan(problem: Problem) -> Path:
    """Run the problem's planner alone, and give its best path, which is clear of obstacles.

    The path has lengths (m) and curvatures (1/m), but no time. It has not been verified.

    Raises:
        NoPathFound: The search failed, or no path exists. The message says which.
        ProblemError: The goal is a choice of slots; use `problem.with_slot`.
    """
    compile_kernels(problem.planner, trailers=bool(problem.vehicle.trailers))
    task = _task(problem, None, None)
    if paths := find_paths(task):
        return paths[0]
    if task.search is None:
        raise NoPathFound(task.obstruction and task.obstruction.message)
    if task.deadline.was_reached:
        raise NoPathFound(_cut_short(Result(problem, "no_path")).message)
    raise NoPathFound(task.search.failure)


@interruptible()
def optimize(
    problem: Problem,
    warm_start: Path | Trajectory | None = None,
    *,
    terms: Formulas = None,
    constraints: Formulas = None,
) -> Trajectory:
    """Run the optimizer alone, and give a locally optimal trajectory that the verifier passed.

    Args:
        warm_start: The path or trajectory to start from; by default a straight line to the goal.
        terms, constraints: Your own running costs and rules, as for `solve`.

    Raises:
        NotConverged: The optimizer found no trajectory that passes.
        ProblemError: The goal is a choice of slots, or one of your formulas cannot be used.
    """
    compile_kernels(movers=bool(problem.scenario.movers), trailers=bool(problem.vehicle.trailers))
    task = _task(problem, terms, constraints)
    answer = solve_scenario(task, given(task, [] if warm_start is None else [warm_start]))
    if answer.motion is None:
        raise NotConverged(answer.optimized.failure)
    return answer.motion


@interruptible()
def verify(problem: Problem, trajectory: Trajectory, *, constraints: Formulas = None) -> Verdict:
    """Check a trajectory against every rule of the problem, also between its rows.

    Args:
        trajectory: From any source, in SI units and radians.
        constraints: Your own rules, as for `solve`. The check of "lane" is "constraint lane".

    Returns:
        Each rule's worst value and limit. A broken rule is one of its `failures`, not an exception.
    """
    if not isinstance(trajectory, Trajectory):
        raise TypeError(
            f"verify takes a Trajectory, such as result.trajectory, not {type(trajectory).__name__}"
        )
    return verify_trajectory(constrained(problem.scenario, constraints), trajectory)


def _task(problem: Problem, terms: Formulas, constraints: Formulas) -> Task:
    if isinstance(problem.scenario.goal, SlotChoice):
        raise bad_input("solving.needs_one_slot", "goal")
    scenario, deadline = (
        constrained(problem.scenario, constraints),
        Deadline.after(problem.time_limit),
    )
    return Task(scenario, cost_with(problem, terms), problem, deadline)


@cache
def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("casadi", "numba", "numpy", "shapely")}
    return {"trajopt": __version__, "python": python_version(), **libraries}
