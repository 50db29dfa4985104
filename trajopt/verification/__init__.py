"""The verifier. It shares no geometry, model code or integrator with the solver.

From `Car` and `Scenario` it reads only plain data. A new rule is one function from `Evidence` to
a list of checks, and one line of `CHECKS`.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Check, Verdict
from trajopt.scene.scenario import Scenario
from trajopt.verification import (
    collisions,
    ends,
    hitches,
    limits,
    own,
    sampling,
    traffic,
    tyres,
    waypoints,
)
from trajopt.verification.approach import Approach
from trajopt.verification.clearance import clearance_over_time, find_approach
from trajopt.verification.collisions import Approaches, approach_of_poses, approach_of_rows
from trajopt.verification.ends import reached_goal
from trajopt.verification.evidence import Evidence, Quality

__all__ = [
    "Approach",
    "Approaches",
    "approach_of_poses",
    "approaches_to",
    "clearance_over_time",
    "closest_approach",
    "find_approaches",
    "reached_goal",
    "topic",
    "verify_trajectory",
]


class Rule(NamedTuple):
    """`checks` gives no check if the problem has no such rule.

    It is skipped if the trajectory has less than the quality that it `needs`. Such a trajectory
    fails anyway, by `faulty rows` or `integration steps`.
    """

    checks: Callable[[Evidence], list[Check]]
    needs: Quality


CHECKS = (
    Rule(collisions.collision_checks, Quality.ANY),
    Rule(tyres.kerb_checks, Quality.DRIVABLE),
    Rule(limits.limit_checks, Quality.SOME_ROWS),
    Rule(limits.gear_checks, Quality.SOME_ROWS),
    Rule(limits.pause_checks, Quality.SOME_ROWS),
    Rule(limits.cornering_checks, Quality.DRIVABLE),
    Rule(limits.standstill_checks, Quality.DRIVABLE),
    Rule(hitches.limit_checks, Quality.DRIVABLE),
    Rule(hitches.folding_checks, Quality.DRIVABLE),
    Rule(traffic.zone_checks, Quality.DRIVABLE),
    Rule(traffic.lane_checks, Quality.DRIVABLE),
    Rule(own.own_checks, Quality.DRIVABLE),
    Rule(ends.start_checks, Quality.SOME_ROWS),
    Rule(waypoints.waypoint_checks, Quality.DRIVABLE),
    Rule(ends.goal_checks, Quality.SOME_ROWS),
    Rule(sampling.faulty_row_checks, Quality.ANY),
    Rule(sampling.spacing_checks, Quality.SOME_ROWS),
    Rule(sampling.column_checks, Quality.ALL_ROWS),
    Rule(sampling.model_checks, Quality.DRIVABLE),
    Rule(hitches.model_checks, Quality.DRIVABLE),
)

TOPICS = {  # the groups in which failures are shown, each with words from its checks' names
    "clearance": {"clearance", "proof"},
    "limits": set(),
    "ends": {"start", "goal", "slot", "waypoints"},
    "sampling": {"rows", "gap", "column", "integration", "step", "drift"},
}


def topic(check: str) -> str:
    """Give the key of `TOPICS` that the check of this name belongs to."""
    return next((name for name, words in TOPICS.items() if words & set(check.split())), "limits")


def verify_trajectory(scenario: Scenario, trajectory: Trajectory) -> Verdict:
    """Check that a trajectory obeys every rule of a scenario, at every instant.

    Args:
        scenario: The vehicle, the scene and the rules, such as `problem.scenario`.
        trajectory: Rows in the problem's coordinates, in SI units and radians.

    Returns:
        Each check that applies, in the order of `CHECKS`. A malformed trajectory raises no
        error: it fails. Its poses are still tested for clearance, and its sound rows for limits.
    """
    evidence = Evidence(scenario, trajectory)
    rules = [rule for rule in CHECKS if evidence.quality >= rule.needs]
    with np.errstate(over="ignore", invalid="ignore"):  # rates over vanishing gaps; these fail
        return Verdict(tuple(check for rule in rules for check in rule.checks(evidence)))


def closest_approach(scenario: Scenario, trajectory: Trajectory) -> Approach | None:
    """Find when and where the clearance is least, or the first contact.

    The arguments are those of `verify_trajectory`. Gives `None` in an empty scene, or if the rows
    cannot be driven.
    """
    evidence = Evidence(scenario, trajectory)
    if evidence.quality < Quality.DRIVABLE:
        return None
    return find_approach(scenario, evidence.motion.pieces)


def approaches_to(parts: Iterable[Scenario], trajectory: Trajectory) -> list[Approach]:
    """Find the least clearance in each of several scenes, which differ only in their obstacles.

    In a scene that has kerbs it is that of the tyres. The trajectory's rows must be drivable.
    """
    found, pieces = [], None
    for part in parts:
        pieces = pieces or Evidence(part, trajectory).motion.pieces
        if part.kerbs:
            found.append(tyres.tyre_approach(part, pieces, part.kerbs, 0.0))
        elif approach := find_approach(part, pieces):
            found.append(approach)
    return found


def find_approaches(scenario: Scenario, trajectory: Trajectory) -> Approaches:
    """Find the least clearance of each reading of `trajectory`, however faulty it is."""
    found = collisions.deciding_approaches(Evidence(scenario, trajectory))
    if found.driven is None:
        return found
    return replace(found, listed=approach_of_rows(scenario, trajectory))
