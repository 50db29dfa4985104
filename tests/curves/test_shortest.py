import math

import numpy as np
import pytest

from trajopt.core.geometry import place, wrap
from trajopt.curves import dubins, every_curve, reeds_shepp

ORIGIN, PI = (0, 0, 0), math.pi


def assert_ends_at(path, goal):
    assert path.end[:2] == pytest.approx(goal[:2], abs=1e-7)
    assert wrap(path.end.theta - goal[2]) == pytest.approx(0, abs=1e-7)


def random_poses(count, seed, spread=15):
    return np.random.default_rng(seed).uniform(-1, 1, (count, 3)) * (spread, spread, 3 * PI)


@pytest.mark.parametrize(
    ("start", "goal", "radius", "length"),
    [
        (ORIGIN, ORIGIN, 5, 0),
        (ORIGIN, (0, 0.01, 0), 5, 0.632324),
        (ORIGIN, (0, 15, 0), 5, 22.736010),
        (ORIGIN, (3, 14, PI / 2), 5, 16.960960),
        (ORIGIN, (0, 0, PI), 5, 15.707963),
        (ORIGIN, (0, -4, 0), 5, 11.902491),
        ((-90.0356, -136.6776, -1.7133897), (-90.4311, -136.6672, 1.6701056), 0.2, 0.579938),
        ((0, 0, PI - 0.005), (0, 0, -PI + 0.005), 5, 0.05),
    ],
)
def test_known_reeds_shepp_lengths(start, goal, radius, length):
    assert reeds_shepp(start, goal, radius).length == pytest.approx(length, abs=1e-6)
    for path in every_curve(start, goal, radius, can_reverse=True):
        assert_ends_at(path, goal)


def test_a_tiny_step_does_not_cancel():
    assert reeds_shepp(ORIGIN, (1e-6, 0, 0), 5).length == pytest.approx(1e-6, rel=1e-6)


@pytest.mark.parametrize(
    ("start", "goal", "radius", "length"),
    [
        (ORIGIN, ORIGIN, 5, 0),
        ((0, 0, PI / 2), (1, 0, -PI / 2), 1, 6.032530),
        (ORIGIN, (-5, 0, 0), 5, 36.415927),
        ((-5, 0, 0), ORIGIN, 5, 5),
    ],
)
def test_known_dubins_lengths(start, goal, radius, length):
    assert dubins(start, goal, radius).length == pytest.approx(length, abs=1e-6)


@pytest.mark.parametrize("curve", [dubins, reeds_shepp])
@pytest.mark.parametrize(
    ("goal", "length"), [((5, 5, PI / 2), 2.5 * PI), ((7, 0, 0), 7), (ORIGIN, 0)]
)
def test_no_needless_circle_or_cusp_in_any_rotation(curve, goal, length):
    for frame in random_poses(200, seed=1):
        path = curve(frame, (*place([goal[:2]], frame)[0], goal[2] + frame[2]), 5)
        assert (path.length, path.gear_changes) == (pytest.approx(length, abs=1e-6), 0)


@pytest.mark.parametrize("can_reverse", [True, False])
def test_every_word_ends_at_the_goal(can_reverse):
    for start, goal in zip(random_poses(60, seed=2), random_poses(60, seed=3), strict=True):
        for path in every_curve(start, goal, 4, can_reverse=can_reverse):
            assert_ends_at(path, goal)
            assert can_reverse or all(length > 0 for length, _ in path.segments)


@pytest.mark.parametrize("curve", [dubins, reeds_shepp])
def test_no_drive_beats_the_shortest_curve(curve):
    """A missing family would lose to some nearby drive of that family's shape."""
    random = np.random.default_rng(4)
    for start, goal in zip(random_poses(150, 5, 6), random_poses(150, 6, 6), strict=True):
        best = curve(start, goal, 3)
        poses = best.sample(0.5)
        for via in poses[random.integers(len(poses), size=2)] + random.normal(0, 0.1, (2, 3)):
            assert best.length <= curve(start, via, 3).length + curve(via, goal, 3).length + 1e-9
