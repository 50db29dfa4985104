"""What the comparisons of cost functions and of planners found."""

from trajopt.figures.studies import FIGURES
from trajopt.markup.text import Label, Line, fixed, rounded
from trajopt.planning.tuning import BUDGETS
from trajopt.report.document import Document, Value
from trajopt.studies.engine.jobs import Row
from trajopt.studies.labels import cost_titles, planner_label
from trajopt.studies.planners import NO_WARM_START
from trajopt.studies.rows import is_solved
from trajopt.studies.study import Study
from trajopt.tables.studies import study_tables

GEOMETRIC = ("geometric", "curve-repair", "reeds-shepp", "dubins")
ALIKE = 1.01  # times the least duration
_WORKS = {"rrt-star": "karaman", "rrt-connect": "kuffner", "hybrid-astar": "dolgov"}


def present_costs(document: Document, study: Study) -> None:
    """Write what one cost function gives up for another, and which does best on which metric."""
    titles, solved = cost_titles(study, document.lang), list(filter(is_solved, study.rows))
    main, *rest = study_tables(study, document.lang)
    document.put(*trade_off(document, study))
    key = "study.costs_all" if len(solved) == len(study.rows) else "study.costs"
    document.say(key, document.add_table(main), count=len(study.rows), solved=len(solved))
    for table in rest:
        document.defer(table)
    if not solved:
        return
    values: dict[str, Value] = {}
    for term in ("time", "length", "bending"):
        best = min(solved, key=lambda row: row[term])
        values |= {term: rounded(best[term]), f"{term}_by": titles[best["cost"]]}
    document.say("study.costs_best", _figure(document, study, "paths", close=True), **values)
    document.say("study.costs_shared")


def trade_off(document: Document, study: Study) -> list[Line]:
    """Give the sentence on the time that the least steering costs, if it saves any."""
    solved = list(filter(is_solved, study.rows))
    if not solved:
        return []
    quick, gentle = (min(solved, key=lambda row: row[term]) for term in ("time", "bending"))
    if gentle["bending"] >= 0.99 * quick["bending"]:
        return []
    saved, lost = 1 - gentle["bending"] / quick["bending"], gentle["time"] / quick["time"] - 1
    titles = cost_titles(study, document.lang)
    names = {"quick": titles[quick["cost"]], "gentle": titles[gentle["cost"]]}
    return [
        document.words(
            "study.trade_off", saved=fixed(100 * saved, 0), lost=fixed(100 * lost, 0), **names
        )
    ]


def present_planners(document: Document, study: Study) -> None:
    """Write how often and how quickly each planner succeeds, and what optimization adds."""
    rows = [row for row in study.summary if row["planner"] != NO_WARM_START and row["runs"]]
    table, *improvement = study_tables(study, document.lang)

    def names(rows: list[Row]) -> Line:
        return document.listed(planner_label(row["planner"], document.lang) for row in rows)

    if always := [row for row in rows if row["solved"] == row["runs"]]:
        key = "study.planners_all" if always == rows else "study.planners_always"
        document.say(key, planners=names(always))
    if never := [row for row in rows if not row["solved"]]:
        document.say("study.planners_never", planners=names(never))
    works = [
        document.cite(work) for name, work in _WORKS.items() if name in study.column("planner")
    ]
    counts = {"count": len(rows), "seeds": rows[0]["runs"]}
    document.say("study.planners", document.add_table(table), works="".join(works), **counts)
    if "rrt-star" in study.column("planner") and BUDGETS[study.problem.effort].runs > 1:
        document.say("study.pooled")
    if baselines := [row for row in rows if row["planner"] in GEOMETRIC]:
        document.say("study.baselines", planners=names(baselines))
    for row in study.summary:
        if row["planner"] == NO_WARM_START:
            document.say("study.cold_solved" if row["solved"] else "study.cold_failed")
    if not (solved := [row for row in rows if row["solved"]]):
        return
    quickest = min(solved, key=lambda row: row["search_seconds_median"])
    seconds = rounded(quickest["search_seconds_median"], 2)
    document.say("study.planners_quickest", planner=names([quickest]), seconds=seconds)

    def span(term: str, unit: str) -> Line:
        return document.span((row[f"{term}_median"] for row in solved), unit)

    paths = _figure(document, study, "paths")
    document.say("study.lengths", paths, lengths=span("length_before", "m"))
    if study.problem.optimize:
        times = {"before": span("time_before", "s"), "after": span("time", "s")}
        document.say("study.improvement", **times)
        after = [row["time_median"] for row in solved]
        if solved[1:] and max(after) <= ALIKE * min(after):
            document.say("study.planners_alike")
    for one in improvement:
        document.defer(one)


def _figure(document: Document, study: Study, name: str, close: bool = False) -> Label | None:
    return document.add_figure(f"{study.kind}-{name}", FIGURES[study.kind][name], study, close)
