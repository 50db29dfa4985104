"""Whether the car touches anything: at the listed poses, between them, and in open loop."""

from dataclasses import dataclass

import numpy as np

from trajopt.core.verdict import Check
from trajopt.scene.scenario import Scenario
from trajopt.verification.approach import Approach
from trajopt.verification.clearance import find_approach, is_empty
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

    Poses that are not numbers are left out. Gives `None` if none is left, or the scene is empty.
    """
    usable = (abs(poses) <= LARGEST_NUMBER).all(axis=1)
    if is_empty(scenario) or not usable.any():
        return None
    return find_approach(scenario, standing(times[usable], poses[usable], scenario.start))


def deciding_approaches(evidence: Evidence) -> Approaches:
    """Find the approaches that decide the verdict. The driven motion includes the listed poses."""
    scenario, listed = evidence.scenario, evidence.listed
    if is_empty(scenario) or not evidence.is_table:
        return Approaches()
    if evidence.quality < Quality.DRIVABLE:
        return Approaches(listed=approach_of_poses(scenario, listed.t, listed.poses))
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


def collision_checks(evidence: Evidence) -> list[Check]:
    """Check that the rows, and the motion between them, keep the clearance.

    The open-loop run may drift from the rows a little, but it must still touch nothing.
    """
    found = deciding_approaches(evidence)
    wanted, slack = float(evidence.scenario.clearance), evidence.tolerances.clearance
    checks, unproved = [], []
    for name, least, limit in (
        ("row clearance", found.listed, wanted),
        ("clearance", found.driven, wanted),
        ("open-loop clearance", found.open_loop, 0.0),
    ):
        if least is not None:
            kept = least.proved and least.distance > 0 and least.distance >= limit - slack
            checks.append(Check(name, kept, least.distance, limit, "m", least.time))
            if not least.proved:
                unproved = [Check("proof steps", False, np.inf, MAX_EVALUATIONS, "", least.time)]
    return checks + unproved
