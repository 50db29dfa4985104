"""The tables of a solve."""

from collections.abc import Iterator

from trajopt.core.verdict import OWN, Check, Verdict
from trajopt.costs import TERMS, terms_in
from trajopt.markup.table import Table
from trajopt.markup.text import MISSING, Line, Math, fixed, given, rounded
from trajopt.quantities import Quantity, checked_quantity, quantity
from trajopt.result import Result
from trajopt.room import Room
from trajopt.tables.columns import aligned, assemble, listing, measured, numbers, words
from trajopt.tables.lists import LISTS
from trajopt.tables.motion import curvature_table, phases_table, trajectory_table, wheels_table
from trajopt.tables.problems import (
    handling_table,
    outline_table,
    scene_table,
    vehicle_table,
)
from trajopt.tables.trailers import trailer_table
from trajopt.vehicles.car import Car
from trajopt.wording import catalogue, say, shown_name, worded

_STAGES = ("search", "optimize", "banded", "ipopt", "verify", "total")
_UNITS = str.maketrans({"^": "", "2": "²", "3": "³"})
_NOISE = 1e-10  # below this, a check's value is the rounding of doubles


def result_tables(result: Result, lang: str, step: float | None) -> Iterator[Table]:
    """Give every table that the result has data for. `step` is as for `make_tables`."""
    problem, car = result.problem, result.scenario.car
    yield from (table(problem, lang) for table in (vehicle_table, handling_table, scene_table))
    if car.outline is not None:
        yield outline_table(problem, lang)
    if car.trailers:
        yield trailer_table(problem, lang)
    for name, listed in LISTS.items():
        if getattr(problem, name):
            yield listed(problem, lang)
    if result.ranking:
        yield _ranking(result, lang)
    if result.trajectory is not None:
        yield _metrics(result, lang)
        yield _cost(result, lang)
        yield phases_table(car, result.trajectory, lang)
    if result.room is not None:
        yield _room(result.room, lang)
    if result.verdict is not None:
        yield _checks(car, result.verdict, lang)
    yield _effort(result, lang)
    if result.candidates:
        yield _candidates(result, lang)
    if result.trajectory is not None:
        for table in (trajectory_table, curvature_table, wheels_table):
            yield table(car, result.trajectory, lang, step)


def total_cost(result: Result) -> float:
    """Give the weighted sum of the result's cost terms, with the user's own."""
    return sum(cost_parts(result).values())


def _metrics(result: Result, lang: str) -> Table:
    names = dict.fromkeys((*terms_in("headline"), "clearance", *TERMS, *result.metrics))
    car, entries = result.scenario.car, [("metric.cost", rounded(total_cost(result)))]
    for name in names:
        value, key = result.metrics.get(name), f"metric.{name}"
        if value is not None and name not in ("duration", *result.own_terms):
            entries.append((key, rounded(quantity(key, lang, car).shown(value))))
    return listing("metrics", lang, entries, car)


def _room(room: Room, lang: str) -> Table:
    rows: list[tuple[Line, Line, str, Line]] = [
        (say("table.room.area", lang), rounded(room.swept_area), "m²", MISSING),
        (say("table.room.width", lang), rounded(room.swept_width, 3), "m", MISSING),
    ]
    for one in room.nearest:
        key = "table.room.kerb" if one.is_kerb else "table.room.thing"
        name = say(key, lang, name=shown_name(worded(one.name, lang), lang))
        rows.append((name, fixed(one.distance, 3), "m", fixed(one.time, 2)))
    names, values, units, times = zip(*rows, strict=True)
    filled = [words("quantity", lang, names), numbers("value", lang, values)]
    filled += [
        words("units", lang, units),
        *[numbers("when", lang, times, "s")] * bool(room.nearest),
    ]
    return assemble("room", lang, filled)


def cost_parts(result: Result) -> dict[str, float]:
    """Give what each term adds to the result's cost, the user's own too."""
    weights = result.problem.weights | dict.fromkeys(result.own_terms, 1.0)
    values = {term: result.metrics[term] for term in weights}
    return {term: weights[term] * value for term, value in values.items() if value is not None}


def term_name(term: str, lang: str) -> str:
    """Give a built-in term's name in words, or that of a user's own as it was typed."""
    return quantity(f"metric.{term}", lang).name if term in TERMS else term


def _cost(result: Result, lang: str) -> Table:
    """A weight applies to radians, so that of an angle in degrees is converted."""
    parts, total, rows = cost_parts(result), total_cost(result), []
    for term in parts:
        value, weight = result.metrics[term] or 0, result.problem.weights.get(term, 1.0)
        named = quantity(f"metric.{term}", lang) if term in TERMS else Quantity(term)
        formula = TERMS[term].definition if term in TERMS else result.formulas.get(term)
        priced = (given(weight), " /rad") if "°" in named.unit else given(weight)
        defined = Math(formula) if formula else MISSING
        rows.append((named.name, defined, priced, rounded(named.shown(value)), named.unit))
    rows.append((say("stage.total", lang), Math("J"), "", "", ""))
    names, definitions, weights, values, units = zip(*rows, strict=True)
    weighted = (*parts.values(), total)
    shares = [fixed(100 * part / total if total else None, 1) for part in weighted]
    filled = [
        words("term", lang, names),
        words("definition", lang, definitions),
        numbers("weight", lang, weights),
        numbers("value", lang, values),
        words("units", lang, units),
        numbers("weighted", lang, aligned(weighted, 6)),
        numbers("share", lang, shares, "%"),
    ]
    return assemble("cost", lang, filled)


def _checks(car: Car, verdict: Verdict, lang: str) -> Table:
    checks = verdict.checks
    named = [checked_quantity(car, check) for check in checks]
    outcomes = (say(f"table.checks.{'passed' if c.passed else 'failed'}", lang) for c in checks)
    filled = [
        words("check", lang, (_check_name(check, lang) for check in checks)),
        numbers("worst", lang, map(_worst, checks, named)),
        numbers("limit", lang, map(_limit, checks, named)),
        words("units", lang, (each.unit.translate(_UNITS) for each in named)),
        measured("signal.t", lang, (check.time for check in checks), 2),
        words("outcome", lang, outcomes),
    ]
    return assemble("checks", lang, filled)


def _check_name(check: Check, lang: str) -> str:
    if check.name.startswith(OWN):
        return say("check.own", lang, name=check.name.removeprefix(OWN))
    return say(f"check.{check.name}", lang)


def _worst(check: Check, named: Quantity) -> Line:
    value = 0 if abs(check.worst) < _NOISE else named.shown(check.worst)
    is_count = not (check.unit or check.at_least)
    return given(value) if is_count else rounded(value, 4 if abs(value) >= 0.01 else 2)


def _limit(check: Check, named: Quantity) -> Line:
    limit = given(float(f"{named.shown(check.limit):.4g}"))
    return Math(r"\ge" if check.at_least else r"\le"), " ", limit


def _effort(result: Result, lang: str) -> Table:
    counts = result.iterations
    stages = [stage for stage in _STAGES if stage in result.seconds or stage in counts]
    filled = [
        words("stage", lang, (say(f"stage.{stage}", lang) for stage in stages)),
        measured("run.iterations", lang, map(counts.get, stages)),
        measured("run.seconds", lang, map(result.seconds.get, stages), 3),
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
