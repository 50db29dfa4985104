"""The report as a list of blocks. Headings, equations, figures and tables are numbered as added."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from string import ascii_uppercase
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from trajopt.core.equation import Equation
from trajopt.figures import NothingToDraw
from trajopt.markup.blocks import (
    Algorithm,
    Block,
    Heading,
    NumberedEquation,
    NumberedFigure,
    NumberedTable,
    Paragraph,
    Sequel,
    Words,
)
from trajopt.markup.table import LONG, Table
from trajopt.markup.text import Label, Line, Piece, joined, phrase, pieces, rounded
from trajopt.wording import catalogue, say

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Value: TypeAlias = Line | float
Draw: TypeAlias = Callable[..., "Figure"]
_UNIT = re.compile(r"^ (?=(?:m|s|rad²)(?![a-z]))")
_TARGETS = {"figure": "fig", "table": "tab", "algorithm": "alg", "equation": "eq"}


class CaseName(NamedTuple):
    """What a paper calls a problem, and the `question` that it belongs to."""

    own: Words
    question: Words


class Deferred(NamedTuple):
    """A table for the appendix. The text cites its `stand_in` until it has a number."""

    case: int | None
    table: Table
    shown: Table | None
    stand_in: Label


@dataclass
class Document:
    """A report in the making. `keep_figure` saves a figure and gives its path, or is `None`."""

    lang: str
    keep_figure: Callable[[str, "Figure"], str] | None
    blocks: list[Block] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    equations: list[Equation] = field(default_factory=list)
    names: dict[int, CaseName] = field(default_factory=dict)  # by default "case 1", and so on
    cited: list[str] = field(default_factory=list)
    deferred: list[Deferred] = field(default_factory=list)
    _case: int | None = None
    _section: str = ""
    _counts: Counter[str] = field(default_factory=Counter)
    _sentences: list[Piece] = field(default_factory=list)
    _continues: bool = False  # the paragraph goes on from an equation
    _floats: list[Block] = field(default_factory=list)
    _to_cite: list[Label] = field(default_factory=list)

    @contextmanager
    def about(self, case: int | None) -> Iterator[None]:
        """Within the block, captions and files name this one of several problems."""
        self._case = case
        yield
        self._case = None

    def words(self, key: str, /, **values: Value) -> Words:
        """Give the report's wording at `key`. A unit stays on the line of its number."""
        works = re.findall(r"\{cite_(\w+)\}", catalogue(self.lang)[f"report.{key}"])
        line = phrase(
            f"report.{key}", self.lang, **values, **{f"cite_{w}": self.cite(w) for w in works}
        )
        return tuple(_UNIT.sub("\N{NO-BREAK SPACE}", p) if isinstance(p, str) else p for p in line)

    def cite(self, work: str) -> str:
        """Give the mark of one of the `REFERENCES`. They are numbered as they are first cited."""
        self.cited += [work] * (work not in self.cited)
        return say("report.citation", self.lang, number=self.cited.index(work) + 1)

    def quote(self, paragraphs: Iterable[str]) -> None:
        """Add the team's own paragraphs, as they are."""
        for paragraph in paragraphs:
            self.end_paragraph()
            self.blocks.append(Paragraph((paragraph,)))

    def listed(self, entries: Iterable[Line], *, with_and: bool = False) -> Words:
        """Join the entries with the language's commas, and perhaps the last with an "and"."""
        comma, lines = say("study.comma", self.lang), list(entries)
        if with_and and lines[1:]:
            return self.words("listed_last", others=joined(lines[:-1], comma), last=lines[-1])
        return joined(lines, comma)

    def say(self, key: str, /, *shown: Label | None, **values: Value) -> None:
        """Add the wording at `key` to the paragraph. Its `{refs}` cites what is `shown`."""
        labels = [label for label in shown if label]
        refs = self.words("refs", labels=self.listed(labels)) if labels else ()
        self.put(self.words(key, refs=refs, **values))

    def put(self, *sentences: Line) -> None:
        """Add sentences that are worded already to the paragraph."""
        for sentence in sentences:
            space = [say("report.space", self.lang)] if self._sentences else []
            self._sentences += [*space, *pieces(sentence)]

    def end_paragraph(self, *, leads: bool = False) -> None:
        """End the paragraph. Its figures and tables follow, unless it `leads` into a block."""
        if self._to_cite and not leads:
            cited, self._to_cite = self._to_cite, []
            labels = [one.stand_in for one in self._in_order() if one.stand_in in cited]
            self.say("in_appendix", labels=self.listed(labels))
        if self._sentences:
            kind = Sequel if self._continues else Paragraph
            self.blocks.append(kind(tuple(self._sentences), leads))
        self._sentences, self._continues = [], False
        if not leads:
            self.blocks += self._floats
            self._floats = []

    def add(self, block: Block) -> None:
        """End the paragraph, and add a block."""
        self.end_paragraph(leads=True)
        self.blocks.append(block)
        self.end_paragraph()

    def section(self, name: str, /, *, appendix: bool = False, **values: Value) -> None:
        """Begin a numbered section, or a lettered appendix."""
        self._counts["subsection"] = 0
        count = self._next("appendix" if appendix else "section")
        self._section = ascii_uppercase[count - 1] if appendix else str(count)
        self._heading(1, self._section, self.words(f"heading.{name}", **values))

    def subsection(self, name: str, /, *, titled: bool = False, **values: Value) -> None:
        """Begin a numbered subsection. One that is `titled` names the problem that it is about."""
        number = f"{self._section}.{self._next('subsection')}"
        title = self.words(f"heading.{name}", **values)
        self._heading(2, number, self._titled(title) if titled else title)

    def equation(self, equation: Equation, **values: Value) -> None:
        """Add a numbered equation, between the wording's `lead` and any `where`."""
        key = f"equation.{equation.name}"
        self.say(f"{key}.lead", **values)
        self.equations.append(equation)
        self.end_paragraph(leads=True)
        label = self._label("equation", equation.name)
        self.blocks.append(NumberedEquation(label, equation))
        if f"report.{key}.where" in catalogue(self.lang):
            self.say(f"{key}.where", **values)
            self._continues = True

    def add_figure(
        self, name: str, draw: Draw, data: object, close: bool = False, **values: Value
    ) -> Label | None:
        """Add a figure after this paragraph, if there is anything to draw, for a sentence to cite.

        `name` may end in `.variant`, which tells apart the files of figures with one wording.
        With `close`, a large scene is drawn only as its close-up.
        """
        if self.keep_figure is None:
            return None
        try:
            figure = draw(data, lang=self.lang, whole=not close, titled=False)
        except NothingToDraw:
            return None
        label = self._label("figure", self._stem(name))
        caption = self._titled(self.words(f"figure.{name.partition('.')[0]}.caption", **values))
        file = self.keep_figure(label.target.partition(":")[2], figure)
        self._floats.append(NumberedFigure(label, caption, file))
        return label

    def figure(self, name: str, draw: Draw, data: object, **values: Line) -> None:
        """Add a figure and the sentence that names it, if there is anything to draw."""
        if label := self.add_figure(name, draw, data, False, **values):
            self.say(f"figure.{name.partition('.')[0]}.lead", ref=label, **values)

    def file_table(self, table: Table) -> str:
        """Save `table` among the report's files, and give its name there."""
        name = self._stem(table.name)
        if (count := self._next(f"file:{name}")) > 1:
            name += f"-{count}"
        self.tables.append(replace(table, name=name, caption=self._titled(table.caption)))
        return name

    def defer(self, table: Table, shown: Table | None = None) -> None:
        """Keep a table for the appendix, and cite it at the end of this paragraph.

        One that another case has there too only gets a file.
        """
        content = table.name, table.columns, table.rows
        alike = (
            d for d in self.deferred if (d.table.name, d.table.columns, d.table.rows) == content
        )
        if kept := next(alike, None):
            self.file_table(table)
        else:
            stand_in = Label(say("report.label.table", self.lang), 0, str(len(self.deferred)))
            self.deferred.append(kept := Deferred(self._case, table, shown, stand_in))
        self._to_cite.append(kept.stand_in)

    def add_deferred(self) -> None:
        """Print the deferred tables, case by case, and put their numbers into the text."""
        labels: dict[Piece, Piece] = {}
        for case, table, shown, stand_in in self._in_order():
            with self.about(case):
                labels[stand_in] = self.add_table(table, shown)
        self.end_paragraph()
        for index, block in enumerate(self.blocks):
            if isinstance(block, Paragraph):
                text = tuple(labels.get(piece, piece) for piece in block.text)
                self.blocks[index] = replace(block, text=text)

    def add_table(self, table: Table, shown: Table | None = None) -> Label:
        """Save `table`, and print it or else `shown` after this paragraph. Gives its label."""
        name, printed = self.file_table(table), shown or table
        if len(printed.rows) > LONG:
            rows = (*printed.rows[: LONG - 2], ("…",) * len(printed.columns), printed.rows[-1])
            printed = replace(printed, rows=rows)
        if len(printed.rows) * len(printed.columns) < len(table.rows) * len(table.columns):
            more = self.words("abridged", rows=len(table.rows), name=name)
            printed = replace(printed, note=(*pieces(printed.note), *more))
        label, printed = self._label("table", name), replace(printed, name=name)
        printed = replace(printed, caption=self._titled(printed.caption))
        self._floats.append(NumberedTable(label, printed))
        return label

    def table(self, table: Table, shown: Table | None = None, /, **values: Value) -> None:
        """Add a table and the sentence that names it."""
        label = self.add_table(table, shown)
        self.say(f"table.{table.name.partition('.')[0]}", ref=label, **values)

    def algorithm(self, name: str, steps: Iterable[str], **values: Value) -> None:
        """Add pseudocode. A step is indented by the spaces that its wording begins with."""
        key, label = f"algorithm.{name}", self._label("algorithm", name)
        self.say(f"{key}.lead", ref=label)
        lines = [self.words(f"{key}.{step}", **values) for step in steps]
        caption = self.words(f"{key}.caption")
        self._floats.append(Algorithm(label, caption, lines))

    def cases(self, numbers: Sequence[int]) -> Line:
        """Name some of the problems, such as "cases 1, 3" or "Question 2"."""
        if self.names:
            rest = {name.question for n, name in self.names.items() if n not in numbers}
            named = (self.names[number] for number in numbers)
            return self.listed(
                dict.fromkeys(n.own if n.question in rest else n.question for n in named)
            )
        key = "cases" if len(numbers) > 1 else "case"
        return self.words(key, numbers=self.listed(map(str, numbers)))

    def span(self, values: Iterable[float | None], unit: str = "") -> Line:
        """Give the range of the known values, or one value if its ends print alike."""
        known, after = [value for value in values if value is not None], unit and f"\xa0{unit}"
        low, high = ((rounded(pick(known, default=None)), after) for pick in (min, max))
        return self.words("span.same" if low == high else "span.range", low=low, high=high)

    def _in_order(self) -> list[Deferred]:
        return sorted(self.deferred, key=lambda one: one.case or 0)

    def _titled(self, text: Line) -> Words:
        if self._case is None:
            return pieces(text)
        short = self.words("several.short", number=self._case)
        name = self.names[self._case].own if self.names else short
        return self.words("several.titled", title=text, name=name)

    def _stem(self, name: str) -> str:
        return ("" if self._case is None else f"case{self._case}-") + name.replace(".", "-")

    def _heading(self, level: int, number: str, title: Words) -> None:
        self.end_paragraph()
        self.blocks.append(Heading(level, number, title, appendix=self._section.isalpha()))

    def _label(self, kind: str, name: str) -> Label:
        word, number = say(f"report.label.{kind}", self.lang), self._next(kind)
        target = f"{_TARGETS[kind]}:{name}"
        target += "" if (uses := self._next(target)) == 1 else f"-{uses}"
        return Label(word, number, target, bracketed=kind == "equation")

    def _next(self, kind: str) -> int:
        self._counts[kind] += 1
        return self._counts[kind]
