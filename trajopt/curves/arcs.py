"""Driving along lines and arcs, for compiled code.

A *word* is an array (n, 2) of (signed length, curvature) rows. Rows of length zero are unused.
"""

import math

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel

LENGTH, CURVATURE = 0, 1


@kernel
def wrap_angle(angle: float) -> float:
    """Half a turn, give or take rounding, always comes out negative."""
    return angle - math.tau * math.floor(angle * (1 / math.tau) + 0.5 + 1e-8)


@kernel
def advance(pose: Pose, length: float, curvature: float) -> Pose:
    half_turn = length * curvature / 2
    chord = length if abs(half_turn) < 1e-9 else length * math.sin(half_turn) / half_turn
    middle = pose.theta + half_turn
    return Pose(
        pose.x + chord * math.cos(middle), pose.y + chord * math.sin(middle), middle + half_turn
    )


@kernel
def word_length(word: Array) -> float:
    total = 0.0
    for row in range(len(word)):
        total += abs(word[row, LENGTH])
    return total


@kernel
def pose_along(start: Pose, word: Array, distance: float) -> Pose:
    """The pose after driving `distance` of the word, or all of it."""
    pose = start
    for row in range(len(word)):
        driven = min(abs(word[row, LENGTH]), distance)
        if driven > 0:
            pose = advance(pose, math.copysign(driven, word[row, LENGTH]), word[row, CURVATURE])
            distance -= driven
    return pose


@kernel
def first_gear(word: Array) -> float:
    """1 forward, -1 in reverse, 0 for an empty word."""
    for row in range(len(word)):
        if word[row, LENGTH] != 0:
            return math.copysign(1.0, word[row, LENGTH])
    return 0.0


@kernel
def last_gear(word: Array) -> float:
    for row in range(len(word) - 1, -1, -1):
        if word[row, LENGTH] != 0:
            return math.copysign(1.0, word[row, LENGTH])
    return 0.0


@kernel
def copy_word(source: Array, target: Array) -> None:
    for row in range(len(source)):
        target[row, LENGTH] = source[row, LENGTH]
        target[row, CURVATURE] = source[row, CURVATURE]


@kernel
def retrace(word: Array) -> None:
    """Turn the word, in place, into the same curve driven from its other end."""
    for row in range((len(word) + 1) // 2):
        other = len(word) - 1 - row
        word[row, LENGTH], word[other, LENGTH] = -word[other, LENGTH], -word[row, LENGTH]
        word[row, CURVATURE], word[other, CURVATURE] = word[other, CURVATURE], word[row, CURVATURE]
