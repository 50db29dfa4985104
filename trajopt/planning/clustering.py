"""From many rough paths to a few manoeuvres that really differ."""

from collections.abc import Iterable

import numpy as np

from trajopt.core.geometry import Array
from trajopt.core.path import Path
from trajopt.curves.arcs import LENGTH
from trajopt.motion.cost_heuristic import estimate_cost
from trajopt.motion.path_cost import estimate_path
from trajopt.motion.variety import cheap_and_varied
from trajopt.planning.query import Query
from trajopt.planning.shortcut import DRAWS, WIDTH, shortcut
from trajopt.planning.tuning import AT_FULL_LOCK, ATTEMPTS_PER_SEGMENT, SMOOTH_NOVELTY, WIDEST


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
    # With rear steering, only arcs at full lock turn about the search's pivot.
    widest = 1.0 if query.scenario.car.pivot else 1 + (WIDEST - 1) * cost_model.uncertainty
    draws[:, WIDTH] = widest ** np.maximum(0, (draws[:, WIDTH] - AT_FULL_LOCK) / (1 - AT_FULL_LOCK))
    cost_model = cost_model._replace(per_gear_change=cost_model.per_gear_change + extra)
    return shortcut(query.space, cost_model, query.start, word, draws)


def allowed_paths(query: Query, words: Iterable[Array], most: int) -> tuple[Path, ...]:
    """Up to `most` distinct paths within the limit on gear changes, cheapest first."""
    unlimited = query.scenario.max_gear_changes is None
    allowed = [word for word in words if unlimited or query.allows(query.path(word))]
    costs = [query.estimate(word) for word in allowed]
    chosen = cheap_and_varied(allowed, costs, query.scenario.car.length, SMOOTH_NOVELTY, most)
    paths = [query.path(allowed[index]) for index in chosen]
    estimates = [estimate_path(query.scenario, query.cost_model, path) for path in paths]
    order = np.argsort(
        np.round(np.divide(estimates, query.cost_model.per_second), 4), kind="stable"
    )
    return tuple(paths[index] for index in order)
