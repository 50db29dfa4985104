"""The search over manoeuvres: screen many on a coarse grid, vary the best, refine the winner."""

import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from typing import Literal, NamedTuple, TypeVar

import numpy as np
import shapely

from trajopt.core.diagnostics import Candidate, FinalNlp
from trajopt.core.path import Path
from trajopt.core.threads import side_by_side
from trajopt.core.trajectory import Trajectory
from trajopt.motion.rollout import roll_out
from trajopt.optimization import tuning
from trajopt.optimization.constraints.zones import deeply_entered
from trajopt.optimization.iterate import Iterate, regrid
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.strategy.gear_variants import (
    gear_variants,
    without_idle_phases,
)
from trajopt.optimization.strategy.retries import Restart, restarts
from trajopt.optimization.strategy.trust_region import Optimum, TrustRegion
from trajopt.optimization.warm_start import from_path

Start = TypeVar("Start")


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
    Unless it is to `persist`, a manoeuvre gets none of the `RETRIES` when its refining fails.
    """

    def __init__(
        self,
        ocp: OptimalControlProblem,
        budget: tuning.Budget,
        accept: Callable[[Trajectory], bool],
        phases: int,
        persist: bool = True,
    ) -> None:
        self.ocp, self.budget, self.accept, self.persist = ocp, budget, accept, persist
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
        self,
        given: list[CandidateState],
        found: list[EstimatedPath],
        good_enough: float,
    ) -> CandidateState | None:
        """The cheapest accepted manoeuvre. All `given` are tried; `found` come best first."""
        self._screen_all(lambda candidate: candidate, given)
        waiting = list(found)
        while waiting and (len(waiting) == len(found) or not self._ranked()):
            self._screen_all(self._from_path, [waiting.pop(0)])
            if _cost(self.tried[-1].screened) <= good_enough:
                self._refine_all(self.tried[-1:])
                if (winner := self._winner()) and _cost(winner.refined) <= good_enough:
                    return winner
        likely = [one for one in waiting if one.estimate <= self.estimate_ratio * found[0].estimate]
        likely = likely[: max(self.most_screened - len(found) + len(waiting), 0)]
        self._screen_all(self._from_path, likely, is_optional=True)
        skipped = [estimated for estimated in waiting if estimated not in likely]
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
        for candidate in self._leaders(self.budget.varied, self.budget.vary_ratio):
            self._vary(candidate)
        leaders = self._leaders(self.budget.refined, self.refine_ratio)
        self._refine_all([candidate for candidate in leaders if candidate.refined is None])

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
        if (np.abs(one.phase_lengths - other.phase_lengths) >= allowed).any():
            return False
        apart = max(self.ocp.model.wheelbase, tuning.SAME_ROUTE * one.phase_lengths.sum())
        ways = shapely.LineString(one.positions), shapely.LineString(other.positions)
        return bool(shapely.hausdorff_distance(*ways) < apart)

    def _screen_all(
        self,
        make: Callable[[Start], CandidateState],
        starts: list[Start],
        *,
        is_optional: bool = False,
    ) -> None:
        """Screen the candidate for each start. Optional ones are left out when time runs short."""
        incumbent = self._incumbent()

        def screened(start: Start) -> CandidateState | None:
            return (
                None
                if is_optional and self.exploring.is_over()
                else self._screen(make(start), incumbent)
            )

        self.tried += filter(None, side_by_side(screened, starts, self.ocp.deadline.heartbeat))

    def _incumbent(self) -> float:
        """The cost beyond which a candidate cannot become a leader."""
        costs = (_cost(other.screened) for other in self.tried)
        return self.budget.vary_ratio * min(costs, default=math.inf)

    def _screen(
        self, candidate: CandidateState, incumbent: float, *, is_variant: bool = False
    ) -> CandidateState:
        """Optimize on the coarse grid, for as long as the candidate could beat the `incumbent`.

        A variant may be impossible. Any other that promises to lead gets a second, careful try.
        """
        optimizer, settings, of_gears = candidate.optimizer, self.screening, self.ocp.cost.of_gears
        guess = regrid(candidate.iterate, self.ocp.scenario.car, settings.coarseness)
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
        return candidate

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

    def _vary(self, candidate: CandidateState, change: str = "") -> None:
        """Remove and add phases for as long as that pays. `change` was the last to pay."""
        variants = gear_variants(candidate.optimizer, self.screening, candidate.iterate, change)
        incumbent, better = self._incumbent(), None

        def screened(
            way: tuple[str, Callable[[], Iterate | None]],
        ) -> tuple[CandidateState, Iterate] | None:
            origin, make = way
            if self.exploring.is_over() or not (guess := make()) or deeply_entered(self.ocp, guess):
                return None
            return self._screen(candidate.variant(origin, guess), incumbent, is_variant=True), guess

        with closing(side_by_side(screened, variants, self.ocp.deadline.heartbeat)) as outcomes:
            for variant, guess in filter(None, outcomes):
                self.tried.append(variant)
                # One that fell back into the old gears is the old optimum, unless in a shuffle.
                is_kept = guess.gears == variant.iterate.gears
                is_new = is_kept or guess.gear_changes >= tuning.SHUFFLE
                if is_new and _worthwhile(variant.screened, candidate.screened):
                    better = variant, variant.origin if is_kept else ""
                    break
        if better:
            self._vary(*better)

    def _refine_all(self, candidates: list[CandidateState], *, needed: bool = False) -> None:
        """Optimize on the fine grid. The cheapest is finished first, so the rest seldom must be."""

        def refined(candidate: CandidateState) -> tuple[CandidateState, Optimum | None]:
            guess = regrid(candidate.iterate, self.ocp.scenario.car, self.refining.coarseness)
            return candidate, self._refine(candidate, (guess, self.refining))

        self.tried += [candidate for candidate in candidates if candidate not in self.tried]
        if candidates:
            self.ocp.deadline.report("refine")
        pairs = side_by_side(refined, candidates, self.ocp.deadline.heartbeat)
        for candidate, optimum in sorted(pairs, key=lambda pair: _cost(pair[1] and pair[1].cost)):
            self._finish(candidate, optimum, needed)

    def _refine(self, candidate: CandidateState, start: Restart) -> Optimum | None:
        # A long shuffle that lost phases may be just impossible, which takes minutes to find out.
        is_long = len(candidate.iterate.gears) > tuning.LONG_SHUFFLE
        persist = not (is_long and candidate.origin.endswith("removed"))
        optimizer = candidate.optimizer
        retries = restarts(optimizer, *start, "refine") if persist and self.persist else ()
        return self._first(optimizer, chain([start], retries), persist)

    def _finish(self, candidate: CandidateState, first: Optimum | None, needed: bool) -> None:
        """If the `first` fine optimum wins or is `needed`, finish it with IPOPT and verify it."""
        optimizer = candidate.optimizer

        def optima() -> Iterator[tuple[Optimum | None, tuning.RoundSettings]]:
            yield first, self.refining
            for start in restarts(optimizer, candidate.iterate, self.refining, "verify"):
                yield self._refine(candidate, start), start[1]

        for optimum, settings in optima():
            if optimum is None:
                candidate.screened = None
                return
            candidate.iterate, candidate.refined = optimum.iterate, optimum.cost
            if not needed and (winner := self._winner()) and optimum.cost > _cost(winner.refined):
                break
            candidate.refining = settings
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
            self._refine_all([simpler], needed=candidate.trajectory is not None)
            if simpler.trajectory and not _worthwhile(candidate.refined, simpler.refined):
                candidate.trajectory = None

    def _rescue(self, untried: Iterable[CandidateState]) -> None:
        """While nothing has passed, refine the other screened manoeuvres, then the rest."""
        screened = [candidate for candidate in self._ranked() if candidate.refined is None]
        rest = [*(candidate for candidate in self.tried if candidate.screened is None), *untried]
        waiting = [*screened[: tuning.MAX_RESCUES], *rest[: tuning.MAX_RESCUES]]
        while waiting and not self._winner():
            # One that is like a rejected one would take as long, and mostly end in the same way.
            waiting.sort(key=self._is_like_a_rejected)
            self._refine_all([waiting.pop(0)])

    def _is_like_a_rejected(self, candidate: CandidateState) -> bool:
        rejected = (other.iterate for other in self.tried if other.rejected)
        return any(self._alike(candidate.iterate, iterate) for iterate in rejected)

    def _trajectory(self, iterate: Iterate) -> Trajectory:
        states = iterate.states
        a = states.a if self.ocp.continuous else None
        return roll_out(self.ocp.scenario, iterate.t, states.v, states.delta, a, pinned=states)


def _cost(cost: float | None) -> float:
    return math.inf if cost is None else cost


def _worthwhile(cost: float | None, other: float | None) -> bool:
    """Whether `cost` is lower by enough to pay for a change in the gears."""
    return _cost(other) - _cost(cost) > tuning.WORTHWHILE * abs(_cost(other))
