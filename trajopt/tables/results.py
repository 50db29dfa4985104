"""The tables of a solve."""

import math
from collections.abc import Iterator

from trajopt.core.verdict import OWN, Check, Verdict
from trajopt.costs import TERMS, Cost
from trajopt.result import Result
from trajopt.tables.motion import phases_table, trajectory_table
from trajopt.tables.problems import (
    handling_table,
    outline_table,
    scene_table,
    vehicle_table,
    waypoint_table,
)
from trajopt.tables.table import Table, aligned, assemble, listing, measured, numbers, words
from trajopt.tables.text import MISSING, Line, Math, Number, fixed, given, rounded
from trajopt.tables.trailers import trailer_table
from trajopt.wording import catalogue, quantity, say

DEFINITIONS = {
    "time": "T",
    "length": r"\int_0^T |v| \,\mathrm{d}t",
    "reverse": r"\int_0^T \max(-v, 0) \,\mathrm{d}t",
    "steering": r"\int_0^T \delta^2 \,\mathrm{d}t",
    "steering_rate": r"\int_0^T \omega^2 \,\mathrm{d}t",
    "steering_travel": r"\int_0^T |\omega| \,\mathrm{d}t",
    "acceleration": r"\int_0^T a^2 \,\mathrm{d}t",
    "jerk": r"\int_0^T j^2 \,\mathrm{d}t",
    "comfort": r"\int_0^T v^2 \omega^2 \,\mathrm{d}t",
    "proximity": (
        r"\int_0^T \max(1 - d / d_\mathrm{c}, 0)^2"
        r" (|v| / v_\mathrm{w} + v^4 / v_\mathrm{w}^4) \,\mathrm{d}t"
    ),
    "offset": r"|e_x| + 3 |e_y| + (L_\mathrm{r} + L + L_\mathrm{f}) |\sin e_\theta|",
    "gear_changes": r"N_\mathrm{g}",
}
"""Each cost term, in LaTeX."""
_LEADING_METRICS = ("time", "length", "gear_changes", "clearance")
_FLOORS = (
    "larger clearance",
    "clearance",
    "slot margin",
    "gear change time",
)  # the checks whose limit is a least value
_UNITS = str.maketrans({"^": "", "2": "²", "3": "³"})
_NOISE = 1e-10  # below this, a check's value is the rounding of doubles


def result_tables(result: Result, lang: str, step: float | None) -> Iterator[Table]:
    """Give every table that the result has data for. `step` is as for `make_tables`."""
    problem, car = result.problem, result.problem.scenario.car
    yield from (table(problem, lang) for table in (vehicle_table, handling_table, scene_table))
    if car.outline is not None:
        yield outline_table(problem, lang)
    if car.trailers:
        yield trailer_table(problem, lang)
    if problem.waypoints:
        yield waypoint_table(problem, lang)
    if result.ranking:
        yield _ranking(result, lang)
    if result.trajectory is not None:
        yield _metrics(result, lang)
        yield _cost(result, lang)
        yield phases_table(car, result.trajectory, lang)
    if result.verdict is not None:
        yield _checks(result.verdict, lang)
    yield _effort(result, lang)
    if result.candidates:
        yield _candidates(result, lang)
    if result.trajectory is not None:
        yield trajectory_table(car, result.trajectory, lang, step)


def total_cost(result: Result) -> float:
    """Give the weighted sum of the result's cost terms, with the user's own."""
    own = sum(result.metrics[term] or 0.0 for term in result.own_terms)
    return Cost(result.problem.weights).total(result.metrics) + own


def _metrics(result: Result, lang: str) -> Table:
    names = dict.fromkeys((*_LEADING_METRICS, *TERMS, *result.metrics))
    values = {
        f"metric.{name}": value
        for name in names
        if name not in ("duration", *result.own_terms)
        and (value := result.metrics.get(name)) is not None
    }
    entries = [(key, rounded(quantity(key, lang).shown(value))) for key, value in values.items()]
    return listing("metrics", lang, [("metric.cost", rounded(total_cost(result))), *entries])


