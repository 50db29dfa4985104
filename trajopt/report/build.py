"""Joins the gathering, the sections and the typesetting, and writes the report's folder."""

import os
import tempfile
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from trajopt.core.provenance import provenance
from trajopt.errors import ProblemError
from trajopt.figures.saving import SUBFOLDER, render
from trajopt.files.atomic import explained
from trajopt.files.outputs import check_free, save_output
from trajopt.files.problems import to_toml
from trajopt.files.results import quality
from trajopt.problem.problem import Problem
from trajopt.problem.schema import suggest
from trajopt.report.commands import Source
from trajopt.report.document import Document
from trajopt.report.equations import equations_document
from trajopt.report.evidence import REPORT, TOPICS, Evidence, gather
from trajopt.report.latex import to_tex
from trajopt.report.sections.findings import present_findings
from trajopt.report.sections.method import explain_method
from trajopt.report.sections.modelling import describe_problem, state_assumptions, state_model
from trajopt.report.sections.solution import present_solution, summarize
from trajopt.report.typesetting import typeset
from trajopt.report.word import to_word
from trajopt.result import Result
from trajopt.studies.engine.runner import RunOptions, start
from trajopt.tables.saving import make_tables, table_contents
from trajopt.wording import catalogue

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PDF, WORD, LATEX = "report.pdf", "report.docx", "report.tex"
EQUATIONS, COMMANDS = "equations.tex", "commands.txt"
FORMATS = ("pdf", "png")


@dataclass(frozen=True)
class Report:
    """A written report. `skipped` gives the reason for each study that refused the problem."""

    pdf: Path
    result: Result
    skipped: dict[str, str]


def write_report(
    problem: Problem,
    folder: str | os.PathLike[str],
    lang: str = "en",
    *,
    studies: Collection[str] = TOPICS,
    draw: bool = True,
    source: Source | None = None,
    running: RunOptions | None = None,
) -> Report:
    """Solve and study a problem, and write it up as `folder/report/report.pdf`.

    What is saved in `folder` is reused, if the problem and the code are the same.

    Args:
        lang: "en" or "zh".
        studies: Some of "costs", "planners", "sensitivity", "region" and "robustness".
        draw: Whether the report has figures.
        source: The problem file that the last page's commands name; by default a saved copy.
        running: Keywords of `RunOptions` for the studies, such as `workers`.

    Returns:
        The PDF's path and the result. A problem that is not solved still gets its report.

    Raises:
        ProblemError: An argument is invalid.
        WriteError: A write fails, or a file of the user's is in the way.
    """
    catalogue(lang)
    _check(studies, running or {})
    home = Path(folder)
    home = home if home.name.strip(".") else home.resolve()  # the commands need its name
    target = home / REPORT
    check_free(target, "report", (PDF, WORD, LATEX, EQUATIONS, COMMANDS))
    contents: dict[str, bytes] = {}
    if source is None:
        source = Source(target / f"{home.name}.toml")
        contents[source.file.name] = to_toml(problem).encode()
    topics = [topic for topic in TOPICS if topic in studies]
    evidence = gather(problem, home, source, topics, running or {})
    options = ["--studies", ",".join(topics) or "none"] * (len(topics) < len(TOPICS))
    options += ["--lang", lang] * (lang != "en") + ["--no-figures"] * (not draw)
    evidence.commands.append(("report", source.command("report", options, home)))

    document = Document(lang, partial(_keep_figure, contents) if draw else None)
    compose(document, evidence)
    contents |= table_contents(document.tables)
    contents[EQUATIONS] = equations_document(document.equations).encode()
    contents[COMMANDS] = "".join(f"{command}\n" for _, command in evidence.commands).encode()
    contents[PDF] = _typeset(document, problem.name, contents)
    contents[WORD] = to_word(document.blocks, problem.name, lang, contents)
    contents[LATEX] = to_tex(document.blocks, lang).encode()
    digest = provenance(problem, options=options)
    save_output(target, "report", contents, digest, quality(evidence.result))
    return Report(target / PDF, evidence.result, evidence.failures)


def compose(document: Document, evidence: Evidence) -> None:
    """Add every section of the report to the document, in order."""
    result = evidence.result
    tables = make_tables(result, document.lang)
    summarize(document, evidence)
    describe_problem(document, result, tables)
    state_assumptions(document, result)
    state_model(document, result)
    explain_method(document, result)
    present_solution(document, result, tables)
    present_findings(document, evidence)
    _reproduction(document, evidence)


def _check(studies: Collection[str], running: RunOptions) -> None:
    if isinstance(studies, str):
        raise ProblemError(f'studies: give a list, such as ["{TOPICS[0]}"]')
    for topic in studies:
        if topic not in TOPICS:
            raise ProblemError(f"studies: unknown study {topic!r}; {suggest(topic, TOPICS)}")
    if running.keys() & {"folder", "terms", "constraints"}:
        raise ProblemError("running: a report takes no `folder`, `terms` or `constraints` there")
    with start(running):  # checks the keywords, and starts nothing
        pass


def _typeset(document: Document, title: str, contents: dict[str, bytes]) -> bytes:
    """Give the PDF. Typst reads figures from files, so they pass through a temporary folder."""
    with explained(Path(tempfile.gettempdir(), PDF)), tempfile.TemporaryDirectory() as root:
        Path(root, SUBFOLDER).mkdir()
        for name, content in contents.items():
            if name.endswith(".pdf"):
                Path(root, name).write_bytes(content)
        return typeset(document.blocks, title, document.lang, Path(root))


def _keep_figure(contents: dict[str, bytes], name: str, figure: "Figure") -> str:
    for kind in FORMATS:
        contents[f"{SUBFOLDER}/{name}.{kind}"] = render(figure, kind)
    return f"{SUBFOLDER}/{name}.pdf"


def _reproduction(document: Document, evidence: Evidence) -> None:
    grouped: dict[str, list[str]] = {}
    for topic, command in evidence.commands:
        grouped.setdefault(topic, []).append(command)
    entries = [
        {"title": document.words(f"command.{topic}"), "commands": commands}
        for topic, commands in grouped.items()
    ]
    versions = ", ".join(f"{name} {number}" for name, number in evidence.result.versions.items())
    document.section("reproduction")
    document.say("reproduction", seed=evidence.result.seed, versions=versions or "trajopt")
    document.add("commands", entries=entries)
