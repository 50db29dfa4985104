"""Evaluating a formula of a problem file. It is data: nothing in it is ever run as code."""

import ast
import math
import operator
import unicodedata
from collections.abc import Callable
from functools import lru_cache

from trajopt.problem.schema import suggest
from trajopt.wording import Message, bad_value

MAX_LENGTH = 200  # characters
CONSTANTS = {"pi": math.pi}
_TRIGONOMETRIC = ("sin", "cos", "tan")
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
_SIGNS = str.maketrans({"^": "**", "²": "**2", "³": "**3", "×": "*", "÷": "/", "−": "-", "π": "pi"})


@lru_cache(maxsize=4096)
def parsed(text: str) -> ast.expr | None:
    """Give a formula's tree, or `None` if it is too long or cannot be read."""
    if len(text) > MAX_LENGTH or any(sign in text for sign in "#\\'\""):
        return None
    try:
        plain = unicodedata.normalize("NFKC", text.translate(_SIGNS)).translate(_SIGNS)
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
                if name in _TRIGONOMETRIC and "pi" in _names(node):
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
    return float(f"{result:.15g}")  # so that 0.1 + 0.2 is 0.3


def _names(tree: ast.expr) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _not_arithmetic(text: str) -> ValueError:
    return bad_value(
        "problem.formula.not_arithmetic", text=repr(text), functions=", ".join(FUNCTIONS)
    )
