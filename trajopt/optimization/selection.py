"""The search over manoeuvres: screen many on a coarse grid, vary the best, refine the winner."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from trajopt.deadline import Deadline
from trajopt.optimization.descent import REFINE, SCREEN, Descent, Precision
from trajopt.optimization.draft import DELTA, A, Draft, V, regrid
from trajopt.optimization.gears import with_fewer_phases, with_more_phases, without_idle_phases
from trajopt.optimization.task import Task
from trajopt.path import Path
from trajopt.records import Candidate
from trajopt.rollout import roll_out
from trajopt.trajectory import Trajectory


class Budget(NamedTuple):
    """How many manoeuvres get each step, and how far above the best one they may be."""

    screened: int
    estimate_ratio: float
    varied: int
    vary_ratio: float
    refined: int
    refine_ratio: float
    shuffle: int  # from this many phases on, every interval gets a duration of its own


BUDGETS = {
    "quick": Budget(1, 1.0, 0, 1.0, 1, 1.0, 1000),
    "normal": Budget(5, 1.2, 1, 1.0, 2, 1.004, 6),
    "thorough": Budget(40, 1.8, 5, 1.1, 4, 1.03, 1),
}
REPEATED_GEARS = 0.04  # added to the estimate, as a share, for each better path in the same gears
WORTHWHILE = 0.002  # share of the cost; a smaller difference does not pay for a change of gear
VARIANT_PATIENCE = 0.5  # unlike a path, a variant is often infeasible
FINER_GRID = 0.5
EXPLORING_SHARE = 0.4  # of the time left; the rest is for refining the best manoeuvre
MAX_RESCUES = 6  # of each kind


@dataclass(eq=False)
class Entry:
    """One manoeuvre. `draft` is its latest form, and `path` the search path that it came from."""

    origin: str
    draft: Draft
    descent: Descent
    path: Path | None = None
    estimate: float | None = None
    screened: float = math.inf
    refined: float = math.inf
    trajectory: Trajectory | None = None
    rejected: bool = False

    def record(self, chosen: bool) -> Candidate:
        outcome: Literal["chosen", "costlier", "failed", "rejected"] = "costlier"
        if chosen or self.rejected:
            outcome = "chosen" if chosen else "rejected"
        elif min(self.screened, self.refined) == math.inf:
            outcome = "failed"
        costs = (None if cost == math.inf else cost for cost in (self.screened, self.refined))
        screened, refined = costs
        gears, iterations = self.draft.gears, self.descent.iterations
        return Candidate(self.origin, gears, self.estimate, screened, refined, iterations, outcome)


def _by_promise(found: list[Entry]) -> list[tuple[float, Entry]]:
    """Estimates as multiples of the least. Paths in the same gears often end in one optimum."""
    repeats: Counter[str] = Counter()
    ranked = []
    for entry in found:
        ratio = entry.descent.unit / found[0].descent.unit
        ranked.append((ratio + REPEATED_GEARS * repeats[entry.draft.gears], entry))
        repeats[entry.draft.gears] += 1
    return sorted(ranked, key=lambda pair: pair[0])


@dataclass
class Selection:
    """`accept` is the verifier's word on a trajectory."""

    task: Task
    budget: Budget
    accept: Callable[[Trajectory], bool]
    tried: list[Entry] = field(default_factory=list)
    screening: Precision = SCREEN
    refining: Precision = REFINE
    exploring: Deadline = field(default_factory=Deadline)

    def choose(self, given: list[Entry], found: list[Entry]) -> Entry | None:
        """The cheapest accepted manoeuvre. All `given` are tried; `found` come best first."""
        if len((found or given)[0].draft.gears) >= self.budget.shuffle:
            self.screening = SCREEN._replace(stretch=2.0, patience=1.5 * SCREEN.patience)
            self.refining = REFINE._replace(stretch=1.5)
        self.exploring = self.task.deadline.share(EXPLORING_SHARE)
        for entry in given:
            self._screen(entry)
        waiting = _by_promise(found)
        for count, (promise, entry) in enumerate(list(waiting)):
            spent = count >= self.budget.screened or promise > self.budget.estimate_ratio
            if count and self._ranked() and (spent or self.exploring.is_over()):
                break
            self._screen(entry)
            del waiting[0]
        self._improve()
        if self._winner() is None:
            self._rescue(entry for _, entry in waiting)
            if rescued := self._winner():
                rescued.screened = rescued.refined
                self._improve()
        return self._winner()

    def _improve(self) -> None:
        for entry in self._leaders(self.budget.varied, self.budget.vary_ratio):
            self._vary(entry)
        for entry in self._leaders(self.budget.refined, self.budget.refine_ratio):
            if entry.refined == math.inf:
                self._refine(entry)

    def _winner(self) -> Entry | None:
        accepted = [entry for entry in self.tried if entry.trajectory is not None]
        return min(accepted, key=lambda entry: entry.refined, default=None)

    def _ranked(self) -> list[Entry]:
        screened = [entry for entry in self.tried if entry.screened < math.inf]
        return sorted(screened, key=lambda entry: entry.screened)

    def _leaders(self, most: int, ratio: float) -> list[Entry]:
        """The best screened manoeuvres, without those that fell into the same optimum."""
        leaders: list[Entry] = []
        for entry in self._ranked():
            if leaders and entry.screened > ratio * leaders[0].screened:
                break
            if not any(self._alike(entry.draft, other.draft) for other in leaders):
                leaders.append(entry)
        return leaders[:most]

    def _alike(self, one: Draft, other: Draft) -> bool:
        if one.gears != other.gears:
            return False
        difference = np.abs(one.phase_lengths - other.phase_lengths)
        return bool((difference < 0.05 * (one.phase_lengths + self.task.pace.wheelbase)).all())

    def _screen(self, entry: Entry, patience: float = 1.0) -> None:
        self.tried.append(entry)
        draft = regrid(entry.draft, self.task.scenario.car, SCREEN.coarseness)
        rival = self.budget.vary_ratio * min(other.screened for other in self.tried)
        precision = self.screening._replace(patience=patience * self.screening.patience)
        if optimum := entry.descent.descend(draft, precision, persist=False, rival=rival):
            entry.draft = without_idle_phases(self.task, optimum.draft)
            dropped = optimum.draft.phase[-1] - entry.draft.phase[-1]
            entry.screened = optimum.cost - float(dropped) * self.task.cost.weight("gear_changes")
            entry.descent.unit = max(abs(optimum.cost), 1e-3 * entry.descent.unit)

    def _vary(self, entry: Entry) -> None:
        """Remove and add phases for as long as that pays."""
        while True:
            variants = [("phase removed", d) for d in with_fewer_phases(self.task, entry.draft)]
            variants += [
                (f"{end} phase added", d) for end, d in with_more_phases(self.task, entry.draft)
            ]
            for origin, draft in variants:
                if self.exploring.is_over():
                    return
                descent = Descent(self.task, entry.descent.unit)
                variant = Entry(origin, draft, descent, entry.path)
                self._screen(variant, VARIANT_PATIENCE)
                saving = entry.screened - variant.screened
                if saving > WORTHWHILE * abs(entry.screened) and draft.gears == variant.draft.gears:
                    entry = variant
                    break
            else:
                return

    def _refine(self, entry: Entry) -> None:
        """If the verifier objects, it is to the error of the grid, and a finer one is tried."""
        if entry not in self.tried:
            self.tried.append(entry)
        for precision in (self.refining, REFINE._replace(coarseness=FINER_GRID)):
            draft = regrid(entry.draft, self.task.scenario.car, precision.coarseness)
            optimum = entry.descent.descend(draft, precision, persist=True)
            if optimum is None:
                entry.screened = math.inf
                return
            entry.draft, entry.refined = optimum
            trajectory = self._trajectory(optimum.draft)
            entry.rejected = not self.accept(trajectory)
            if not entry.rejected:
                entry.trajectory = trajectory
                break
        tidier = without_idle_phases(self.task, entry.draft)
        if tidier is not entry.draft:
            again = Entry(
                "phase removed", tidier, Descent(self.task, entry.descent.unit), entry.path
            )
            self._refine(again)
            if again.trajectory is not None and again.refined - entry.refined < WORTHWHILE * abs(
                entry.refined
            ):
                entry.trajectory = None  # a gear change that gains nothing is not worth making

    def _rescue(self, waiting: Iterable[Entry]) -> None:
        """While nothing has passed: the other screened manoeuvres, then the rest."""
        failed = [entry for entry in self.tried if entry.screened == math.inf]
        others = [entry for entry in self._ranked() if entry.refined == math.inf]
        for entry in [*others[:MAX_RESCUES], *[*failed, *waiting][:MAX_RESCUES]]:
            if self._winner():
                return
            self._refine(entry)

    def _trajectory(self, draft: Draft) -> Trajectory:
        states = draft.states
        a = states[:, A] if self.task.continuous else None
        return roll_out(
            self.task.scenario, draft.t, states[:, V], states[:, DELTA], a, states[:, :V]
        )
