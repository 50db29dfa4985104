"""From blocks to one LaTeX file, for XeLaTeX. It reads only figures and a font beside it."""

import re
from collections.abc import Callable, Sequence
from typing import Any

from trajopt.markup.blocks import (
    KEYWORDS,
    Abstract,
    Algorithm,
    Block,
    Commands,
    Heading,
    NumberedEquation,
    NumberedFigure,
    NumberedList,
    NumberedTable,
    Paragraph,
    References,
    Sequel,
    Title,
    indented,
)
from trajopt.markup.latex import latex_line, to_latex
from trajopt.markup.table import is_wide
from trajopt.wording import say

_PREAMBLE = r"""\usepackage[margin=25mm]{geometry}
\usepackage{amsmath,amssymb,booktabs,longtable,graphicx,float}
\usepackage[font=small,labelfont=bf,labelsep=quad]{caption}
\usepackage[section]{placeins}
\floatstyle{ruled}
\newfloat{algorithm}{htbp}{loa}
\renewcommand{\topfraction}{0.9}
\renewcommand{\bottomfraction}{0.9}
\renewcommand{\textfraction}{0.05}
\renewcommand{\floatpagefraction}{0.8}
\setcounter{totalnumber}{5}
\setlength{\emergencystretch}{3em}
\pagestyle{plain}
% A line of pseudocode: its number, its depth and its text.
\newcommand{\step}[3]{\par\hangindent\dimexpr 2em + 1.5em * #2\relax
  \noindent\makebox[\hangindent][l]{\makebox[1.5em][r]{#1:}}#3}"""


def to_tex(blocks: Sequence[Block], lang: str) -> str:
    """Give the content of `report.tex`."""
    parts, in_appendix = [], False
    for block in blocks:
        if isinstance(block, Heading) and block.appendix and not in_appendix:
            parts.append("\\clearpage\n\\appendix")
            in_appendix = True
        # No empty line about an equation: it would begin a paragraph.
        joint = "\n" if isinstance(block, NumberedEquation | Sequel) else "\n\n"
        parts.append(joint + _WRITERS[type(block)](block))
    body = "".join(parts)
    lines = ["% !TeX program = xelatex", "% Run `xelatex report` twice, for the cross-references."]
    if lang == "zh":
        lines.append(r"\documentclass[a4paper,zihao=5]{ctexart}")
    else:
        lines.append(r"\documentclass[a4paper]{article}")
        lines += [r"\usepackage[scheme=plain]{ctex}"] * any(map(is_wide, body))
    lines += [_PREAMBLE, rf"\floatname{{algorithm}}{{{say('report.label.algorithm', lang)}}}"]
    return "\n".join([*lines, r"\begin{document}" + body, "", r"\end{document}", ""])


def _environment(name: str, *lines: str, options: str = "") -> str:
    return "\n".join([rf"\begin{{{name}}}{options}", *lines, rf"\end{{{name}}}"])


def _caption(block: NumberedFigure | Algorithm) -> str:
    return rf"\caption{{{latex_line(block.caption)}}}\label{{{block.label.target}}}"


def _title(block: Title) -> str:
    title, name = latex_line(block.text), latex_line(block.name)
    return _environment(
        "center", rf"{{\LARGE\bfseries {title}\par}}\medskip", rf"{{\large {name}}}"
    )


def _abstract(block: Abstract) -> str:
    parts = [_environment("center", rf"\large\bfseries {latex_line(block.label)}")]
    parts += map(latex_line, block.paragraphs)
    if block.keywords:
        label = rf"\bigskip\noindent\textbf{{{latex_line(block.keywords_label)}}}"
        parts += [rf"{label}\quad {latex_line(block.keywords)}", r"\clearpage"]
    return "\n\n".join(parts)


def _references(block: References) -> str:
    items = (rf"\item[{{[{n}]}}] {latex_line(line)}" for n, line in enumerate(block.entries, 1))
    return rf"\section*{{{latex_line(block.label)}}}" + "\n" + _environment("enumerate", *items)


def _heading(block: Heading) -> str:
    barrier = "\\FloatBarrier\n" if block.appendix else ""  # a problem's tables stay with it
    return barrier + rf"\{'sub' * (block.level - 1)}section{{{latex_line(block.text)}}}"


def _list(block: NumberedList) -> str:
    return _environment("enumerate", *(rf"\item {latex_line(line)}" for line in block.entries))


def _equation(block: NumberedEquation) -> str:
    lines = block.equation.lines
    formula = _environment("aligned", " \\\\\n".join(lines))
    if len(lines) == 1:
        formula = lines[0].replace("&", "")
    return _environment("equation", formula, options=rf"\label{{{block.label.target}}}")


def _figure(block: NumberedFigure) -> str:
    picture = rf"\includegraphics{{{block.file}}}"
    return _environment("figure", r"\centering", picture, _caption(block), options="[!htbp]")


def _algorithm(block: Algorithm) -> str:
    steps = []
    for number, line in enumerate(block.lines, start=1):
        depth, step = indented(line)
        text = re.sub(KEYWORDS, lambda word: rf"\textbf{{{word[0].lower()}}}", latex_line(step))
        steps.append(rf"\step{{{number}}}{{{depth}}}{{{text}}}")
    return _environment("algorithm", _caption(block), r"\small", *steps, r"\par")


def _commands(block: Commands) -> str:
    lines = []
    for entry in block.entries:
        lines.append(rf"\medskip\noindent {latex_line(entry.title)}\par\nopagebreak")
        for command in entry.commands:
            text = latex_line(command).replace("/", r"/\allowbreak{}")
            lines.append(rf"{{\footnotesize\ttfamily\raggedright\hangindent 2em {text}\par}}")
    return "\n".join(lines)


_WRITERS: dict[type[Block], Callable[[Any], str]] = {
    Title: _title,
    Abstract: _abstract,
    References: _references,
    Heading: _heading,
    Paragraph: lambda block: latex_line(block.text),
    Sequel: lambda block: latex_line(block.text),
    NumberedList: _list,
    NumberedEquation: _equation,
    NumberedFigure: _figure,
    NumberedTable: lambda block: to_latex(block.table, block.label.target).rstrip(),
    Algorithm: _algorithm,
    Commands: _commands,
}
