"""A solve's clock: when it must stop with its best answer so far, and who follows its progress."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from trajopt.core.threads import in_turn, is_abandoned, is_aside

Stage: TypeAlias = Literal["search", "screen", "refine"]
HEARTBEAT = 0.1  # s between reports while nothing changes


@dataclass
class Progress:
    """How far a solve has come. `best_cost` is the least so far, before any verification.

    In a choice of slots, `slots` counts those that are done, and those that may need a solve.
    """

    stage: Stage = "search"
    seconds: float = 0.0
    best_cost: float | None = None
    cancelled: bool = False
    slots: tuple[int, int] | None = None

    def cancel(self) -> None:
        """Stop the solve as its time limit would. Any thread may call this."""
        self.cancelled = True


@dataclass
class Deadline:
    """A moment on the monotonic clock; by default, never.

    `was_reached` records that some work stopped early for this deadline, or for a `share` of it.
    `follower` is called with the `progress` when that changes, and ten times a second.
    """

    moment: float = math.inf
    whole: "Deadline | None" = None
    was_reached: bool = False
    follower: Callable[[Progress], object] | None = None
    progress: Progress = field(default_factory=Progress)
    began: float = 0.0

    @classmethod
    def after(
        cls, seconds: float, follower: Callable[[Progress], object] | None = None
    ) -> "Deadline":
        now = time.monotonic()
        return cls(now + seconds, follower=follower, began=now)

    @property
    def seconds_left(self) -> float:
        is_unwanted = self.progress.cancelled or is_abandoned()
        return 0.0 if is_unwanted else max(self.moment - time.monotonic(), 0.0)

    def share(self, share: float) -> "Deadline":
        """An earlier deadline for one step, which leaves time for the steps that follow it."""
        moment = time.monotonic() + share * self.seconds_left
        return Deadline(moment, self, False, self.follower, self.progress, self.began)

    def report(self, stage: Stage, cost: float | None = None) -> None:
        """Tell the follower the stage, and the cost of a manoeuvre that was just optimized."""
        in_turn(lambda: self._report(stage, cost))

    def _report(self, stage: Stage, cost: float | None) -> None:
        progress = self.progress
        costs = (value for value in (cost, progress.best_cost) if value is not None)
        progress.stage, progress.best_cost = stage, min(costs, default=None)
        if self.follower:
            progress.seconds = time.monotonic() - self.began
            self.follower(progress)

    def heartbeat(self) -> None:
        """Call the follower, if it has heard nothing for a while."""
        is_due = self.follower and time.monotonic() > self.began + self.progress.seconds + HEARTBEAT
        if is_due and not is_aside():
            self.report(self.progress.stage)

    def is_over(self) -> bool:
        """Whether the time is up. Ask only when there is work left, as a yes is recorded."""
        self.heartbeat()
        if self.seconds_left > 0:
            return False
        in_turn(self._record)
        return True

    def _record(self) -> None:
        self.was_reached = True
        if self.whole is not None:
            self.whole._record()
