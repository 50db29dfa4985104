import numpy as np
import pytest

from tests.support.motions import CAR
from trajopt.costs import Cost
from trajopt.motion.cost_heuristic import cost_model_for, estimate_cost


def estimate(word, **weights):
    return estimate_cost(cost_model_for(CAR, Cost(weights)), np.array(word, dtype=float))


def test_straight_phases_take_their_least_time():
    assert estimate([(10, 0)], time=1) == pytest.approx(7)
    assert estimate([(4, 0), (0, 0.1), (6, 0), (-1, 0)], time=1) == pytest.approx(7 + 2)


def test_each_price_counts():
    word = [(10, 0), (-1, 0)]
    assert estimate(word, time=1, length=2, gear_changes=5) == pytest.approx(9 + 22 + 5)
    assert estimate([(10, 0.1)], time=1, steering=1) > estimate([(10, 0.1)], time=1) > 7
