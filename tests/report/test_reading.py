import math

import pytest

from tests.support.motions import S_BEND, STRAIGHT, THERE_AND_BACK, driven, scene_of
from trajopt.report.reading import binding_shares, moves_of, seconds_at_rest


def test_a_trapezoid_of_speed_is_at_one_limit_or_the_other():
    run = driven(STRAIGHT)
    shares = binding_shares(scene_of(run), run)
    assert shares == pytest.approx({"v": 3 / 7, "a": 4 / 7, "delta": 0, "omega": 0, "any": 1})


def test_moves_have_their_gear_length_and_turn():
    run = driven(THERE_AND_BACK)
    there, back = moves_of(scene_of(run), run)
    assert (*there, *back) == pytest.approx((1, 1, 0, -1, 1, 0))
    bend = driven(S_BEND)
    assert moves_of(scene_of(bend), bend)[0].turn == pytest.approx(math.degrees(bend.theta[-1]))


def test_a_wait_is_measured():
    run = driven([(0, 0, 0), (1, 1, 0), (2, 0, 0), (5, 0, 0), (6, 1, 0), (7, 0, 0)])
    assert seconds_at_rest(scene_of(run), run) == pytest.approx(3)
