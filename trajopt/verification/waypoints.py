"""The check that the rear axle passes every waypoint, in order. It may do so between two rows."""

from typing import Any

import numpy as np

from trajopt.core.verdict import Check
from trajopt.verification.evidence import Evidence
from trajopt.verification.model import pose_within
from trajopt.verification.plane import Array, angle_between, local
from trajopt.verification.tolerances import ANGLE, at_most

CHORDS = 8  # to a piece of the motion, which they then follow to a few hundredths of a millimetre


def waypoint_checks(evidence: Evidence) -> list[Check]:
    """Count the waypoints that are missed. The time is that of coming nearest to the first of them.

    Each is passed at the first chance, which leaves the most for those after it.
    """
    scenario, pieces, tolerances = evidence.scenario, evidence.motion.pieces, evidence.tolerances
    if not scenario.waypoints:
        return []
    shares = np.linspace(0, 1, CHORDS + 1)
    poses = [pose_within(evidence.model, pieces, slice(None), share) for share in shares]
    position, heading = (np.column_stack(column) for column in zip(*poses, strict=True))
    speed = pieces.v0[:, None] + np.outer(pieces.v1 - pieces.v0, shares)
    time = pieces.time[:, None] + np.outer(pieces.duration, shares)
    (p, dp), (theta, turn), (v, dv), (t, dt) = (
        (table[:, :-1].ravel(), np.diff(table).ravel())
        for table in (position, heading, speed, time)
    )
    now, missed = float(t[0]), []
    for waypoint in scenario.waypoints:
        area = waypoint.area
        off = p - complex(local(area.pose[:2], scenario.start))
        spans = [_within(off, dp, area.position_tolerance + tolerances.position)]
        if area.heading_tolerance < np.pi:
            askew = angle_between(area.pose.theta, theta)
            spans.append(_within(askew, turn, area.heading_tolerance + ANGLE))
        if waypoint.stop:
            spans.append(_within(v, dv, tolerances.speed))
        low, high = np.max(spans, axis=0)[0].clip(min=0), np.min(spans, axis=0)[1].clip(max=1)
        first = np.maximum(t + dt * low, now)
        chances = (low <= high) & (first <= t + dt * high.clip(min=0))
        if chances.any():
            now = float(first[chances].min())
        else:
            missed.append(float(t[np.argmin(np.where(t >= now, abs(off), np.inf))]))
    return [at_most("waypoints missed", len(missed), [*missed, now][0], 0, "")]


def _within(first: Any, change: Any, limit: float) -> tuple[Array, Array]:
    """Give the least and the greatest s with |first + s · change| ≤ limit; they cross if none is.

    The values may be real or complex.
    """
    size = np.maximum(abs(change), 1e-15)
    seen = first * np.conj(np.where(abs(change) < size, 1, change / size))
    squared = limit**2 - seen.imag**2
    half = np.where(squared >= 0, np.sqrt(abs(squared)), -1.0)
    return (-seen.real - half) / size, (-seen.real + half) / size
