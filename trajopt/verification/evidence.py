"""What the checks read: the scenario, the trajectory, and what can be worked out from its rows."""

from dataclasses import replace
from enum import IntEnum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from trajopt.core.trajectory import HITCHES, Trajectory
from trajopt.scene.scenario import Scenario
from trajopt.verification.model import Model
from trajopt.verification.plane import Array
from trajopt.verification.replay import MAX_PIECES, Replay, piece_counts, replay
from trajopt.verification.tolerances import LARGEST_NUMBER, Tolerances
from trajopt.verification.trailers import links_of


class Quality(IntEnum):
    """How well formed a trajectory is. Each level includes those before it."""

    ANY = 0
    SOME_ROWS = 1  # two or more rows are sound, so `Evidence.rows` can be read
    ALL_ROWS = 2  # every row is sound
    DRIVABLE = 3  # the rows can be integrated, so `Evidence.motion` can be read


class Evidence:
    """A trajectory under test. `listed` is the trajectory as it was given, faults and all.

    A row is `sound` if it holds only numbers, and is later than every such row before it.
    """

    def __init__(self, scenario: Scenario, listed: Trajectory) -> None:
        self.scenario, self.car, self.listed = scenario, scenario.car, listed
        self.model, self.tolerances = Model.of(self.car), Tolerances.of(self.car)
        self._columns = {name: c for name, c in vars(listed).items() if c is not None}
        self.is_table = len(set(map(len, self._columns.values()))) == 1
        self.links = links_of(self.car)
        self.is_table &= self._columns.keys() >= set(HITCHES[: len(self.links)])
        self.sound: NDArray[np.bool_] = np.zeros(len(listed.t), dtype=bool)
        self._numbers = self.sound
        if self.is_table and len(listed.t) > 1:
            self._numbers = np.asarray(np.abs([*self._columns.values()]).max(0) <= LARGEST_NUMBER)
            latest = np.maximum.accumulate(np.where(self._numbers, listed.t, -np.inf))
            self.sound = self._numbers & np.append(True, listed.t[1:] > latest[:-1])

    @cached_property
    def quality(self) -> Quality:
        if self.sound.sum() < 2:
            return Quality.ANY
        if not self.sound.all():
            return Quality.SOME_ROWS
        return Quality.DRIVABLE if self.steps.sum() <= MAX_PIECES else Quality.ALL_ROWS

    @cached_property
    def steps(self) -> Array:
        """How many integration steps lead from each sound row to the next."""
        return piece_counts(self.model, self.rows, self.links)

    @cached_property
    def rows(self) -> Trajectory:
        """The sound rows."""
        return replace(self.listed, **{name: c[self.sound] for name, c in self._columns.items()})

    @property
    def ends(self) -> Trajectory:
        """The rows for the start and the goal: the sound ones, if a listed end is no number."""
        return self.rows if self.sound.any() and not self._numbers[[0, -1]].all() else self.listed

    @cached_property
    def motion(self) -> Replay:
        """The motion at every instant, about the scenario's start."""
        return replay(self.model, self.listed, self.steps, self.scenario.start, self.links)
