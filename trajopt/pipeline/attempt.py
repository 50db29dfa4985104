"""The stages for one goal, in their order: search, optimize, verify."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property

from trajopt.core.deadline import Deadline
from trajopt.core.diagnostics import Obstruction, Search
from trajopt.core.formulas import Formula
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Verdict
from trajopt.costs import Cost
from trajopt.motion.metrics import measure
from trajopt.motion.time_parameterization import time_path
from trajopt.obstruction import Prover
from trajopt.optimization import Optimized, optimize_manoeuvres
from trajopt.optimization.solvers import SOLVERS
from trajopt.pipeline.among_movers import AmongMovers, after_waiting
from trajopt.pipeline.blocking import blocked_by
from trajopt.planning import search
from trajopt.planning.timed.retiming import delayed
from trajopt.problem.problem import Problem
from trajopt.result import Result, Status
from trajopt.scene.goals import PoseGoal
from trajopt.scene.scenario import Scenario
from trajopt.verification import verify_trajectory

WarmStarts = Sequence[Path | Trajectory]


def constrained(problem: Problem, constraints: Mapping[str, Formula]) -> Scenario:
    """Give the problem's scenario, with the user's own constraints."""
    scenario = problem.scenario
    return replace(scenario, own_constraints=constraints) if constraints else scenario


def search_or_refute(problem: Problem, cost: Cost, deadline: Deadline) -> Search | Obstruction:
    """Give the planner's run, or the proof that no planner could find a path."""
    prover = Prover(problem.scenario)
    found = search(problem.scenario, cost, problem, deadline, prover.is_impossible)
    if found.paths or deadline.was_reached:
        return found
    return prover.finish() or found


