"""From many rough paths to a few manoeuvres that really differ."""

from collections.abc import Iterable

import numpy as np

from trajopt.curves.arcs import LENGTH, last_gear, pose_along
from trajopt.estimate import estimate_cost
from trajopt.geometry import Array
from trajopt.path import Path
from trajopt.planning.shortcut import DRAWS, shortcut
from trajopt.planning.space import Query

ATTEMPTS_PER_SEGMENT = 10
LANDMARKS = 4  # poses compared in each phase
SAME_PLACE = 0.45  # car lengths
SAME_HEADING = 0.6  # rad


def smooth(query: Query, word: Array, random: np.random.Generator, thrift: float = 0.0) -> Array:
    """Shortcut a word, with `thrift` extra seconds charged for each gear change."""
    pace = query.pace
    extra = thrift * pace.per_second
    if query.scenario.max_gear_changes is not None:
        extra += estimate_cost(pace, word)
    word = np.ascontiguousarray(word[word[:, LENGTH] != 0])
    draws = random.random((ATTEMPTS_PER_SEGMENT * (len(word) + 2), DRAWS))
    pace = pace._replace(per_gear_change=pace.per_gear_change + extra)
    return shortcut(query.space, pace, query.start, word, draws)


def distinct(query: Query, words: Iterable[Array], most: int) -> list[Array]:
    """The cheapest word of each manoeuvre, cheapest first.

    Two words are one manoeuvre if they have the same gears and, phase by phase, pass through
    about the same poses.
    """
    tolerance = np.array([SAME_PLACE * query.scenario.car.length] * 2 + [SAME_HEADING])
    kept: list[tuple[Array, Array]] = []
    for word in sorted(words, key=lambda word: estimate_cost(query.pace, word)):
        marks = _landmarks(query, word) / tolerance
        if not any(
            last_gear(word) == last_gear(other)
            and marks.shape == seen.shape
            and (np.linalg.norm(marks - seen, axis=1) < 1).all()
            for other, seen in kept
        ):
            kept.append((word, marks))
            if len(kept) == most:
                break
    return [word for word, _ in kept]


def allowed_paths(query: Query, words: Iterable[Array], most: int) -> tuple[Path, ...]:
    """Up to `most` distinct paths within the limit on gear changes, cheapest first."""
    allowed = [word for word in words if query.allows(query.path(word))]
    return tuple(query.path(word) for word in distinct(query, allowed, most))


def _landmarks(query: Query, word: Array) -> Array:
    lengths = word[word[:, LENGTH] != 0, LENGTH]
    driven = np.cumsum(np.abs(lengths))
    stops = [0.0, *driven[:-1][lengths[1:] * lengths[:-1] < 0], np.abs(lengths).sum()]
    phases = np.arange(1, LANDMARKS * (len(stops) - 1) + 1) / LANDMARKS
    distances = np.interp(phases, np.arange(len(stops)), stops)
    return np.array([pose_along(query.start, word, distance) for distance in distances])
