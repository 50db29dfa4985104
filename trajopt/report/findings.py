"""The report's sections on the studies. They state what was found, and draw no conclusions."""

from collections.abc import Callable
from dataclasses import astuple, replace

from trajopt.figures import drives as drive_figures
from trajopt.figures.studies import FIGURES
from trajopt.report.document import Document, Value
from trajopt.report.equations import ACTUATOR
from trajopt.report.gathering import Evidence
from trajopt.studies.planners import NO_WARM_START
from trajopt.studies.rows import is_solved
from trajopt.studies.study import Study
from trajopt.tables.drives import drive_tables
from trajopt.tables.studies import cost_titles, field_column, study_tables
from trajopt.tables.text import fixed, given, rounded
from trajopt.wording import say

_SECTIONS = {
    "comparisons": ("costs", "planners"),
    "analysis": ("sensitivity", "region", "robustness"),
}


def present_findings(document: Document, evidence: Evidence) -> None:
    if not evidence.topics:
        return
    if not evidence.moves:
        document.section("studies")
        document.say("skipped.unsolved" if evidence.result.trajectory is None else "skipped.parked")
        return
    slot = evidence.result.chosen_slot
    for section, topics in _SECTIONS.items():
        if wanted := [topic for topic in topics if topic in evidence.topics]:
            document.section(section)
            if slot is not None:
                document.say("study.slot", slot=slot)
        for topic in wanted:
            document.subsection(topic)
            found = evidence.studies.get(topic, ())
            if any(study.settings.get("share") and study.problem.optimize for study in found):
                document.say("study.shared")
            for study in found:
                _PRESENTERS[topic](document, study)
                document.end_paragraph()
            if topic in evidence.failures:
                document.say("skipped.failed", message=evidence.failures[topic])
            elif topic == "robustness":
                _robustness(document, evidence)
            elif topic not in evidence.studies:
                document.say("skipped.unoptimized")


def _show(document: Document, study: Study, variant: str = "", **values: Value) -> None:
    """All its tables and figures."""
    for table in study_tables(study, document.lang):
        document.table(replace(table, name=table.name + variant), **values)
    if study.kind == "costs":  # the figures use the table's short names
        titles = cost_titles(study, document.lang)
        study = replace(study, rows=[{**row, "cost": titles[row["cost"]]} for row in study.rows])
    for name, draw in FIGURES[study.kind].items():
        stem = name if study.kind in ("sweep", "region") else f"{study.kind}-{name}"
        document.figure(stem + variant, draw, study, **values)


def _costs(document: Document, study: Study) -> None:
    solved = list(filter(is_solved, study.rows))
    document.say("study.costs", count=len(study.rows), solved=len(solved))
    if solved:
        values: dict[str, Value] = {}
        for term in ("time", "length", "steering"):
            best = min(solved, key=lambda row: row[term])
            values[term] = rounded(best[term])
            values[f"{term}_by"] = cost_titles(study, document.lang)[best["cost"]]
        document.say("study.costs_best", **values)
    _show(document, study)


def _planners(document: Document, study: Study) -> None:
    rows = [row for row in study.summary if row["planner"] != NO_WARM_START]
    always = sum(row["solved"] == row["runs"] for row in rows)
    document.say("study.planners", count=len(rows), seeds=rows[0]["runs"], always=always)
    if solved := [row for row in rows if row["solved"]]:
        quickest = min(solved, key=lambda row: row["search_seconds_median"])
        name = say(f"planner.{quickest['planner']}", document.lang)
        seconds = rounded(quickest["search_seconds_median"], 2)
        document.say("study.planners_quickest", planner=name, seconds=seconds)
    if len(rows) < len(study.summary):
        document.say("study.no_warm_start")
    _show(document, study)


def _sensitivity(document: Document, study: Study) -> None:
    field = study.fields[0]
    column = field_column(field, document.lang)
    name, solved = str(column.heading).lower(), list(filter(is_solved, study.rows))
    document.say("study.sweep", field=name, count=len(study.rows), solved=len(solved))
    if len(solved) > 1 and all(isinstance(row[field], int | float) for row in solved):
        values: dict[str, Value] = {}
        for end, pick in (("low", min), ("high", max)):
            row = pick(solved, key=lambda row: row[field])
            values[end] = (given(row[field]), f"\N{NO-BREAK SPACE}{column.unit}")
            values |= {f"{term}_{end}": rounded(row[term]) for term in ("objective", "time")}
        document.say("study.sweep_ends", **values)
    _show(document, study, "." + field.rpartition(".")[2].replace("_", "-"), field=name)


def _region(document: Document, study: Study) -> None:
    counts = ("cells", "parkable", "none_found", "no_fit", "off_lanes")
    totals = {name: sum(row[name] for row in study.summary) for name in counts}
    totals["no_start"] = totals["no_fit"] + totals["off_lanes"]
    document.say("study.region", **totals)
    for name in filter(totals.get, ("none_found", "no_start")):
        document.say(f"study.{name}", **totals)
    _show(document, study)


def _robustness(document: Document, evidence: Evidence) -> None:
    closed, blind, *_ = evidence.drives
    conditions, outcomes = drive_tables(evidence.drives, document.lang)
    document.equation(ACTUATOR)
    document.say("study.reserve" if any(astuple(closed.plan.kept)) else "study.no_reserve")
    document.table(conditions)
    document.end_paragraph()
    low, high = (fixed(100 * end, 1) for end in closed.interval)
    counts = {"parked": closed.count("parked"), "blind": blind.count("parked")}
    document.say("study.drive", runs=len(closed.endings), low=low, high=high, **counts)
    document.table(outcomes)
    for name in ("errors", "endings", "runs"):  # the tallest last, as nothing can fill in after it
        document.figure(f"drive-{name}", drive_figures.FIGURES[name], closed)


_PRESENTERS: dict[str, Callable[[Document, Study], None]] = {
    "costs": _costs,
    "planners": _planners,
    "sensitivity": _sensitivity,
    "region": _region,
}