@dataclass
class Attempt:
    """The stages for one goal, with the time that each took and every verdict given."""

    problem: Problem
    cost: Cost
    deadline: Deadline
    constraints: Mapping[str, Formula] = field(default_factory=dict)
    seconds: dict[str, float] = field(
        default_factory=lambda: dict.fromkeys(("search", "optimize", "verify"), 0.0)
    )
    iterations: Counter[str] = field(default_factory=Counter)  # of each solver
    verdicts: dict[Trajectory, Verdict] = field(default_factory=dict)

    @cached_property
    def scenario(self) -> Scenario:
        return constrained(self.problem, self.constraints)

    @contextmanager
    def timed(self, stage: str) -> Iterator[None]:
        """Add the block's time to this stage, less any time that another stage counts in it."""
        began = time.perf_counter() - sum(self.seconds.values())
        yield
        self.seconds[stage] += time.perf_counter() - sum(self.seconds.values()) - began

    def passes(self, trajectory: Trajectory) -> bool:
        """Verify a trajectory, and keep its verdict."""
        with self.timed("verify"):
            self.verdicts[trajectory] = verify_trajectory(self.scenario, trajectory)
        return self.verdicts[trajectory].passed

    def timed_path(self, path: Path) -> Trajectory:
        """Make a trajectory of a path without the optimizer: the car stops to steer."""
        continuous = self.cost.needs_continuous_acceleration(self.scenario.car)
        timed = time_path(self.scenario, path, continuous=continuous)
        early = self.scenario.earliest - timed.duration
        return delayed(timed, early) if early > 0 and not self.scenario.start_speed else timed

    def standing_still(self) -> Trajectory | None:
        """Give the trajectory that stands still, if the car is parked already."""
        scenario, start = self.scenario, self.scenario.start
        goal, reach = scenario.single_goal, scenario.car.length
        reach += goal.position_tolerance if isinstance(goal, PoseGoal) else reach
        if scenario.start_speed or math.dist(start[:2], goal.destination) > reach:
            return None
        resting = self.timed_path(Path(start, ()))
        return resting if self.passes(resting) else None

    def optimize(self, starts: WarmStarts) -> Optimized:
        """Optimize from these warm starts. Only a trajectory that `passes` can win."""
        with self.timed("optimize"):
            posed = self.scenario, self.cost, self.problem
            if self.scenario.movers:
                among = AmongMovers(*posed, self.passes, self.deadline, self.iterations)
                return among.optimize(starts)
            return optimize_manoeuvres(*posed, starts, self.passes, self.deadline, self.iterations)

    def settle(self, result: Result, status: Status, trajectory: Trajectory) -> Result:
        """Put a trajectory that has passed into the result, with its verdict and metrics."""
        verdict = self.verdicts[trajectory]
        metrics = measure(self.scenario, trajectory, verdict, self.cost.own_terms)
        return replace(
            result, status=status, trajectory=trajectory, verdict=verdict, metrics=metrics
        )

    def run(self, warm_starts: WarmStarts) -> Result:
        """Search and optimize. If the optimizer fails, fall back on the search's own path."""
        result = Result(self.problem, "no_path", effort=self.problem.effort)
        if (resting := self.standing_still()) is not None:
            still = replace(result, path=Path(self.scenario.start, ()))
            return self.settle(still, "verified", resting)
        self.deadline.report("search")
        with self.timed("search"):
            found = search_or_refute(self.problem, self.cost, self.deadline)
        if isinstance(found, Obstruction):
            return replace(result, obstruction=found, message=found.message)
        result = replace(result, search=found, message=found.failure)
        reason = "the optimizer was switched off"
        if self.problem.optimize and (found.paths or warm_starts):
            optimized = self.optimize([*found.paths, *warm_starts])
            result = replace(result, candidates=optimized.candidates, optimizer=optimized.run)
            reason = optimized.failure
            if optimized.trajectory is not None:
                result = replace(result, path=optimized.path, convergence=optimized.convergence)
                result = replace(result, message=optimized.caveat)
                return self.settle(result, "verified", optimized.trajectory)
        for path in found.paths:
            timed = self.timed_path(path)
            if self.scenario.movers and not self.passes(timed):
                timed = after_waiting(self.scenario, timed, self.passes) or timed
            if self.passes(timed):
                message = f"{reason}; this is the search's path, with stops to steer"
                return self.settle(
                    replace(result, path=path, message=message), "unoptimized", timed
                )
            verdict = self.verdicts[timed]
            broken = ", ".join(check.name for check in verdict.failures)
            message = f"{reason}, and the search's path fails these checks: {broken}"
            if self.scenario.movers and not self.problem.optimize:
                message = blocked_by(self.scenario, timed) or message
            result = replace(result, status="rejected", message=message, path=path, verdict=verdict)
        return result


def solve_one(
    problem: Problem,
    cost: Cost,
    warm_starts: WarmStarts,
    deadline: Deadline,
    constraints: Mapping[str, Formula] | None = None,
) -> Result:
    """Run every stage for a problem with one goal, and record the effort in the result."""
    began = time.perf_counter()
    attempt = Attempt(problem, cost, deadline, constraints or {})
    if problem.effort == "thorough" and problem.optimize:
        result = _improve_on_normal(attempt, warm_starts)
    else:
        result = attempt.run(warm_starts)
    iterations = {
        "search": result.search.iterations if result.search else 0,
        "optimize": attempt.iterations.total(),
        **{solver: attempt.iterations[solver] for solver in SOLVERS},
    }
    seconds = {**attempt.seconds, "total": time.perf_counter() - began}
    return replace(result, own_terms=tuple(cost.own_terms), iterations=iterations, seconds=seconds)


def _improve_on_normal(attempt: Attempt, warm_starts: WarmStarts) -> Result:
    """Solve at normal effort first, so that the thorough answer is never the worse of the two."""
    first = replace(attempt, problem=attempt.problem.with_fields({"effort": "normal"}))
    normal = replace(first.run(warm_starts), problem=attempt.problem)
    if normal.status != "verified" or normal.trajectory is None:
        return normal if normal.obstruction else attempt.run(warm_starts)
    thorough, total = attempt.run([*warm_starts, normal.trajectory]), attempt.cost.total
    is_better = thorough.status == "verified" and total(thorough.metrics) < total(normal.metrics)
    return thorough if is_better else normal
