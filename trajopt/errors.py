"""The errors that stages raise."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from os import PathLike, fspath
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from shapely import Geometry


class FaultShape(NamedTuple):
    """Where a scene is wrong. `geometry` is measured from the start; `size` is a depth or a gap."""

    kind: Literal["overlap", "outside", "too_near", "too_large", "start_rule"]
    geometry: "Geometry"
    size: float = 0.0


class Issue(NamedTuple):
    """One fault of the input. `field` may be empty; `files` lead to it, the outermost first."""

    field: str
    message: str
    shape: FaultShape | None = None
    files: tuple[str, ...] = ()

    @property
    def parts(self) -> tuple[str, ...]:
        """What its line shows, with a colon between each two."""
        return tuple(filter(None, (*self.files, self.field, self.message)))


class TrajoptError(Exception):
    """Base of every error that this package raises on purpose."""


class ProblemError(TrajoptError):
    """Bad input. The text has a line for each of its `issues`: the file, the field and a remedy."""

    def __init__(
        self,
        message: str | Iterable[Issue] = "",
        field: str = "",
        *,
        file: str | PathLike[str] | None = None,
        shape: FaultShape | None = None,
    ) -> None:
        issues = [Issue(field, message, shape)] if isinstance(message, str) else message
        outer = () if file is None else (fspath(file),)
        self.issues = tuple(issue._replace(files=outer + issue.files) for issue in issues)
        super().__init__("\n".join(": ".join(issue.parts) for issue in self.issues))


class WriteError(ProblemError):
    """An output could not be saved. What was saved before is as it was."""


class NoPathFound(TrajoptError):
    """The search found no path. The message says whether it is proved that none exists."""


class NotConverged(TrajoptError):
    """The optimizer found no feasible trajectory from its warm start."""


@contextmanager
def interruptible() -> Iterator[None]:
    """Let Ctrl-C out of compiled code as `KeyboardInterrupt`. Also a decorator.

    CasADi and numba may return with the interrupt pending, which Python wraps in `SystemError`.
    """
    try:
        yield
    except SystemError as error:
        cause: BaseException | None = error
        while isinstance(cause, SystemError):
            cause = cause.__cause__ or cause.__context__
        if isinstance(cause, KeyboardInterrupt):
            raise KeyboardInterrupt from None
        raise
