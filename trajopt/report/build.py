"""Joins the gathering, the sections and the typesetting, and writes the report's folder."""

import os
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from trajopt.core.provenance import provenance
from trajopt.figures.saving import SUBFOLDER, render
from trajopt.figures.subjects import problem_of
from trajopt.files.atomic import explained
from trajopt.files.outputs import check_free, save_output
from trajopt.files.problems import problem_files
from trajopt.files.results import quality
from trajopt.markup.characters import with_characters
from trajopt.markup.latex_report import to_tex
from trajopt.markup.typst_report import typeset
from trajopt.markup.word_report import to_word
from trajopt.problem.problem import Problem
from trajopt.problem.schema import suggest
from trajopt.report.commands import Source
from trajopt.report.document import Document
from trajopt.report.equations import equations_document
from trajopt.report.evidence import REPORT, TOPICS, gather
from trajopt.report.outline import compose
from trajopt.result import Result
from trajopt.studies.engine.runner import RunOptions, start
from trajopt.tables.saving import table_contents
from trajopt.wording import bad_input, catalogue

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PDF, WORD, LATEX = "report.pdf", "report.docx", "report.tex"
EQUATIONS, COMMANDS = "equations.tex", "commands.txt"
FORMATS = ("pdf", "png")
MOST_PROBLEMS = 20


@dataclass(frozen=True)
class Report:
    """A written report. `skipped` gives the reason for each study that refused its problem."""

    pdf: Path
    results: tuple[Result, ...]
    skipped: dict[str, str]

    @property
    def result(self) -> Result:
        """That of the first problem."""
        return self.results[0]


def write_report(
    problem: Problem | Result | Mapping[str, Problem | Result],
    folder: str | os.PathLike[str],
    lang: str = "en",
    *,
    studies: Collection[str] = TOPICS,
    studied: Collection[str] | None = None,
    draw: bool = True,
    source: Source | Sequence[Source] | None = None,
    running: RunOptions | None = None,
    on_step: Callable[[Path], object] = lambda folder: None,
) -> Report:
    """Solve and study problems, and write them up in `folder/report/` as PDF, Word and LaTeX.

    What is saved in `folder` is reused, if the problem and the code are the same.

    Args:
        problem: One, or several by the names of their sub-folders in `folder`. A result may stand
            for its problem: it is saved and reported as it is, with any terms of your own.
        lang: "en" or "zh".
        studies: Some of "costs", "planners", "sensitivity", "region" and "robustness".
        studied: Of several problems, the names of those to study; by default the first.
        draw: Whether the report has figures.
        source: For each problem, the file that the last page's commands name; by default a copy.
        running: Keywords of `RunOptions` for the studies, such as `workers`.
        on_step: Called with the folder of each solve, study or drive, and last of the report.

    Returns:
        The PDF's path and the results. A problem that is not solved is reported too.

    Raises:
        ProblemError: An argument is invalid.
        WriteError: A write fails, or a file of the user's is in the way, such as an edited copy.
    """
    catalogue(lang)
    _check(studies, running or {})
    root = Path(folder)
    root = root if root.name.strip(".") else root.resolve()  # the commands need its name
    subjects, target = _homes(problem, root), root / REPORT
    homes = {home: problem_of(subject) for home, subject in subjects.items()}
    names = _studied(studied, [home.name for home in homes])
    check_free(target, "report", (PDF, WORD, LATEX, EQUATIONS, COMMANDS))
    contents: dict[str, bytes] = {}
    if source is None:
        source = [Source(target / f"{home.name}.toml") for home in homes]
        for home, each in homes.items():
            contents |= problem_files(each, f"{home.name}.toml")
    sources = [source] if isinstance(source, Source) else source
    topics = [topic for topic in TOPICS if topic in studies]
    evidence = [
        gather(subjects[home], home, origin, topics * (home.name in names), running or {}, on_step)
        for home, origin in zip(homes, sources, strict=True)
    ]
    first, *others = homes
    options = ["--studies", ",".join(topics) or "none"] * (len(topics) < len(TOPICS))
    options += ["--studied", ",".join(names)] * (names != [first.name])
    options += ["--lang", lang] * (lang != "en") + ["--no-figures"] * (not draw)
    last = sources[0].command("report", options, first, [each.file for each in sources[1:]])

    on_step(target)
    document = Document(lang, partial(_keep_figure, contents) if draw else None)
    own = [last] * all(each.is_repeatable for each in evidence)  # else it would solve afresh
    compose(document, evidence, own)
    commands = [*(command for each in evidence for _, command in each.commands), *own]
    contents[COMMANDS] = "".join(f"{command}\n" for command in commands).encode()
    _add_forms(document, ", ".join(each.name for each in homes.values()), contents)
    results = tuple(each.result for each in evidence)
    digest = provenance(
        homes[first],
        options=options,
        others=[homes[h].to_data() for h in others],
        given=[each.result.provenance for each in evidence if not each.is_repeatable],
    )
    save_output(target, "report", contents, digest, min(map(quality, results)))
    skipped = {topic: why for each in evidence for topic, why in each.failures.items()}
    return Report(target / PDF, results, skipped)


def _homes(
    problem: Problem | Result | Mapping[str, Problem | Result], root: Path
) -> dict[Path, Problem | Result]:
    """Each problem or result by the folder of its results."""
    if isinstance(problem, Problem | Result):
        return {root: problem}
    if not 2 <= len(problem) <= MOST_PROBLEMS:
        raise bad_input("output.problem_count", limit=MOST_PROBLEMS)
    for name in problem:
        if Path(name).name != name or name.strip(". ").casefold() in ("", REPORT):
            raise bad_input("output.bad_folder_name", name=repr(name), root=root / REPORT)
    return {root / name: each for name, each in problem.items()}


def _studied(asked: Collection[str] | None, names: list[str]) -> list[str]:
    if isinstance(asked, str):
        raise bad_input("output.give_list", "studied", example=names[0])
    for name in asked or ():
        if name not in names:
            raise bad_input(
                "output.no_problem_named", "studied", name=repr(name), hint=suggest(name, names)
            )
    return [name for name in names if name in (asked or names[:1])]


def _add_forms(document: Document, title: str, contents: dict[str, bytes]) -> None:
    contents |= table_contents(document.tables)
    contents[EQUATIONS] = equations_document(document.equations).encode()
    contents[PDF] = _typeset(document, title, contents)
    contents[WORD] = to_word(document.blocks, title, document.lang, contents)
    contents |= with_characters(LATEX, to_tex(document.blocks, document.lang))


def _check(studies: Collection[str], running: RunOptions) -> None:
    if isinstance(studies, str):
        raise bad_input("output.give_list", "studies", example=TOPICS[0])
    for topic in studies:
        if topic not in TOPICS:
            raise bad_input(
                "output.unknown_study", "studies", topic=repr(topic), hint=suggest(topic, TOPICS)
            )
    if running.keys() & {"folder", "terms", "constraints"}:
        raise bad_input("output.bad_running", "running")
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
