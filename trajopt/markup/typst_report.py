"""From blocks to a PDF, through Typst. All text reaches the template as data."""

import json
from collections.abc import Iterable, Sequence
from importlib import resources
from pathlib import Path
from typing import Any, cast

import pylopdf_fonts_zh_cn
import typst

from trajopt.core.equation import Equation
from trajopt.markup.blocks import Block, CommandGroup
from trajopt.markup.characters import with_missing_named
from trajopt.markup.notation import FUNCTIONS, SPACES, Node, parse
from trajopt.markup.table import Table
from trajopt.markup.text import Label, Line, Math, Number, Piece, pieces

_CALLS = {
    "_": "_({})",
    "^": "^({})",
    "&": "&",
    "frac": "frac({},{})",
    "sqrt": "sqrt({})",
    "mathcal": "cal({})",
    "boldsymbol": "bold({})",
    "dot": "dot({})",
    "ddot": "dot.double({})",
    "hat": "hat({})",
    "bar": "macron({})",
    "tilde": "tilde({})",
    **SPACES,
    **{name: name for name in FUNCTIONS},
}
_CHARACTERS = {"-": "−", "*": "∗", **{letter: f"\\{letter}" for letter in "()[]{},;/"}}


def typeset(blocks: Sequence[Block], title: str, lang: str, root: Path, **options: Any) -> bytes:
    """Give the PDF of the blocks. Figures are read from under `root`. No system font is used."""
    data = {"title": title, "lang": lang, "blocks": [_encoded(block) for block in blocks]}
    fonts: list[Any] = [pylopdf_fonts_zh_cn.serif_path().parent]
    compiler = typst.Compiler(
        (resources.files(__package__) / "template.typ").read_bytes(),
        root=root,
        font_paths=fonts,
        ignore_system_fonts=True,
        sys_inputs={"report": json.dumps(data)},
    )
    return cast(bytes, compiler.compile(**options))


def typst_math(latex: str) -> str:
    """Translate LaTeX into Typst's mathematics."""
    return _nodes(parse(latex))


def _nodes(nodes: Iterable[Node]) -> str:
    source = ""
    for part in map(_node, nodes):
        source += " " * (source[-1:].isalnum() and part[0].isalnum()) + part
    return source


def _node(node: Node) -> str:
    if not node.command:
        return _CHARACTERS.get(node.text, node.text)
    if node.text in ("mathrm", "operatorname"):
        letters = "".join(inner.text for inner in node.arguments[0])
        call = "upright" if node.text == "mathrm" else "op"
        return f'{call}("{letters}")' if len(letters) > 1 else f"{call}({letters})"
    return _CALLS[node.text].format(*map(_nodes, node.arguments))


def _encoded(value: Any) -> Any:
    """Tuples are lines of text."""
    match value:
        case Equation():
            return " \\ ".join(map(typst_math, value.lines))
        case Table():
            return {
                "caption": _line(value.caption),
                "heading": [list(map(_line, column.lines)) for column in value.columns],
                "aligns": [column.align for column in value.columns],
                "rows": [list(map(_line, row)) for row in value.rows],
                "note": _line(value.note),
                "size": value.text_size,
            }
        case Label():
            return f"({value.number})" if value.bracketed else str(value)
        case tuple():
            return _line(value)
        case list():
            return list(map(_encoded, value))
        case Block() | CommandGroup():
            fields = {name: _encoded(field) for name, field in vars(value).items()}
            return {"kind": type(value).__name__, **fields}
    return value


def _line(line: Line) -> list[Any]:
    return list(map(_piece, pieces(line)))


def _piece(piece: Piece) -> Any:
    if isinstance(piece, Math):
        return {"math": typst_math(piece.latex)}
    if isinstance(piece, Number):
        return {"number": piece.parts, "best": piece.best}
    return with_missing_named(str(piece))
