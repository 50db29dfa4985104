"""What workers do: solve a variant alone, or from the solutions of others."""

import time
from contextlib import suppress

from trajopt import pipeline
from trajopt.core.formulas import Own
from trajopt.core.trajectory import Trajectory
from trajopt.costs import Cost
from trajopt.errors import NotConverged, ProblemError
from trajopt.motion.metrics import measure
from trajopt.problem.problem import Problem
from trajopt.result import Result
from trajopt.scene.goals import SlotChoice, SlotGoal
from trajopt.studies.engine.jobs import Outcome, Row
from trajopt.studies.rows import metric_columns
from trajopt.verification import reached_goal


def solve_alone(problem: Problem, own: Own, keep: bool = True) -> Outcome:
    """Solve a problem with no warm start. With `keep`, its trajectory is saved too."""
    result = pipeline.solve(problem, terms=own.terms, constraints=own.constraints, threads=1)
    return Outcome(result_row(result, own), result.trajectory if keep else None)


def solve_from(problem: Problem, own: Own, *donors: Trajectory) -> Outcome:
    """Optimize from each of the `donors`, which solve other variants, and give the best answer.

    A donor that is valid here also counts as it is, so the answer is never worse than that.
    """
    pipeline.compile_kernels()
    began = time.perf_counter()
    best = Outcome({"status": "no_path"})
    quick = problem.with_fields({"effort": "quick"})  # follow the donor's manoeuvre, and no other
    for index, donor in enumerate(() if problem.moves else donors):  # given moves stay as they are
        offers = [donor]
        with suppress(NotConverged, ProblemError):  # the donor's slot may be of no use here
            offers.insert(
                0,
                pipeline.optimize(
                    aimed_like(quick, donor), donor, terms=own.terms, constraints=own.constraints
                ),
            )
        for offer in offers:
            row = judge(problem, own, offer)
            if row and (best.trajectory is None or row["objective"] < best.row["objective"]):
                best = Outcome({"status": "verified", **row, "donor": index}, offer)
    return best._replace(row={**best.row, "seconds": time.perf_counter() - began})


def judge(problem: Problem, own: Own, trajectory: Trajectory) -> Row | None:
    """Give the metrics of a trajectory, if it is an answer to the problem."""
    smooth = Cost(problem.weights).needs_continuous_acceleration(problem.scenario.car)
    if smooth and trajectory.jerk is None:
        return None
    verdict = pipeline.verify(problem, trajectory, constraints=own.constraints)
    if not verdict.passed:
        return None
    return _scores(
        problem, own, trajectory, measure(problem.scenario, trajectory, verdict, own.terms)
    )


def result_row(result: Result, own: Own) -> Row:
    """Give the row of a result: status, metrics, effort and message."""
    row: Row = {"status": result.status}
    if result.trajectory is not None:
        row |= _scores(result.problem, own, result.trajectory, result.metrics)
    row |= {f"{stage}_iterations": int(count) for stage, count in result.iterations.items()}
    if result.cut_short:
        row["cut_short"] = True
    row |= {"seconds": result.seconds["total"], "search_seconds": result.seconds.get("search")}
    return row | {"message": result.message}


def aimed_like(problem: Problem, trajectory: Trajectory) -> Problem:
    """Narrow a choice of slots to the slot where the trajectory ends."""
    slot = _chosen_slot(problem, trajectory)
    return problem if slot is None else problem.with_slot(slot)


def _chosen_slot(problem: Problem, trajectory: Trajectory) -> int | None:
    if not isinstance(problem.scenario.goal, SlotChoice):
        return None
    goal = reached_goal(problem.scenario, trajectory)
    assert isinstance(goal, SlotGoal)
    return int(goal.slot.name)


def _scores(
    problem: Problem, own: Own, trajectory: Trajectory, metrics: dict[str, float | None]
) -> Row:
    row = {**metric_columns(metrics), "objective": Cost(problem.weights, own.terms).total(metrics)}
    slot = _chosen_slot(problem, trajectory)
    return row if slot is None else {**row, "slot": slot}
