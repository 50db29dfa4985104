"""A table as LaTeX, with the rules of `booktabs`."""

import re
from collections.abc import Iterable, Sequence

from trajopt.markup.table import LONG, Column, Table, is_wide, plain
from trajopt.markup.text import Label, Line, Math, Number, Piece, pieces

_ESCAPES = str.maketrans(
    {
        **{letter: f"\\{letter}" for letter in "$#%&_{}"},
        # After a row's end, a bracket or a star would be read as that command's option.
        **{letter: f"{{{letter}}}" for letter in "[]*"},
        **{
            raised: rf"\textsuperscript{{{digit}}}"
            for raised, digit in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789–", strict=True)
        },
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "'": r"\textquotesingle{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "\N{NO-BREAK SPACE}": "~",
        "→": r"\ensuremath{\to}",
        "−": r"\ensuremath{-}",
        "°": r"\ensuremath{^\circ}",
        "·": r"\ensuremath{\cdot}",
    }
)


def to_latex(table: Table, label: str = "") -> str:
    """Give a table as a LaTeX float, or as a `longtable` if it may break across pages.

    Its `label` is by default `tab:NAME`.
    """
    label = label or f"tab:{table.name}"
    size = table.text_size
    look = rf"\linespread{{1}}\fontsize{{{size:g}}}{{{1.45 * size:.1f}}}\selectfont"
    look += rf"\setlength\tabcolsep{{{0.4 * table.gap:.2f}em}}"
    caption = rf"\caption{{{latex_line(table.caption)}}}\label{{{label}}}"
    columns = "".join(column.align[0] for column in table.columns)
    head = [r"\toprule", _row(map(_heading, table.columns)), r"\midrule"]
    body = [_row(map(latex_line, row)) for row in table.rows]
    note = [rf"\par\smallskip\parbox{{\linewidth}}{{\centering {latex_line(table.note)}}}"]
    note *= bool(table.note)
    if len(table.rows) > LONG:
        lines = [r"\begingroup", look, rf"\begin{{longtable}}{{{columns}}}", caption + r"\\"]
        lines += [*head, r"\endfirsthead", *head, r"\endhead", r"\bottomrule", r"\endfoot", *body]
        lines += [r"\end{longtable}", r"\noindent", *note, r"\par\endgroup"]
    else:
        lines = [r"\begin{table}[!htbp]", r"\centering", caption, r"\smallskip", look]
        lines += [rf"\begin{{tabular}}{{{columns}}}", *head, *body, r"\bottomrule"]
        lines += [r"\end{tabular}", *note, r"\end{table}"]
    return "\n".join(lines) + "\n"


def latex_document(tables: Sequence[Table]) -> str:
    """Give a whole document that inputs each table's file. XeLaTeX compiles it."""
    lines = [r"\documentclass[a4paper]{article}", r"\usepackage[margin=25mm]{geometry}"]
    lines += [r"\usepackage{amsmath,booktabs,longtable}"]
    cells = (line for table in tables for row in ((table.caption,), *table.rows) for line in row)
    if any(table.lang == "zh" for table in tables):
        lines.append(r"\usepackage{ctex}")
    elif any(is_wide(letter) for cell in cells for letter in plain(cell)):
        lines.append(r"\usepackage[scheme=plain]{ctex}")
    lines.append(r"\begin{document}")
    for table in tables:  # waiting floats would be lost behind a long table's pages
        lines += [r"\clearpage"] * (len(table.rows) > LONG) + [rf"\input{{{table.name}}}"]
    return "\n".join([*lines, r"\end{document}", ""])


def _heading(column: Column) -> str:
    lines = list(map(latex_line, column.lines))
    if len(lines) == 1:
        return lines[0]
    stack = r"\\".join(lines)
    return rf"\begin{{tabular}}{{@{{}}{column.align[0]}@{{}}}}{stack}\end{{tabular}}"


def _row(cells: Iterable[str]) -> str:
    return " & ".join(cells) + r" \\"


def latex_line(line: Line) -> str:
    """Give a line as LaTeX, in which its text stays text."""
    return "".join(map(_piece, pieces(line)))


def _piece(piece: Piece) -> str:
    if isinstance(piece, Math):
        return f"${piece.latex}$"
    if isinstance(piece, Label):
        return rf"\ref{{{piece.target}}}".join(part.translate(_ESCAPES) for part in piece.around)
    if isinstance(piece, Number):
        mantissa, exponent = (part.replace("−", "-") for part in piece.parts)
        number = mantissa + (exponent and rf"\times10^{{{exponent}}}")
        if piece.best:
            return rf"$\mathbf{{{number}}}$"
        return f"${number}$" if exponent or "-" in number else number
    parts = re.split(r"(?<=[a-z])'(?=s\b| )", piece)  # an apostrophe; other quotes stay straight
    return re.sub("-(?=-)", "-{}", "'".join(part.translate(_ESCAPES) for part in parts))
