"""Whether the car touches anything: at the listed poses, between them, and in open loop."""

from dataclasses import dataclass

import numpy as np

from trajopt.core.geometry import Array, wrap
from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Check
from trajopt.scene.scenario import Scenario
from trajopt.verification.clearance import Approach, find_approach, is_empty
from trajopt.verification.proof import MAX_EVALUATIONS
from trajopt.verification.replay import LARGEST_NUMBER, Pieces, Replay, local, standing
from trajopt.verification.tolerances import ANGLE, Tolerances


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
        """The name and approach of the first of these readings in which the car touches."""
        touching = (pair for pair in vars(self).items() if pair[1] and pair[1].distance == 0)
        return next(touching, None)


def approach_of_poses(scenario: Scenario, times: Array, poses: Array) -> Approach | None:
    """Of those `poses` (n, 3) that are numbers. `None` if there is none, or the scene is empty."""
    usable = (abs(poses) <= LARGEST_NUMBER).all(axis=1)
    if is_empty(scenario) or not usable.any():
        return None
    return find_approach(scenario, standing(times[usable], poses[usable], scenario.start))


def open_loop(scenario: Scenario, trajectory: Trajectory, motion: Replay) -> Pieces:
    """The run of the controls from the problem's own start, if the first row stands for it."""
    start = scenario.start
    first, turn = local(trajectory.poses[0, :2], start), wrap(start.theta - trajectory.theta[0])
    if abs(first) > Tolerances.of(scenario.car).position or abs(turn) > ANGLE:
        return motion.open_loop
    run, spin = motion.open_loop, np.exp(1j * turn)
    return run._replace(
        position0=(run.position0 - first) * spin,
        position1=(run.position1 - first) * spin,
        heading0=run.heading0 + turn,
        heading1=run.heading1 + turn,
    )


def collision_checks(scenario: Scenario, found: Approaches) -> list[Check]:
    """The rows and the motion between them keep the clearance. The open-loop run, which may drift
    from them a little, must still touch nothing.
    """
    wanted, slack = float(scenario.clearance), Tolerances.of(scenario.car).clearance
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
