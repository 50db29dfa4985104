"""The compiled view of a scene for planners: what a path costs, and how much of it is allowed."""

import math
from typing import NamedTuple

import numpy as np

from trajopt.collision.advancement import SafetyMargin, free_distance
from trajopt.collision.distance import nearest_edge
from trajopt.collision.kerbs import Kerbs, kerb_feasible_length
from trajopt.collision.lane_rules import LaneRules, lane_feasible_length
from trajopt.collision.world import World
from trajopt.collision.zone_rules import ZoneRules, sharpest_turn, zone_cost, zone_feasible_length
from trajopt.core.equation import Equation
from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import CURVATURE, LENGTH, advance, retrace
from trajopt.curves.reeds_shepp_words import find_words, word_buffer
from trajopt.planning.tuning import WORDS_TRIED

NONE = -1  # in place of the index of a node or a word
# Rounding must not decide between equal choices, or a turned scene would get another answer. So
# costs lean slightly one way, nearly equal counts as equal, and free lengths come in whole ticks.
TIE_BREAK, CHEAPER = 1e-4, 1 - 1e-7
TICKS_PER_RADIUS = 1400 * math.sqrt(2)  # irrational, so that no move ends on the edge of a cell


class PathWeights(NamedTuple):
    """What a path costs, in metres of forward driving."""

    reverse_metre: float
    gear_change: float
    full_lock: float
    turning_metre: float  # added for a metre at full lock
    unit: float  # what a metre costs


class Space(NamedTuple):
    """The compiled view of a scenario, about the world's origin.

    Random draws and grids follow `frame`, the goal pose, and `mirror_sign`, which is -1 if the
    start is on its right. So a scene that is turned or mirrored is searched in the same way.
    """

    world: World
    lane_rules: LaneRules
    zone_rules: ZoneRules
    kerbs: Kerbs
    safety_margin: SafetyMargin
    path_weights: PathWeights
    radius: float
    can_advance: bool
    can_reverse: bool
    frame: Pose
    mirror_sign: float


def direct_cost(space: Space, first: Pose, last: Pose) -> float:
    """The cost of the cheapest curve between two poses, as if nothing were in the way."""
    return float(costed_curves(space, first, last)[1].min(initial=np.inf))


PATH_PRICE = Equation(  # of `word_cost`
    "path_price",
    (
        r"C &= S_\mathrm{f} + \rho_\mathrm{r} S_\mathrm{r} + \rho_\mathrm{g} N_\mathrm{g}"
        r" + \rho_\mathrm{b} R_\mathrm{min}^2 \sum_{i=1}^{n} \kappa_i^2 s_i",
        r"&\quad + \rho_\kappa R_\mathrm{min} (\frac{|\kappa_1| + |\kappa_n|}{2}"
        r" + \sum_{i=1}^{n-1} |\kappa_{i+1} - \kappa_i|)",
    ),
)


@kernel
def word_cost(space: Space, word: Array) -> float:
    """The length, plus costs for gear changes and for steering, which counts half at the ends."""
    path_weights = space.path_weights
    total = last_length = last_lock = 0.0
    for row in range(len(word)):
        length, lock = word[row, LENGTH], word[row, CURVATURE] * space.radius
        if length == 0:
            continue
        total += length if length > 0 else -length * path_weights.reverse_metre
        total += path_weights.full_lock * abs(lock - last_lock) * (1.0 if last_length else 0.5)
        total += path_weights.turning_metre * abs(length) * lock * lock
        if length * last_length < 0:
            total += path_weights.gear_change
        total += (
            TIE_BREAK
            * (abs(length) * space.mirror_sign * lock + 0.3 * length)
            * (1 + total / (total + space.radius))
        )
        last_length, last_lock = length, lock
    return total + path_weights.full_lock * abs(last_lock) / 2


@kernel
def penalty(space: Space, start: Pose, word: Array) -> float:
    """What the zones charge for a word, beyond `word_cost` and in the same unit."""
    if len(space.zone_rules.zones) == 0:
        return 0.0
    return zone_cost(space.zone_rules, space.world, start, word)


@kernel
def has_gear(space: Space, gear: float) -> bool:
    """Tell whether the car may drive in the gear of this sign."""
    return space.can_advance if gear > 0 else space.can_reverse


