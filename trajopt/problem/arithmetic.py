"""Evaluating a formula of a problem file. It is data: nothing in it is ever run as code."""

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from trajopt.problem.schema import suggest
from trajopt.wording import Message, bad_value

MAX_LENGTH = 200  # characters
CONSTANTS = {"pi": math.pi}
_TRIGONOMETRIC, _INVERSE = ("sin", "cos", "tan"), ("asin", "acos", "atan", "atan2")
FUNCTIONS: dict[str, Callable[..., float]] = {
    "sqrt": math.sqrt,
    "abs": abs,
    "min": min,
    "max": max,
    "hypot": math.hypot,
    "sin": lambda degrees: math.sin(math.radians(degrees)),
    "cos": lambda degrees: math.cos(math.radians(degrees)),
    "tan": lambda degrees: math.tan(math.radians(degrees)),
    "asin": lambda value: math.degrees(math.asin(value)),
    "acos": lambda value: math.degrees(math.acos(value)),
    "atan": lambda value: math.degrees(math.atan(value)),
    "atan2": lambda y, x: math.degrees(math.atan2(y, x)),
}
_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
}
_SIGNS = str.maketrans({"^": "**", "×": "*", "÷": "/", "−": "-", "π": "pi"})
_POWER = re.compile("[⁺⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+")


class Radians(float):
    """A value that was made from pi, and not turned into degrees."""


@lru_cache(maxsize=4096)
def parsed(text: str) -> ast.expr | None:
    """Give a formula's tree, or `None` if it is too long or cannot be read."""
    if len(text) > MAX_LENGTH or any(sign in text for sign in "#\\'\""):
        return None
    try:
        raised = _POWER.sub(r"**(\g<0>)", text)
        plain = unicodedata.normalize("NFKC", raised.translate(_SIGNS)).translate(_SIGNS)
        return ast.parse(plain.strip().removeprefix("=").strip(), mode="eval").body
    except (SyntaxError, ValueError, MemoryError):
        return None


def names_in(text: str) -> set[str]:
    """Give the names that a formula uses."""
    return _names(tree) if (tree := parsed(text)) else set()


def evaluate(text: str, known: dict[str, float]) -> float:
    """Give the value of a formula of the `known` names. Raises `ValueError` with the reason."""
    if len(text) > MAX_LENGTH:
        raise bad_value("problem.formula.too_long", count=len(text), limit=MAX_LENGTH)
    if (tree := parsed(text)) is None:
        raise _not_arithmetic(text)

    def value_of(node: ast.expr) -> float:
        match node:
            case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
                return float(value)
            case ast.Name(id=name):
                if name not in known and name not in CONSTANTS:
                    hint = suggest(name, known) if known else Message("problem.formula.define")
                    raise bad_value(
                        "problem.formula.unknown_name", text=repr(text), name=name, hint=hint
                    )
                return CONSTANTS.get(name) or known[name]
            case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
                return apply(_OPERATORS[type(op)], operand)
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return apply(_OPERATORS[type(op)], left, right)
            case ast.Call(func=ast.Name(id=name), args=args, keywords=[]) if name in FUNCTIONS:
                if name in _TRIGONOMETRIC and any(_is_radians(one, known) for one in args):
                    raise bad_value("problem.formula.radians", text=repr(text), name=name)
                return apply(FUNCTIONS[name], *args)
        raise _not_arithmetic(text)

    def apply(function: Callable[..., float], *nodes: ast.expr) -> float:
        values = [value_of(node) for node in nodes]
        try:
            return function(*values)
        except TypeError:
            raise bad_value("problem.formula.arguments", text=repr(text)) from None
        except (ArithmeticError, ValueError):
            raise bad_value("problem.formula.undefined", text=repr(text)) from None

    if not math.isfinite(result := value_of(tree)):
        raise bad_value("problem.formula.undefined", text=repr(text))
    kind = Radians if _is_radians(tree, known) else float
    return kind(f"{result:.15g}")  # so that 0.1 + 0.2 is 0.3


def _is_radians(tree: ast.expr, known: dict[str, float]) -> bool:
    """Tell whether a formula uses pi, also through a parameter, with no 180 or 360 beside it."""
    numbers = {node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    uses_pi = any(name == "pi" or isinstance(known.get(name), Radians) for name in _names(tree))
    is_angle = isinstance(tree, ast.Call) and ast.unparse(tree.func) in _INVERSE
    return uses_pi and not (is_angle or numbers & {180, 360})


def _names(tree: ast.expr) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _not_arithmetic(text: str) -> ValueError:
    return bad_value(
        "problem.formula.not_arithmetic", text=repr(text), functions=", ".join(FUNCTIONS)
    )
