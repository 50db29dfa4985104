"""The errors that stages raise."""


class TrajoptError(Exception):
    """Base of every error that this package raises on purpose."""


class ProblemError(TrajoptError):
    """Bad input. The message names the file, the field and the remedy."""


class NoPathFound(TrajoptError):
    """The search spent its budget. This does not prove that no path exists."""


class NotConverged(TrajoptError):
    """The optimizer found no feasible trajectory from its warm start."""
