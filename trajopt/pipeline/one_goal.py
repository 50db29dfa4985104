"""Solving a problem with one goal, and recording what was done in a `Result`."""

import time
from dataclasses import replace

from trajopt.core.deadline import Deadline
from trajopt.costs import Cost
from trajopt.optimization.solvers import SOLVERS
from trajopt.pipeline.guesses import searched
from trajopt.pipeline.own import Formulas, constrained
from trajopt.pipeline.stages import drive_as_given, solve_scenario
from trajopt.pipeline.task import Task, WarmStarts
from trajopt.problem.problem import Problem
from trajopt.result import Result


def solve_one(
    problem: Problem,
    cost: Cost,
    warm_starts: WarmStarts,
    deadline: Deadline,
    constraints: Formulas = None,
) -> Result:
    """Run every stage. `thorough` first solves as `normal` does, so that it is never worse."""
    began = time.perf_counter()
    task = Task(constrained(problem.scenario, constraints), cost, problem, deadline)
    if problem.effort != "thorough" or not problem.optimize or problem.moves:
        result = _run(problem, task, warm_starts)
    else:
        normal = replace(task, settings=problem.with_fields({"effort": "normal"}))
        result = _run(problem, normal, warm_starts)
        if result.status == "verified" and result.trajectory is not None:
            again = _run(problem, task, [*warm_starts, result.trajectory])
            if again.status == "verified" and cost.total(again.metrics) < cost.total(
                result.metrics
            ):
                result = again
        elif not result.obstruction:
            result = _run(problem, task, warm_starts)
    iterations = {
        "search": result.search.iterations if result.search else 0,
        "optimize": task.iterations.total(),
        **{solver: task.iterations[solver] for solver in SOLVERS},
    }
    seconds = {**task.seconds, "total": time.perf_counter() - began}
    return replace(result, own_terms=tuple(cost.own_terms), iterations=iterations, seconds=seconds)


def _run(problem: Problem, task: Task, warm_starts: WarmStarts) -> Result:
    answer = (
        drive_as_given(task) if problem.moves else solve_scenario(task, searched(task, warm_starts))
    )
    why_not = task.obstruction.message if task.obstruction else task.search and task.search.failure
    return Result(
        problem,
        answer.status,
        (why_not or "") if answer.status == "no_path" else answer.message,
        trajectory=answer.motion,
        verdict=task.verdicts[answer.trajectory] if answer.trajectory else None,
        metrics=task.metrics(answer.motion) if answer.motion else {},
        path=answer.path,
        search=task.search,
        obstruction=task.obstruction,
        candidates=answer.optimized.candidates,
        convergence=answer.optimized.convergence,
        optimizer=answer.optimized.run,
        bound=task.bound if answer.motion else None,
        effort=task.settings.effort,
    )
