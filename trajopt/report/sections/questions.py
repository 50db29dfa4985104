"""Each question restated, and analysed as decisions, an objective and constraints."""

import math
from collections.abc import Sequence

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


def analyse_question(document: Document, number: int, chapters: Sequence[Chapter]) -> None:
    """Write the subsection with a question's wording, and what kind of problem it is."""
    chapter = chapters[number - 1]
    question, problem = chapter.question, chapter.problem
    assert question is not None
    name, title = question_name(document, number), question.title.line(document.lang)
    document.subsection("question", name=name, title=title)
    document.quote(question.wording.paragraphs(document.lang))
    if HANDLING in question.studies:
        document.say("question.handling")
    for sweep in question.sweeps:
        document.say("question.threshold" if sweep.threshold else "question.sweep")
    if problem is None or not chapter.cases:
        return
    kind = _kind(document, chapter)
    earlier = enumerate(chapters[: number - 1], 1)
    alike = (n for n, other in earlier if other.cases and _kind(document, other) == kind)
    if kind[0] in ("traffic", "moves"):
        document.say(f"question.{kind[0]}")
    elif like := next(alike, None):
        known = _rules(chapters[like - 1])
        added = [rule for rule in _rules(chapter) if rule not in known]
        key = "question.adds" if added else "question.same"
        document.say(key, name=question_name(document, like), rules=_listed(document, added))
    else:
        rules = _listed(document, _rules(chapter))
        document.say(f"question.{kind[0]}", aim=document.listed(kind[1]), rules=rules)
    for case in chapter.cases:
        with document.about(case.number):
            defer_scene(document, case.tables)


def aim_of(document: Document, problem: Problem) -> Line:
    """Say what a problem's cost makes least, as a noun."""
    if problem.cost in _SINGLE_AIMS and problem.weights.keys() <= PRESETS[str(problem.cost)].keys():
        return document.words(f"question.aim.{problem.cost}")
    names = (term_name(term, document.lang).lower() for term in problem.weights)
    return document.words("question.aim.blend", terms=document.listed(names, with_and=True))


def _kind(document: Document, chapter: Chapter) -> tuple[str, list[Line]]:
    """What is decided in a chapter, and the aims of its problems."""
    problem = chapter.cases[0].result.problem
    aims = list(dict.fromkeys(aim_of(document, case.result.problem) for case in chapter.cases))
    if problem.traffic or problem.moves:
        return "traffic" if problem.traffic else "moves", aims
    return "choice" if isinstance(problem.scenario.goal, SlotChoice) else "control", aims


def _listed(document: Document, rules: Sequence[str]) -> Line:
    return document.listed((document.words(f"question.rule.{r}") for r in rules), with_and=True)


def _rules(chapter: Chapter) -> list[str]:
    each = (_rules_of(case.result.scenario) for case in chapter.cases)
    return list(dict.fromkeys(rule for rules in each for rule in rules))


def _rules_of(scenario: Scenario) -> list[str]:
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
