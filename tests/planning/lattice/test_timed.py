"""The search in position and time, on a straight road where the answers are plain."""

import numpy as np
import pytest

from tests.support.movers import other_car, road
from trajopt.core.path import Path, Segment
from trajopt.costs import Cost
from trajopt.motion.time_parameterization import time_path
from trajopt.planning.query import build_query
from trajopt.planning.timed.detours import find_detour

ONCOMING = other_car([0, 40, 0, 180], [30, -20, 0, 180])  # it drives through the start at 2 m/s


def detour(*movers, half_width):
    problem = road(*movers, half_width=half_width)
    scenario = problem.scenario
    straight = time_path(scenario, Path(scenario.start, (Segment(20.0, 0.0),)))
    query = build_query(scenario, Cost(problem.weights))
    return find_detour(query, straight, horizon=60.0, expansions=20_000, levels=1)


def test_on_a_free_road_the_route_is_joined_at_once():
    guess = detour(other_car([0, 0, 30, 0], [9, 9, 30, 0]), half_width=5)
    assert guess.y == pytest.approx(0, abs=1e-9)
    assert guess.duration == pytest.approx(20 / 2 + 2, abs=0.5)


def test_the_car_moves_aside_for_an_oncoming_one():
    guess = detour(ONCOMING, half_width=5)
    assert guess.poses[[0, -1]] == pytest.approx(np.array([[0, 0, 0], [20, 0, 0]]), abs=1e-6)
    middles = guess.x + 1.4 * np.cos(guess.theta), guess.y + 1.4 * np.sin(guess.theta)
    abreast = np.interp(0, middles[0] - (40 - 2 * guess.t), np.abs(middles[1]))
    assert abreast >= (2.0 + 1.8) / 2


def test_a_road_too_narrow_for_two_has_no_detour():
    assert detour(ONCOMING, half_width=2) is None
