"""Planners against each other over many seeds, before and after optimization."""

import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

import numpy as np

from trajopt import pipeline
from trajopt.core.formulas import Own
from trajopt.core.provenance import digest_of
from trajopt.core.statistics import wilson_interval
from trajopt.costs import Cost, terms_in
from trajopt.errors import NotConverged, ProblemError
from trajopt.motion.metrics import measure
from trajopt.motion.time_parameterization import time_path
from trajopt.planning.query import build_query
from trajopt.planning.space import word_cost
from trajopt.problem.planners import TRAITS, planners_for, refusal
from trajopt.problem.problem import Problem
from trajopt.problem.schema import suggest
from trajopt.scene.goals import SlotChoice
from trajopt.studies.engine.jobs import Job, Outcome, Row, Variant, check_count, check_size
from trajopt.studies.engine.runner import RunOptions, start
from trajopt.studies.rows import is_solved, quartiles, tabulate
from trajopt.studies.study import Study
from trajopt.studies.tasks import judge, result_row
from trajopt.wording import Message, bad_input, message_of

NO_WARM_START = "no-warm-start"
FIELDS = ("problem", "planner", "seed")
DETAILS = ("progress", "path")  # of the search: its best cost over time, and its best path's poses
BEFORE_AND_AFTER = (*terms_in("headline"), "steering")
SUMMARIZED = (
    *("search_seconds", "seconds", "search_iterations", "optimize_iterations"),
    *(name for term in BEFORE_AND_AFTER for name in (f"{term}_before", term)),
)


def compare_planners(
    problems: Problem | Sequence[Problem],
    planners: Sequence[str] | None = None,
    seeds: int = 10,
    **running: Unpack[RunOptions],
) -> Study:
    """Solve problems with several planners and seeds, and give a row for each run.

    The summary has each planner's success rate and quartiles. It leaves out runs to which a
    planner does not apply, and gives no interval to one that draws no random numbers. The
    optimizer with no warm start is compared too, and runs once for each problem.

    Args:
        planners: Their names; by default all.
        seeds: Runs of each planner, with seeds that count up from the problem's own.
        running: The keywords of `RunOptions`, such as `folder` and `workers`.

    Raises:
        ProblemError: A planner is unknown, a goal is a choice of slots, or there are too many runs.
    """
    problems = (problems,) if isinstance(problems, Problem) else tuple(problems)
    problems = tuple(problem.without_moves() for problem in problems)
    names = check_comparison(problems, planners, seeds)
    labels, jobs = [], []
    for title, problem in zip(_titles(problems), problems, strict=True):
        for name in names:
            for seed in range(problem.seed, problem.seed + seeds):
                labels.append({"problem": title, "planner": name, "seed": seed})
                variant = Variant.of(problem, {"planner": name, "seed": seed})
                jobs.append(Job(run_planner, variant))
        if problem.optimize:
            labels.append({"problem": title, "planner": NO_WARM_START, "seed": problem.seed})
            jobs.append(Job(run_optimizer, Variant.of(problem, {})))
    with start(running) as engine:
        found = [done.row for done in engine.run(jobs, Message("running.solving"))]
        details = [{name: row.get(name, []) for name in DETAILS} for row in found]
        rows = tabulate(labels, found, without=DETAILS)
        settings = {"planners": names, "seeds": seeds}
        study = Study("planners", problems, FIELDS, rows, _summary(rows), details, settings)
        return engine.finish(study)


def pooled(studies: Sequence[Study]) -> Study:
    """Join comparisons of planners on separate problems into one study."""
    problems = tuple(study.problem for study in studies)
    labels = [
        {"problem": title, "planner": row["planner"], "seed": row["seed"]}
        for title, study in zip(_titles(problems), studies, strict=True)
        for row in study.rows
    ]
    rows = tabulate(labels, [row for study in studies for row in study.rows])
    details = [entry for study in studies for entry in study.details]
    made_from = digest_of([study.provenance for study in studies])
    study = replace(studies[0], problems=problems, provenance=made_from)
    return replace(study, rows=rows, summary=_summary(rows), details=details)


