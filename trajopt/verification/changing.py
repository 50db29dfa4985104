"""Verifying one trajectory in a scene whose solids and goal change while the car drives."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from trajopt.core.trajectory import Trajectory
from trajopt.core.verdict import Check, Verdict
from trajopt.scene.scenario import Scenario
from trajopt.verification import verify_trajectory
from trajopt.verification.collisions import collision_checks
from trajopt.verification.evidence import Evidence, Quality
from trajopt.verification.model import Pieces
from trajopt.verification.replay import Replay
from trajopt.verification.traffic import lane_checks


def verify_changing(scenes: Sequence[tuple[float, Scenario]], trajectory: Trajectory) -> Verdict:
    """Check a whole trajectory, at every instant, against the scene as it was at that instant.

    Args:
        scenes: In order, each time (s) at which the scene changed, with the scene from then on.
            The first holds from the start. They differ only in their solids and their goal. The
            car must end in the last goal, and may leave the lanes near the goal that it then has.
        trajectory: As for `verify_trajectory`.
    """
    lasting = replace(scenes[-1][1], solids=(), lanes=())
    checks = list(verify_trajectory(lasting, trajectory).checks)
    whole = Evidence(lasting, trajectory)
    if whole.quality < Quality.DRIVABLE:  # it has failed already
        return Verdict(tuple(checks))
    changes = [time for time, _ in scenes[1:]]
    for (_, scene), begin, end in zip(
        scenes, [-math.inf, *changes], [*changes, math.inf], strict=True
    ):
        period = _Period(whole, replace(scene, movers=()), min(begin, trajectory.t[-1]), end)
        if len(period.motion.pieces.time):
            checks += collision_checks(period) + lane_checks(period)
    worst: dict[str, Check] = {}
    for check in checks:
        worst[check.name] = min(worst.get(check.name, check), check, key=_spare)
    return Verdict(tuple(worst.values()))


def _spare(check: Check) -> tuple[bool, float]:
    gap = abs(check.worst - check.limit)
    return check.passed, gap if check.passed else -gap


class _Period(Evidence):
    """Those pieces of the whole motion that touch the time from `begin` to `end`."""

    def __init__(self, whole: Evidence, scenario: Scenario, begin: float, end: float) -> None:
        super().__init__(scenario, whole.listed)
        self._whole, self._begin, self._end = whole, begin, end

    @cached_property
    def motion(self) -> Replay:
        def during(pieces: Pieces) -> Pieces:
            ends = pieces.time + pieces.duration
            return pieces.where((ends >= self._begin) & (pieces.time <= self._end))

        motion = self._whole.motion
        return motion._replace(pieces=during(motion.pieces), open_loop=during(motion.open_loop))
