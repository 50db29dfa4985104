"""The report as a list of blocks. Headings, equations, figures and tables are numbered as added."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, TypeAlias

from trajopt.figures import NothingToDraw
from trajopt.report.equations import Equation
from trajopt.tables.table import LONG, Table
from trajopt.tables.text import Label, Line, Piece, phrase, pieces
from trajopt.wording import catalogue, say

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Block: TypeAlias = dict[str, Any]
"""Its `kind`, and what the template reads for that kind."""
Value: TypeAlias = Line | float
KEYWORDS = r"\b(WHILE|FOR|DO|IF|THEN|ELSE|REPEAT|UNTIL|RETURN)\b"  # of pseudocode
_UNIT = re.compile(r"^ (?=(?:m|s|rad²)(?![a-z]))")
_TARGETS = {"figure": "fig", "table": "tab", "algorithm": "alg", "equation": "eq"}


@dataclass
class Document:
    """A report in the making. `keep_figure` saves a figure and gives its path, or is `None`."""

    lang: str
    keep_figure: Callable[[str, "Figure"], str] | None
    blocks: list[Block] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    equations: list[Equation] = field(default_factory=list)
    _counts: Counter[str] = field(default_factory=Counter)
    _sentences: list[Piece] = field(default_factory=list)
    _continues: bool = False  # the paragraph goes on from an equation
    _floats: list[Block] = field(default_factory=list)

    def words(self, key: str, /, **values: Value) -> tuple[Piece, ...]:
        """Give the report's wording at `key`. A unit stays on the line of its number."""
        line = phrase(f"report.{key}", self.lang, **values)
        return tuple(_UNIT.sub("\N{NO-BREAK SPACE}", p) if isinstance(p, str) else p for p in line)

    def say(self, key: str, /, **values: Value) -> None:
        """Add the wording at `key` to the paragraph."""
        space = [say("report.space", self.lang)] if self._sentences else []
        self._sentences += [*space, *self.words(key, **values)]

    def end_paragraph(self, *, leads: bool = False) -> None:
        """End the paragraph. Its figures and tables follow, unless it `leads` into a block."""
        if self._sentences:
            kind = "sequel" if self._continues else "paragraph"
            self.blocks.append({"kind": kind, "text": tuple(self._sentences), "leads": leads})
        self._sentences, self._continues = [], False
        if not leads:
            self.blocks += self._floats
            self._floats = []

    def add(self, kind: str, **content: Any) -> None:
        """End the paragraph, and add a block of this kind."""
        self.end_paragraph(leads=True)
        self.blocks.append({"kind": kind, **content})
        self.end_paragraph()

    def section(self, name: str) -> None:
        """Begin a numbered section."""
        self._counts["subsection"] = 0
        self._heading(name, 1, self._next("section"))

    def subsection(self, name: str, **values: Value) -> None:
        """Begin a numbered subsection."""
        self._heading(name, 2, f"{self._counts['section']}.{self._next('subsection')}", **values)

    def equation(self, equation: Equation, **values: Value) -> None:
        """Add a numbered equation, between the wording's `lead` and any `where`."""
        key = f"equation.{equation.name}"
        self.say(f"{key}.lead", **values)
        self.equations.append(equation)
        self.end_paragraph(leads=True)
        label = self._label("equation", equation.name)
        self.blocks.append({"kind": "equation", "equation": equation, "label": label})
        if f"report.{key}.where" in catalogue(self.lang):
            self.say(f"{key}.where", **values)
            self._continues = True

    def figure(
        self, name: str, draw: Callable[..., "Figure"], data: object, **values: Value
    ) -> None:
        """Add a figure and the sentence that names it, if there is anything to draw.

        `name` may end in `.variant`, which tells apart the files of figures with one wording.
        """
        if self.keep_figure is None:
            return
        try:
            figure = draw(data, lang=self.lang)
        except NothingToDraw:
            return
        key, label = f"figure.{name.partition('.')[0]}", self._label("figure", name)
        self.say(f"{key}.lead", ref=label, **values)
        caption = self.words(f"{key}.caption", **values)
        file = self.keep_figure(name.replace(".", "-"), figure)
        self._floats.append({"kind": "figure", "label": label, "caption": caption, "file": file})

    def table(self, table: Table, shown: Table | None = None, /, **values: Value) -> None:
        """Save `table`, and print it with the sentence that names it; or print `shown` for it."""
        self.tables.append(replace(table, name=table.name.replace(".", "-")))
        label, printed = self._label("table", table.name), shown or table
        self.say(f"table.{table.name.partition('.')[0]}", ref=label, **values)
        if len(printed.rows) > LONG:
            more = self.words("abridged", rows=len(table.rows), name=self.tables[-1].name)
            rows = (*printed.rows[: LONG - 2], ("…",) * len(printed.columns), printed.rows[-1])
            printed = replace(printed, rows=rows, note=(*pieces(printed.note), *more))
        self._floats.append({"kind": "table", "label": label, "table": printed})

    def algorithm(self, name: str, steps: Iterable[str], **values: Value) -> None:
        """Add pseudocode. A step is indented by the spaces that its wording begins with."""
        key, label = f"algorithm.{name}", self._label("algorithm", name)
        self.say(f"{key}.lead", ref=label)
        lines = [self.words(f"{key}.{step}", **values) for step in steps]
        caption = self.words(f"{key}.caption")
        self._floats.append(
            {"kind": "algorithm", "label": label, "caption": caption, "lines": lines}
        )

    def _heading(self, name: str, level: int, number: str, **values: Value) -> None:
        self.end_paragraph()
        title = self.words(f"heading.{name}", **values)
        heading = {"level": level, "number": number, "text": title, "appendix": False}
        self.blocks.append({"kind": "heading", **heading})

    def _label(self, kind: str, name: str) -> Label:
        word, number = say(f"report.label.{kind}", self.lang), int(self._next(kind))
        target = f"{_TARGETS[kind]}:{name}"
        target += "" if (uses := self._next(target)) == "1" else f"-{uses}"
        return Label(word, number, target, bracketed=kind == "equation")

    def _next(self, kind: str) -> str:
        self._counts[kind] += 1
        return str(self._counts[kind])


def indented(line: tuple[Piece, ...]) -> tuple[int, Line]:
    """Give the depth of a line of pseudocode, at two spaces a level, and the rest of it."""
    first = str(line[0])
    return (len(first) - len(first.lstrip())) // 2, (first.lstrip(), *line[1:])
