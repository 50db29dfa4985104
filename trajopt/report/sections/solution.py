"""The report's opening summary, and its sections on the solution and its proof."""

from collections.abc import Sequence
from dataclasses import replace

from trajopt.driving.tracking.drives import Drive
from trajopt.figures import FIGURES
from trajopt.report.document import Document
from trajopt.report.evidence import Evidence
from trajopt.report.rivals import cheaper_rival
from trajopt.result import Result
from trajopt.tables.motion import round_step, trajectory_table
from trajopt.tables.results import total_cost
from trajopt.tables.table import Table
from trajopt.tables.text import Line, fixed, given, joined, rounded
from trajopt.wording import say

EXCERPT_STEPS = 20
NOTABLE_SAVING = 1e-3  # a comparison that saves less of the cost says so only in its own section


def summarize(document: Document, evidence: Evidence) -> None:
    """Write the title and the summary."""
    result = evidence.result
    document.add("title", text=document.words("title"), name=(result.problem.name,))
    sentences = [_outcome(document, result)]
    if evidence.moves:
        sentences.append(document.words("solution.headline", **_headline(result)))
        if result.metrics["clearance"] is not None:
            sentences.append(document.words("solution.clearance", **_clearances(result)))
    if result.cut_short:
        sentences.append(
            document.words("summary.cut_short", limit=given(result.problem.time_limit))
        )
    if (rival := cheaper_rival(evidence)) and rival.saving >= NOTABLE_SAVING:
        sentences.append(document.words("summary.cheaper", **rival.values))
    sentences += _drive_claims(document, evidence.drives)
    text = joined(sentences, say("report.space", document.lang))
    document.add("summary", label=document.words("summary.label"), text=text)


def present_solution(document: Document, result: Result, tables: dict[str, Table]) -> None:
    """Write the section on the trajectory, its proof and the computing effort."""
    document.section("solution")
    if result.ranking:
        document.subsection("ranking")
        document.table(tables["ranking"])
        document.figure("ranking", FIGURES["ranking"], result)
    document.subsection("trajectory")
    if result.obstruction is not None:
        document.say("obstruction.proved", reason=result.obstruction.describe(document.lang))
        document.figure("obstruction", FIGURES["search"], result)
    elif result.message:
        document.say(f"status.{_status(result)}", planner=_planner(document, result))
        if result.problem.optimize or result.trajectory is None:  # or the status has said it all
            document.say("solution.message", message=result.message)
    if result.trajectory is not None:
        _trajectory(document, result, tables)
    if result.verdict is not None:
        _proof(document, result, tables)
    if result.search is not None:
        _effort(document, result, tables)


def _planner(document: Document, result: Result) -> str:
    return say(f"planner.{result.problem.planner}", document.lang)


def _drive_claims(document: Document, drives: Sequence[Drive]) -> list[Line]:
    """How often the solution itself parks with feedback, and then the plan with a reserve."""
    claims: list[Line] = []
    for drive in sorted(drives, key=lambda drive: drive.plan.has_reserve):
        if not drive.options.open_loop:
            key = "summary.reserve" if drive.plan.has_reserve else "summary.drive"
            counts = {"parked": drive.count("parked"), "runs": len(drive.endings)}
            claims.append(document.words(key, time=drive.plan.trajectory.duration, **counts))
    return claims


def _status(result: Result) -> str:
    """How the result came about."""
    status: str = result.status
    chosen = [candidate.origin for candidate in result.candidates if candidate.outcome == "chosen"]
    if result.trajectory and result.search is None:
        status = "parked"
    elif status == "verified" and chosen == ["given"]:
        status = "given"
    return status


def _outcome(document: Document, result: Result) -> Line:
    if result.obstruction is not None:
        reason = result.obstruction.describe(document.lang)
        return document.words("obstruction.proved", reason=reason)
    sentences = [document.words(f"status.{_status(result)}", planner=_planner(document, result))]
    if result.chosen_slot is not None:
        slot, count = result.chosen_slot, len(result.ranking)
        sentences.append(document.words("summary.choice", slot=slot, count=count))
        if doubtful := _doubtful_slots(result):
            sentences.append(document.words("summary.doubt", count=doubtful))
    return joined(sentences, say("report.space", document.lang))


def _doubtful_slots(result: Result) -> int:
    """How many slots lack an optimized cost, and are not ruled out by their bound."""
    best = total_cost(result) or 0.0
    return sum(
        entry.outcome in ("unoptimized", "unsolved", "out_of_time")
        and (entry.lower_bound or 0.0) < best
        for entry in result.ranking
    )


def _headline(result: Result) -> dict[str, Line]:
    values = {name: rounded(result.metrics[name]) for name in ("time", "length", "gear_changes")}
    return {**values, "cost": rounded(total_cost(result))}


def _clearances(result: Result) -> dict[str, Line]:
    assert result.verdict is not None
    return {
        "least": rounded(result.metrics["clearance"]),
        "wanted": given(result.verdict["clearance"].limit),
    }


def _trajectory(document: Document, result: Result, tables: dict[str, Table]) -> None:
    assert result.trajectory is not None
    document.say("solution.headline", **_headline(result))
    document.figure("path", FIGURES["path"], result)
    document.table(tables["phases"])
    document.end_paragraph()
    document.table(tables["metrics"], tables["metrics"].folded())
    document.table(tables["cost"])
    document.end_paragraph()
    document.figure("all-signals", FIGURES["all-signals"], result)
    step = round_step(result.trajectory.duration, EXCERPT_STEPS)
    excerpt = trajectory_table(result.problem.scenario.car, result.trajectory, document.lang, step)
    whole = document.words("abridged", rows=len(tables["trajectory"].rows), name="trajectory")
    document.table(tables["trajectory"], replace(excerpt, note=whole))


def _proof(document: Document, result: Result, tables: dict[str, Table]) -> None:
    assert result.verdict is not None
    checks = result.verdict.checks
    document.subsection("proof")
    passed = len(checks) - len(result.verdict.failures)
    document.table(tables["checks"], passed=passed, count=len(checks))
    if result.metrics.get("clearance") is not None:
        document.say("solution.clearance", **_clearances(result))
        document.figure("clearance", FIGURES["clearance"], result)


def _effort(document: Document, result: Result, tables: dict[str, Table]) -> None:
    document.subsection("effort")
    seconds = fixed(result.seconds["total"], 2)
    document.table(tables["effort"], seconds=seconds, **result.iterations)
    if result.ranking:
        document.say("solution.all_slots")
    document.figure("search", FIGURES["search"], result)
    document.end_paragraph()
    if result.candidates:
        document.table(tables["candidates"], count=len(result.candidates))
    if result.status == "verified":
        document.figure("warm-start", FIGURES["warm-start"], result)
    document.figure("convergence", FIGURES["convergence"], result)
