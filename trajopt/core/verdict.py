"""What the verifier found."""

from dataclasses import dataclass

from trajopt.wording import known_as, term

OWN = "constraint "  # begins the name of the check of a user's own constraint


def own_title(name: str) -> str:
    """Give what messages call the user's own constraint of this name."""
    return known_as(OWN + name, "word.own_constraint", name=name)


@dataclass(frozen=True)
class Check:
    """One rule: its worst value, its limit, and the time (s) of the worst value.

    The value may be at most the limit, or with `at_least` it may be no less.
    """

    name: str
    passed: bool
    worst: float
    limit: float
    unit: str
    time: float
    at_least: bool = False

    @property
    def title(self) -> str:
        """The name, as a message."""
        if self.name.startswith(OWN):
            return own_title(self.name.removeprefix(OWN))
        return term("check", self.name)


@dataclass(frozen=True)
class Verdict:
    """Every check that applies to the problem."""

    checks: tuple[Check, ...]

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def failures(self) -> tuple[Check, ...]:
        return tuple(check for check in self.checks if not check.passed)

    def __getitem__(self, name: str) -> Check:
        return {check.name: check for check in self.checks}[name]
