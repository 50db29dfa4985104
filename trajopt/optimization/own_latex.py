"""A user's own formula as LaTeX, read from what the optimizer really computes."""

import re
from collections.abc import Mapping
from typing import Any

import casadi

from trajopt.core.formulas import Formula, wrapped
from trajopt.core.verdict import OWN
from trajopt.costs import over_time
from trajopt.optimization.user_terms import traced

LONGEST = 45  # printed characters; a longer formula would not fit in the table of the cost
MOST_NODES = 100
SUM, PRODUCT, POWER, ATOM = range(4)  # how tightly an expression holds together
SYMBOLS = {
    **{name: rf"\{name}" for name in ("theta", "delta", "omega")},
    **{"jerk": "j", "speed": "|v|", "steering_speed": r"|\omega|"},
}
FORMS = {  # each operation's text, how tightly it holds, and how tightly each operand must
    casadi.OP_ADD: ("{} + {}", SUM, (SUM, SUM)),
    casadi.OP_SUB: ("{} - {}", SUM, (SUM, PRODUCT)),
    casadi.OP_NEG: ("-{}", SUM, (PRODUCT,)),
    casadi.OP_MUL: (r"{} \cdot {}", PRODUCT, (PRODUCT, PRODUCT)),
    casadi.OP_TWICE: (r"2 \cdot {}", PRODUCT, (PRODUCT,)),
    casadi.OP_DIV: (r"\frac{{{}}}{{{}}}", POWER, (SUM, SUM)),
    casadi.OP_INV: (r"\frac{{1}}{{{}}}", POWER, (SUM,)),
    casadi.OP_SQ: ("{}^{{2}}", POWER, (ATOM,)),
    casadi.OP_POW: ("{}^{{{}}}", POWER, (ATOM, SUM)),
    casadi.OP_CONSTPOW: ("{}^{{{}}}", POWER, (ATOM, SUM)),
    casadi.OP_SQRT: (r"\sqrt{{{}}}", POWER, (SUM,)),
    casadi.OP_FABS: ("|{}|", ATOM, (SUM,)),
}
FUNCTIONS = {
    getattr(casadi, f"OP_{name.upper()}"): name.removeprefix("f") if "fm" in name else name
    for name in (
        *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh", "exp"),
        *("asinh", "acosh", "atanh", "hypot", "fmin", "fmax", "sign", "floor", "ceil"),
    )
} | {casadi.OP_LOG: "ln"}


class _Unprintable(Exception):
    """The formula is too long, or has an operation with no usual notation."""


def own_formulas(
    terms: Mapping[str, Formula] | None, constraints: Mapping[str, Formula] | None
) -> dict[str, str]:
    """Give the integral of each term, and the left side of each constraint, by `Result`'s names.

    One that cannot be printed is empty.
    """
    found = {}
    for name, formula in wrapped(terms).items():
        integrand = latex_of(formula, PRODUCT)
        found[name] = integrand and over_time(integrand)
    return found | {OWN + name: latex_of(f) for name, f in wrapped(constraints).items()}


def latex_of(formula: Formula, tightness: int = SUM) -> str:
    """Give a formula as LaTeX, in brackets unless it holds so tightly; empty if it cannot be."""
    try:
        value = traced(formula)[1]
        return _latex(value, tightness) if casadi.n_nodes(value) < MOST_NODES else ""
    except _Unprintable:
        return ""


def _latex(node: Any, needed: int) -> str:
    if node.is_symbolic():
        text, holds = SYMBOLS.get(node.name(), node.name()), ATOM
    elif node.is_constant():
        text, holds = _number(float(node))
    elif node.op() in FORMS:
        form, holds, operands = FORMS[node.op()]
        text = form.format(*(_latex(node.dep(n), least) for n, least in enumerate(operands)))
    elif node.op() in FUNCTIONS:
        inside = ", ".join(_latex(node.dep(n), SUM) for n in range(node.n_dep()))
        text, holds = rf"\operatorname{{{FUNCTIONS[node.op()]}}}({inside})", POWER
    else:
        raise _Unprintable
    if len(re.sub(r"\\operatorname|[{}^ ]|(?<=\\)[a-z]+", "", text)) > LONGEST:
        raise _Unprintable
    return text.replace("+ -", "- ") if holds >= needed else f"({text})".replace("+ -", "- ")


def _number(value: float) -> tuple[str, int]:
    mantissa, _, exponent = f"{value:.10g}".partition("e")
    if "n" in mantissa:  # inf
        raise _Unprintable
    text = mantissa + (exponent and rf" \times 10^{{{int(exponent)}}}")
    return text, SUM if value < 0 else PRODUCT if exponent else ATOM
