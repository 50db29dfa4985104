"""The report's sections on the studies. They state what was found, and draw no conclusions."""

from collections.abc import Callable
from dataclasses import replace
from statistics import median

from trajopt.figures.studies import FIGURES
from trajopt.figures.studies.settings import search_effort
from trajopt.markup.text import Line, given, joined, rounded
from trajopt.report.document import Document, Value
from trajopt.report.evidence import Findings
from trajopt.report.rivals import Rival, cheaper_rival
from trajopt.report.sections.comparisons import present_costs, present_planners
from trajopt.report.sections.robustness import present_drives, present_errors
from trajopt.studies.engine.jobs import INVALID, LOST
from trajopt.studies.labels import cost_titles, planner_label
from trajopt.studies.rows import is_solved
from trajopt.studies.study import Study
from trajopt.tables.settings import settings_table
from trajopt.tables.studies import field_column, study_tables

_SECTIONS = {
    "comparisons": ("costs", "planners"),
    "analysis": ("sensitivity", "region", "robustness"),
}
FLAT = 0.002  # a sweep whose cost varies by a smaller share gets no figure


def present_findings(document: Document, evidence: Findings) -> None:
    """Write the sections on the studies and the simulated drives."""
    if not evidence.topics:
        return
    if not evidence.moves:
        document.section("studies")
        document.say("skipped.unsolved" if evidence.result.trajectory is None else "skipped.parked")
        return
    if evidence.has_own_formulas:
        document.section("studies")
        document.say("skipped.own_formulas")
        return
    slot, rival = evidence.result.chosen_slot, cheaper_rival(evidence)
    for section, topics in _SECTIONS.items():
        if wanted := [topic for topic in topics if topic in evidence.topics]:
            document.section(section)
            if slot is not None:
                document.say("study.slot", slot=slot)
        for topic in wanted:
            document.subsection(topic)
            found = evidence.studies.get(topic, ())
            if topic in evidence.failures:
                document.say("skipped.failed", message=evidence.failures[topic])
            elif topic == "robustness":
                present_drives(document, evidence.drives)
            elif not found:
                document.say("skipped.unoptimized" if topic == "costs" else "skipped.no_range")
            if any(study.settings.get("share") and study.problem.optimize for study in found):
                document.say("study.shared")
            for study in found:
                _PRESENTERS[study.kind](document, study)
                _caveats(document, study)
                if rival and rival.study is study:
                    _name_rival(document, rival)
                document.end_paragraph()


def _caveats(document: Document, study: Study) -> None:
    """Name the rows that are not what the others are: a whole, optimized solve."""
    statuses = study.column("status")
    if study.problem.optimize and "unoptimized" in statuses:
        document.say("study.unoptimized", count=statuses.count("unoptimized"))
    if count := sum(bool(row.get("cut_short")) for row in study.rows):
        document.say("study.cut_short", count=count, limit=given(study.problem.time_limit))
    for key, kinds in (("invalid", (INVALID,)), ("lost", LOST)):
        if rows := [row for row in study.rows if row["status"] in kinds]:
            document.say(f"study.{key}", count=len(rows), message=rows[0]["message"])


def _name_rival(document: Document, rival: Rival) -> None:
    row = rival.row
    if rival.study.kind == "planners":
        name = planner_label(row["planner"], document.lang)
        document.say("study.cheaper_run", planner=name, seed=str(row["seed"]), **rival.values)
    else:
        name = cost_titles(rival.study, document.lang)[row["cost"]]
        document.say("study.cheaper_row", name=name, **rival.values)


def _sensitivity(document: Document, study: Study) -> None:
    field = study.fields[0]
    if study.fields[1:] == ("seed",):
        _search_setting(document, study)
        return
    column, variant = field_column(field, document.lang), _variant(field)
    name, solved = str(column.heading).lower(), list(filter(is_solved, study.rows))
    tables = [replace(t, name=t.name + variant) for t in study_tables(study, document.lang)]
    costs, is_whole = [row["objective"] for row in solved], len(solved) == len(study.rows)
    is_flat = is_whole and max(costs) <= (1 + FLAT) * min(costs)
    table, draw = document.add_table(tables[0]), FIGURES["sweep"]["sensitivity"]
    figure = (
        None if is_flat else document.add_figure(f"sensitivity{variant}", draw, study, field=name)
    )
    key = "study.sweep_all" if is_whole else "study.sweep"
    document.say(key, table, figure, field=name, count=len(study.rows), solved=len(solved))
    if len(solved) > 1 and all(isinstance(row[field], int | float) for row in solved):
        values: dict[str, Value] = {}
        for end, pick in (("low", min), ("high", max)):
            row = pick(solved, key=lambda row: row[field])
            values[end] = _with_unit(row[field], column.unit)
            values |= {f"{term}_{end}": rounded(row[term]) for term in ("objective", "time")}
        document.say("study.sweep_ends", **values)
    if limits := [row for row in study.summary if row[field] is not None]:
        draw, figure = FIGURES["sweep"]["threshold"], None
        if len({row[field] for row in limits}) > 1:
            figure = document.add_figure(f"threshold{variant}", draw, study, field=name)
        document.say(
            "study.thresholds",
            document.add_table(tables[1]),
            figure,
            first=_with_unit(limits[0][field], column.unit),
            last=_with_unit(limits[-1][field], column.unit),
            fewest=limits[0]["max_gear_changes"],
            most=limits[-1]["max_gear_changes"],
        )


def _search_setting(document: Document, study: Study) -> None:
    field, table = study.fields[0], settings_table(study, document.lang)
    name, variant = str(field_column(field, document.lang).heading).lower(), _variant(field)
    shown = (
        document.add_table(replace(table, name=table.name + variant)),
        document.add_figure(f"settings{variant}", search_effort, study, field=name),
    )
    solved, seeds = list(filter(is_solved, study.rows)), len(set(study.column("seed")))
    counts = {"count": len(study.rows) // seeds, "runs": len(study.rows), "solved": len(solved)}
    key = "study.setting_all" if len(solved) == len(study.rows) else "study.setting"
    document.say(key, *shown, field=name, seeds=seeds, **counts)
    if solved:
        groups = [[r for r in solved if r[field] == v] for v in {row[field] for row in solved}]
        iterations, costs = (
            [median(row[term] for row in rows) for rows in groups]
            for term in ("search_iterations", "objective")
        )
        spans = {"iterations": document.span(map(round, iterations)), "costs": document.span(costs)}
        document.say("study.setting_ranges", **spans)


def _region(document: Document, study: Study) -> None:
    counts = ("cells", "parkable", "none_found", "no_fit", "off_lanes")
    totals = {name: sum(row[name] for row in study.summary) for name in counts}
    headings = joined((given(row["start.heading_deg"]) for row in study.summary), "°, ")
    [table] = map(document.add_table, study_tables(study, document.lang))
    figure = document.add_figure("region", FIGURES["region"]["region"], study)
    document.say("study.region", table, figure, headings=headings, **totals)
    for name in filter(totals.get, ("none_found", "no_fit", "off_lanes")):
        document.say(f"study.{name}", **totals)


def _variant(field: str) -> str:
    return "." + field.rpartition(".")[2].replace("_", "-")


def _with_unit(value: float, unit: str) -> Line:
    return given(value), f"\N{NO-BREAK SPACE}{unit}"


_PRESENTERS: dict[str, Callable[[Document, Study], None]] = {
    "costs": present_costs,
    "planners": present_planners,
    "sweep": _sensitivity,
    "errors": present_errors,
    "region": _region,
}
