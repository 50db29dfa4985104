"""What a sweep found: how the answer moves with a field, and any thresholds."""

import re
from collections.abc import Sequence
from dataclasses import replace

from trajopt.figures.studies import FIGURES
from trajopt.markup.text import Line, fixed, given, rounded
from trajopt.problem.parameters import PREFIX
from trajopt.report.document import Document, Value
from trajopt.report.outline import Sweep
from trajopt.studies.engine.jobs import INVALID, LOST, Row
from trajopt.studies.rows import is_solved
from trajopt.studies.study import Study
from trajopt.studies.values import is_number
from trajopt.tables.studies import field_column, study_tables

FLAT = 0.01  # a sweep whose cost varies by a smaller share gets no figure


def present_sweep(document: Document, study: Study, asked: Sweep | None = None) -> None:
    """Write the answer of a sweep, and draw it. One that an outline `asked` for has its words."""
    field, (name, _) = study.fields[0], _named(document, study, asked)
    variant, solved = variant_of(field), list(filter(is_solved, study.rows))
    rows, *limits = [replace(t, name=t.name + variant) for t in study_tables(study, document.lang)]
    document.put(sweep_answer(document, study, asked))
    document.defer(rows)
    if limits and asked:
        document.say("table.thresholds", ref=document.add_table(limits[0]))
        document.figure(f"limit{variant}", FIGURES["sweep"]["limit"], study, field=name)
    elif limits:
        document.defer(limits[0])
    if len({row[field] for row in study.summary}) > 2 and asked:
        document.figure(f"threshold{variant}", FIGURES["sweep"]["threshold"], study, field=name)
    if study.summary:
        document.put(_trend(document, study, asked))
    costs = [row["objective"] for row in solved]
    if costs and max(costs) > (1 + FLAT) * min(costs):
        document.figure(f"sensitivity{variant}", FIGURES["sweep"]["sensitivity"], study, field=name)
    if len(solved) < len(study.rows):
        document.say("study.sweep", count=len(study.rows), solved=len(solved))
    name_caveats(document, study)
    document.end_paragraph()


def sweep_answer(document: Document, study: Study, asked: Sweep | None) -> Line:
    """Give the sentence with the thresholds or, without any, with the change from end to end."""
    field, (name, unit) = study.fields[0], _named(document, study, asked)
    limits = [row for row in study.summary if row[field] is not None]
    if not limits:
        return _trend(document, study, asked)
    bound = document.words(f"study.{limits[0]['bound']}")
    if len(study.fields) > 1:
        values = document.span((row[field] for row in limits), unit)
        return document.words("study.design_curve", bound=bound, field=name, values=values)
    fewest: dict[float, Row] = {}
    for row in limits:
        fewest.setdefault(row[field], row)
    each = (
        document.words(
            "study.threshold_" + ("open" if row["unsolved_at"] is None else "at"),
            value=_with_unit(value, unit),
            changes=document.words(
                f"study.{'at_most' if row['max_gear_changes'] else 'no_change'}",
                count=row["max_gear_changes"],
            ),
        )
        for value, row in fewest.items()
    )
    return document.words("study.thresholds", bound=bound, field=name, each=document.listed(each))


def own_values(document: Document, sweeps: Sequence[tuple[Sweep, Study]]) -> list[Line]:
    """Give the words that say at which value of a swept parameter the problem itself is solved."""
    for sweep, study in sweeps[:1]:
        value = study.problem.parameters.get(study.fields[0].removeprefix(PREFIX))
        if value is not None:
            name, unit = _named(document, study, sweep)
            return [document.words("study.own_value", field=name, value=_with_unit(value, unit))]
    return []


def _trend(document: Document, study: Study, asked: Sweep | None) -> Line:
    field, (name, unit) = study.fields[0], _named(document, study, asked)
    solved = list(filter(is_solved, study.rows))
    if len(solved) < 2 or study.fields[1:] or not all(is_number(row[field]) for row in solved):
        if not solved:
            return document.words("study.sweep_none", field=name)
        return document.words(
            "study.sweep_times",
            field=name,
            times=document.span((row["time"] for row in solved), "s"),
        )
    low, high = (pick(solved, key=lambda row: row[field]) for pick in (min, max))
    values: dict[str, Value] = {"field": name}
    values |= {"low": _with_unit(low[field], unit), "high": _with_unit(high[field], unit)}
    costs = [row["objective"] for row in solved]
    if max(costs) <= (1 + FLAT) * min(costs):
        return document.words("study.sweep_flat", share=given(100 * FLAT), **values)
    change = 100 * (high["objective"] / low["objective"] - 1)
    values |= {"time_low": rounded(low["time"]), "time_high": rounded(high["time"])}
    way = document.words(
        "study.rises" if change > 0 else "study.falls", percent=fixed(abs(change), 1)
    )
    return document.words("study.sweep_ends", change=way, **values)


def name_caveats(document: Document, study: Study) -> None:
    """Name the rows that are not what the others are: a whole, optimized solve."""
    statuses = study.column("status")
    if study.problem.optimize and "unoptimized" in statuses:
        document.say("study.unoptimized", count=statuses.count("unoptimized"))
    if count := sum(bool(row.get("cut_short")) for row in study.rows):
        document.say("study.cut_short", count=count, limit=given(study.problem.time_limit))
    for key, kinds in (("invalid", (INVALID,)), ("lost", LOST)):
        if rows := [row for row in study.rows if row["status"] in kinds]:
            document.say(f"study.{key}", count=len(rows), message=rows[0]["message"])


def variant_of(field: str) -> str:
    """Give the suffix that tells apart the files of sweeps."""
    return "." + re.sub("[^a-z0-9]+", "-", field.rpartition(".")[2].lower())


def _named(document: Document, study: Study, asked: Sweep | None) -> tuple[str, str]:
    """The first field's name and unit."""
    column = field_column(study.fields[0], document.lang)
    own = asked.name.line(document.lang) if asked else ""
    return own or str(column.heading).lower(), (asked and asked.unit) or column.unit


def _with_unit(value: float, unit: str) -> Line:
    return given(value), unit if unit in ("", "°") else f"\N{NO-BREAK SPACE}{unit}"
