"""The outline of a paper: a file that gives its title and its questions, in the team's words."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self, TypeAlias

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, model_validator

from trajopt.errors import ProblemError
from trajopt.files.folders import refuse_shared_folders
from trajopt.files.problems import load
from trajopt.files.text import read_toml
from trajopt.problem.messages import explain
from trajopt.problem.problem import Problem
from trajopt.problem.schema import Count, FieldError, Flag, Name, Number, Schema, suggest
from trajopt.studies.sweeps import planned_sweep
from trajopt.wording import bad_input, bad_value, message_of

TOPICS = ("costs", "planners", "sensitivity", "region", "robustness")
HANDLING = "handling"  # the one study that needs no solve
MOST_QUESTIONS = MOST_PROBLEMS = 20
LONGEST_TEXT = 20_000  # characters
_ESCAPED = re.compile(r"[\b\f]|\r(?!\n)|\t(?:heta|au|imes|an|ext|ilde)")  # as "\theta" is read


class Text(Schema):
    """The team's own words, in one language or in both. A plain string serves for both."""

    en: Annotated[str, Field(max_length=LONGEST_TEXT)] = ""
    zh: Annotated[str, Field(max_length=LONGEST_TEXT)] = ""

    @model_validator(mode="wrap")
    @classmethod
    def _from_string(cls, data: Any, validate: Any) -> Any:
        if not isinstance(data, str | Mapping | Text):
            raise bad_value("outline.text_form")
        text = validate({"en": data, "zh": data} if isinstance(data, str) else data)
        if _ESCAPED.search(text.en + text.zh):
            raise bad_value("outline.backslash")
        return text

    def paragraphs(self, lang: str) -> list[str]:
        """Split at empty lines. Lines join with a space, but not between Chinese characters."""
        found = [""]
        for line in (getattr(self, lang) or self.en or self.zh).splitlines():
            line = "".join(letter for letter in " ".join(line.split()) if letter.isprintable())
            is_wide = found[-1][-1:] > "\u2e7f" and line[:1] > "\u2e7f"
            found[-1] = (found[-1] + " " * (not is_wide) + line).strip()
            found += [""] * (not line)
        return list(filter(None, found))

    def line(self, lang: str) -> str:
        return " ".join(self.paragraphs(lang))


def _not_empty(text: Text) -> Text:
    if not text.line("en"):
        raise bad_value("outline.empty")
    return text


Title: TypeAlias = Annotated[Text, AfterValidator(_not_empty)]


def _listed(value: object) -> object:
    return [value] if isinstance(value, str | Mapping) else value


Listed: TypeAlias = Annotated[tuple[Name, ...], BeforeValidator(_listed)]


class ProblemEntry(Schema):
    """A problem's file, from the outline's folder, and what the paper calls it."""

    file: Name
    title: Text = Text()

    @model_validator(mode="wrap")
    @classmethod
    def _from_string(cls, data: Any, validate: Any) -> Any:
        if not isinstance(data, str | Mapping | ProblemEntry):
            raise bad_value("outline.entry_form")
        return validate({"file": data} if isinstance(data, str) else data)


def _as_table(value: object) -> object:
    """Also take the command line's form, `FIELD=VALUES`."""
    field, is_pair, values = value.partition("=") if isinstance(value, str) else ("", "", "")
    return {field.strip(): values.strip()} if is_pair else value


