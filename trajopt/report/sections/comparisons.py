"""What the comparisons of cost functions and of planners found."""

from trajopt.figures.studies import FIGURES
from trajopt.markup.text import Label, Line, rounded
from trajopt.planning.tuning import BUDGETS
from trajopt.report.document import Document, Value
from trajopt.studies.engine.jobs import Row
from trajopt.studies.labels import cost_titles, planner_label
from trajopt.studies.planners import NO_WARM_START
from trajopt.studies.rows import is_solved
from trajopt.studies.study import Study
from trajopt.tables.studies import study_tables

GEOMETRIC = ("geometric", "curve-repair", "reeds-shepp", "dubins")
SEEDS_FOR_A_SPREAD = 5  # with fewer, box plots show nothing that the table does not


def present_costs(document: Document, study: Study) -> None:
    """Write which cost function does best on which metric."""
    titles, solved = cost_titles(study, document.lang), list(filter(is_solved, study.rows))
    tables = map(document.add_table, study_tables(study, document.lang))
    key = "study.costs_all" if len(solved) == len(study.rows) else "study.costs"
    document.say(key, *tables, count=len(study.rows), solved=len(solved))
    document.say("study.costs_shared")
    if not solved:
        return
    values: dict[str, Value] = {}
    for term in ("time", "length", "bending"):
        best = min(solved, key=lambda row: row[term])
        values |= {term: rounded(best[term]), f"{term}_by": titles[best["cost"]]}
    figures = [_figure(document, study, name, close=True) for name in ("paths", "steering")]
    document.say("study.costs_best", *figures, **values)


def present_planners(document: Document, study: Study) -> None:
    """Write how often and how quickly each planner succeeds, and what optimization adds."""
    rows = [row for row in study.summary if row["planner"] != NO_WARM_START and row["runs"]]
    table, *improvement = study_tables(study, document.lang)
    is_mixed = any(0 < row["solved"] < row["runs"] for row in rows)
    shown = document.add_table(table), _figure(document, study, "success") if is_mixed else None
    document.say("study.planners", *shown, count=len(rows), seeds=rows[0]["runs"])

    def names(rows: list[Row]) -> Line:
        return document.listed(planner_label(row["planner"], document.lang) for row in rows)

    if "rrt-star" in study.column("planner") and BUDGETS[study.problem.effort].runs > 1:
        document.say("study.pooled")
    if baselines := [row for row in rows if row["planner"] in GEOMETRIC]:
        document.say("study.baselines", planners=names(baselines))
    if always := [row for row in rows if row["solved"] == row["runs"]]:
        key = "study.planners_all" if always == rows else "study.planners_always"
        document.say(key, planners=names(always))
    if never := [row for row in rows if not row["solved"]]:
        document.say("study.planners_never", planners=names(never))
    for row in study.summary:
        if row["planner"] == NO_WARM_START:
            document.say("study.cold_solved" if row["solved"] else "study.cold_failed")
    if not (solved := [row for row in rows if row["solved"]]):
        return
    figures = [_figure(document, study, "convergence")]
    if rows[0]["runs"] >= SEEDS_FOR_A_SPREAD:
        figures.append(_figure(document, study, "distributions"))
    quickest = min(solved, key=lambda row: row["search_seconds_median"])
    seconds = rounded(quickest["search_seconds_median"], 2)
    document.say("study.planners_quickest", *figures, planner=names([quickest]), seconds=seconds)
    document.end_paragraph()

    def span(term: str, unit: str) -> Line:
        return document.span((row[f"{term}_median"] for row in solved), unit)

    paths = _figure(document, study, "paths")
    document.say("study.lengths", paths, lengths=span("length_before", "m"))
    if study.problem.optimize:
        times = {"before": span("time_before", "s"), "after": span("time", "s")}
        document.say("study.improvement", *map(document.add_table, improvement), **times)


def _figure(document: Document, study: Study, name: str, close: bool = False) -> Label | None:
    return document.add_figure(f"{study.kind}-{name}", FIGURES[study.kind][name], study, close)
