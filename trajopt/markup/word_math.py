"""Mathematics as Word's own editable equations (Office Math Markup)."""

from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import Any

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from trajopt.markup.notation import ACCENTS, FUNCTIONS, SPACES, Node, parse

_GAPS = {",": "\u2009", ";": "\u2005", "quad": "\u2003", "qquad": "\u2003\u2003"}
_BRACKETS = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖"}
_SCRIPTS = {"_": "sub", "^": "sup"}
_LARGE = ("∫", "∑")
_AFTER_A_TERM = ("+", "-", "=", ",", "≤", "≥")  # where the operand of a large operator ends
_LOOKS = {"mathrm": {"sty": "p"}, "operatorname": {"sty": "p"}, "boldsymbol": {"sty": "bi"}}
_SCRIPT = str.maketrans(ascii_uppercase, "𝒜ℬ𝒞𝒟ℰℱ𝒢ℋℐ𝒥𝒦ℒℳ𝒩𝒪𝒫𝒬ℛ𝒮𝒯𝒰𝒱𝒲𝒳𝒴𝒵")

Look = dict[str, str]


def inline_math(latex: str) -> Any:
    """Give the element of a formula that stands in a line of text."""
    return _tag("oMath", *_row(parse(latex), {}))


def display_math(lines: Sequence[str]) -> Any:
    """Give the element of an equation that stands alone, with its lines centred."""
    rows = [_row(parse(line), {}) for line in lines]
    content = rows[0] if len(rows) == 1 else [_tag("eqArr", *(_tag("e", *row) for row in rows))]
    return _tag("oMathPara", _tag("oMath", *content))


def _row(nodes: Sequence[Node], look: Look) -> list[Any]:
    return list(_terms([node for node in _bracketed(nodes) if node.text != "&"], look))


def _bracketed(nodes: Sequence[Node]) -> list[Node]:
    """Make one node of each pair of brackets, as Word sizes them to their content."""
    levels: list[list[Node]] = [[]]
    for node in nodes:
        if len(levels) > 1 and node.text == _BRACKETS[levels[-1][0].text]:
            opening, *inner = levels.pop()
            levels[-1].append(Node(opening.text, True, (tuple(inner),)))
        elif node.text in _BRACKETS and not node.command:
            levels.append([node])
        else:
            levels[-1].append(node)
    return [node for level in levels for node in level]


def _terms(nodes: list[Node], look: Look) -> Iterator[Any]:
    """Give the elements of each node with its subscript and superscript."""
    while nodes:
        base, scripts = nodes.pop(0), {}
        while nodes and nodes[0].text in _SCRIPTS:
            script = nodes.pop(0)
            scripts[_SCRIPTS[script.text]] = _row(script.arguments[0], look)
        limits = [_tag(name, *scripts[name]) for name in sorted(scripts)]
        if base.text in _LARGE:
            ends = (i for i, n in enumerate(nodes) if not n.command and n.text in _AFTER_A_TERM)
            end = next(ends, len(nodes))
            hidden = {f"{name}Hide": "1" for name in ("sub", "sup") if name not in scripts}
            limits = [_tag(name, *scripts.get(name, ())) for name in ("sub", "sup")]
            operand, nodes = _tag("e", *_terms(nodes[:end], look)), nodes[end:]
            yield _tag("nary", _properties("naryPr", chr=base.text, **hidden), *limits, operand)
        elif scripts:
            kind = "s" + "".join(name.capitalize() for name in sorted(scripts))
            yield _tag(kind, _tag("e", *_node(base, look)), *limits)
        else:
            yield from _node(base, look)


def _node(node: Node, look: Look) -> list[Any]:
    text, command, arguments = node
    if not command:
        return [_run({"-": "−", "*": "∗"}.get(text, text), look)]
    if text in FUNCTIONS:
        return [_run(text + _GAPS[","], {"sty": "p"})]
    if text in SPACES:
        return [_run(_GAPS[text], {"nor": "1"})]
    if text == "mathcal":
        return [_run(inner.text.translate(_SCRIPT), {"sty": "p"}) for inner in arguments[0]]
    if text in _LOOKS:
        if all(not inner.command for inner in arguments[0]):
            return [_run("".join(inner.text for inner in arguments[0]), _LOOKS[text])]
        return _row(arguments[0], _LOOKS[text])
    first, *rest = (_row(argument, look) for argument in arguments)
    if text == "frac":
        return [_tag("f", _tag("num", *first), _tag("den", *rest[0]))]
    if text == "sqrt":
        return [_tag("rad", _properties("radPr", degHide="1"), _tag("deg"), _tag("e", *first))]
    if text in ACCENTS:
        return [_tag("acc", _properties("accPr", chr=ACCENTS[text]), _tag("e", *first))]
    return [_tag("d", _properties("dPr", begChr=text, endChr=_BRACKETS[text]), _tag("e", *first))]


def _run(text: str, look: Look) -> Any:
    letters = _tag("t")
    letters.text = text
    letters.set(qn("xml:space"), "preserve")
    font = OxmlElement("w:rPr")
    font.append(OxmlElement("w:rFonts", {qn(f"w:{k}"): "Cambria Math" for k in ("ascii", "hAnsi")}))
    return _tag("r", *([_properties("rPr", **look)] if look else ()), font, letters)


def _properties(name: str, **values: str) -> Any:
    return _tag(name, *(OxmlElement(f"m:{k}", {qn("m:val"): v}) for k, v in values.items()))


def _tag(name: str, *children: Any) -> Any:
    element = OxmlElement(f"m:{name}")
    element.extend(children)
    return element
