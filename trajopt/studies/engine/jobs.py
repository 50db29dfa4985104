"""A job is one task on one variant of a problem. Its key covers all that decides its outcome."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeAlias

from trajopt.core.formulas import Own
from trajopt.core.provenance import code_digest, digest_of
from trajopt.core.trajectory import Trajectory
from trajopt.errors import ProblemError
from trajopt.problem.problem import Problem
from trajopt.wording import bad_input, message_of, term

Row: TypeAlias = dict[str, Any]

MAX_JOBS = 20_000
INVALID, CRASHED, HUNG = "invalid", "crashed", "hung"
LOST = (CRASHED, HUNG)  # never saved, and so tried again


class Outcome(NamedTuple):
    """What a job gives: a `row` with a `status`, and a `trajectory` that others may start from."""

    row: Row
    trajectory: Trajectory | None = None


@dataclass(frozen=True)
class Variant:
    """`base` with some `fields` changed. It has either a `digest` or a `fault`."""

    base: Problem
    fields: Mapping[str, object]
    digest: str = ""
    fault: str = ""

    @classmethod
    def of(cls, base: Problem, fields: Mapping[str, object]) -> Self:
        """Change the `fields` of `base`. An invalid problem is recorded as the `fault`."""
        try:
            problem = base.with_fields(fields)
        except ProblemError as error:
            return cls(base, fields, fault=message_of(error, "semicolon"))
        return cls(base, fields, digest_of({**problem.to_data(), "name": None}))

    @property
    def problem(self) -> Problem:
        """Made anew each time, so that a large study holds no scenes."""
        return self.base.with_fields(self.fields)


@dataclass(frozen=True)
class Job:
    """Calls `task(problem, own, *trajectories of the donor jobs, **arguments)`."""

    task: Callable[..., Outcome]
    variant: Variant
    arguments: Mapping[str, Any] = field(default_factory=dict)
    donors: tuple[str, ...] = ()

    def key(self, context: str) -> str:
        """Give the digest of all that decides the job's outcome. See `context_of`."""
        parts = [context, self.task.__name__, self.variant.digest, self.arguments, self.donors]
        return digest_of(parts)


def context_of(own: Own) -> str:
    """Hash what all jobs of a study share: the code that solves, and the user's own formulas."""
    return digest_of([code_digest(), own_digests(own)])


def own_digests(own: Own) -> dict[str, str]:
    """Hash the user's own cost terms, and constraints. Raises `ProblemError` for a faulty one."""
    if not (own.terms or own.constraints):
        return {}
    from trajopt.optimization.user_terms import signature

    return {argument: signature(formulas, argument) for argument, formulas in vars(own).items()}


def check_size(count: int, what: str, limit: int = MAX_JOBS, unit: str = "jobs") -> None:
    """Raise `ProblemError` if the argument `what` asks for more than the limit."""
    if count > limit:
        raise bad_input("running.too_many", what, count=count, unit=term("word", unit), limit=limit)


def check_count(count: int, what: str, least: int = 1) -> None:
    """Raise `ProblemError` unless the argument `what` is a whole number of at least `least`."""
    if isinstance(count, bool) or not isinstance(count, int) or count < least:
        raise bad_input("running.not_count", what, least=least, count=repr(count))
