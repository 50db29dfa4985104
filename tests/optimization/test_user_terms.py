import pytest

import trajopt
from tests.support.scenes import open_ground, solved


def reward(depth, x, y):
    return lambda m, xp: -depth * xp.exp(-((m.x - x) ** 2 + (m.y - y) ** 2) / 8)


@pytest.mark.parametrize("term", [reward(2, 15, 6), reward(0.5, 8, 0), lambda m, xp: -1 + 0 * m.x])
def test_a_reward_for_waiting_is_refused_as_unbounded(term):
    cost = {"steering": 1, "steering_rate": 0.5, "time": 0.2, "acceleration": 0.02}
    problem = open_ground((30, 0, 0)).with_fields({"cost": cost})
    with pytest.raises(trajopt.ProblemError, match="terms: bonus makes the cost unbounded"):
        trajopt.solve(problem, terms={"bonus": term})


def test_a_reward_below_the_price_of_time_has_an_optimum():
    result = solved(open_ground((30, 0, 0)), terms={"bonus": reward(0.1, 15, 0)})
    assert result.metrics["bonus"] < 0 and result.metrics["duration"] < 30
