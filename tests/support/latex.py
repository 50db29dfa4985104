"""Evaluates the LaTeX that the report prints, so that tests can hold it against the code.

Names are looked up as they are written, without backslashes and fonts: `v_max`, `dot θ`, `J_u,1`.
A name whose value is callable takes the brackets after it as its arguments.
"""

import math
import operator

import numpy as np

from trajopt.markup.notation import ACCENTS, FUNCTIONS, SPACES, Node, parse

RELATIONS = "≤≥=⊆∈>"
_FONTS = ("mathrm", "mathcal", "boldsymbol", "operatorname")
_KNOWN = {"max": max, "min": min, "π": math.pi, "exp": math.exp, "hypot": math.hypot}
_KNOWN |= {"dist": lambda one, other: one.distance(other), "cos": math.cos}
_END = Node("")


class Signal(float):
    """A value at the present instant, which may also be called with another time."""

    def __new__(cls, value, at):
        signal = super().__new__(cls, value)
        signal.at = at
        return signal


class Vector(np.ndarray):
    """The same for a vector."""

    def __new__(cls, value, at):
        vector = np.asarray(value, float).view(cls)
        vector.at = at
        return vector


def value(latex, names):
    """The value of one expression. `names["samples"]` has (weight, names) for an integral."""
    reader = _Reader(parse(latex), names)
    found = reader.sum()
    assert reader.peek() == _END, f"{latex} is not one expression"
    return found


def slacks(latex, names):
    """By how much each relation of a line holds; below 0 if it does not."""
    reader, found = _Reader(parse(latex), names), []
    while reader.peek() != _END:
        premise = reader.chain()
        if reader.take("⇒"):
            rule = reader.chain()
            premise = rule if min(premise) >= 0 else [math.inf]
        found += premise
        reader.take(",")
    return found


def _name(node):
    inner = "".join(_name(part) for argument in node.arguments for part in argument)
    if not node.command:
        return node.text
    return inner if node.text in _FONTS else f"{node.text}{' ' * (node.text != '_')}{inner}"


def _slack(relation, left, right):
    if relation in "⊆∈":
        return math.inf if right.buffer(1e-6).covers(left) else -math.inf
    if relation == "=":
        return -float(np.abs(np.subtract(left, right)).max())
    return float(right - left if relation == "≤" else left - right)


class _Reader:
    def __init__(self, nodes, names):
        spaces = (*SPACES, "&")
        self.nodes = [node for node in nodes if not (node.command and node.text in spaces)]
        self.names, self.place, self.open_bars = _KNOWN | names, 0, []

    def peek(self, ahead=0):
        return (*self.nodes, _END, _END)[self.place + ahead]

    def next(self):
        self.place += 1
        return self.nodes[self.place - 1]

    def take(self, text):
        return self.next() if self.peek().text == text else None

    def inner(self, nodes, names=None):
        return _Reader(nodes, self.names | (names or {})).sum()

    def chain(self):
        left, found = self.sum(), []
        while self.peek().text and self.peek().text in RELATIONS:
            relation, right = self.next().text, self.sum()
            found.append(_slack(relation, left, right))
            left = right
        assert found, "there is no relation"
        return found

    def sum(self):
        total = -self.product() if self.take("-") else self.product()
        while self.peek().text in ("+", "-"):
            combine = operator.add if self.next().text == "+" else operator.sub
            total = combine(total, self.product())
        return total

    def product(self):
        found = self.power()
        while (text := self.peek().text) and text not in [*"+-,)⇒", *RELATIONS, *self.open_bars]:
            if self.take("/"):
                found = found / self.power()
            else:
                _ = self.take("×") or self.take("⋅")
                found = np.dot(found, self.power())
        return found

    def power(self):
        found = self.atom()
        if raised := self.take("^"):
            is_transposed = raised.arguments[0][0].text == "⊤"
            return found if is_transposed else found ** self.inner(raised.arguments[0])
        return found

    def arguments(self):
        bars, self.open_bars, found = self.open_bars, [], [self.sum()]
        while self.take(","):
            found.append(self.sum())
        assert self.take(")")
        self.open_bars = bars
        return found

    def atom(self):
        node = self.next()
        text = node.text
        if text[0].isdigit():
            return float(text)
        if text == "(":
            found = self.arguments()
            return np.array(found) if found[1:] else found[0]
        if text in ("|", "‖"):
            self.open_bars.append(text)
            found = self.sum()
            assert self.take(self.open_bars.pop())
            return float(np.linalg.norm(found))
        if text == "frac":
            whole = "/".join("".join(map(_name, part)) for part in node.arguments)
            if whole in self.names:  # a derivative
                return self.names[whole]
            return self.inner(node.arguments[0]) / self.inner(node.arguments[1])
        if text == "sqrt":
            return math.sqrt(self.inner(node.arguments[0]))
        if text in ("sin", "cos", "tan"):
            return getattr(math, text)(self.atom())
        if text == "∂":
            return self.atom().boundary
        if text in ("∫", "∑"):
            return self.integral() if text == "∫" else self.series()
        assert not node.command or text in (*_FONTS, *ACCENTS, *FUNCTIONS), text
        name = text if text in FUNCTIONS else _name(node)
        name += _name(self.next()) if self.peek().text == "_" else ""
        found = self.names[name]
        if hasattr(found, "at") and self.peek().text == "(" and self.peek(2).text == ")":
            self.next()
            return found.at(*self.arguments())
        return found(*self.arguments()) if callable(found) and self.take("(") else found

    def integral(self):
        assert [_name(self.next()) for _ in range(2)] == ["_0", "^ T"]
        first = self.place
        while self.next().text != "mathrm":
            pass
        body = self.nodes[first : self.place - 1]
        assert self.take("t")
        return sum(weight * self.inner(body, names) for weight, names in self.names["samples"])

    def series(self):
        """A sum over i. `names["term"](i)` gives the names of one term."""
        first, last = self.inner(self.next().arguments[0][2:]), self.inner(self.next().arguments[0])
        total, begin, outer = 0.0, self.place, self.names
        for index in range(int(first), int(last) + 1):
            self.place, self.names = begin, outer | outer["term"](index)
            total += self.product()
        self.names = outer
        return total
