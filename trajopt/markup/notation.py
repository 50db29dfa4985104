"""Reads the part of LaTeX in which symbols and equations are written.

Each is written once. LaTeX gets it as it is, and the other formats get it from this tree.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

CHARACTERS = dict(
    pair.split(":")
    for pair in (
        *("beta:β", "delta:δ", "theta:θ", "kappa:κ", "lambda:λ", "rho:ρ", "sigma:σ", "tau:τ"),
        *("xi:ξ", "chi:χ", "eta:η", "omega:ω", "varepsilon:ε", "Delta:Δ"),
        *(
            "alpha:α",
            "gamma:γ",
            "mu:μ",
            "pi:π",
            "psi:ψ",
            "varphi:φ",
            "cdot:⋅",
            "approx:≈",
            "circ:∘",
        ),
        *("le:≤", "ge:≥", "in:∈", "subseteq:⊆", "Rightarrow:⇒", "exists:∃"),
        *("times:×", "pm:±", "int:∫", "sum:∑", "partial:∂", "dots:…", "top:⊤", "|:‖", "{:{", "}:}"),
    )
)
FUNCTIONS = ("sin", "cos", "tan", "min", "max")
SPACES = {",": "thin", ";": "thick", "quad": "quad", "qquad": "wide"}
ACCENTS = {"dot": "\u0307", "ddot": "\u0308", "hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}
_ARGUMENTS = {"frac": 2} | dict.fromkeys(
    ("_", "^", "sqrt", "mathrm", "mathcal", "boldsymbol", "operatorname", *ACCENTS), 1
)
_TOKEN = re.compile(r"\\[A-Za-z]+|\\.|\d+(?:\.\d+)?|\S")


class Node(NamedTuple):
    """A character or a number; or a `command`, such as `frac` or `_`, with its arguments."""

    text: str
    command: bool = False
    arguments: tuple[tuple["Node", ...], ...] = ()


class Span(NamedTuple):
    """Characters that are set alike."""

    text: str
    italic: bool = False
    script: Literal["", "_", "^"] = ""


def parse(latex: str) -> tuple[Node, ...]:
    """Read LaTeX into a tree. Raises `ValueError` for a command that is not in the notation."""
    return _group(iter(_TOKEN.findall(latex)))


def _group(tokens: Iterator[str]) -> tuple[Node, ...]:
    return tuple(_node(token, tokens) for token in iter(lambda: next(tokens, "}"), "}"))


def _node(token: str, tokens: Iterator[str]) -> Node:
    name = token.removeprefix("\\")
    if name == token and token not in "_^&":
        return Node(token)
    if name in CHARACTERS:
        return Node(CHARACTERS[name])
    if name not in (*_ARGUMENTS, *FUNCTIONS, *SPACES, "&"):
        raise ValueError(f"{token} is not part of the notation; add it here")
    arguments = []
    for _ in range(_ARGUMENTS.get(name, 0)):
        first = next(tokens)
        arguments.append(_group(tokens) if first == "{" else (_node(first, tokens),))
    return Node(name, True, tuple(arguments))


def spans(nodes: tuple[Node, ...]) -> Iterator[Span]:
    """Set a symbol or a short formula on one line, for formats that have no mathematics."""
    for text, command, arguments in nodes:
        inner = [span for argument in arguments for span in spans(argument)]
        if not command:
            yield Span(text.replace("-", "−"), italic=text.isalpha() and text != "Δ")
        elif text in ("_", "^"):
            yield from (span._replace(script="_" if text == "_" else "^") for span in inner)
        elif text in ACCENTS:
            yield inner[0]._replace(text=inner[0].text + ACCENTS[text])
        elif text in ("mathrm", "operatorname"):
            yield Span("".join(span.text for span in inner))
        elif text in SPACES:
            yield Span(" ")
        elif text in FUNCTIONS:
            yield Span(text)
        elif text == "frac":
            above, below = (_bracketed(list(spans(argument))) for argument in arguments)
            yield from (*above, Span("/"), *below)
        elif text == "sqrt":
            yield from (Span("√"), *_bracketed(inner))
        elif text in ("mathcal", "boldsymbol"):
            yield from inner
        else:
            raise ValueError(f"\\{text} cannot be set on one line")


def _bracketed(inner: list[Span]) -> list[Span]:
    """Put brackets round more than one symbol or number."""
    text = "".join(span.text for span in inner if not span.script)
    is_one = len(text) == 1 or text.replace(".", "").isdecimal()
    return inner if is_one else [Span("("), *inner, Span(")")]
