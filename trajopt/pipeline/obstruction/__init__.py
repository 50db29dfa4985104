"""Proofs that a problem has no solution, each with the place that makes it so.

Every proof asks an easier question than the problem does: a smaller body, which may slide
sideways, among some of the obstacles. If even that has no answer, the problem has none. When no
proof is found, nothing is known.
"""

import math
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Protocol

from trajopt.core.diagnostics import Obstruction
from trajopt.pipeline.obstruction.gaps import Gaps
from trajopt.pipeline.obstruction.lanes import Lanes
from trajopt.pipeline.obstruction.site import Scene
from trajopt.pipeline.obstruction.turning import Turning
from trajopt.scene.goals import SingleGoal, SlotChoice, SlotGoal
from trajopt.scene.scenario import Scenario


class Proof(Protocol):
    def obstruction(self, goal: SingleGoal) -> Obstruction | None: ...


PROOFS: dict[Callable[[Scene], Proof], float] = {Gaps: 0.2, Lanes: 0.2, Turning: 1.0}
"""Each with the CPU seconds for which a search must have found nothing before it is tried."""

SECONDS_PER_VERTEX = 1e-4  # of further waiting, since the proofs take longer in a large scene


def find_obstruction(scenario: Scenario) -> Obstruction | None:
    """Why no trajectory exists, or `None` if that cannot be proved."""
    return Prover(scenario).finish()


class Prover:
    """Tries the proofs beside a search, so that they cost nothing where a path is soon found."""

    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._began = time.process_time()
        self._proofs: list[Proof] = []
        self._found: Obstruction | None = None

    def is_impossible(self) -> bool:
        """Try the proofs that are due. A search asks this for as long as it has no path."""
        return self._prove(time.process_time() - self._began - self._extra_wait) is not None

    def finish(self) -> Obstruction | None:
        """Try all the proofs. The answer does not depend on which were tried before."""
        return self._prove(math.inf)

    @cached_property
    def _extra_wait(self) -> float:
        boundary = () if self._scenario.boundary is None else self._scenario.boundary
        vertices = len(boundary) + sum(
            len(ring) for solid in self._scenario.solids for ring in solid.rings
        )
        return SECONDS_PER_VERTEX * vertices

    @cached_property
    def _site(self) -> Scene:
        return Scene(self._scenario)

    def _prove(self, waited: float) -> Obstruction | None:
        goals = self._scenario.goal.options
        if any(isinstance(goal, SlotGoal) and goal.first_body for goal in goals):
            return None  # the proofs are about the car, which need not end in the slot
        if self._scenario.any_heading:
            return None  # they begin at one pose
        for proof, wait in list(PROOFS.items())[len(self._proofs) :]:
            if self._found is None and waited >= wait:
                self._proofs.append(proof(self._site))
                self._found = self._for_every_goal()
        return self._found

    def _for_every_goal(self) -> Obstruction | None:
        """A choice of slots is impossible only if each slot is. The nearest slot stands for all."""
        nearest = None
        for goal in self._site.goals:
            found = next(filter(None, (proof.obstruction(goal) for proof in self._proofs)), None)
            if found is None:
                return None
            if isinstance(self._scenario.goal, SlotChoice) and isinstance(goal, SlotGoal):
                found = replace(found, slot=goal.slot.name)
            nearest = nearest or replace(found, description=found.describe("en"))
        return nearest
