"""What a report is about: its chapters, each with the problems that it presents."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from trajopt.markup.table import Table
from trajopt.problem.problem import Problem
from trajopt.report.evidence import Findings
from trajopt.report.outline import Paper, Question, Sweep
from trajopt.result import Result
from trajopt.studies.study import Study
from trajopt.tables.saving import make_tables


@dataclass(frozen=True, eq=False)
class Case:
    """One solved problem. It has a `number` if there are several, and may have its own `title`."""

    number: int | None
    evidence: Findings
    tables: dict[str, Table]
    title: str = ""

    @property
    def result(self) -> Result:
        return self.evidence.result


@dataclass(frozen=True, eq=False)
class Chapter:
    """The answer to a `question` of an outline, or else to one problem.

    `topics` and `sweeps` are studies of `problem`, its first. `cases` is empty without a solve.
    """

    cases: list[Case]
    problem: Problem | None
    topics: Sequence[str]
    question: Question | None = None
    sweeps: Sequence[tuple[Sweep, Study]] = ()


def chapters_of_problems(evidence: Sequence[Findings], lang: str) -> list[Chapter]:
    """Give a chapter for each problem."""
    cases = _cases(evidence, [""] * len(evidence), lang)
    return [Chapter([case], case.result.problem, list(case.evidence.topics)) for case in cases]


def chapters_of_paper(
    paper: Paper,
    evidence: Mapping[Path, Findings],
    sweeps: Sequence[Sequence[Study]],
    topics: Sequence[str],
    lang: str,
) -> list[Chapter]:
    """Give a chapter for each question, with its `sweeps` and those of its studies in `topics`."""
    titles: dict[Path, str] = {}
    for question in paper.outline.questions:
        for file, entry in zip(paper.files_of(question), question.problems, strict=True):
            titles[file] = titles.get(file) or entry.title.line(lang)
    made = _cases(list(evidence.values()), [titles[file] for file in evidence], lang)
    cases, chapters = dict(zip(evidence, made, strict=True)), []
    for question, studies in zip(paper.outline.questions, sweeps, strict=True):
        files = list(dict.fromkeys(paper.files_of(question)))
        own = [cases[file] for file in files if question.solve]
        asked = [topic for topic in topics if topic in question.studies]
        swept = list(zip(question.sweeps, studies, strict=True))
        chapters.append(
            Chapter(own, paper.problems[files[0]] if files else None, asked, question, swept)
        )
    return chapters


def _cases(evidence: Sequence[Findings], titles: Sequence[str], lang: str) -> list[Case]:
    return [
        Case(number if evidence[1:] else None, each, make_tables(each.result, lang), title)
        for number, (each, title) in enumerate(zip(evidence, titles, strict=True), 1)
    ]
