"""The report's opening summary, and its sections on the solution and its proof."""

from dataclasses import replace

from trajopt.figures import FIGURES
from trajopt.report.document import Document
from trajopt.report.gathering import Evidence
from trajopt.result import Result
from trajopt.tables.motion import round_step, trajectory_table
from trajopt.tables.results import total_cost
from trajopt.tables.table import Table
from trajopt.tables.text import Line, fixed, given, joined, rounded
from trajopt.wording import say

EXCERPT_STEPS = 20


def summarize(document: Document, evidence: Evidence) -> None:
    result = evidence.result
    document.add("title", text=document.words("title"), name=(result.problem.name,))
    sentences = [_outcome(document, result)]
    if evidence.moves:
        sentences.append(document.words("solution.headline", **_headline(result)))
        if result.metrics["clearance"] is not None:
            sentences.append(document.words("solution.clearance", **_clearances(result)))
    if evidence.drives:
        drive = evidence.drives[0]
        parked, runs = drive.count("parked"), len(drive.endings)
        sentences.append(document.words("summary.drive", parked=parked, runs=runs))
    text = joined(sentences, say("report.space", document.lang))
    document.add("summary", label=document.words("summary.label"), text=text)


def present_solution(document: Document, result: Result, tables: dict[str, Table]) -> None:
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
        document.say(f"status.{result.status}", planner=_planner(document, result))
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


def _outcome(document: Document, result: Result) -> Line:
    if result.obstruction is not None:
        return document.words(
            "obstruction.proved", reason=result.obstruction.describe(document.lang)
        )
    status = "parked" if result.trajectory and result.search is None else result.status
    words = document.words(f"status.{status}", planner=_planner(document, result))
    if result.chosen_slot is None:
        return words
    choice = document.words("summary.choice", slot=result.chosen_slot, count=len(result.ranking))
    return joined((words, choice), say("report.space", document.lang))


def _headline(result: Result) -> dict[str, Line]:
    values = {name: rounded(result.metrics[name]) for name in ("time", "length", "gear_changes")}
    return {**values, "cost": rounded(total_cost(result))}


def _clearances(result: Result) -> dict[str, Line]:
    return {
        "least": rounded(result.metrics["clearance"]),
        "wanted": given(result.problem.clearance),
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
    document.figure("search", FIGURES["search"], result)
    document.end_paragraph()
    if result.candidates:
        document.table(tables["candidates"], count=len(result.candidates))
    if result.status == "verified":
        document.figure("warm-start", FIGURES["warm-start"], result)
    document.figure("convergence", FIGURES["convergence"], result)