def _cost(result: Result, lang: str) -> Table:
    """In radians, as the weights apply to those."""
    built_in, total = result.problem.weights, total_cost(result)
    weights = built_in | dict.fromkeys(result.own_terms, 1.0)
    values = [result.metrics[term] or 0 for term in weights]
    parts = [weight * value for weight, value in zip(weights.values(), values, strict=True)]
    names = [quantity(f"metric.{term}", lang).name for term in built_in]
    definitions = [Math(DEFINITIONS[term]) for term in built_in]
    shares = [fixed(100 * part / total if total else None, 1) for part in (*parts, total)]
    filled = [
        words("term", lang, (*names, *result.own_terms, say("stage.total", lang))),
        words("definition", lang, (*definitions, *[MISSING] * len(result.own_terms), Math("J"))),
        numbers("weight", lang, (*map(given, weights.values()), "")),
        numbers("value", lang, (*map(rounded, values), "")),
        numbers("weighted", lang, aligned((*parts, total), 6)),
        numbers("share", lang, shares, "%"),
    ]
    return assemble("cost", lang, filled)


def _checks(verdict: Verdict, lang: str) -> Table:
    checks = verdict.checks
    outcomes = (say(f"table.checks.{'passed' if c.passed else 'failed'}", lang) for c in checks)
    limits = [(Math(r"\ge" if _is_floor(c) else r"\le"), " ", _limit(c)) for c in checks]
    filled = [
        words("check", lang, (_check_name(check, lang) for check in checks)),
        numbers("worst", lang, (_worst(check) for check in checks)),
        numbers("limit", lang, limits),
        words("units", lang, (c.unit.replace("rad", "°").translate(_UNITS) for c in checks)),
        measured("signal.t", lang, (check.time for check in checks), 2),
        words("outcome", lang, outcomes),
    ]
    return assemble("checks", lang, filled)


def _check_name(check: Check, lang: str) -> str:
    if check.name.startswith(OWN):
        return say("check.own", lang, name=check.name.removeprefix(OWN))
    return say(f"check.{check.name}", lang)


def _is_floor(check: Check) -> bool:
    return check.name in _FLOORS or check.name.startswith(OWN)


def _shown(check: Check, value: float) -> float:
    return math.degrees(value) if "rad" in check.unit else value


def _worst(check: Check) -> Line:
    value = 0 if abs(check.worst) < _NOISE else _shown(check, check.worst)
    return (
        rounded(value, 4 if abs(value) >= 0.01 else 2)
        if check.unit or _is_floor(check)
        else given(value)
    )


def _limit(check: Check) -> str | Number:
    return given(float(f"{_shown(check, check.limit):.4g}"))


def _effort(result: Result, lang: str) -> Table:
    stages = list(result.seconds)
    counts = result.iterations
    filled = [
        words("stage", lang, (say(f"stage.{stage}", lang) for stage in stages)),
        measured("run.iterations", lang, (counts.get(stage) for stage in stages)),
        measured("run.seconds", lang, result.seconds.values(), 3),
    ]
    return assemble("effort", lang, filled)


def _candidates(result: Result, lang: str) -> Table:
    tried = result.candidates
    origins = (catalogue(lang).get(f"table.candidates.origin.{c.origin}", c.origin) for c in tried)
    costs = {
        name: [getattr(candidate, f"{name}_cost") for candidate in tried]
        for name in ("estimated", "screened", "refined")
    }
    filled = [
        words("origin", lang, origins),
        words("gears", lang, (_gears(candidate.gears) for candidate in tried)),
        *(numbers(name, lang, aligned(values)) for name, values in costs.items()),
        measured("run.iterations", lang, (candidate.iterations for candidate in tried)),
        words("outcome", lang, (say(f"outcome.{c.outcome}", lang) for c in tried)),
    ]
    return assemble("candidates", lang, filled)


def _gears(gears: str) -> Line:
    return gears if len(gears) <= 8 else f"{gears[:3]}…{gears[-1]} ({len(gears)})"


def _ranking(result: Result, lang: str) -> Table:
    slots = result.ranking
    filled = [
        words("slot", lang, (entry.slot for entry in slots)),
        numbers("bound", lang, aligned(entry.lower_bound for entry in slots)),
        measured("metric.cost", lang, (entry.cost for entry in slots)),
        words("outcome", lang, (say(f"outcome.{entry.outcome}", lang) for entry in slots)),
    ]
    return assemble("ranking", lang, filled)
