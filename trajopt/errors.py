"""The errors that stages raise."""

from collections.abc import Iterator
from contextlib import contextmanager


class TrajoptError(Exception):
    """Base of every error that this package raises on purpose."""


class ProblemError(TrajoptError):
    """Bad input. The message names the file, the field and the remedy."""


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
