"""The moment at which a solve must stop and give its best answer so far."""

import math
import time
from dataclasses import dataclass


@dataclass
class Deadline:
    """A moment on the monotonic clock; by default, never.

    `was_reached` records that some work stopped early for this deadline, or for a `share` of it.
    """

    moment: float = math.inf
    whole: "Deadline | None" = None
    was_reached: bool = False

    @classmethod
    def after(cls, seconds: float) -> "Deadline":
        """Give the deadline this many seconds from now."""
        return cls(time.monotonic() + seconds)

    @property
    def seconds_left(self) -> float:
        return max(self.moment - time.monotonic(), 0.0)

    def share(self, share: float) -> "Deadline":
        """Give an earlier deadline for one step, which leaves time for the steps that follow it."""
        return Deadline(time.monotonic() + share * self.seconds_left, whole=self)

    def is_over(self) -> bool:
        """Whether the time is up. Ask only when there is work left, as a yes is recorded."""
        if self.seconds_left > 0:
            return False
        deadline: Deadline | None = self
        while deadline is not None:
            deadline.was_reached, deadline = True, deadline.whole
        return True
