"""The names of several problems in one report, and the section that compares them."""

from collections.abc import Sequence

from trajopt.figures.cases import cases as draw_cases
from trajopt.markup.blocks import Words
from trajopt.markup.table import Table, plain
from trajopt.markup.text import MISSING, rounded
from trajopt.report.chapters import Case, Chapter
from trajopt.report.document import CaseName, Document, Value
from trajopt.result import Result
from trajopt.scene.goals import PoseGoal, SlotChoice
from trajopt.scene.region import RegionGoal
from trajopt.tables.columns import assemble, measured, words
from trajopt.tables.results import total_cost
from trajopt.wording import say


def question_name(document: Document, number: int) -> Words:
    """Give "Question 2", with the language's own numeral."""
    numeral = say("report.question.numerals", document.lang).split()[number - 1]
    return document.words("question.name", number=numeral)


def name_cases(document: Document, chapters: Sequence[Chapter]) -> None:
    """Have the document call each case by its question, and by its title if that has several."""
    for number, chapter in enumerate(chapters, 1):
        for case in chapter.cases if chapter.question else ():
            own = question = question_name(document, number)
            if chapter.cases[1:]:
                own = document.words(
                    "question.part", name=question, title=case_title(document, case)
                )
            document.names.setdefault(case.number or 1, CaseName(own, question))


def case_title(document: Document, case: Case) -> Words:
    """Give the title that an outline gave a problem, or else say what it asks, with its name."""
    result = case.result
    goal, name = result.scenario.goal, result.problem.name
    if case.title:
        return (case.title,)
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


def capitalized(title: Words) -> Words:
    """Give a title as it begins a sentence or a heading."""
    first, *rest = title
    return (first[:1].upper() + first[1:] if isinstance(first, str) else first, *rest)


def compare_cases(document: Document, cases: Sequence[Case], draw: bool) -> None:
    """Write the paragraph and the table that compare several problems."""
    results, lang = [case.result for case in cases], document.lang
    names = [
        plain(case_title(document, case))
        if document.names
        else say("report.several.short", lang, number=case.number)
        for case in cases
    ]
    table = document.add_table(_table(names, results, lang))
    figure = (
        document.add_figure("cases", draw_cases, dict(zip(names, results, strict=True)))
        if draw
        else None
    )
    solved = [
        (n, r.metrics) for n, r in zip(names, results, strict=True) if r.trajectory is not None
    ]
    key = "several.all_solved" if len(solved) == len(results) else "several.some_solved"
    document.say(key, table, figure, count=len(results), solved=len(solved))
    if busy := [case.number or 1 for case in cases if case.result.problem.traffic]:
        document.say("traffic.first_plan", cases=document.cases(busy))
    if len(solved) > 1:
        values: dict[str, Value] = {}
        for term in ("time", "length"):
            known = sorted((metrics[term] or 0, name) for name, metrics in solved)
            for end, (value, name) in (("low", known[0]), ("high", known[-1])):
                values |= {f"{term}_{end}": rounded(value), f"{term}_{end}_by": name}
        document.say("several.ranges", **values)
    document.end_paragraph()


def _table(names: Sequence[str], results: Sequence[Result], lang: str) -> Table:
    def slot(result: Result) -> str:
        slots = result.scenario.goal.slots
        own = slots[0].name if len(slots) == 1 and not result.problem.layout else MISSING
        return own if result.chosen_slot is None else str(result.chosen_slot)

    slots = list(map(slot, results))
    statuses = [say(f"table.status.{result.status}", lang) for result in results]
    filled = [
        words("case", lang, names),
        *[words("slot", lang, slots)] * (set(slots) != {MISSING}),
        *[words("outcome", lang, statuses)] * any(r.status != "verified" for r in results),
        *(
            measured(f"metric.{term}", lang, (result.metrics.get(term) for result in results))
            for term in ("time", "length", "gear_changes", "clearance")
        ),
        measured("metric.cost", lang, (total_cost(r) if r.metrics else None for r in results)),
    ]
    return assemble("cases", lang, filled)
