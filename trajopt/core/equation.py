"""An equation as the report prints it. Each stands beside the code that it describes."""

from typing import NamedTuple

BODY = r"\mathcal{B}(\boldsymbol{q}(t))"  # the ground that the vehicle covers


class Equation(NamedTuple):
    """The `lines` are LaTeX, aligned at their `&`. The wording introduces it by its `name`."""

    name: str
    lines: tuple[str, ...]
