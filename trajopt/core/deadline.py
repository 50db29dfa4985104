"""A solve's clock: when it must stop with its best answer so far, and who follows its progress."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

Stage: TypeAlias = Literal["search", "screen", "refine"]
HEARTBEAT = 0.1  # s between reports while nothing changes


@dataclass
class Progress:
    """How far a solve has come. `best_cost` is the least so far, before any verification."""

    stage: Stage = "search"
    seconds: float = 0.0
    best_cost: float | None = None
    cancelled: bool = False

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
        return 0.0 if self.progress.cancelled else max(self.moment - time.monotonic(), 0.0)

    def share(self, share: float) -> "Deadline":
        """An earlier deadline for one step, which leaves time for the steps that follow it."""
        moment = time.monotonic() + share * self.seconds_left
        return Deadline(moment, self, False, self.follower, self.progress, self.began)

    def report(self, stage: Stage, cost: float | None = None) -> None:
        """Tell the follower the stage, and the cost of a manoeuvre that was just optimized."""
        progress = self.progress
        costs = (value for value in (cost, progress.best_cost) if value is not None)
        progress.stage, progress.best_cost = stage, min(costs, default=None)
        if self.follower:
            progress.seconds = time.monotonic() - self.began
            self.follower(progress)

    def is_over(self) -> bool:
        """Whether the time is up. Ask only when there is work left, as a yes is recorded."""
        if self.follower and time.monotonic() > self.began + self.progress.seconds + HEARTBEAT:
            self.report(self.progress.stage)
        if self.seconds_left > 0:
            return False
        deadline: Deadline | None = self
        while deadline is not None:
            deadline.was_reached, deadline = True, deadline.whole
        return True
