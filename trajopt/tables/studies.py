"""The tables of studies."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from trajopt.markup.table import Column, Table
from trajopt.markup.text import MISSING, Line, Number, decimals_for, fixed, given, joined, phrase
from trajopt.problem.parameters import PREFIX
from trajopt.quantities import Quantity, quantity
from trajopt.simulation.driving.runs import outcome_label, outcomes_of
from trajopt.studies.comparison import Measure, aims, other_measures, remarks
from trajopt.studies.engine.jobs import Row
from trajopt.studies.labels import (
    LONGEST_NAME,
    also_changed,
    both_ends_solved,
    cost_label,
    cost_titles,
    field_key,
    planner_label,
)
from trajopt.studies.planners import interval_of, is_random
from trajopt.studies.rows import headlines
from trajopt.studies.study import Study
from trajopt.tables.columns import Filled, aligned, assemble, measured, numbers, rates, words
from trajopt.tables.traffic import traffic_tables
from trajopt.wording import say

MOST_AIMS = 10  # columns; more would not fit on a page


def study_tables(study: Study, lang: str) -> Iterator[Table]:
    """Give the tables of a study of any kind."""
    return _BY_KIND[study.kind](study, lang)


def field_column(field: str, lang: str) -> Column:
    """Give the column for a dotted field of a problem, by its proper name if it has one."""
    key = field_key(field)
    named = Quantity(field.removeprefix(PREFIX)) if key is None else quantity(key, lang)
    return Column(named.name, named.unit, "right")


def _costs(study: Study, lang: str) -> Iterator[Table]:
    titles = cost_titles(study, lang)
    names, aimed = words("objective", lang, titles.values()), aims(study, lang)
    meanings = (
        phrase(
            "table.costs.means", lang, short=title, whole=cost_label(name, lang).replace("+", " + ")
        )
        for name, title in titles.items()
        if len(name) > LONGEST_NAME
    )
    others = other_measures(study, lang)
    leading = [measure for measure in others if measure.term in headlines(study.rows)]
    columns = map(_with_winners_bold, (*aimed[:MOST_AIMS], *leading))
    table = assemble("costs", lang, [names, *_statuses(study.rows, lang), *columns])
    notes = [table.note, *[phrase("table.costs.blends", lang)] * any(not m.term for m in aimed)]
    notes += [*remarks(study, lang), *meanings]
    yield replace(table, note=joined(notes, say("report.space", lang)))
    if rest := others[len(leading) :]:
        yield assemble("manners", lang, [names, *map(_with_winners_bold, rest)])


def _pareto(study: Study, lang: str) -> Iterator[Table]:
    rows, terms = study.rows, study.settings["terms"]
    filled = [
        numbers("weight", lang, (fixed(row["share"], 4) for row in rows)),
        *_statuses(rows, lang),
        *_metrics(rows, tuple(dict.fromkeys((*terms, *headlines(rows)))), lang),
        words("on_front", lang, (_flag(row["on_front"], lang) for row in rows)),
    ]
    first, second = (quantity(f"metric.{term}", lang).name for term in terms)
    yield assemble("pareto", lang, filled, first=first, second=second)


def _planners(study: Study, lang: str) -> Iterator[Table]:
    """Of several problems, only the pooled rows."""
    rows = [row for row in study.summary if len(study.problems) == 1 or row["problem"] is None]

    def names(rows: Sequence[Row]) -> Filled:
        return words("planner", lang, (planner_label(row["planner"], lang) for row in rows))

    def medians(name: str) -> list[float | None]:
        return [row[f"{name}_median"] for row in rows]

    shares = [(row["success_rate"], *interval_of(row)) for row in rows]
    filled = [
        names(rows),
        *(numbers(name, lang, aligned(row[name] for row in rows)) for name in ("runs", "solved")),
        *rates("success", lang, shares),
        numbers("search_iterations", lang, (fixed(n, 0) for n in medians("search_iterations"))),
        numbers("search_seconds", lang, (fixed(s, 3) for s in medians("search_seconds")), "s"),
        numbers("total_seconds", lang, _with_quartiles(rows, "seconds"), "s"),
    ]
    table = assemble("planners", lang, filled)
    notes = [table.note]
    for key, which in (
        ("not_random", [row for row in rows if row["runs"] and not is_random(row["planner"])]),
        ("inapplicable", [row for row in rows if not row["runs"]]),
    ):
        listed = joined(names(which)[1], say("study.comma", lang))
        notes += [phrase(f"table.planners.{key}", lang, planners=listed)] * bool(which)
    yield replace(table, note=joined(notes, say("report.space", lang)))
    if solved := [row for row in rows if row["solved"]]:
        changes = (_before_and_after(solved, term, lang) for term in headlines(study.rows))
        yield assemble("improvement", lang, [names(solved), *changes])


def _sweep(study: Study, lang: str) -> Iterator[Table]:
    rows, columns = study.rows, [field_column(field, lang) for field in study.fields]
    filled = [
        *(
            (column, _values(study.column(field), lang))
            for field, column in zip(study.fields, columns, strict=True)
        ),
        *_statuses(rows, lang),
        measured("metric.cost", lang, (row.get("objective") for row in rows)),
        *_metrics(rows, (*headlines(rows), "steering_travel"), lang),
    ]
    varied = say("table.and", lang).join(str(column.heading).lower() for column in columns)
    yield replace(assemble("sweep", lang, filled, fields=varied), note=also_changed(study, lang))
    if limits := study.summary:
        (field, *others), column = study.fields, columns[0]
        unsolved = _values([row["unsolved_at"] for row in limits], lang)
        filled = [
            *((columns[1], _values([row[other] for row in limits], lang)) for other in others),
            numbers("most_gear_changes", lang, aligned(row["max_gear_changes"] for row in limits)),
            (column, _values([row[field] for row in limits], lang)),
            numbers("unsolved_at", lang, unsolved, column.unit),
            *_metrics(limits, ("time", "length"), lang),
        ]
        bound = say(f"table.thresholds.{limits[0]['bound']}", lang)
        table = assemble("thresholds", lang, filled, bound=bound, field=str(column.heading).lower())
        yield replace(table, note=both_ends_solved(study, lang))


def _errors(study: Study, lang: str) -> Iterator[Table]:
    [field], rows = study.fields, study.rows
    column = field_column(field, lang)
    shares = [(row["success_rate"], row["success_low"], row["success_high"]) for row in rows]
    filled = [
        (column, _values(study.column(field), lang)),
        *(
            (
                Column(outcome_label(name, study.problem.scenario, lang), align="right"),
                aligned(study.column(name)),
            )
            for name in outcomes_of(study.problem.scenario.car)
        ),
        *rates("success", lang, shares),
        numbers("final_error", lang, aligned(study.column("final_error"), 3), "m"),
    ]
    yield assemble("success", lang, filled, field=str(column.heading).lower())


def _region(study: Study, lang: str) -> Iterator[Table]:
    rows = study.summary
    counts = ["cells", "parkable", "none_found", "no_fit"]
    counts += ["off_lanes"] * bool(study.problem.scenario.lanes)
    parks = study.problem.scenario.goal.slots
    words_for = {} if parks else {"parkable": "feasible", "parkable_area": "feasible_area"}
    heading = quantity("table.scene.start_theta", lang)
    turns = [fixed(row["start.heading_deg"], 1) for row in rows]
    filled = [
        (Column(heading.name, heading.unit, "right"), turns),
        *(numbers(words_for.get(n, n), lang, aligned(row[n] for row in rows)) for n in counts),
        numbers(
            words_for.get("parkable_area", "parkable_area"),
            lang,
            aligned(row["parkable_area"] for row in rows),
            "m²",
        ),
    ]
    yield assemble("region", lang, filled)


def _occupancy(study: Study, lang: str) -> Iterator[Table]:
    rows, anywhere = study.summary, say("table.occupancy.any", lang)
    shares = [(row["share"], row["share_low"], row["share_high"]) for row in rows]
    filled = [
        words("slot", lang, (anywhere if r["slot"] is None else str(r["slot"]) for r in rows)),
        numbers("chosen", lang, aligned(row["chosen"] for row in rows)),
        *rates("share", lang, shares),
        *(
            (measured(f"metric.{term}", lang, ())[0], list(_with_quartiles(rows, term)))
            for term in ("time", "length")
        ),
    ]
    free = given(round(100 * study.settings["free"], 1))
    yield assemble("occupancy", lang, filled, draws=len(study.rows), free=free)


def _metrics(rows: Sequence[Row], terms: Sequence[str], lang: str) -> list[Filled]:
    return [measured(f"metric.{term}", lang, (row.get(term) for row in rows)) for term in terms]


def _statuses(rows: Sequence[Row], lang: str) -> list[Filled]:
    """No column if all rows are verified."""
    statuses = [row["status"] for row in rows]
    if set(statuses) == {"verified"}:
        return []
    return [words("outcome", lang, (say(f"table.status.{status}", lang) for status in statuses))]


def _with_winners_bold(measure: Measure) -> Filled:
    values = measure.values.tolist()
    decimals = 0 if measure.term == "gear_changes" else decimals_for(values)
    cells = [
        replace(cell, best=bool(wins)) if isinstance(cell, Number) and len(values) > 1 else cell
        for cell, wins in zip((fixed(v, decimals) for v in values), measure.winners, strict=True)
    ]
    return Column(measure.named.name, measure.named.unit, "right"), cells


def _with_quartiles(rows: Sequence[Row], name: str) -> Iterator[Line]:
    decimals = decimals_for((row[f"{name}_q3"] for row in rows), 3)
    for row in rows:
        median, low, high = (fixed(row[f"{name}_{q}"], decimals) for q in ("median", "q1", "q3"))
        yield MISSING if median == MISSING else (median, " [", low, ", ", high, "]")


def _before_and_after(rows: Sequence[Row], term: str, lang: str) -> Filled:
    values = [row[f"{term}{when}_median"] for row in rows for when in ("_before", "")]
    column, cells = measured(f"metric.{term}", lang, values)
    cells = list(map(given, values)) if term == "gear_changes" else cells
    pairs = zip(cells[::2], cells[1::2], strict=True)
    return column, [phrase("table.improvement.change", lang, old=a, new=b) for a, b in pairs]


def _values(values: Sequence[object], lang: str) -> list[Line]:
    """What a field was set to. Numbers share the decimals that the longest needs."""
    decimals = max(
        (
            len(f"{value:.6f}".rstrip("0").partition(".")[2])
            for value in values
            if type(value) is float
        ),
        default=0,
    )

    def cell(value: object) -> Line:
        if isinstance(value, bool):
            return _flag(value, lang)
        return fixed(value, decimals) if isinstance(value, int | float | None) else str(value)

    return list(map(cell, values))


def _flag(value: bool, lang: str) -> str:
    return say("table.yes" if value else "table.no", lang)


_BY_KIND: dict[str, Callable[[Study, str], Iterator[Table]]] = {
    "costs": _costs,
    "pareto": _pareto,
    "planners": _planners,
    "sweep": _sweep,
    "errors": _errors,
    "region": _region,
    "occupancy": _occupancy,
    "traffic": traffic_tables,
}
