"""What formulas read, the functions that `xp` offers to them, and a user's own formulas."""

import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from trajopt.wording import Message, join


@dataclass(frozen=True)
class Motion:
    """The car at an instant, in SI units and radians: arrays or CasADi symbols.

    `speed` is |v| and `steering_speed` is |ω|, in a form that the optimizer can differentiate.
    `jerk` is zero unless the problem has a jerk limit or a jerk cost. `t` counts from the start.
    """

    x: Any
    y: Any
    theta: Any
    v: Any
    delta: Any
    a: Any
    omega: Any
    jerk: Any
    speed: Any
    steering_speed: Any
    t: Any = 0.0


Formula: TypeAlias = Callable[[Motion, Any], Any]
"""A function of `m`, which is a `Motion`, and `xp`."""

OFFERED = (  # numpy and CasADi both have these, under the same name
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "sinh", "cosh", "tanh"),
    *("sqrt", "hypot", "power", "exp", "log", "log10", "log1p", "expm1"),
    *("fabs", "fmin", "fmax", "sign", "pi", "inf"),
    *("asinh", "acosh", "atanh", "floor", "ceil", "fmod", "copysign"),
    *("arcsin", "arccos", "arctan", "arctan2", "arcsinh", "arccosh", "arctanh"),
)
BRANCHING = join(["xp.fmax(a, b)", "xp.fmin(a, b)"], "or")
INSTEAD = {
    **dict.fromkeys(("abs", "absolute"), "xp.fabs(a)"),
    **dict.fromkeys(("max", "maximum", "amax"), "xp.fmax(a, b)"),
    **dict.fromkeys(("min", "minimum", "amin"), "xp.fmin(a, b)"),
    **dict.fromkeys(("where", "if_else"), BRANCHING),
    **dict.fromkeys(("radians", "deg2rad"), "a * xp.pi / 180"),
    **dict.fromkeys(("degrees", "rad2deg"), "a * 180 / xp.pi"),
    **dict.fromkeys(("norm", "linalg", "dist"), "xp.hypot(a, b)"),
    "clip": "xp.fmin(xp.fmax(a, low), high)",
    "square": "a**2",
    "pow": "a**b",
    "ln": "xp.log(a)",
}
"""For the names that people reach for, what to write."""


class NotOffered(AttributeError):
    """`xp` has no such function. The message says what to write."""


class Functions:
    """The `xp` of a user's formula: the same names, whether `library` is numpy or casadi."""

    def __init__(self, library: Any) -> None:
        self._library = library

    def __getattr__(self, name: str) -> Any:
        if name in OFFERED:
            return getattr(self._library, name)
        close = [f"xp.{other}" for other in difflib.get_close_matches(name, OFFERED, n=1)]
        advice = INSTEAD.get(name) or next(
            iter(close), Message("solving.one_of", offered=", ".join(OFFERED))
        )
        raise NotOffered(Message("solving.no_xp", name=name, advice=advice))


@dataclass(frozen=True, eq=False)
class OwnFormula:
    """A user's function, called with `Functions` as its `xp`.

    Each solve makes new ones, so derivatives that were cached for an earlier solve are not reused
    after a variable that the function reads has changed.
    """

    function: Formula

    def __call__(self, motion: Motion, library: Any) -> Any:
        return self.function(motion, Functions(library))


@dataclass(frozen=True)
class Own:
    """A user's own cost terms and constraints, by name."""

    terms: Mapping[str, Formula] = field(default_factory=dict)
    constraints: Mapping[str, Formula] = field(default_factory=dict)


def wrapped(formulas: Mapping[str, Formula] | None) -> dict[str, Formula]:
    """Give each of a user's functions as an `OwnFormula`."""
    return {
        name: OwnFormula(f.function if isinstance(f, OwnFormula) else f)
        for name, f in (formulas or {}).items()
    }
