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
X = dict(place=.5, share=.1, head=.5, phase=.7, same=.15, cap=100)


def cheap_and_varied(
    words: Sequence[Array], costs: Sequence[float] | Array, size: float, bonus: float, most: int
) -> list[int]:
    if not len(words):
        return []
    prices = np.round(np.divide(costs, min(costs) or 1), 5)
    unit = max(X["place"] * size, X["share"] * word_length(words[int(prices.argmin())]))
    units = np.append(np.tile([unit, unit, X["head"]], LANDMARKS) * math.sqrt(LANDMARKS), [1 / X["phase"], 1 / X["phase"]])
    marks = np.array([_landmarks(word) for word in words]) / units
    chosen: list[int] = []
    unlike = np.full(len(words), np.inf)
    while len(chosen) < most and unlike.max() > X["same"] ** 2:
        scores = np.where(unlike > X["same"] ** 2, prices * (1 + np.minimum(unlike, X['cap'])) ** (-bonus / 2), np.inf)
        chosen.append(int(scores.round(5).argmin()))
        unlike = np.minimum(unlike, ((marks - marks[chosen[-1]]) ** 2).sum(axis=1))
    return chosen


@kernel
def _landmarks(word: Array) -> Array:
    """Poses evenly along a word, then its number of phases and its last gear."""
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
