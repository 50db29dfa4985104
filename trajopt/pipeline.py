"""The one place that joins the stages: search, optimization, proof."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cache, partial
from importlib.metadata import version
from platform import python_version

from trajopt.core.deadline import Deadline
from trajopt.core.diagnostics import Obstruction, Search
from trajopt.core.path import Path, Segment
from trajopt.core.provenance import provenance
from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Verdict
from trajopt.costs import TERMS, Cost, RunningCost
from trajopt.errors import NoPathFound, NotConverged, ProblemError, interruptible
from trajopt.motion.metrics import measure
from trajopt.motion.time_parameterization import time_path
from trajopt.obstruction import Prover
from trajopt.optimization import Optimized, optimize_manoeuvres
from trajopt.optimization.user_terms import signature
from trajopt.planning import search
from trajopt.problem.problem import Problem
from trajopt.problem.settings import PlannerName
from trajopt.result import Result, Status
from trajopt.scene.goals import SlotChoice
from trajopt.scene.scenario import Scenario
from trajopt.slot_choice import choose_slot
from trajopt.verification import clearance_over_time, verify_trajectory
from trajopt.version import __version__

OwnTerms = Mapping[str, RunningCost] | None
WarmStarts = Sequence[Path | Trajectory]

# A small scene that calls every kernel which a default solve needs.
_REHEARSAL = {
    "vehicle": {
        "wheelbase": 2.7,
        "front_overhang": 1.0,
        "rear_overhang": 1.0,
        "width": 1.8,
        "max_steering_deg": 30,
        "max_steering_rate_deg": 30,
        "max_speed": 2.0,
        "max_acceleration": 1.0,
    },
    "start": {"x": 0, "y": 0, "heading_deg": 0},
    "goal": {"x": 3, "y": 0, "heading_deg": 0},
    "obstacles": [{"kind": "polyline", "points": [[0, 1.1], [3, 1.1]]}],
    "effort": "quick",
    "search": {"improving_iterations": 100},
}


@interruptible()
def solve(problem: Problem, *, terms: OwnTerms = None, warm_starts: WarmStarts = ()) -> Result:
    """Search, optimize and verify. A failure is a `Result.status`, not an exception.

    `terms` adds your own running costs, such as `{"drift": lambda m, xp: 0.5 * m.y**2}`.
    `warm_starts` are tried beside the planner's paths; a trajectory may be a similar problem's.
    """
    if not isinstance(problem, Problem):
        raise TypeError(
            f"solve takes a Problem, not {type(problem).__name__}: use trajopt.load(file)"
        )
    compile_kernels(problem.planner)
    cost, deadline = _cost(problem, terms), Deadline.after(problem.time_limit)
    solve_one = partial(_solve, cost=cost, warm_starts=warm_starts, deadline=deadline)
    if isinstance(problem.scenario.goal, SlotChoice):
        result = replace(
            choose_slot(problem, cost, solve_one, deadline), versions=dict(_versions())
        )
    else:
        result = solve_one(problem)
    digest = provenance(problem, terms=terms and signature(terms), warm_starts=len(warm_starts))
    result = replace(result, provenance=digest)
    return _cut_short(result) if deadline.was_reached and not result.obstruction else result


def _cut_short(result: Result) -> Result:
    """Say that the time ran out. Without a path, that replaces advice about other budgets."""
    limit = f"time_limit, {result.problem.time_limit:g} s"
    if result.status == "no_path":
        message = f"no path was found within {limit}. One may still exist: allow more time"
    else:
        parts = (f"cut short at {limit}, so a better answer may exist", result.message)
        message = "; ".join(filter(None, parts))
    return replace(result, cut_short=True, message=message)


@interruptible()
def plan(problem: Problem) -> Path:
    """The planner's best path, clear of obstacles. Raises `NoPathFound`."""
    compile_kernels(problem.planner)
    deadline = Deadline.after(problem.time_limit)
    found = _search(problem, _cost(problem, None), deadline)
    if isinstance(found, Obstruction):
        raise NoPathFound(found.message)
    if not found.paths:
        if deadline.was_reached:
            raise NoPathFound(_cut_short(Result(problem, "no_path")).message)
        raise NoPathFound(found.failure)
    return found.paths[0]


@interruptible()
def optimize(
    problem: Problem, warm_start: Path | Trajectory | None = None, *, terms: OwnTerms = None
) -> Trajectory:
    """An optimum near `warm_start`, or near a straight line without one. Raises `NotConverged`."""
    compile_kernels()
    deadline = Deadline.after(problem.time_limit)
    attempt = _Attempt(problem, _one_goal(problem), _cost(problem, terms), deadline)
    if (resting := attempt.standing_still()) is not None:
        return resting
    optimized = attempt.optimize([] if warm_start is None else [warm_start])
    if optimized.trajectory is None:
        raise NotConverged(optimized.failure)
    return optimized.trajectory


@interruptible()
def verify(problem: Problem, trajectory: Trajectory) -> Verdict:
    """Check every rule of the problem, trusting nothing about where the trajectory came from."""
    if not isinstance(trajectory, Trajectory):
        raise TypeError(
            f"verify takes a Trajectory, such as result.trajectory, not {type(trajectory).__name__}"
        )
    return verify_trajectory(problem.scenario, trajectory)


@interruptible()
def compile_kernels(planner: PlannerName = "rrt-star") -> None:
    """Compile the kernels, or load them from the cache, so that no timing includes that."""
    _rehearse(planner)  # cached there, where the default planner has only one spelling