def check_comparison(
    problems: Sequence[Problem], planners: Sequence[str] | None, seeds: int
) -> list[str]:
    """Give the planners' names. Raises `ProblemError` if the comparison cannot be made."""
    if planners is None:
        planners = [n for n in TRAITS if all(n in planners_for(p.vehicle.car) for p in problems)]
    names = [name for name in dict.fromkeys(planners) if name != NO_WARM_START]
    if isinstance(planners, str) or not (names and problems):
        raise bad_input("running.planners_form", "planners")
    for name in names:
        if name not in TRAITS:
            raise bad_input(
                "running.unknown_planner", "planners", name=repr(name), hint=suggest(name, TRAITS)
            )
        for problem in problems:
            if name not in planners_for(problem.vehicle.car):
                raise ProblemError(refusal(name, problem.scenario), "planners")
    check_count(seeds, "seeds")
    check_size(len(problems) * (len(names) * seeds + 1), "seeds")
    for problem in problems:
        if isinstance(problem.scenario.goal, SlotChoice):
            raise bad_input("running.planners_need_one_slot", "goal.slot", name=problem.name)
    return names


def is_random(planner: str) -> bool:
    """Tell whether a planner's runs with different seeds may differ."""
    return planner in TRAITS and TRAITS[planner].is_random


def interval_of(entry: Row) -> tuple[float | None, float | None]:
    """Give the 95% interval of a summary's success rate. Identical runs are no sample."""
    if entry["runs"] and is_random(entry["planner"]):
        return wilson_interval(entry["solved"], entry["runs"])
    return None, None


def run_planner(problem: Problem, own: Own) -> Outcome:
    """Solve once. The columns `TERM_before` are of the search's path, timed with stops to steer."""
    result = pipeline.solve(problem, terms=own.terms, constraints=own.constraints, threads=1)
    row, search = result_row(result, own), result.search
    row["applies"] = search is None or search.applies
    if search is not None and search.paths:
        before = measure(problem.scenario, time_path(problem.scenario, search.paths[0]))
        row |= {f"{term}_before": before[term] for term in BEFORE_AND_AFTER}
        row |= {"progress": search.progress.table.tolist()}
        row |= {"path": search.paths[0].sample(problem.scenario.car.length / 20).round(3).tolist()}
        if not row["progress"]:  # a planner that builds one path has no history
            space = build_query(problem.scenario, Cost(problem.weights)).space
            cost = word_cost(space, np.reshape(search.paths[0].segments, (-1, 2)))
            row["progress"] = [[search.iterations, row["search_seconds"], float(cost)]]
    return Outcome(row)


def run_optimizer(problem: Problem, own: Own) -> Outcome:
    """Run the optimizer from a straight line, with no search."""
    pipeline.compile_kernels()
    began = time.perf_counter()
    try:
        scores = judge(
            problem,
            own,
            pipeline.optimize(problem, None, terms=own.terms, constraints=own.constraints),
        )
        row = {"status": "verified" if scores else "rejected", **(scores or {}), "message": ""}
    except NotConverged as error:
        row = {"status": "no_path", "message": message_of(error)}
    return Outcome({**row, "seconds": time.perf_counter() - began})


def _titles(problems: Sequence[Problem]) -> list[str]:
    names = [problem.name for problem in problems]
    return [
        name if names.count(name) == 1 else f"{name} ({number})"
        for number, name in enumerate(names, start=1)
    ]


def _summary(rows: Sequence[Row]) -> list[Row]:
    """For each problem and planner; then, if there are several problems, for all (`None`)."""
    groups: dict[tuple[str | None, str], list[Row]] = defaultdict(list)
    for row in rows:
        groups[row["problem"], row["planner"]].append(row)
    if len({row["problem"] for row in rows}) > 1:
        for row in rows:
            groups[None, row["planner"]].append(row)
    summary = []
    for (problem, planner), tried in groups.items():
        runs = [run for run in tried if run.get("applies") is not False]
        solved = list(filter(is_solved, runs))
        entry: Row = {"problem": problem, "planner": planner, "runs": len(runs)}
        entry |= {"solved": len(solved), "optimized": sum(r["status"] == "verified" for r in runs)}
        entry["success_rate"] = len(solved) / len(runs) if runs else None
        entry["success_low"], entry["success_high"] = interval_of(entry)
        for name in SUMMARIZED:
            entry |= quartiles(solved, name)
        summary.append(entry)
    return summary
