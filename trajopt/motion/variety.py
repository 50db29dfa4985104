"""Choosing, among many paths, a few that are cheap and unlike each other.

An estimate of a path's cost is rough, so a path of another kind may optimize to less than one more
of a kind that is already chosen.
"""

import math
from collections.abc import Sequence

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import CURVATURE, LENGTH, advance, word_length

LANDMARKS = 10  # poses that are compared, evenly along each path
# Two paths are one unit apart if their landmarks differ by so much, or their phases in number.
CAR_LENGTHS, SHARE_OF_PATH = 0.5, 0.1  # whichever is longer
RADIANS, PHASES = 0.5, 1.4
SAME, UNLIKE = 0.15, 10.0  # units; the one is a copy, and beyond the other all are equally new


def cheap_and_varied(
    words: Sequence[Array], costs: Sequence[float] | Array, size: float, novelty: float, most: int
) -> list[int]:
    """The places of up to `most` words, beginning with the cheapest. Copies are left out.

    Each next word has the least cost / d ** `novelty`, where d grows from 1 with its distance from
    the nearest word chosen so far. `size` is the car's length.
    """
    if not len(words):
        return []
    prices = np.round(np.divide(costs, min(costs) or 1), 5)  # so rounding does not reorder equals
    metres = max(CAR_LENGTHS * size, SHARE_OF_PATH * word_length(words[int(prices.argmin())]))
    units = np.tile([metres, metres, RADIANS], LANDMARKS) * math.sqrt(LANDMARKS)
    marks = np.array([_landmarks(word) for word in words]) / np.append(units, [PHASES, PHASES])
    chosen: list[int] = []
    squared = np.full(len(words), UNLIKE**2)
    while len(chosen) < most and squared.max() > SAME**2:
        scores = np.where(squared > SAME**2, prices / (1 + squared) ** (novelty / 2), np.inf)
        chosen.append(int(scores.round(5).argmin()))
        squared = np.minimum(squared, ((marks - marks[chosen[-1]]) ** 2).sum(axis=1))
    return chosen


@kernel
def _landmarks(word: Array) -> Array:
    """Poses evenly along a word, then its number of phases and half its last gear."""
    marks, spacing = np.zeros(3 * LANDMARKS + 2), word_length(word) / (LANDMARKS + 1)
    pose, driven, count = Pose(0.0, 0.0, 0.0), 0.0, 0
    for row in range(len(word)):
        length, curvature = word[row, LENGTH], word[row, CURVATURE]
        while count < LANDMARKS and (count + 1) * spacing < driven + abs(length):
            there = advance(pose, math.copysign((count + 1) * spacing - driven, length), curvature)
            marks[3 * count], marks[3 * count + 1], marks[3 * count + 2] = there
            count += 1
        if length != 0 and length * marks[-1] <= 0:
            marks[-2], marks[-1] = marks[-2] + 1, math.copysign(0.5, length)
        pose, driven = advance(pose, length, curvature), driven + abs(length)
    return marks
