"""The search over manoeuvres: screen many on a coarse grid, vary the best, refine the winner."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple

import numpy as np

from trajopt.core.diagnostics import Candidate, FinalNlp
from trajopt.core.path import Path
from trajopt.core.trajectory import Trajectory
from trajopt.motion.rollout import roll_out
from trajopt.optimization import tuning
from trajopt.optimization.iterate import Iterate, regrid
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.strategy.gear_variants import (
    gear_variants,
    without_idle_phases,
    without_shortest,
)
from trajopt.optimization.strategy.retries import Restart, restarts
from trajopt.optimization.strategy.trust_region import Optimum, TrustRegion
from trajopt.optimization.warm_start import from_path


class EstimatedPath(NamedTuple):
    """A path that waits to be screened, and its estimated cost."""

    estimate: float
    path: Path


@dataclass(eq=False)
class CandidateState:
    """One manoeuvre, while it is being optimized.

    `iterate` is its latest form, and `path` the search path that it came from. A cost is `None`
    until that step has succeeded. `trajectory` is set once the verifier has passed it.
    """

    origin: str
    iterate: Iterate
    optimizer: TrustRegion
    path: Path | None = None
    estimate: float | None = None
    screened: float | None = None
    refined: float | None = None
    trajectory: Trajectory | None = None
    rejected: bool = False
    final: FinalNlp | None = None
    refining: tuning.RoundSettings | None = None

    def variant(self, origin: str, iterate: Iterate) -> "CandidateState":
        """A new candidate, from a changed form of this one."""
        optimizer = TrustRegion(self.optimizer.ocp, self.optimizer.cost_scale)
        return CandidateState(origin, iterate, optimizer, self.path)

    def record(self, chosen: bool) -> Candidate:
        outcome: Literal["chosen", "costlier", "failed", "rejected"] = "costlier"
        if chosen or self.rejected:
            outcome = "chosen" if chosen else "rejected"
        elif self.screened is None and self.refined is None:
            outcome = "failed"
        costs = self.estimate, self.screened, self.refined
        return Candidate(
            self.origin, self.iterate.gears, *costs, self.optimizer.iterations, outcome
        )


class Multistart:
    """Chooses among manoeuvres. `accept` is the verifier's word on a trajectory.

    `phases` is their number in the most promising manoeuvre, which decides how many are screened.
    """

    def __init__(
        self,
        ocp: OptimalControlProblem,
        budget: tuning.Budget,
        accept: Callable[[Trajectory], bool],
        phases: int,
    ) -> None:
        self.ocp, self.budget, self.accept = ocp, budget, accept
        self.tried: list[CandidateState] = []
        self.exploring = ocp.deadline.share(tuning.EXPLORING_SHARE)
        self.screening, self.refining = tuning.SCREEN, tuning.REFINE
        # The less an estimate says, the more paths are screened, and the costlier they may look.
        uncertainty = 1.0 if phases > tuning.UNCERTAIN_CHANGES else ocp.cost_model.uncertainty
        screened = (1 - uncertainty) * budget.screened + uncertainty * budget.screened_if_uncertain
        self.most_screened = math.ceil(screened * min(1, tuning.FEW_PHASES / phases))
        self.estimate_ratio = budget.estimate_ratio ** (1 + uncertainty)
        self.refine_ratio = budget.refine_ratio ** (1 + uncertainty)
        if ocp.wanted_distance > ocp.safety_distance:
            self.screening = self.screening._replace(horizon=tuning.ROOMY_HORIZON)
        if budget.stretches:
            iterations = tuning.STRETCHED_ITERATIONS * self.screening.max_iter_per_phase
            self.screening = self.screening._replace(
                stretch=tuning.SCREEN_STRETCH, max_iter_per_phase=iterations
            )
            self.refining = self.refining._replace(stretch=tuning.REFINE_STRETCH)

    def choose(
        self, given: list[CandidateState], found: list[EstimatedPath]
    ) -> CandidateState | None:
        """The cheapest accepted manoeuvre. All `given` are tried; `found` come best first."""
        for candidate in given:
            self._screen(candidate)
        skipped = []
        for estimated in found:
            count = len(self.tried) - len(given)
            unlikely = estimated.estimate > self.estimate_ratio * found[0].estimate
            spent = unlikely or count >= self.most_screened
            if count and self._ranked() and (spent or self.exploring.is_over()):
                skipped.append(estimated)
            else:
                self._screen(self._from_path(estimated))
        self._improve()
        if self._winner() is None:
            # Screening forgives small errors, so it can spoil a tiny move: begin that afresh too.
            screened = [estimated for estimated in found if estimated not in skipped]
            self._rescue(map(self._from_path, [*skipped, *screened][: tuning.MAX_RESCUES]))
            if rescued := self._winner():
                rescued.screened = rescued.refined
                self._improve()
        return self._winner()

    def _from_path(self, estimated: EstimatedPath) -> CandidateState:
        guess = from_path(self.ocp.scenario, self.ocp.cost_model, estimated.path)
        optimizer = TrustRegion.expecting(self.ocp, estimated.estimate, guess)
        return CandidateState("search", guess, optimizer, estimated.path, estimated.estimate)

    def _improve(self) -> None:
        for candidate in self._leaders(1 + self.budget.simplified, math.inf)[1:]:
            self._simplify(candidate)
        for candidate in self._leaders(self.budget.varied, self.budget.vary_ratio):
            self._vary(candidate)
        for candidate in self._leaders(self.budget.refined, self.refine_ratio):
            if candidate.refined is None:
                self._refine(candidate)

    def _winner(self) -> CandidateState | None:
        accepted = [candidate for candidate in self.tried if candidate.trajectory is not None]
        return min(accepted, key=lambda candidate: _cost(candidate.refined), default=None)

    def _ranked(self) -> list[CandidateState]:
        screened = [candidate for candidate in self.tried if candidate.screened is not None]
        return sorted(screened, key=lambda candidate: _cost(candidate.screened))

    def _leaders(self, most: int, ratio: float) -> list[CandidateState]:
        """The best screened manoeuvres, without those that fell into the same optimum."""
        leaders: list[CandidateState] = []
        for candidate in self._ranked():
            if leaders and _cost(candidate.screened) > ratio * _cost(leaders[0].screened):
                break
            if not any(self._alike(candidate.iterate, other.iterate) for other in leaders):
                leaders.append(candidate)
        return leaders[:most]

    def _alike(self, one: Iterate, other: Iterate) -> bool:
        if one.gears != other.gears:
            return False
        allowed = tuning.SAME_LENGTH * (one.phase_lengths + self.ocp.model.wheelbase)
        return bool((np.abs(one.phase_lengths - other.phase_lengths) < allowed).all())

    def _screen(self, candidate: CandidateState, *, is_variant: bool = False) -> None:
        """Optimize on the coarse grid, for as long as the candidate could still be a leader.

        A variant may be impossible. Any other that promises to lead gets a second, careful try.
        """
        self.tried.append(candidate)
        optimizer, settings, of_gears = candidate.optimizer, self.screening, self.ocp.cost.of_gears
        guess = regrid(candidate.iterate, self.ocp.scenario.car, settings.coarseness)
        incumbent = self.budget.vary_ratio * min(_cost(other.screened) for other in self.tried)
        may_lead = optimizer.cost_scale + of_gears(guess.gear_changes) < incumbent
        retries = (
            restarts(optimizer, guess, settings, "screen") if may_lead and not is_variant else ()
        )
        optimum = self._first(optimizer, chain([(guess, settings)], retries), False, incumbent)
        if optimum:
            candidate.iterate = without_idle_phases(self.ocp, optimum.iterate)
            before, after = optimum.iterate.gear_changes, candidate.iterate.gear_changes
            candidate.screened = optimum.cost - of_gears(before) + of_gears(after)
            optimizer.cost_scale = max(optimum.size, 1e-3 * optimizer.cost_scale)
        self.ocp.deadline.report("screen", candidate.screened)

    def _first(
        self,
        optimizer: TrustRegion,
        tries: Iterable[Restart],
        persist: bool,
        incumbent: float = math.inf,
    ) -> Optimum | None:
        """The optimum of the first of `tries` that has one."""
        optima = (optimizer.minimize(*one, persist=persist, incumbent=incumbent) for one in tries)
        return next(filter(None, optima), None)

    def _simplify(self, candidate: CandidateState) -> None:
        """Remove inner phases from a runner-up, for as long as that could make it the best."""
        best, phases = _cost(self._ranked()[0].screened), len(candidate.iterate.gears)
        is_far = _cost(candidate.screened) > best * (1 + tuning.SAVED_PHASES / phases)
        if is_far or not 2 < phases <= tuning.MOST_SIMPLIFIED or self.exploring.is_over():
            return
        inner = range(1, phases - 1)
        if guess := without_shortest(candidate.optimizer, self.screening, candidate.iterate, inner):
            variant = candidate.variant("phase removed", guess)
            self._screen(variant, is_variant=True)
            if _worthwhile(variant.screened, candidate.screened):
                self._simplify(variant)

    def _vary(self, candidate: CandidateState, change: str = "") -> None:
        """Remove and add phases for as long as that pays. `change` was the last to pay."""
        variants = gear_variants(candidate.optimizer, self.screening, candidate.iterate, change)
        for origin, guess in variants:
            if self.exploring.is_over():
                return
            variant = candidate.variant(origin, guess)
            self._screen(variant, is_variant=True)
            # A variant that fell back into the old gears is the old optimum, unless in a shuffle.
            is_kept = guess.gears == variant.iterate.gears
            is_new = is_kept or guess.gear_changes >= tuning.SHUFFLE
            if is_new and _worthwhile(variant.screened, candidate.screened):
                self._vary(variant, origin if is_kept else "")
                return

    def _refine(self, candidate: CandidateState, *, needed: bool = False) -> None:
        """Optimize on the fine grid. If that wins or is `needed`, finish with IPOPT and verify."""
        if candidate not in self.tried:
            self.tried.append(candidate)
        self.ocp.deadline.report("refine")
        optimizer, car = candidate.optimizer, self.ocp.scenario.car
        # A long shuffle that lost phases may be just impossible, which takes minutes to find out.
        is_long = len(candidate.iterate.gears) > tuning.MOST_SIMPLIFIED
        persist = not (is_long and candidate.origin.endswith("removed"))

        def grids() -> Iterator[Restart]:
            yield regrid(candidate.iterate, car, self.refining.coarseness), self.refining
            yield from restarts(optimizer, candidate.iterate, self.refining, "verify")

        for start in grids():
            retries = restarts(optimizer, *start, "refine") if persist else ()
            if (optimum := self._first(optimizer, chain([start], retries), persist)) is None:
                candidate.screened = None
                return
            candidate.iterate, candidate.refined = optimum.iterate, optimum.cost
            if not needed and (winner := self._winner()) and optimum.cost > _cost(winner.refined):
                break
            candidate.refining = start[1]
            optimum, candidate.final = optimizer.finish(optimum)
            candidate.iterate, candidate.refined = optimum.iterate, optimum.cost
            self.ocp.deadline.report("refine", optimum.cost)
            trajectory = self._trajectory(optimum.iterate)
            candidate.rejected = not self.accept(trajectory)
            if not candidate.rejected:
                candidate.trajectory = trajectory
                break
        tidier = without_idle_phases(self.ocp, candidate.iterate)
        if tidier is not candidate.iterate:
            simpler = candidate.variant("phase removed", tidier)
            self._refine(simpler, needed=candidate.trajectory is not None)
            if simpler.trajectory and not _worthwhile(candidate.refined, simpler.refined):
                candidate.trajectory = None

    def _rescue(self, untried: Iterable[CandidateState]) -> None:
        """While nothing has passed, refine the other screened manoeuvres, then the rest."""
        screened = [candidate for candidate in self._ranked() if candidate.refined is None]
        rest = [*(candidate for candidate in self.tried if candidate.screened is None), *untried]
        for candidate in [*screened[: tuning.MAX_RESCUES], *rest[: tuning.MAX_RESCUES]]:
            if self._winner():
                return
            self._refine(candidate)

    def _trajectory(self, iterate: Iterate) -> Trajectory:
        states = iterate.states
        a = states.a if self.ocp.continuous else None
        return roll_out(self.ocp.scenario, iterate.t, states.v, states.delta, a, pinned=states)


def _cost(cost: float | None) -> float:
    return math.inf if cost is None else cost


def _worthwhile(cost: float | None, other: float | None) -> bool:
    """Whether `cost` is lower by enough to pay for a change in the gears."""
    return _cost(other) - _cost(cost) > tuning.WORTHWHILE * abs(_cost(other))