@kernel
def curves_between(
    space: Space, first: Pose, last: Pose, radius: float, longest: float, words: Array
) -> int:
    """Fill `words` with the curves in the car's gears, as `find_words` does; gives their count.

    They are wider than `radius` if a zone limits the steering at either end.
    """
    if len(space.zone_rules.zones):
        for end in (first, last):
            radius = max(radius, 1 / sharpest_turn(space.zone_rules, space.world, end))
    one, other = (first, last) if space.can_advance else (last, first)
    count = find_words(one, other, radius, space.can_advance and space.can_reverse, longest, words)
    for index in range(0 if space.can_advance else count):
        retrace(words[index])
    return count


@kernel
def costed_curves(space: Space, first: Pose, last: Pose) -> tuple[Array, Array]:
    """Every word between two poses, and the cost of each."""
    words = word_buffer()
    costs = np.empty(curves_between(space, first, last, space.radius, np.inf, words))
    for index in range(len(costs)):
        costs[index] = word_cost(space, words[index])
    return words[: len(costs)], costs


@kernel
def free_length(space: Space, start: Pose, word: Array, direction: float) -> float:
    """How far the word can be driven; `direction` is -1 if the car will drive it the other way."""
    pose, total = start, 0.0
    for row in range(len(word)):
        length, curvature = word[row, LENGTH], word[row, CURVATURE]
        if length == 0:
            continue
        gear = math.copysign(1.0, length) * direction
        lawful = lane_feasible_length(space.lane_rules, pose, length, curvature, gear)
        if len(space.zone_rules.zones):
            arc = math.copysign(lawful, length), curvature
            lawful = zone_feasible_length(space.zone_rules, space.world, pose, arc, gear)
        if len(space.kerbs.wheels):
            lawful = kerb_feasible_length(
                space.kerbs, pose, math.copysign(lawful, length), curvature
            )
        lawful = math.copysign(lawful, length)
        free = free_distance(space.world, space.safety_margin, pose, lawful, curvature)
        total += free
        if free < abs(length):
            break
        pose = advance(pose, length, curvature)
    return total


@kernel
def whole_ticks(space: Space, length: float) -> float:
    tick = space.radius / TICKS_PER_RADIUS
    return tick * math.floor(length / tick)


@kernel
def is_clear(space: Space, start: Pose, word: Array) -> bool:
    """Whether the car may drive the whole word. Most words fail, so a few poses are tried first."""
    world, safety_margin = space.world, space.safety_margin
    least = safety_margin.distance - safety_margin.slack
    pose, total = start, 0.0
    for row in range(len(word)):
        length, curvature = word[row, LENGTH], word[row, CURVATURE]
        probes = math.ceil(abs(length) / world.body.half_width / 2)
        for probe in range(probes, 0, -1):
            there = advance(pose, length * probe / probes, curvature)
            if nearest_edge(world, there, least)[0] < least:
                return False
        pose = advance(pose, length, curvature)
        total += abs(length)
    return free_length(space, start, word, 1.0) == total


@kernel
def cheapest(costs: Array) -> int:
    best = 0
    for index in range(len(costs)):
        if costs[index] < CHEAPER * costs[best]:
            best = index
    return best


@kernel
def first_clear(space: Space, start: Pose, words: Array, costs: Array, below: float) -> int:
    """The cheapest word that costs less than `below` and is clear, or NONE.

    A clear word's `penalty` is added to its cost. That takes long, so the others get none.
    """
    best = NONE
    for _ in range(min(WORDS_TRIED, len(costs))):
        index = cheapest(costs)
        if costs[index] >= below:
            break
        if is_clear(space, start, words[index]):
            charged = penalty(space, start, words[index])
            if charged == 0:
                return index
            if costs[index] + charged < below:
                best, below = index, costs[index] + charged
        costs[index] = np.inf
    if best != NONE:
        costs[best] = below
    return best


@kernel
def count_gear_changes(before: float, word: Array, after: float) -> int:
    """Count the gear changes in a word that is entered and left in these gears; 0 is no gear."""
    count = 0
    for row in range(len(word)):
        if word[row, LENGTH] != 0:
            count += before * word[row, LENGTH] < 0
            before = word[row, LENGTH]
    return count + (before * after < 0)
