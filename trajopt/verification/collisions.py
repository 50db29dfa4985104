"""Whether the car touches anything: at the listed poses, between them, and in open loop."""

from dataclasses import dataclass, replace

import numpy as np

from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Check
from trajopt.scene.obstacles import Solid
from trajopt.scene.scenario import Scenario
from trajopt.verification.approach import Approach
from trajopt.verification.clearance import find_approach
from trajopt.verification.evidence import Evidence, Quality
from trajopt.verification.model import Pieces
from trajopt.verification.plane import Array, angle_between
from trajopt.verification.proof import MAX_EVALUATIONS
from trajopt.verification.replay import moved_rigidly, standing
from trajopt.verification.tolerances import ANGLE, LARGEST_NUMBER


@dataclass(frozen=True)
class Approaches:
    """The least clearance, or the first contact, of three readings of a trajectory.

    `listed` is of the poses alone, `driven` of the model driven from each row to the next, and
    `open_loop` of one run of the controls from the start. One that cannot be had is `None`.
    """

    listed: Approach | None = None
    driven: Approach | None = None
    open_loop: Approach | None = None

    def first_contact(self) -> tuple[str, Approach] | None:
        """Give the name and approach of the first of these readings in which the car touches."""
        touching = (pair for pair in vars(self).items() if pair[1] and pair[1].distance == 0)
        return next(touching, None)


def approach_of_poses(scenario: Scenario, times: Array, poses: Array) -> Approach | None:
    """Find the least clearance of `poses` (n, 3), which the car has at `times` (s).

    With trailers, each pose goes on with the hitch angles.
    Poses that are not numbers are left out. Gives `None` if none is left, or the scene is empty.
    """
    usable = (abs(poses) <= LARGEST_NUMBER).all(axis=1)
    if not usable.any():
        return None
    return find_approach(scenario, standing(times[usable], poses[usable], scenario.start))


def approach_of_rows(scenario: Scenario, rows: Trajectory) -> Approach | None:
    """Do as `approach_of_poses` does, for a trajectory's rows."""
    return approach_of_poses(scenario, rows.t, rows.configurations(len(scenario.car.trailers)))


def deciding_approaches(evidence: Evidence) -> Approaches:
    """Find the approaches that decide the verdict. The driven motion includes the listed poses."""
    scenario, listed = evidence.scenario, evidence.listed
    if not evidence.is_table:
        return Approaches()
    if evidence.quality < Quality.DRIVABLE:
        return Approaches(listed=approach_of_rows(scenario, listed))
    return Approaches(
        driven=find_approach(scenario, evidence.motion.pieces),
        open_loop=find_approach(scenario, _open_loop(evidence)),
    )


def _open_loop(evidence: Evidence) -> Pieces:
    """Move the open-loop run onto the problem's own start, if the first row is that start."""
    run = evidence.motion.open_loop
    first, turn = run.position0[0], angle_between(run.heading0[0], evidence.scenario.start.theta)
    if abs(first) > evidence.tolerances.position or abs(turn) > ANGLE:
        return run
    return moved_rigidly(run, first, 0, turn)


def _by_clearance(scenario: Scenario) -> list[Scenario]:
    """Split the scene into parts that each have one clearance, the least first."""

    def own(solid: Solid) -> float:
        return scenario.clearance if solid.clearance is None else solid.clearance

    clearances = {*map(own, scenario.solids), *(own(mover.shape) for mover in scenario.movers)}
    if scenario.boundary is not None:
        clearances.add(scenario.clearance)
    return [
        replace(
            scenario,
            clearance=float(clearance),
            solids=tuple(solid for solid in scenario.solids if own(solid) == clearance),
            movers=tuple(mover for mover in scenario.movers if own(mover.shape) == clearance),
            boundary=scenario.boundary if clearance == scenario.clearance else None,
        )
        for clearance in sorted(clearances)
    ]


def _nearest_to_its_limit(
    evidence: Evidence, parts: list[Scenario]
) -> tuple[Approach | None, float]:
    """Give the approach with the least to spare, or one that is not proved, and its clearance."""
    found: list[tuple[Approach, float]] = []
    for part in parts if evidence.is_table else ():
        if evidence.quality >= Quality.DRIVABLE:
            least = find_approach(part, evidence.motion.pieces)
        else:
            least = approach_of_rows(part, evidence.listed)
        found += [(least, part.clearance)] if least else []
    if not found:
        return None, 0.0
    return min(found, key=lambda pair: (pair[0].proved, pair[0].distance - pair[1]))


def collision_checks(evidence: Evidence) -> list[Check]:
    """Check that the rows, and the motion between them, keep the clearance.

    Where clearances differ, `clearance` checks the least of them against everything, and
    `larger clearance` each of the others against its own solids.
    The open-loop run may drift from the rows a little, but it must still touch nothing.
    """
    found = deciding_approaches(evidence)
    parts, slack = _by_clearance(evidence.scenario), evidence.tolerances.clearance
    wanted = float(min(part.clearance for part in (evidence.scenario, *parts)))
    larger = [part for part in parts if part.clearance > wanted]
    checks, unproved = [], []
    for name, least, limit in (
        ("row clearance", found.listed, wanted),
        ("clearance", found.driven, wanted),
        ("larger clearance", *_nearest_to_its_limit(evidence, larger)),
        ("open-loop clearance", found.open_loop, 0.0),
    ):
        if least is not None:
            kept = least.proved and least.distance > 0 and least.distance >= limit - slack
            checks.append(Check(name, kept, least.distance, limit, "m", least.time, at_least=True))
            if not least.proved:
                unproved = [Check("proof steps", False, np.inf, MAX_EVALUATIONS, "", least.time)]
    return checks + unproved
