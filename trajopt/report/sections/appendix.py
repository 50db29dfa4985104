"""The appendices: the verifier's checks, the long tables, and the commands."""

from collections.abc import Sequence

from trajopt.markup.blocks import (
    CommandGroup,
    Commands,
)
from trajopt.report.chapters import Case
from trajopt.report.document import Document
from trajopt.result import Result


def present_details(document: Document, cases: Sequence[Case]) -> None:
    """Write what the verifier checked. The checks are printed once, and where any failed."""
    judged = [(case, case.result.verdict) for case in cases if case.result.verdict]
    shown = [case for case, verdict in judged if verdict.failures] or [c for c, _ in judged[:1]]
    for case, verdict in judged:
        with document.about(case.number):
            if case not in shown:
                document.file_table(case.tables["checks"])
                continue
            if case.number:
                document.say("only", cases=document.cases([case.number]))
            count, failed = len(verdict.checks), len(verdict.failures)
            key = "found.checks_failed" if failed else "found.checks"
            document.say(key, document.add_table(case.tables["checks"]), count=count, failed=failed)
    if others := len(judged) - len(shown):
        document.say("found.others_pass", count=others)
    for case in cases:
        with document.about(case.number):
            for name in filter(case.tables.get, ("metrics", "room", "effort", "candidates")):
                document.file_table(case.tables[name])
    document.say("found.in_files")


def print_deferred(document: Document) -> None:
    """Write the appendix of the tables that the main text can do without."""
    if not document.deferred:
        return
    document.section("tables", appendix=True)
    document.say("deferred")
    document.end_paragraph(leads=True)
    document.add_deferred()


def list_commands(
    document: Document, results: Sequence[Result], commands: Sequence[tuple[str, str]]
) -> None:
    """Write the commands that make every saved result again, each under its topic."""
    grouped: dict[str, list[str]] = {}
    for topic, command in commands:
        grouped.setdefault(topic, []).append(command)
    last = "report" in grouped
    entries = [
        CommandGroup(document.words(f"command.{topic}"), commands)
        for topic, commands in grouped.items()
    ]
    versions = ", ".join(f"{name} {number}" for name, number in results[0].versions.items())
    seeds = document.listed(dict.fromkeys(str(result.seed) for result in results))
    document.section("reproduction", appendix=True)
    if not last:
        document.say("given_result", versions=versions or "trajopt")
    if entries:
        key = "reproduction" if last else "reproduction_rest"
        document.say(key, seed=seeds, versions=versions or "trajopt")
        document.add(Commands(entries))
    document.end_paragraph()
