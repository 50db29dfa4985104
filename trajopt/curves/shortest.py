"""Reeds-Shepp and Dubins curves as paths."""

import math
from collections.abc import Sequence

from trajopt.core.geometry import Pose
from trajopt.core.path import Path
from trajopt.curves.reeds_shepp_words import find_words, word_buffer


def every_curve(
    start: Sequence[float], goal: Sequence[float], radius: float, *, can_reverse: bool
) -> list[Path]:
    """All candidate curves between two (x, y, θ) poses, shortest first."""
    first, last = Pose(*map(float, start)), Pose(*map(float, goal))
    words = word_buffer()
    count = find_words(first, last, float(radius), can_reverse, math.inf, words)
    paths = (Path.joined(first, word) for word in words[:count])
    return sorted(paths, key=lambda path: (round(path.length, 9), path.gear_changes))


def reeds_shepp(start: Sequence[float], goal: Sequence[float], radius: float) -> Path:
    """The shortest path for a car that may reverse."""
    return every_curve(start, goal, radius, can_reverse=True)[0]


def dubins(start: Sequence[float], goal: Sequence[float], radius: float) -> Path:
    """The shortest path for a car that drives forward only."""
    return every_curve(start, goal, radius, can_reverse=False)[0]
