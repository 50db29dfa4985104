"""From many rough paths to a few manoeuvres that really differ."""

from collections.abc import Iterable

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.core.path import Path
from trajopt.curves.arcs import LENGTH, first_gear, last_gear, pose_along
from trajopt.motion.cost_heuristic import estimate_cost
from trajopt.motion.path_cost import estimate_path
from trajopt.planning.shortcut import DRAWS, shortcut
from trajopt.planning.space import Query
from trajopt.planning.tuning import (
    ATTEMPTS_PER_SEGMENT,
    LANDMARKS,
    SAME_HEADING,
    SAME_PLACE,
)


def smooth(
    query: Query, word: Array, random: np.random.Generator, gear_penalty: float = 0.0
) -> Array:
    """Shortcut a word, with `gear_penalty` extra seconds charged for each gear change."""
    cost_model = query.cost_model
    extra = gear_penalty * cost_model.per_second
    if query.saves_gear_changes:
        extra += estimate_cost(cost_model, word)
    word = np.ascontiguousarray(word[word[:, LENGTH] != 0])
    draws = random.random((ATTEMPTS_PER_SEGMENT * (len(word) + 2), DRAWS))
    cost_model = cost_model._replace(per_gear_change=cost_model.per_gear_change + extra)
    return shortcut(query.space, cost_model, query.start, word, draws)


def distinct(query: Query, words: Iterable[Array], most: int) -> list[Array]:
    """The cheapest word of each manoeuvre, cheapest first.

    Two words are one manoeuvre if they have the same gears and, phase by phase, pass through
    about the same poses.
    """
    size = query.scenario.car.length
    kept: list[Array] = []
    seen: dict[tuple[float, int], Array] = {}
    # Few digits, so that rounding does not reorder equals.
    for word in sorted(
        words,
        key=lambda word: round(
            estimate_cost(query.cost_model, word) / query.cost_model.per_second, 4
        ),
    ):
        marks = _landmarks(query.start, word, SAME_PLACE * size)
        gears = last_gear(word), len(marks)
        others = seen.get(gears, np.empty((0, *marks.shape)))
        if not (((others - marks) ** 2).sum(axis=2) < 1).all(axis=1).any():
            seen[gears] = np.concatenate([others, marks[None]])
            kept.append(word)
            if len(kept) == most:
                break
    return kept


def allowed_paths(query: Query, words: Iterable[Array], most: int) -> tuple[Path, ...]:
    """Up to `most` distinct paths within the limit on gear changes, cheapest first."""
    allowed = [word for word in words if query.allows(query.path(word))]
    paths = [query.path(word) for word in distinct(query, allowed, most)]
    estimates = [estimate_path(query.scenario, query.cost_model, path) for path in paths]
    order = np.argsort(
        np.round(np.divide(estimates, query.cost_model.per_second), 4), kind="stable"
    )
    return tuple(paths[index] for index in order)


@kernel
def _landmarks(start: Pose, word: Array, unit: float) -> Array:
    """Poses evenly along each phase, in units within which they count as the same."""
    marks, count = np.empty((LANDMARKS * len(word), 3)), 0
    began = driven = 0.0
    for row in range(len(word)):
        length = word[row, LENGTH]
        driven += abs(length)
        if length == 0 or first_gear(word[row + 1 :]) * length > 0:
            continue
        for mark in range(1, LANDMARKS + 1):
            x, y, theta = pose_along(start, word, began + (driven - began) * mark / LANDMARKS)
            marks[count, 0], marks[count, 1] = x / unit, y / unit
            marks[count, 2], count = theta / SAME_HEADING, count + 1
        began = driven
    return marks[:count]
