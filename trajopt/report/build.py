"""Joins the gathering, the sections and the typesetting, and writes the report's folder."""

import os
import tempfile
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from trajopt.core.provenance import provenance
from trajopt.figures.saving import SUBFOLDER, render
from trajopt.figures.subjects import problem_of
from trajopt.files.atomic import explained
from trajopt.files.folders import output_folder
from trajopt.files.outputs import check_free, save_output
from trajopt.files.problems import problem_files
from trajopt.files.results import quality
from trajopt.markup.characters import with_characters
from trajopt.markup.latex_report import to_tex
from trajopt.markup.typst_report import typeset
from trajopt.markup.word_report import to_word
from trajopt.problem.problem import Problem
from trajopt.problem.schema import suggest
from trajopt.report.chapters import Chapter, chapters_of_paper, chapters_of_problems
from trajopt.report.commands import Source
from trajopt.report.compose import compose
from trajopt.report.document import Document
from trajopt.report.equations import equations_document
from trajopt.report.evidence import REPORT, Findings, gather, swept
from trajopt.report.outline import MOST_PROBLEMS, TOPICS, Outline, Paper
from trajopt.result import Result
from trajopt.studies.engine.runner import RunOptions, start
from trajopt.tables.saving import table_contents
from trajopt.wording import bad_input, catalogue

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PDF, WORD, LATEX = "report.pdf", "report.docx", "report.tex"
EQUATIONS, COMMANDS = "equations.tex", "commands.txt"
_OWN_FILES = (PDF, WORD, LATEX, EQUATIONS, COMMANDS)
FORMATS = ("pdf", "png")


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
    problem: Problem | Result | Mapping[str, Problem | Result] | Paper,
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
            for its problem: it is saved and reported as it is, with any terms of your own. A paper
            from `load_paper` is written to `folder/<its stem>/report/`, with its own studies.
        lang: "en" or "zh".
        studies: Some of "costs", "planners", "sensitivity", "region" and "robustness".
        studied: Of several problems, the names of those to study; by default the first.
        draw: Whether the report has figures.
        source: For each problem, the file that the last page's commands name; by default a copy.
            For a paper, only its options count.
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
    topics = [topic for topic in TOPICS if topic in studies]
    options = ["--studies", ",".join(topics) or "none"] * (len(topics) < len(TOPICS))
    options += ["--lang", lang] * (lang != "en") + ["--no-figures"] * (not draw)
    job = _Job(root, lang, topics, options, running or {}, on_step)
    sources = [source] if isinstance(source, Source) else source
    if not isinstance(problem, Paper):
        draft = _of_problems(job, _homes(problem, root), sources, studied)
    elif studied is None:
        draft = _of_paper(job, problem, sources[0].options if sources else ())
    else:
        raise bad_input("outline.no_studied", "studied")

    on_step(draft.target)
    contents, evidence = draft.contents, draft.evidence
    document = Document(lang, partial(_keep_figure, contents) if draw else None)
    compose(document, draft.outline, draft.chapters, draft.commands)
    contents[COMMANDS] = "".join(f"{command}\n" for _, command in draft.commands).encode()
    results = tuple(each.result for each in evidence)
    names = ", ".join(result.problem.name for result in results)
    _add_forms(document, draft.outline.title.line(lang) if draft.outline else names, contents)
    digest = provenance(
        results[0].problem,
        options=job.options,
        others=[result.problem.to_data() for result in results[1:]],
        given=[each.result.provenance for each in evidence if not each.is_repeatable],
    )
    save_output(draft.target, "report", contents, digest, min(map(quality, results)))
    skipped = {topic: why for each in evidence for topic, why in each.failures.items()}
    return Report(draft.target / PDF, results, skipped)


class _Job(NamedTuple):
    """What `write_report` was asked. `options` are those of the command that does the same."""

    root: Path
    lang: str
    topics: list[str]
    options: list[str]
    running: RunOptions
    on_step: Callable[[Path], object]


class _Draft(NamedTuple):
    """All that is solved for a report in `target`. Each of the `commands` has its topic."""

    target: Path
    outline: Outline | None
    chapters: list[Chapter]
    evidence: list[Findings]
    commands: list[tuple[str, str]]
    contents: dict[str, bytes]


def _of_problems(
    job: _Job,
    subjects: dict[Path, Problem | Result],
    sources: Sequence[Source] | None,
    studied: Collection[str] | None,
) -> _Draft:
    target, contents = job.root / REPORT, dict[str, bytes]()
    names, first = _studied(studied, [home.name for home in subjects]), next(iter(subjects))
    check_free(target, "report", _OWN_FILES)
    # A file in the report's own folder is an earlier copy, and would go with the earlier report.
    if sources is None or any(each.file.resolve().parent == target.resolve() for each in sources):
        sources = [Source(target / f"{home.name}.toml") for home in subjects]
        for home, each in subjects.items():
            contents |= problem_files(problem_of(each), f"{home.name}.toml")
    evidence = [
        gather(each, home, origin, job.topics * (home.name in names), job.running, job.on_step)
        for (home, each), origin in zip(subjects.items(), sources, strict=True)
    ]
    job.options.extend(["--studied", ",".join(names)] * (names != [first.name]))
    commands = [pair for each in evidence for pair in each.commands]
    if all(each.is_repeatable for each in evidence):  # else it would solve afresh
        others = [each.file for each in sources[1:]]
        commands.append((REPORT, sources[0].command("report", job.options, first, others)))
    return _Draft(
        target, None, chapters_of_problems(evidence, job.lang), evidence, commands, contents
    )


def _of_paper(job: _Job, paper: Paper, options: tuple[str, ...]) -> _Draft:
    home, questions = output_folder(job.root, paper.file), paper.outline.questions
    check_free(home / REPORT, "report", _OWN_FILES)
    evidence: dict[Path, Findings] = {}
    for file in dict.fromkeys(f for q in questions if q.solve for f in paper.files_of(q)):
        asked = {t for q in questions if paper.files_of(q)[:1] == [file] for t in q.studies}
        place, topics = output_folder(job.root, file), [t for t in job.topics if t in asked]
        source = Source(file, options)
        evidence[file] = gather(
            paper.problems[file], place, source, topics, job.running, job.on_step
        )
    commands, sweeps = [pair for each in evidence.values() for pair in each.commands], []
    for question in questions:
        made = []
        for file, sweep in product(paper.files_of(question)[:1], question.sweeps):
            job.on_step(place := output_folder(job.root, file))
            made.append(
                swept(paper.problems[file], sweep, place, Source(file, options), job.running)
            )
        sweeps.append([study for study, _ in made])
        commands += [("sweeps", command) for _, command in made]
    commands.append((REPORT, Source(paper.file, options).command("report", job.options, home)))
    chapters = chapters_of_paper(paper, evidence, sweeps, job.topics, job.lang)
    return _Draft(home / REPORT, paper.outline, chapters, list(evidence.values()), commands, {})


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
