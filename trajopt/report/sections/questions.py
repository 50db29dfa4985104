"""Each question restated, and analysed as decisions, an objective and constraints."""

import math

from trajopt.costs import PRESETS
from trajopt.markup.text import Line
from trajopt.problem.problem import Problem
from trajopt.report.chapters import Chapter
from trajopt.report.document import Document
from trajopt.report.outline import HANDLING
from trajopt.report.sections.cases import question_name
from trajopt.report.sections.modelling import defer_scene
from trajopt.scene.goals import SlotChoice
from trajopt.scene.scenario import Scenario
from trajopt.tables.results import term_name

_SINGLE_AIMS = ("min-time", "min-length", "min-steering")


def analyse_question(document: Document, number: int, chapter: Chapter) -> None:
    """Write the subsection with a question's wording, and what kind of problem it is."""
    question, problem = chapter.question, chapter.problem
    assert question is not None
    document.subsection("titled", title=question_name(document, number))
    document.quote(
        question.wording.paragraphs(document.lang) or [question.title.line(document.lang)]
    )
    if HANDLING in question.studies:
        document.say("question.handling")
    for sweep in question.sweeps:
        document.say("question.threshold" if sweep.threshold else "question.sweep")
    if problem is None or not chapter.cases:
        return
    scenarios = [case.result.scenario for case in chapter.cases]
    if problem.traffic:
        document.say("question.traffic")
    elif problem.moves:
        document.say("question.moves")
    else:
        choice = isinstance(scenarios[0].goal, SlotChoice)
        aims = {aim_of(document, case.result.problem): None for case in chapter.cases}
        rules = dict.fromkeys(rule for scenario in scenarios for rule in _rules(scenario))
        document.say(
            "question.choice" if choice else "question.control",
            aim=document.listed(aims),
            rules=document.listed(document.words(f"question.rule.{rule}") for rule in rules),
        )
    for case in chapter.cases:
        with document.about(case.number):
            defer_scene(document, case.tables)


def aim_of(document: Document, problem: Problem) -> Line:
    """Say what a problem's cost makes least, as a noun."""
    if problem.cost in _SINGLE_AIMS and problem.weights.keys() <= PRESETS[str(problem.cost)].keys():
        return document.words(f"question.aim.{problem.cost}")
    names = (term_name(term, document.lang).lower() for term in problem.weights)
    return document.words("question.aim.blend", terms=document.listed(names))


def _rules(scenario: Scenario) -> list[str]:
    has = {
        "model": True,
        "ends": True,
        "obstacles": bool(scenario.solids) or scenario.boundary is not None,
        "kerbs": bool(scenario.kerbs),
        "movers": bool(scenario.movers),
        "lanes": bool(scenario.lanes),
        "zones": any(
            min(zone.max_speed, zone.max_reverse_speed, zone.max_steering) < math.inf
            for zone in scenario.zones
        ),
        "waypoints": bool(scenario.waypoints),
    }
    return [rule for rule in has if has[rule]]
