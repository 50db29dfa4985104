"""The report's sections on the studies. They state what was found, and draw no conclusions."""

from collections.abc import Callable
from dataclasses import replace

from trajopt.driving.tracking.drives import Drive
from trajopt.figures import drives as drive_figures
from trajopt.figures.studies import FIGURES
from trajopt.report.document import Document, Value
from trajopt.report.equations import ACTUATOR
from trajopt.report.evidence import Evidence
from trajopt.report.rivals import Rival, cheaper_rival
from trajopt.studies.engine.jobs import INVALID, LOST
from trajopt.studies.labels import cost_titles, planner_label
from trajopt.studies.planners import NO_WARM_START
from trajopt.studies.rows import is_solved
from trajopt.studies.study import Study
from trajopt.tables.drives import drive_tables
from trajopt.tables.studies import field_column, study_tables
from trajopt.tables.text import fixed, given, joined, rounded
from trajopt.wording import say

_SECTIONS = {
    "comparisons": ("costs", "planners"),
    "analysis": ("sensitivity", "region", "robustness"),
}


def present_findings(document: Document, evidence: Evidence) -> None:
    """Write the sections on the studies and the simulated drives."""
    if not evidence.topics:
        return
    if not evidence.moves:
        document.section("studies")
        document.say("skipped.unsolved" if evidence.result.trajectory is None else "skipped.parked")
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
            if any(study.settings.get("share") and study.problem.optimize for study in found):
                document.say("study.shared")
            for study in found:
                _PRESENTERS[topic](document, study)
                _caveats(document, study)
                if rival and rival.study is study:
                    _name_rival(document, rival)
                document.end_paragraph()
            if topic in evidence.failures:
                document.say("skipped.failed", message=evidence.failures[topic])
            elif topic == "robustness":
                _robustness(document, evidence)
            elif topic not in evidence.studies:
                document.say("skipped.unoptimized" if topic == "costs" else "skipped.no_range")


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
    if study.problem.optimize:
        document.say("study.same_optimizer")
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
    headings = [given(row["start.heading_deg"]) for row in study.summary]
    document.say("study.region", headings=joined(headings, "°, "), **totals)
    for name in filter(totals.get, ("none_found", "no_fit", "off_lanes")):
        document.say(f"study.{name}", **totals)
    _show(document, study)


def _robustness(document: Document, evidence: Evidence) -> None:
    closed, blind, *bare = evidence.drives
    conditions, outcomes = drive_tables(evidence.drives, document.lang)
    document.equation(ACTUATOR)
    if closed.plan.has_reserve:
        time, changes = closed.plan.trajectory.duration, closed.gear_changes
        document.say("study.reserve", time=time, gear_changes=changes)
    else:
        document.say("study.no_reserve")
    if closed.plan.cut_short:
        document.say("study.plan_cut_short", limit=given(closed.problem.time_limit))
    document.table(conditions)
    document.end_paragraph()
    plan = document.words("study.second_plan" if closed.plan.has_reserve else "study.the_solution")
    document.say("study.drive", plan=plan, **_successes(closed))
    document.say("study.blind", parked=blind.count("parked"))
    for drive in bare:
        document.say("study.drive", plan=document.words("study.the_solution"), **_successes(drive))
    document.table(outcomes)
    for name in ("errors", "endings", "runs"):  # the tallest last, as nothing can fill in after it
        document.figure(f"drive-{name}", drive_figures.FIGURES[name], closed, plan=plan)


def _successes(drive: Drive) -> dict[str, Value]:
    low, high = (fixed(100 * end, 1) for end in drive.interval)
    return {"parked": drive.count("parked"), "runs": len(drive.endings), "low": low, "high": high}


_PRESENTERS: dict[str, Callable[[Document, Study], None]] = {
    "costs": _costs,
    "planners": _planners,
    "sensitivity": _sensitivity,
    "region": _region,
}
