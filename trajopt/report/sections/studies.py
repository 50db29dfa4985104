"""The report's subsections on the studies of one problem."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import median

from trajopt.figures.studies import FIGURES
from trajopt.markup.text import given, joined
from trajopt.report.document import Document
from trajopt.report.evidence import Findings
from trajopt.report.rivals import Rival, cheaper_rival
from trajopt.report.sections.comparisons import present_costs, present_planners
from trajopt.report.sections.robustness import present_drives, present_errors
from trajopt.report.sections.sweeps import name_caveats, present_sweep, variant_of
from trajopt.studies.labels import cost_titles, planner_label
from trajopt.studies.rows import is_solved
from trajopt.studies.study import Study
from trajopt.tables.settings import settings_table
from trajopt.tables.studies import field_column, study_tables


def present_studies(
    document: Document,
    evidence: Findings,
    topics: Sequence[str],
    titled: bool = False,
    as_sections: bool = True,
) -> None:
    """Write these topics, each as a subsection or a paragraph. `titled` names the problem."""
    document.end_paragraph()
    if not evidence.moves:
        document.say("skipped.unsolved" if evidence.result.trajectory is None else "skipped.parked")
        return
    if evidence.has_own_formulas:
        document.say("skipped.own_formulas")
        return
    slot, rival = evidence.result.chosen_slot, cheaper_rival(evidence)
    for topic in topics:
        if as_sections:
            document.subsection(topic, titled=titled)
        if slot is not None and topic == topics[0]:
            document.say("study.slot", slot=slot)
        found = evidence.studies.get(topic, ())
        if topic in evidence.failures:
            document.say("skipped.failed", message=evidence.failures[topic])
        elif topic == "robustness":
            present_drives(document, evidence.drives)
        elif not found:
            document.say("skipped.unoptimized" if topic == "costs" else "skipped.no_range")
        for study in found:
            _PRESENTERS[study.kind](document, study)
            if study.kind != "sweep":
                name_caveats(document, study)
            if rival and rival.study is study:
                _name_rival(document, rival)
            document.end_paragraph()


def _name_rival(document: Document, rival: Rival) -> None:
    row = rival.row
    if rival.study.kind == "planners":
        name = planner_label(row["planner"], document.lang)
        document.say("study.cheaper_run", planner=name, seed=str(row["seed"]), **rival.values)
    else:
        name = cost_titles(rival.study, document.lang)[row["cost"]]
        document.say("study.cheaper_row", name=name, **rival.values)


def _sensitivity(document: Document, study: Study) -> None:
    if study.fields[1:] == ("seed",):
        _search_setting(document, study)
        name_caveats(document, study)
    else:
        present_sweep(document, study)


def _search_setting(document: Document, study: Study) -> None:
    field, table = study.fields[0], settings_table(study, document.lang)
    name = str(field_column(field, document.lang).heading).lower()
    document.defer(replace(table, name=table.name + variant_of(field)))
    solved, seeds = list(filter(is_solved, study.rows)), len(set(study.column("seed")))
    counts = {"count": len(study.rows) // seeds, "runs": len(study.rows), "solved": len(solved)}
    key = "study.setting_all" if len(solved) == len(study.rows) else "study.setting"
    document.say(key, field=name, seeds=seeds, **counts)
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
    document.defer(*study_tables(study, document.lang))
    figure = document.add_figure("region", FIGURES["region"]["region"], study)
    totals["starts"] = totals["cells"] - totals["no_fit"] - totals["off_lanes"]
    document.say("study.region", figure, headings=headings, **totals)
    for name in filter(totals.get, ("none_found", "no_fit", "off_lanes")):
        document.say(f"study.{name}", **totals)


_PRESENTERS: dict[str, Callable[[Document, Study], None]] = {
    "costs": present_costs,
    "planners": present_planners,
    "sweep": _sensitivity,
    "errors": present_errors,
    "region": _region,
}
