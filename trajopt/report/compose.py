"""The order of a report's sections, which is that of a contest paper."""

from collections.abc import Hashable, Sequence

from trajopt.figures import FIGURES
from trajopt.markup.blocks import NumberedList
from trajopt.report.chapters import Case, Chapter
from trajopt.report.document import Document
from trajopt.report.outline import HANDLING, Outline
from trajopt.report.sections.abstract import write_abstract
from trajopt.report.sections.appendix import list_commands, present_details, print_deferred
from trajopt.report.sections.cases import (
    capitalized,
    case_title,
    compare_cases,
    name_cases,
    question_name,
)
from trajopt.report.sections.evaluation import evaluate, list_references
from trajopt.report.sections.handling import derive_handling
from trajopt.report.sections.method import explain_method
from trajopt.report.sections.modelling import (
    describe_task,
    describe_vehicle,
    state_assumptions,
    state_model,
)
from trajopt.report.sections.questions import analyse_question
from trajopt.report.sections.solution import present_effort, present_solution
from trajopt.report.sections.studies import present_studies
from trajopt.report.sections.sweeps import own_values, present_sweep
from trajopt.report.sections.traffic import present_traffic
from trajopt.result import Result


def compose(
    document: Document,
    outline: Outline | None,
    chapters: Sequence[Chapter],
    commands: Sequence[tuple[str, str]],
) -> None:
    """Add every section to the document, in order. Each of the `commands` has its topic."""
    cases = list(dict.fromkeys(case for chapter in chapters for case in chapter.cases))
    results, cars = [case.result for case in cases], _first_with_each_car(cases)
    name_cases(document, chapters)
    write_abstract(document, outline, chapters)
    document.section("analysis_of_questions" if outline else "problem")
    document.quote(outline.background.paragraphs(document.lang) if outline else ())
    drawn = _describe_scenes(document, cases, is_listed=not outline)
    for case in cars:
        with document.about(case.number if cars[1:] else None):
            if cars[1:]:
                same = [
                    c.number or 1
                    for c in cases
                    if c.result.problem.vehicle == case.result.problem.vehicle
                ]
                document.say("only", cases=document.cases(same))
            describe_vehicle(document, case.result, case.tables)
    for number in range(1, len(chapters) + 1) if outline else ():
        analyse_question(document, number, chapters)
    state_assumptions(document, *results)
    state_model(document, *results)
    for case in () if outline else cars:
        with document.about(case.number if cars[1:] else None):
            document.subsection("handling", titled=True)
            derive_handling(document, case.result.problem)
    explain_method(document, *results)
    presented: list[Case] = []
    for number, chapter in enumerate(chapters, 1):
        _chapter(document, number, chapter, presented, drawn)
    if cases[1:] and not outline:
        document.section("cases")
        compare_cases(document, cases, draw=True)
    _analyses(document, chapters)
    evaluate(document, results, outline.evaluation.paragraphs(document.lang) if outline else ())
    list_references(document)
    document.section("details", appendix=True)
    present_details(document, cases)
    print_deferred(document)
    list_commands(document, results, commands)


def _describe_scenes(document: Document, cases: Sequence[Case], is_listed: bool) -> list[Case]:
    """Draw the first scene, unless it is one of a list that differ. Gives the cases shown."""
    first = cases[0]
    if is_listed and cases[1:]:
        document.say("several.lead", count=len(cases))
        document.add(NumberedList([case_title(document, case) for case in cases]))
    if len({_ground(case.result) for case in cases}) > 1 and is_listed:
        return []
    with document.about(first.number):
        if cases[1:] or not is_listed:
            label, slots = (
                document.add_figure("scene", FIGURES["scene"], first.result),
                first.result.scenario.slots,
            )
            if slots[1:]:
                document.say("several.lot", label, slots=len(slots))
            elif label:
                document.say("figure.scene.lead", ref=label)
        else:
            describe_task(document, first.result, first.tables, draw=True)
    document.end_paragraph()
    return list(cases)


