"""The report's title and abstract: a paragraph for each question, with its method and answer."""

from collections.abc import Sequence

from trajopt.markup.blocks import Abstract, Title
from trajopt.markup.text import Line, given, joined
from trajopt.report.chapters import Case, Chapter
from trajopt.report.document import Document
from trajopt.report.outline import HANDLING, Outline
from trajopt.report.rivals import cheaper_rival
from trajopt.report.sections.cases import capitalized, case_title, question_name
from trajopt.report.sections.comparisons import trade_off
from trajopt.report.sections.handling import handling_answer
from trajopt.report.sections.questions import aim_of
from trajopt.report.sections.solution import answer, clearances, how_solved
from trajopt.report.sections.sweeps import own_values, sweep_answer
from trajopt.report.sections.traffic import traffic_answer
from trajopt.result import Result
from trajopt.simulation.driving.tracking.drives import Drive
from trajopt.tables.results import total_cost
from trajopt.wording import say

NOTABLE_SAVING = 1e-3  # a comparison that saves less of the cost says so only in its own section


def write_abstract(
    document: Document, outline: Outline | None, chapters: Sequence[Chapter]
) -> None:
    """Write the title and the abstract. What holds of all the problems is said once."""
    lang, cases = document.lang, [case for chapter in chapters for case in chapter.cases]
    results, space = [case.result for case in cases], say("report.space", document.lang)
    if outline:
        document.add(Title((outline.title.line(lang),), ()))
    else:
        parks = any(result.scenario.goal.slots for result in results)
        names = document.listed(result.problem.name for result in results)
        document.add(Title(document.words("title" if parks else "title_driving"), names))
    outcomes = {_outcome(document, result) for result in results}
    is_common = len(outcomes) == 1
    opening = [document.words("summary.model"), *(outcomes if is_common else ())]
    paragraphs: list[list[Line]] = (
        [[one] for one in outline.abstract.paragraphs(lang)] if outline else []
    )
    paragraphs.append(opening)
    aims: list[Line] = []
    for number, chapter in enumerate(chapters, 1):
        paragraphs.append(_paragraph(document, number, chapter, is_common, aims))
    for case in dict.fromkeys(cases):
        if claims := _drive_claims(document, case.evidence.drives):
            about = document.words("summary.example", case=document.cases([case.number or 1]))
            paragraphs.append([about] * bool(case.number) + claims)
    words = (keyword.line(lang) for keyword in (outline.keywords if outline else ()))
    keywords = joined(words, say("report.summary.between_keywords", lang))
    label, texts = document.words("summary.label"), [joined(one, space) for one in paragraphs]
    document.add(Abstract(label, texts, document.words("summary.keywords"), keywords))


def _paragraph(
    document: Document, number: int, chapter: Chapter, is_common: bool, aims: list[Line]
) -> list[Line]:
    """Give a chapter's sentences. Its aim joins `aims`, and is not repeated from the last."""
    question, cases, lang = chapter.question, chapter.cases, document.lang
    claims: list[Line] = []
    if question:
        name, title = question_name(document, number), question.title.line(lang)
        claims.append(document.words("summary.question", name=name, title=title))
        if chapter.problem and HANDLING in question.studies:
            claims += [
                document.words("summary.handling"),
                handling_answer(document, chapter.problem),
            ]
        if not question.problems:
            claims += question.text.paragraphs(lang)[:1] or [document.words("question.unanswered")]
    elif cases[0].number:
        claims.append(
            document.words("several.opening", number=number, title=case_title(document, cases[0]))
        )
    if cases and not cases[0].evidence.traffic and not cases[0].result.problem.moves:
        aim = aim_of(document, cases[0].result.problem)
        key = "choosing" if cases[0].result.ranking else "same_aim" if aims[-1:] == [aim] else "aim"
        claims.append(document.words(f"summary.{key}", aim=aim))
        aims.append(aim)
    claims += [sweep_answer(document, study, sweep) for sweep, study in chapter.sweeps]
    claims += own_values(document, chapter.sweeps) if len(cases) == 1 else []
    for case in cases:
        if cases[1:]:
            claims.append(
                document.words("summary.case", title=capitalized(case_title(document, case)))
            )
        claims += [_outcome(document, case.result)] * (
            not is_common and case.result.status != "verified"
        )
        claims += _claims(document, case, is_brief=bool(cases[1:]))
    for study in cases[0].evidence.studies.get("costs", ()) if "costs" in chapter.topics else ():
        if found := trade_off(document, study):
            about = document.words("summary.example", case=case_title(document, cases[0]))
            claims += [about] * bool(cases[1:]) + found
    return claims


def _outcome(document: Document, result: Result) -> Line:
    if result.obstruction is None:
        key, planner = how_solved(result, document.lang)
        return document.words(key, planner=planner)
    return document.words("obstruction.proved", reason=result.obstruction.describe(document.lang))


def _claims(document: Document, case: Case, is_brief: bool) -> list[Line]:
    evidence, result = case.evidence, case.result
    if evidence.traffic:
        return [document.words("summary.traffic"), *traffic_answer(document, evidence.traffic)]
    claims: list[Line] = []
    if result.chosen_slot is not None:
        slot, count = result.chosen_slot, len(result.ranking)
        claims.append(document.words("summary.choice", slot=slot, count=count))
        if doubtful := _doubtful_slots(result):
            claims.append(document.words("summary.doubt", count=doubtful))
    if evidence.moves:
        claims.append(answer(document, result))
        if result.metrics["clearance"] is not None and not is_brief:
            claims.append(document.words("solution.clearance", refs=(), **clearances(result)))
    if result.optimizer and result.optimizer.final and not result.optimizer.final.solved:
        claims.append(document.words("summary.unconfirmed"))
    if result.cut_short:
        claims.append(document.words("summary.cut_short", limit=given(result.problem.time_limit)))
    if (rival := cheaper_rival(evidence)) and rival.saving >= NOTABLE_SAVING:
        claims.append(document.words("summary.cheaper", **rival.values))
    return claims


def _drive_claims(document: Document, drives: Sequence[Drive]) -> list[Line]:
    """How often the solution itself parks with feedback, and then the plan with a reserve."""
    claims: list[Line] = []
    for drive in sorted(drives, key=lambda drive: drive.plan.has_reserve):
        if not drive.options.open_loop:
            key = "summary.reserve" if drive.plan.has_reserve else "summary.drive"
            counts = {"parked": drive.count("parked"), "runs": len(drive.endings)}
            claims.append(document.words(key, time=drive.plan.trajectory.duration, **counts))
    return claims


def _doubtful_slots(result: Result) -> int:
    """How many slots lack an optimized cost, and are not ruled out by their bound."""
    best = total_cost(result) or 0.0
    return sum(
        entry.outcome in ("unoptimized", "unsolved", "out_of_time")
        and (entry.lower_bound or 0.0) < best
        for entry in result.ranking
    )