class Sweep(Schema):
    """The arguments of `trajopt sweep`, and the first field's `name` and `unit` in sentences."""

    vary: Annotated[dict[str, Any], BeforeValidator(_as_table), Field(min_length=1, max_length=2)]
    threshold: Flag = False
    most_gear_changes: Count = 3
    tolerance: Number | None = None
    name: Text = Text()
    unit: Name = ""

    @property
    def fields(self) -> dict[str, Any]:
        """`vary` by dotted fields, which TOML reads as nested tables."""

        def flat(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
            for key, value in table.items():
                is_table = isinstance(value, Mapping)
                yield from flat(value, f"{prefix}{key}.") if is_table else [(prefix + key, value)]

        return dict(flat(self.vary, ""))


class Question(Schema):
    """Its `studies` and `sweeps` are of its first problem. `text` closes its chapter."""

    synonyms: ClassVar[Mapping[str, str]] = {"files": "problems", "question": "wording"}

    title: Title
    wording: Text = Text()
    problems: Annotated[tuple[ProblemEntry, ...], BeforeValidator(_listed)] = ()
    solve: Flag = True
    studies: Annotated[
        Listed, AfterValidator(lambda names: TOPICS if names == ("all",) else names)
    ] = ()
    sweeps: Annotated[tuple[Sweep, ...], BeforeValidator(_listed), Field(max_length=10)] = ()
    text: Text = Text()

    @model_validator(mode="after")
    def _can_be_answered(self) -> Self:
        for study in self.studies:
            if study not in (known := (HANDLING, *TOPICS)):
                hint = suggest(study, known)
                raise FieldError("studies", "output.unknown_study", topic=repr(study), hint=hint)
            if study != HANDLING and not self.solve:
                raise FieldError("studies", "outline.study_needs_solve", study=study)
        if not self.problems and (self.studies or self.sweeps):
            raise FieldError("problems", "outline.needs_problem")
        if self.problems and not (self.solve or self.studies or self.sweeps):
            raise FieldError("studies", "outline.nothing_to_do")
        return self


class Outline(Schema):
    """`abstract` opens the abstract, `background` the analysis, and `evaluation` ends the paper."""

    synonyms: ClassVar[Mapping[str, str]] = {"question": "questions", "name": "title"}

    title: Title
    keywords: Annotated[tuple[Text, ...], BeforeValidator(_listed), Field(max_length=20)] = ()
    abstract: Text = Text()
    background: Text = Text()
    evaluation: Text = Text()
    questions: Annotated[tuple[Question, ...], Field(min_length=1, max_length=MOST_QUESTIONS)]


@dataclass(frozen=True)
class Paper:
    """An `outline` from a `file`, with the problems that it names, by their files."""

    file: Path
    outline: Outline
    problems: dict[Path, Problem]

    def files_of(self, question: Question) -> list[Path]:
        return [_found(self.file, entry) for entry in question.problems]


def load_paper(
    file: str | os.PathLike[str], overrides: Mapping[str, object] | None = None
) -> Paper:
    """Read an outline, and every problem that it names. Nothing is solved.

    Args:
        overrides: New values for dotted fields of all the problems, as for `load`.

    Raises:
        ProblemError: The outline or a problem is faulty. The message names the field and a remedy.
    """
    file = Path(file)
    try:
        outline = Outline.model_validate(read_toml(file))
    except ValidationError as error:
        homes = dict.fromkeys(Outline.model_fields, "")
        raise ProblemError(explain(error, homes), file=file) from None
    problems: dict[Path, Problem] = {}
    for number, question in enumerate(outline.questions):
        for place, entry in enumerate(question.problems):
            field, found = f"questions.{number}.problems.{place}", _found(file, entry)
            if not found.is_file():
                raise bad_input("outline.no_file", field, name=found, file=file)
            if found not in problems:
                problems[found] = load(found, overrides)
            if len(problems) > MOST_PROBLEMS:
                raise bad_input("outline.too_many", field, limit=MOST_PROBLEMS, file=file)
        for place, sweep in enumerate(question.sweeps):
            problem = problems[_found(file, question.problems[0])]
            _check_sweep(problem, sweep, f"questions.{number}.sweeps.{place}", file)
    if not any(question.solve and question.problems for question in outline.questions):
        raise bad_input("outline.nothing_solved", "questions", file=file)
    refuse_shared_folders(Path(), [file, *problems])
    return Paper(file, outline, problems)


def _found(outline: Path, entry: ProblemEntry) -> Path:
    return Path(os.path.normpath(outline.parent / entry.file.replace("\\", "/")))


def _check_sweep(problem: Problem, sweep: Sweep, field: str, file: Path) -> None:
    try:
        if len(sweep.fields) > 2:
            raise bad_input("running.sweep_fields", "vary", count=len(sweep.fields))
        planned_sweep(
            problem, sweep.fields, sweep.threshold, sweep.most_gear_changes, sweep.tolerance
        )
    except ProblemError as error:
        raise ProblemError(message_of(error), field, file=file) from None
