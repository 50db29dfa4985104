"""The order of the report's sections, for one problem or for several."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from trajopt.figures import FIGURES
from trajopt.markup.blocks import (
    NumberedList,
)
from trajopt.markup.table import Table
from trajopt.report.document import Document
from trajopt.report.evidence import Findings
from trajopt.report.sections.appendix import list_commands, present_details
from trajopt.report.sections.cases import case_title, compare_cases
from trajopt.report.sections.findings import present_findings
from trajopt.report.sections.handling import derive_handling
from trajopt.report.sections.method import explain_method
from trajopt.report.sections.modelling import (
    describe_task,
    describe_vehicle,
    state_assumptions,
    state_limits,
    state_model,
)
from trajopt.report.sections.solution import present_solution
from trajopt.report.sections.summary import summarize
from trajopt.report.sections.traffic import present_traffic
from trajopt.result import Result
from trajopt.tables.saving import make_tables


class Case(NamedTuple):
    """One problem of the report. It has a `number` if there are several."""

    number: int | None
    evidence: Findings
    result: Result
    tables: dict[str, Table]


def compose(document: Document, evidence: Sequence[Findings], commands: Sequence[str]) -> None:
    """Add every section to the document, in order. `commands` make the report itself."""
    results = [each.result for each in evidence]
    numbers = range(1, len(evidence) + 1) if evidence[1:] else [None]
    cases = [
        Case(number, each, each.result, make_tables(each.result, document.lang))
        for number, each in zip(numbers, evidence, strict=True)
    ]
    cars = _first_with_each_car(cases)
    summarize(document, *evidence)
    document.section("problem")
    shares_lot = _describe_scenes(document, cases)
    for case in cars:
        with document.about(case.number if cars[1:] else None):
            describe_vehicle(document, case.result, case.tables)
    state_assumptions(document, *results)
    state_model(document, *results)
    for case in cars:
        with document.about(case.number if cars[1:] else None):
            derive_handling(document, case.result.problem, case.tables["handling"])
    explain_method(document, *results)
    for case in cases:
        in_detail = case is cases[0] or case.evidence.is_studied
        _chapter(document, case, shares_lot, in_detail, _without_traffic(case, cases))
    if cases[1:]:
        compare_cases(document, results)
    for case in cases:
        with document.about(case.number):
            present_findings(document, case.evidence)
    state_limits(document, *results)
    document.section("details", appendix=True)
    for case in cases:
        if case.number:
            document.subsection("case", number=case.number, title=case_title(document, case.result))
        with document.about(case.number):
            present_details(document, case.result, case.tables)
    list_commands(document, evidence, commands)


def _describe_scenes(document: Document, cases: Sequence[Case]) -> bool:
    """Describe the only problem, or list them all. Gives whether they share one car park."""
    first = cases[0]
    if not cases[1:]:
        describe_task(document, first.result, first.tables)
        return False
    document.say("several.lead", count=len(cases))
    titles = [case_title(document, case.result) for case in cases]
    document.add(NumberedList(titles))
    lots = {_lot(case.result) for case in cases}
    if len(lots) > 1 or len(first.result.scenario.slots) < 2:
        return False
    with document.about(first.number):
        drawn = document.add_figure("scene", FIGURES["scene"], first.result)
    document.say("several.lot", drawn, slots=len(first.result.scenario.slots))
    document.end_paragraph()
    return True


def _without_traffic(case: Case, cases: Sequence[Case]) -> int | None:
    """The number of an earlier case that is this one without its traffic."""

    def still(one: Case) -> object:
        return {**one.result.problem.to_data(), "name": None, "traffic": None}

    earlier = cases[: (case.number or 1) - 1] if case.evidence.traffic else ()
    return next((other.number for other in earlier if still(other) == still(case)), None)


def _chapter(
    document: Document, case: Case, shares_lot: bool, in_detail: bool, begins_as: int | None
) -> None:
    if case.number is None:
        document.section("solution")
    else:
        document.section("case", number=case.number, title=case_title(document, case.result))
    with document.about(case.number):
        if begins_as:
            document.say("traffic.same_start", case=document.cases([begins_as]))
        else:
            if case.number:
                describe_task(document, case.result, case.tables, draw=not shares_lot)
            present_solution(document, case.result, case.tables, in_detail)
        if case.evidence.traffic:
            present_traffic(document, case.evidence.traffic)


def _first_with_each_car(cases: Sequence[Case]) -> list[Case]:
    cars = [case.result.problem.vehicle for case in cases]
    return [case for index, case in enumerate(cases) if cars[index] not in cars[:index]]


def _lot(result: Result) -> Hashable:
    scenario = result.scenario
    boundary = b"" if scenario.boundary is None else scenario.boundary.tobytes()
    return boundary, scenario.lanes, tuple((slot.name, slot.x, slot.y) for slot in scenario.slots)
