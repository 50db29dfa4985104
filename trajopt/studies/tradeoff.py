"""The trade-off between two cost terms, traced by weighted sums."""

import itertools
import math
from collections.abc import Mapping
from typing import Unpack

from trajopt.costs import TERMS
from trajopt.problem.problem import Problem
from trajopt.problem.schema import suggest
from trajopt.studies.costs import curves_of
from trajopt.studies.engine.jobs import Job, Row, Variant, check_count, check_size
from trajopt.studies.engine.runner import RunOptions, start
from trajopt.studies.rows import is_solved, tabulate
from trajopt.studies.study import Study
from trajopt.studies.tasks import solve_alone
from trajopt.studies.warm_starts import GAIN, solve_together
from trajopt.wording import Message, bad_input

LEAST_SHARE = 0.001  # of the weight, for either term: it settles ties, and keeps jerk defined
SMALL_PRICES = {"time": 0.01, "steering_rate": 0.01}  # as in the presets
MAX_POINTS = 200


def pareto(
    problem: Problem, first: str, second: str, points: int = 9, **running: Unpack[RunOptions]
) -> Study:
    """Trace the trade-off between two cost terms, with a row for each point.

    A point minimizes (1 − share)·first + share·second. After the two ends, each new share aims at
    the middle of a gap between the points found so far.

    Args:
        first, second: Names of built-in terms, such as "time" and "steering".
        points: How many shares to solve, from 2 to 200.
        running: The keywords of `RunOptions`, such as `folder` and `workers`.

    Raises:
        ProblemError: A term is unknown or given twice, or another argument is invalid.
    """
    problem = problem.without_moves()
    pair = (first, second)
    for term in pair:
        if term not in TERMS:
            raise bad_input(
                "running.unknown_term", "pareto", term=repr(term), hint=suggest(str(term), TERMS)
            )
    if first == second:
        raise bad_input("running.given_twice", "pareto", first=first)
    check_count(points, "points", least=2)
    check_size(points, "points", MAX_POINTS, "rows")

    def variant(share: float) -> Variant:
        weights = {first: 1 - share, second: share}
        weights |= {term: price + weights.get(term, 0) for term, price in SMALL_PRICES.items()}
        return Variant.of(problem, {"cost": weights})

    with start(running) as engine:
        found: dict[float, Row] = {}
        shares = [LEAST_SHARE, 1 - LEAST_SHARE]
        while shares:
            solved = engine.run(
                [Job(solve_alone, variant(s)) for s in shares], Message("running.tracing")
            )
            found |= {share: done.row for share, done in zip(shares, solved, strict=True)}
            shares = _next_shares(found, pair)[: min(points - len(found), len(found) // 2)]
        shares = sorted(found)
        best = solve_together(engine, [variant(s) for s in shares], lambda i: (i - 1, i + 1))
        rows = [done.row for done in best]
        rows = [{**row, "on_front": _on_front(row, rows, pair)} for row in rows]
        table = tabulate([{"share": share} for share in shares], rows, without=["objective"])
        details, settings = curves_of(engine, best), {"terms": list(pair), "points": points}
        study = Study("pareto", (problem,), ("share",), table, [], details, settings)
        return engine.finish(study, exported=best)


def _next_shares(found: Mapping[float, Row], pair: tuple[str, str]) -> list[float]:
    """Propose a share between each two neighbouring points, for the widest gap first.

    It is the share at which those two points would cost the same.
    """
    solved = [row for row in found.values() if is_solved(row)]
    columns = [[row[term] for row in solved] or [0] for term in pair]
    spans = [max(column) - min(column) or 1 for column in columns]
    gaps = {}
    for low, high in itertools.pairwise(sorted(found)):
        share, size = _halfway(low, high), 0.0
        if is_solved(found[low]) and is_solved(found[high]):
            lost, gained = (found[high][term] - found[low][term] for term in pair)
            size = math.hypot(lost / spans[0], gained / spans[1])
            if lost > 0 > gained and low < lost / (lost - gained) < high:
                share = lost / (lost - gained)
        # A jump in the front never closes, so gaps also count by the room left between shares.
        gaps[round(share, 6)] = (size + 0.01) * min(1, _odds(high) - _odds(low))
    return sorted(gaps.keys() - found.keys(), key=lambda share: (-gaps[share], share))


def _odds(share: float) -> float:
    return math.log(share / (1 - share))


def _halfway(low: float, high: float) -> float:
    return 1 / (1 + math.exp(-(_odds(low) + _odds(high)) / 2))


def _on_front(row: Row, rows: list[Row], pair: tuple[str, str]) -> bool:
    """Whether no other row is as good on both terms, and clearly better on one."""
    return is_solved(row) and not any(
        all(other[term] <= row[term] for term in pair)
        and any(other[term] < (1 - GAIN) * row[term] for term in pair)
        for other in rows
        if is_solved(other)
    )
