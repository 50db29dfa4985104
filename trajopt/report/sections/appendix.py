"""The appendices: the verifier's checks, the computing effort, and the commands."""

from collections.abc import Sequence

from trajopt.markup.blocks import (
    CommandGroup,
    Commands,
)
from trajopt.markup.table import Table
from trajopt.markup.text import fixed
from trajopt.report.document import Document
from trajopt.report.evidence import Findings
from trajopt.result import Result


def present_details(document: Document, result: Result, tables: dict[str, Table]) -> None:
    """Write what the verifier checked, and what the solver tried."""
    if result.verdict is not None:
        count, failed = len(result.verdict.checks), len(result.verdict.failures)
        key = "found.checks_failed" if failed else "found.checks"
        document.say(key, document.add_table(tables["checks"]), count=count, failed=failed)
    if result.trajectory is not None:
        document.table(tables["metrics"], tables["metrics"].folded())
    seconds = fixed(result.seconds["total"], 2)
    document.say("found.seconds", document.add_table(tables["effort"]), seconds=seconds)
    if result.candidates:
        document.table(tables["candidates"], count=len(result.candidates))


def list_commands(document: Document, evidence: Sequence[Findings], last: Sequence[str]) -> None:
    """Write the commands that make every saved result again, and `last` the report."""
    grouped: dict[str, list[str]] = {}
    for topic, command in (
        *(pair for each in evidence for pair in each.commands),
        *(("report", command) for command in last),
    ):
        grouped.setdefault(topic, []).append(command)
    entries = [
        CommandGroup(document.words(f"command.{topic}"), commands)
        for topic, commands in grouped.items()
    ]
    versions = ", ".join(f"{name} {number}" for name, number in evidence[0].result.versions.items())
    seeds = document.listed(dict.fromkeys(str(each.result.seed) for each in evidence))
    document.section("reproduction", appendix=True)
    if not last:
        document.say("given_result", versions=versions or "trajopt")
    if entries:
        key = "reproduction" if last else "reproduction_rest"
        document.say(key, seed=seeds, versions=versions or "trajopt")
        document.add(Commands(entries))
    document.end_paragraph()
