"""Every Reeds-Shepp (1990) and Dubins (1957) word between two poses.

At unit radius, a word is a left arc, a rigid middle and a last arc. The distance between the
centres of the first and last circles fixes the middle; their bearing fixes the first arc; the
last arc makes up the heading. Eight middles, mirrored, reversed in gear and reversed in order,
hold all 48 words of Reeds and Shepp, because the outer arcs may take either gear. The first
three middles, mirrored and with forward arcs, are the six words of Dubins.
"""

import math
from typing import NamedTuple

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.curves.arcs import CURVATURE, LENGTH, retrace, word_length, wrap_angle

MAX_WORDS, WORD_ROWS = 40, 5
LEFT, STRAIGHT, RIGHT = 1.0, 0.0, -1.0
QUARTER = math.pi / 2
ROUNDING = 1e-10  # at unit radius

LSL, LSR, LRL, LRLR_ONE_CUSP, LRLR_TWO_CUSPS, LRSLR, LRSL, LRSR = range(8)


class Middle(NamedTuple):
    """Three (length, turn) rows, and how far the first arc turns beyond the centres' bearing."""

    lead: float
    rows: tuple[tuple[float, float], tuple[float, float], tuple[float, float]]


@kernel
def word_buffer() -> Array:
    return np.empty((MAX_WORDS, WORD_ROWS, 2))


@kernel
def _middle(family: int, gap: float) -> Middle:
    """The middle that spans `gap` between the centres; its lead is NaN if there is none."""
    unused = (0.0, STRAIGHT)
    back_right = (-QUARTER, RIGHT)
    if family == LSL:
        return Middle(0.0, ((gap, STRAIGHT), unused, unused))
    if family == LRL and gap <= 4:
        arc = -2 * math.asin(gap / 4)
        return Middle(arc / 2 + math.pi, ((arc, RIGHT), unused, unused))
    if family == LRLR_ONE_CUSP and gap <= 2:
        arc = math.acos((2 + gap) / 4)
        return Middle(QUARTER + arc, ((arc, RIGHT), (-arc, LEFT), unused))
    if gap >= 2:
        tangent = math.sqrt(gap * gap - 4)
        if family == LSR:
            return Middle(math.atan2(2.0, tangent), ((tangent, STRAIGHT), unused, unused))
        if family == LRLR_TWO_CUSPS and tangent <= 4:
            arc = -math.acos(1 - tangent * tangent / 16)
            lead = QUARTER - math.atan2(math.sin(arc), 2 - math.cos(arc))
            return Middle(lead, ((arc, RIGHT), (arc, LEFT), unused))
        if family == LRSLR and tangent >= 4:
            rows = (back_right, (4 - tangent, STRAIGHT), (-QUARTER, LEFT))
            return Middle(math.atan2(tangent, -2.0), rows)
        if family == LRSL and tangent >= 2:
            return Middle(math.atan2(tangent, -2.0), (back_right, (2 - tangent, STRAIGHT), unused))
        if family == LRSR:
            return Middle(QUARTER, (back_right, (2 - gap, STRAIGHT), unused))
    return Middle(math.nan, (unused, unused, unused))


@kernel
def _centres(goal: Pose, facing: tuple[float, float], last_turn: float) -> tuple[float, float]:
    """Distance and bearing from the start's left circle to that of a goal `facing` (cos, sin)."""
    x, y = goal.x - last_turn * facing[1], goal.y + last_turn * facing[0] - 1
    gap = math.sqrt(x * x + y * y)
    touching = 2.0 * math.floor(gap / 2 + 0.5)  # here roots would magnify the rounding
    gap = touching if abs(gap - touching) < ROUNDING else gap
    return gap, math.atan2(y, x) if gap else 0.0


@kernel
def _spell(middle: Middle, bearing: float, heading: float, last_turn: float, word: Array) -> float:
    """Write the word at unit radius, and give its length."""
    turned = wrap_angle(bearing + middle.lead)
    word[0, LENGTH], word[0, CURVATURE] = turned, LEFT
    for row in range(3):
        length, turn = middle.rows[row]
        word[row + 1, LENGTH], word[row + 1, CURVATURE] = length, turn
        turned += length * turn
    word[4, LENGTH], word[4, CURVATURE] = wrap_angle(heading - turned) * last_turn, last_turn
    return word_length(word)


@kernel
def _scale(word: Array, gear: float, side: float, radius: float, can_reverse: bool) -> None:
    curvature = side / radius
    for row in range(WORD_ROWS):
        length = word[row, LENGTH]
        if abs(length) < ROUNDING:
            length = 0.0
        elif length < 0 and not can_reverse:
            length += math.tau
        word[row, LENGTH] = length * gear * radius
        word[row, CURVATURE] *= curvature


@kernel
def _seen_from(origin: Pose, pose: Pose, radius: float) -> Pose:
    x, y = (pose.x - origin.x) / radius, (pose.y - origin.y) / radius
    cos, sin = math.cos(origin.theta), math.sin(origin.theta)
    return Pose(x * cos + y * sin, y * cos - x * sin, pose.theta - origin.theta)


@kernel
def find_words(
    start: Pose, goal: Pose, radius: float, can_reverse: bool, longest: float, words: Array
) -> int:
    """Fill `words`, a `word_buffer`, with the curves from `start` to `goal`; gives their count.

    Those that are longer than `longest` may be left out.
    """
    ahead, behind = _seen_from(start, goal, radius), _seen_from(goal, start, radius)
    cos, sin, count = math.cos(ahead.theta), math.sin(ahead.theta), 0
    for symmetry in range(4 if can_reverse else 2):
        side, retraced = -1.0 if symmetry & 1 else 1.0, symmetry & 2 != 0
        seen = behind if retraced else ahead
        target = Pose(seen.x, side * seen.y, side * seen.theta)
        facing = (cos, -side * sin if retraced else side * sin)
        to_left, to_right = _centres(target, facing, LEFT), _centres(target, facing, RIGHT)
        # Only the last two families differ from their own retracing.
        for family in range(LRSL if retraced else LSL, (LRSR if can_reverse else LRL) + 1):
            last_turn = LEFT if family in (LSL, LRL, LRSL) else RIGHT
            gap, bearing = to_left if last_turn == LEFT else to_right
            middle = _middle(family, gap)
            for gear in range(1, -2 if can_reverse else 0, -2):
                if math.isnan(middle.lead):
                    break
                word, mirrored = words[count], bearing if gear > 0 or not gap else math.pi - bearing
                if (
                    radius * _spell(middle, mirrored, gear * target.theta, last_turn, word)
                    > longest
                ):
                    continue
                _scale(word, gear, side, radius, can_reverse)
                if retraced:
                    retrace(word)
                count += 1
    return count
