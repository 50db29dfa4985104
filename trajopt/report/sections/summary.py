"""The report's title and opening summary."""

from collections.abc import Sequence

from trajopt.markup.blocks import (
    Summary,
    Title,
)
from trajopt.markup.text import Line, given, joined
from trajopt.report.document import Document
from trajopt.report.evidence import Findings
from trajopt.report.rivals import cheaper_rival
from trajopt.report.sections.cases import case_title
from trajopt.report.sections.solution import clearances, headline, headline_key, how_solved
from trajopt.report.sections.traffic import traffic_claims
from trajopt.result import Result
from trajopt.simulation.driving.tracking.drives import Drive
from trajopt.tables.results import total_cost
from trajopt.wording import say

NOTABLE_SAVING = 1e-3  # a comparison that saves less of the cost says so only in its own section


def summarize(document: Document, *evidence: Findings) -> None:
    """Write the title and the summary. What holds of all the problems is said once."""
    results = [each.result for each in evidence]
    names = document.listed(result.problem.name for result in results)
    parks = any(result.scenario.goal.slots for result in results)
    document.add(Title(document.words("title" if parks else "title_driving"), names))
    outcomes = [_outcome(document, result) for result in results]
    is_common = len(set(outcomes)) == 1
    sentences = [document.words("several.summary", count=len(results))] * bool(results[1:])
    claims: list[Line] = [*sentences, *outcomes[:is_common]]
    for number, (each, outcome) in enumerate(zip(evidence, outcomes, strict=True), start=1):
        if results[1:]:
            title = case_title(document, each.result)
            claims.append(document.words("several.opening", number=number, title=title))
        claims += [outcome] * (not is_common)
        claims += _claims(document, each) if not (each.traffic and results[1:]) else []
        claims += traffic_claims(document, each.traffic) if each.traffic else []
    text = joined(claims, say("report.space", document.lang))
    document.add(Summary(document.words("summary.label"), text))


def _outcome(document: Document, result: Result) -> Line:
    if result.obstruction is None:
        key, planner = how_solved(result, document.lang)
        return document.words(key, planner=planner)
    return document.words("obstruction.proved", reason=result.obstruction.describe(document.lang))


def _claims(document: Document, evidence: Findings) -> list[Line]:
    result = evidence.result
    claims: list[Line] = []
    if result.chosen_slot is not None:
        slot, count = result.chosen_slot, len(result.ranking)
        claims.append(document.words("summary.choice", slot=slot, count=count))
        if doubtful := _doubtful_slots(result):
            claims.append(document.words("summary.doubt", count=doubtful))
    if evidence.moves:
        claims.append(document.words(headline_key(result), **headline(result)))
        changes = int(result.metrics["gear_changes"] or 0)
        claims.append(
            document.words(f"solution.{'changes' if changes else 'no_change'}", count=changes)
        )
        if result.metrics["clearance"] is not None:
            claims.append(document.words("solution.clearance", refs=(), **clearances(result)))
    if result.optimizer and result.optimizer.final and not result.optimizer.final.solved:
        claims.append(document.words("summary.unconfirmed"))
    if result.cut_short:
        claims.append(document.words("summary.cut_short", limit=given(result.problem.time_limit)))
    if (rival := cheaper_rival(evidence)) and rival.saving >= NOTABLE_SAVING:
        claims.append(document.words("summary.cheaper", **rival.values))
    return claims + _drive_claims(document, evidence.drives)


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
