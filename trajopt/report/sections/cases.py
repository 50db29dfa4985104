"""The names of several problems in one report, and the section that compares them."""

from collections.abc import Sequence

from trajopt.figures.cases import cases as draw_cases
from trajopt.markup.table import Table
from trajopt.markup.text import MISSING, Piece, rounded
from trajopt.report.document import Document, Value
from trajopt.result import Result
from trajopt.scene.goals import PoseGoal, SlotChoice
from trajopt.scene.region import RegionGoal
from trajopt.tables.columns import assemble, measured, words
from trajopt.tables.results import total_cost
from trajopt.wording import say


def case_title(document: Document, result: Result) -> tuple[Piece, ...]:
    """Say what a problem asks, and give its own name."""
    goal, name = result.scenario.goal, result.problem.name
    if isinstance(goal, PoseGoal):
        return document.words(
            "several.region" if isinstance(goal, RegionGoal) else "several.pose", name=name
        )
    if result.problem.traffic:
        return document.words("traffic.title", name=name)
    if isinstance(goal, SlotChoice):
        return document.words("several.choice", name=name, count=len(goal.options))
    kind = say(f"slot_kind.{goal.slot.kind}", document.lang).lower()
    key = "several.slot" if result.problem.layout else "several.numbered_slot"
    return document.words(key, name=name, kind=kind, slot=goal.slot.name)


def compare_cases(document: Document, results: Sequence[Result]) -> None:
    """Write the section with one table and one figure of all the problems."""
    document.section("cases")
    names = [say("report.several.short", document.lang, number=n + 1) for n in range(len(results))]
    table = document.add_table(_table(names, results, document.lang))
    figure = document.add_figure("cases", draw_cases, dict(zip(names, results, strict=True)))
    solved = {n: r.metrics for n, r in enumerate(results, start=1) if r.trajectory is not None}
    key = "several.all_solved" if len(solved) == len(results) else "several.some_solved"
    document.say(key, table, figure, count=len(results), solved=len(solved))
    if busy := [n for n, result in enumerate(results, start=1) if result.problem.traffic]:
        document.say("traffic.first_plan", cases=document.cases(busy))
    if len(solved) > 1:
        values: dict[str, Value] = {}
        for term in ("time", "length", "gear_changes"):
            known = sorted((metrics[term] or 0, number) for number, metrics in solved.items())
            for end, (value, number) in (("low", known[0]), ("high", known[-1])):
                values[f"{term}_{end}"] = rounded(value)
                values[f"{term}_{end}_by"] = document.cases([number])
        document.say("several.ranges", **values)


def _table(names: Sequence[str], results: Sequence[Result], lang: str) -> Table:
    def slot(result: Result) -> str:
        slots = result.scenario.goal.slots
        own = slots[0].name if len(slots) == 1 and not result.problem.layout else MISSING
        return own if result.chosen_slot is None else str(result.chosen_slot)

    slots = list(map(slot, results))
    filled = [
        words("case", lang, names),
        *[words("slot", lang, slots)] * (set(slots) != {MISSING}),
        words("outcome", lang, (say(f"table.status.{r.status}", lang) for r in results)),
        *(
            measured(f"metric.{term}", lang, (result.metrics.get(term) for result in results))
            for term in ("time", "length", "gear_changes", "clearance")
        ),
        measured("metric.cost", lang, (total_cost(r) if r.metrics else None for r in results)),
        measured("run.seconds", lang, (result.seconds["total"] for result in results), 2),
    ]
    return assemble("cases", lang, filled)