def _chapter(
    document: Document, number: int, chapter: Chapter, presented: list[Case], drawn: list[Case]
) -> None:
    """Write one chapter, and add its cases to those that are `presented`."""
    question, cases = chapter.question, chapter.cases
    if question:
        title = question.title.line(document.lang)
        document.section("question", name=question_name(document, number), title=title)
    elif cases[0].number:
        document.section("case", number=number, title=case_title(document, cases[0]))
    else:
        document.section("solution")
    if question and chapter.problem and HANDLING in question.studies:
        derive_handling(document, chapter.problem)
    for sweep, study in chapter.sweeps:
        present_sweep(document, study, sweep)
    if cases[1:]:
        compare_cases(document, cases, draw=False)
    if len(cases) == 1:
        document.put(*own_values(document, chapter.sweeps))
    for case in cases:
        if cases[1:]:
            document.subsection("titled", title=capitalized(case_title(document, case)))
        with document.about(case.number):
            _case(document, case, presented, case is cases[0], case not in drawn, bool(question))
    if cases and "costs" in chapter.topics:
        with document.about(cases[0].number):
            present_studies(
                document, cases[0].evidence, ["costs"], titled=False, as_sections=bool(cases[1:])
            )
    text = question.text.paragraphs(document.lang) if question else []
    if text and (cases[1:] or any(case.evidence.traffic or case.result.ranking for case in cases)):
        document.subsection("discussion")
    document.quote(text)
    if question and not (text or question.problems):
        document.say("question.unanswered")


def _case(
    document: Document,
    case: Case,
    presented: list[Case],
    is_first: bool,
    draw: bool,
    is_asked: bool,
) -> None:
    if case in presented:
        document.say("question.see_above", case=document.cases([case.number or 1]))
        return
    if case.evidence.traffic:
        still = next((one.number for one in presented if _still(one) == _still(case)), None)
        present_traffic(document, case.evidence.traffic, still)
    if not case.evidence.traffic or not still:
        if case.number and not is_asked:
            describe_task(document, case.result, case.tables, draw=draw)
        present_solution(document, case.result, case.tables, all_signals=is_first)
    presented.append(case)


def _analyses(document: Document, chapters: Sequence[Chapter]) -> None:
    """Write the section on the algorithm's work, the sensitivity and the robustness."""
    first = next(case for chapter in chapters for case in chapter.cases)
    asked = {first: list[str]()}
    for chapter in (chapter for chapter in chapters if chapter.cases):
        own = asked.setdefault(chapter.cases[0], [])
        own += [topic for topic in chapter.topics if topic not in ("costs", *own)]
    studied = {case: topics for case, topics in asked.items() if topics}
    has_search = first.result.search is not None and first.result.trajectory is not None
    if not (studied or has_search):
        return
    document.section("studies" if studied else "effort")
    if has_search:
        with document.about(first.number):
            if studied:
                document.subsection("effort")
            present_effort(document, first.result, first.number)
    for case, topics in studied.items():
        with document.about(case.number):
            present_studies(document, case.evidence, topics, titled=list(studied) != [first])


def _still(case: Case) -> object:
    """The problem without its name and its traffic."""
    return {**case.result.problem.to_data(), "name": None, "traffic": None}


def _first_with_each_car(cases: Sequence[Case]) -> list[Case]:
    cars = [case.result.problem.vehicle for case in cases]
    return [case for index, case in enumerate(cases) if cars[index] not in cars[:index]]


def _ground(result: Result) -> Hashable:
    scenario = result.scenario
    boundary = b"" if scenario.boundary is None else scenario.boundary.tobytes()
    slots = tuple((slot.name, slot.x, slot.y) for slot in scenario.slots)
    return (boundary, scenario.lanes, slots) if slots[1:] else id(result)