@cache
def _rehearse(planner: PlannerName) -> None:
    problem = Problem.from_data({**_REHEARSAL, "planner": planner})
    straight = Path(problem.scenario.start, (Segment(3, 0),))
    result = _solve(problem, _cost(problem, None), [straight], Deadline())
    assert result.trajectory is not None
    clearance_over_time(problem.scenario, result.trajectory)


def _search(problem: Problem, cost: Cost, deadline: Deadline) -> Search | Obstruction:
    """The planner's run, or the proof that no planner could find a path."""
    prover = Prover(scenario := _one_goal(problem))
    found = search(scenario, cost, problem, deadline, prover.is_impossible)
    if found.paths or deadline.was_reached:
        return found
    return prover.finish() or found


def _cost(problem: Problem, terms: OwnTerms) -> Cost:
    for name in terms or {}:
        if name in (*TERMS, "duration", "clearance"):
            raise ProblemError(f"terms: {name!r} is a built-in metric; give your term another name")
    if terms:
        signature(terms)  # refuses a term that the optimizer could not use
    return Cost(problem.weights, dict(terms or {}))


def _one_goal(problem: Problem) -> Scenario:
    if isinstance(problem.scenario.goal, SlotChoice):
        raise ProblemError(
            "goal: a single stage needs one slot; use problem.with_slot(), or solve()"
        )
    return problem.scenario


@cache
def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("casadi", "numba", "numpy", "shapely")}
    return {"trajopt": __version__, "python": python_version(), **libraries}


@dataclass
class _Attempt:
    """The stages for one goal, with the time that each took and every verdict given."""

    problem: Problem
    scenario: Scenario
    cost: Cost
    deadline: Deadline
    seconds: dict[str, float] = field(
        default_factory=lambda: dict.fromkeys(("search", "optimize", "verify"), 0.0)
    )
    verdicts: dict[Trajectory, Verdict] = field(default_factory=dict)

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        """Time spent in another stage meanwhile counts there only."""
        began = time.perf_counter() - sum(self.seconds.values())
        yield
        self.seconds[stage] += time.perf_counter() - sum(self.seconds.values()) - began

    def passes(self, trajectory: Trajectory) -> bool:
        with self.timed("verify"):
            self.verdicts[trajectory] = verify_trajectory(self.scenario, trajectory)
        return self.verdicts[trajectory].passed

    def timed_path(self, path: Path) -> Trajectory:
        return time_path(self.scenario, path, continuous=self.cost.weight("jerk") > 0)

    def standing_still(self) -> Trajectory | None:
        """The answer if the car is parked already."""
        start, goal = self.scenario.start, self.scenario.goal_pose
        if (
            self.scenario.start_speed
            or abs(complex(start.x - goal.x, start.y - goal.y)) > self.scenario.car.length
        ):
            return None
        resting = self.timed_path(Path(start, ()))
        return resting if self.passes(resting) else None

    def optimize(self, starts: WarmStarts) -> Optimized:
        with self.timed("optimize"):
            return optimize_manoeuvres(
                self.scenario, self.cost, self.problem, starts, self.passes, self.deadline
            )

    def settle(self, result: Result, status: Status, trajectory: Trajectory) -> Result:
        verdict = self.verdicts[trajectory]
        metrics = measure(self.scenario, trajectory, verdict, self.cost.own_terms)
        return replace(
            result, status=status, trajectory=trajectory, verdict=verdict, metrics=metrics
        )

    def run(self, warm_starts: WarmStarts) -> Result:
        result = Result(self.problem, "no_path")
        if (resting := self.standing_still()) is not None:
            still = replace(result, path=Path(self.scenario.start, ()))
            return self.settle(still, "verified", resting)
        with self.timed("search"):
            found = _search(self.problem, self.cost, self.deadline)
        if isinstance(found, Obstruction):
            return replace(result, obstruction=found, message=found.message)
        result = replace(result, search=found, message=found.failure)
        reason = "the optimizer was switched off"
        if self.problem.optimize and (found.paths or warm_starts):
            optimized = self.optimize([*found.paths, *warm_starts])
            result, reason = replace(result, candidates=optimized.candidates), optimized.failure
            if optimized.trajectory is not None:
                result = replace(
                    result, message="", path=optimized.path, convergence=optimized.convergence
                )
                return self.settle(result, "verified", optimized.trajectory)
        for path in found.paths:
            timed = self.timed_path(path)
            if self.passes(timed):
                message = f"{reason}; this is the search's path, with stops to steer"
                return self.settle(
                    replace(result, path=path, message=message), "unoptimized", timed
                )
            verdict = self.verdicts[timed]
            broken = ", ".join(check.name for check in verdict.failures)
            message = f"{reason}, and the search's path fails these checks: {broken}"
            result = replace(result, status="rejected", message=message, path=path, verdict=verdict)
        return result


def _solve(problem: Problem, cost: Cost, warm_starts: WarmStarts, deadline: Deadline) -> Result:
    began = time.perf_counter()
    attempt = _Attempt(problem, problem.scenario, cost, deadline)
    result = attempt.run(warm_starts)
    iterations = {
        "search": result.search.iterations if result.search else 0,
        "optimize": sum(candidate.iterations for candidate in result.candidates),
    }
    seconds = {**attempt.seconds, "total": time.perf_counter() - began}
    own_terms, versions = tuple(cost.own_terms), dict(_versions())
    return replace(
        result, own_terms=own_terms, iterations=iterations, seconds=seconds, versions=versions
    )
