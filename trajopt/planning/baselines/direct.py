"""The cheapest clear curve straight from start to goal: Reeds-Shepp, or Dubins."""

import time
from dataclasses import replace

import numpy as np

from trajopt.core.diagnostics import Search
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import CURVATURE, LENGTH, advance
from trajopt.planning.outcome import only_improvement, report
from trajopt.planning.query import Query
from trajopt.planning.space import Space, costed_curves, count_gear_changes, is_clear
from trajopt.problem.settings import Settings
from trajopt.wording import Message


@kernel
def word_arcs(start: Pose, word: Array) -> Array:
    """The word as rows of `Search.arcs`."""
    arcs, count, pose = np.zeros((len(word), 6)), 0, start
    for row in range(len(word)):
        length, curvature = word[row, LENGTH], word[row, CURVATURE]
        if length != 0:
            values = (pose.x, pose.y, pose.theta, length, curvature)
            for column in range(len(values)):
                arcs[count, column] = values[column]
            pose, count = advance(pose, length, curvature), count + 1
    return arcs[:count]


@kernel
def _first_allowed(
    space: Space, start: Pose, gear: float, words: Array, most_gear_changes: int
) -> int:
    for index in range(len(words)):
        word = words[index]
        if count_gear_changes(gear, word, 0.0) <= most_gear_changes and is_clear(
            space, start, word
        ):
            return index
    return len(words)


def direct_curves(query: Query, space: Space) -> Array:
    """The words from the start to every goal, cheapest first."""
    words, costs = zip(*(costed_curves(space, query.start, g) for g in query.goals), strict=True)
    return np.concatenate(words)[np.argsort(np.concatenate(costs), kind="stable")]


def _search(query: Query, settings: Settings, name: str, space: Space) -> Search:
    """An iteration tests one curve."""
    began = time.perf_counter()
    curves = direct_curves(query, space)
    words = curves[: settings.search.max_iterations]
    gear = float(query.lead_in[LENGTH])
    chosen = _first_allowed(space, query.start, gear, words, query.gear_changes_left)
    word, tried = words[chosen] if chosen < len(words) else None, words[: chosen + 1]
    progress = only_improvement(query, word, len(tried), began)
    arcs = np.vstack([word_arcs(query.start, curve) for curve in tried])
    paths = [] if word is None else [query.path(word)]
    found = report(query, name, paths, len(tried), arcs, progress)
    if paths or len(tried) < len(curves):
        return found
    failure = Message("solving.tried_all_direct", name=name, count=len(tried))
    return replace(found, failure=failure)


def reeds_shepp(query: Query, settings: Settings) -> Search:
    """A car that cannot reverse is left with the Dubins curves."""
    return _search(query, settings, "reeds-shepp", query.space)


def dubins(query: Query, settings: Settings) -> Search:
    """In one gear: forward, unless the car can only reverse."""
    space = query.space._replace(can_reverse=not query.space.can_advance)
    return _search(query, settings, "dubins", space)
