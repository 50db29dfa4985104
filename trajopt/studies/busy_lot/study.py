"""The study of many runs: the time to park, with and without choosing again."""

import time
from collections.abc import Sequence
from typing import Unpack

import numpy as np

from trajopt.core.formulas import Own
from trajopt.core.statistics import wilson_interval
from trajopt.core.trajectory import Trajectory
from trajopt.costs import Cost
from trajopt.motion.metrics import measure
from trajopt.motion.splicing import rows_of
from trajopt.pipeline import compile_for
from trajopt.problem.problem import Problem
from trajopt.studies.busy_lot.log import POLICIES
from trajopt.studies.busy_lot.lot import Lot
from trajopt.studies.busy_lot.run import LotRun
from trajopt.studies.engine.jobs import Job, Outcome, Row, Variant, check_count, check_size
from trajopt.studies.engine.runner import RunOptions, start
from trajopt.studies.rows import is_solved, metric_columns, quartiles, tabulate
from trajopt.studies.study import Study
from trajopt.studies.tasks import solve_alone
from trajopt.wording import Message, bad_input, join

COMPARED = ("status", "time", "length", "objective", "slot", "replans")
DRAWN_EVERY = 0.1  # s, between the rows of a motion that are kept for figures


def traffic(problem: Problem, runs: int = 30, **running: Unpack[RunOptions]) -> Study:
    """Park while other cars arrive and leave, as the problem's `[traffic]` says; a row a run.

    The car chooses again whenever the lot changes. The columns that begin with `keep_` are those
    of a car that meets the same drivers, and keeps its first choice for as long as it can.
    A run depends only on the problem's seed and its own number, so more runs add to earlier ones.

    Args:
        runs: How many times to drive.
        running: The keywords of `RunOptions`, such as `folder` and `workers`.

    Raises:
        ProblemError: The problem has no `[traffic]`, its goal is no slot, or `runs` is invalid.
    """
    problem = problem.without_moves()
    if problem.traffic is None:
        raise bad_input("running.traffic_missing", "traffic")
    if not problem.scenario.goal.slots:
        raise bad_input("running.traffic_needs_slot", "goal")
    check_count(runs, "runs")
    check_size(runs, "runs")
    with start(running) as engine:
        # Every run begins in the same lot, so they share the first choice.
        still = Variant.of(problem, {"traffic": None})
        [first] = engine.run([Job(solve_alone, still)], Message("running.first_choice"))
        donors, variant = (first.key,) * is_solved(first.row), Variant.of(problem, {})
        numbers = range(1, runs + 1)
        done = engine.run(
            [Job(drive_once, variant, {"run": n}, donors) for n in numbers],
            Message("running.driving"),
        )
        blank = dict.fromkeys(("slot", "replans", *(f"keep_{name}" for name in COMPARED)))
        found = [{**blank, **each.row} for each in done]
        details = [row.pop("details", {}) for row in found]
        rows = tabulate([{"run": n} for n in numbers], found)
        study = Study(
            "traffic", (problem,), ("run",), rows, _summary(rows), details, {"runs": runs}
        )
        return engine.finish(study, done)


def drive_once(problem: Problem, own: Own, first: Trajectory | None = None, *, run: int) -> Outcome:
    """Drive one run in both ways, from the plan that is best for the lot at the start."""
    compile_for(problem)
    began, cost, lot = time.perf_counter(), Cost(problem.weights, own.terms), Lot(problem, own)
    again = LotRun(problem, cost, lot, run)
    again.drive(first)
    row = kept = _row(again)
    if any(entry["kind"] in ("better", "narrowed") for entry in again.log):  # or they are alike
        keeping = LotRun(problem, cost, lot, run, keeps=True)
        keeping.drive(first)
        kept = _row(keeping)
    row = row | {f"keep_{name}": kept.get(name) for name in COMPARED}
    row |= {"seconds": time.perf_counter() - began, "details": _details(again)}
    return Outcome(row, again.plan if is_solved(row) else None)


def _row(run: LotRun) -> Row:
    kinds = [entry["kind"] for entry in run.log]
    row: Row = {"status": "verified", "replans": run.replans, "first_slot": run.log[0]["slot"]}
    row |= {"arrivals": kinds.count("arrives"), "departures": kinds.count("leaves")}
    row |= {"solves": run.solves, "message": ""}
    if run.failure:
        return row | {"status": "no_stop", "message": run.failure}
    if not (verdict := run.verdict()).passed:
        broken = join((check.title for check in verdict.failures), "comma")
        return row | {
            "status": "rejected",
            "message": Message("running.motion_fails_checks", broken=broken),
        }
    if run.slot is None:
        patience = run.lot.traffic.patience
        message = Message("running.out_of_patience", patience=patience)
        return row | {"status": "stopped", "message": message}
    metrics = measure(run.scenes[-1][1], run.plan, verdict, run.cost.own_terms)
    row |= metric_columns(metrics) | {"objective": run.cost.total(metrics), "slot": int(run.slot)}
    return row


def _details(run: LotRun) -> Row:
    """The log, and enough of the motion to draw it. A long wait keeps only its ends."""
    plan = run.plan
    _, rows = np.unique(plan.t // DRAWN_EVERY, return_index=True)
    rows = np.union1d(rows, [len(plan.t) - 1])
    changes = np.diff(plan.v[rows]).astype(bool) | np.diff(plan.delta[rows]).astype(bool)
    busy = np.append(True, changes) | np.append(changes, True) | plan.v[rows].astype(bool)
    columns = vars(rows_of(plan, rows[busy])).items()
    motion = {name: column.round(4).tolist() for name, column in columns if column is not None}
    return {"log": run.log, "motion": motion}


def _summary(rows: Sequence[Row]) -> list[Row]:
    """For each policy. `wins` counts the runs in which it did better than the other."""
    results: dict[str, list[Row]] = {
        policy: [{name: row.get(prefix + name) for name in COMPARED} for row in rows]
        for policy, prefix in POLICIES.items()
    }
    costs = np.array(
        [[r["objective"] if is_solved(r) else np.inf for r in own] for own in results.values()]
    )
    summary = []
    for (policy, own), mine, others in zip(results.items(), costs, costs[::-1], strict=True):
        parked = list(filter(is_solved, own))
        times = [row["time"] for row in parked]
        low, high = wilson_interval(len(parked), len(own))
        entry = {"policy": policy, "runs": len(own), "parked": len(parked)}
        entry |= {"share": len(parked) / len(own), "share_low": low, "share_high": high}
        entry |= {"time_mean": float(np.mean(times)) if times else None}
        entry |= quartiles(parked, "time") | {"time_max": max(times, default=None)}
        entry |= {"replans_mean": float(np.mean([row["replans"] or 0 for row in own]))}
        summary.append(entry | {"wins": int((mine < others).sum())})
    return summary
