import math

import pytest

from tests.support.motions import LOCK, STRAIGHT, THERE_AND_BACK, corners, driven, scene_of
from trajopt.core.geometry import Pose
from trajopt.scene.goals import Slot, SlotChoice, SlotGoal
from trajopt.scene.scenario import Lane
from trajopt.scene.zones import Zone
from trajopt.verification import verify_trajectory

RUN = driven(STRAIGHT)  # v = √(2x) up to x = 2
EAST, WEST = Lane("east", (0, 0), (10, 0), 3), Lane("west", (10, 0), (0, 0), 3)


def failures(trajectory, **fields):
    verdict = verify_trajectory(scene_of(trajectory, **fields), trajectory)
    return {check.name for check in verdict.failures}


@pytest.mark.parametrize(("edge", "radius"), [(0.51, 0), (0.21, 0.3)])
@pytest.mark.parametrize("on_axle", [False, True])
def test_a_zone_holds_up_to_its_edge_between_rows(edge, radius, on_axle):
    def check(limit):
        tail = 0 if on_axle else scene_of(RUN).car.rear_overhang
        far, near = corners(0, 9, 5, 6), corners(-5, edge - tail, -1, 1)
        zones = (Zone("far", far, 0.1), Zone("near", near, limit, radius, on_axle))
        return verify_trajectory(scene_of(RUN, zones=zones), RUN)["zone speed"]

    assert check(math.sqrt(1.02)).passed
    assert not check(1.005).passed
    assert check(1.005).worst == pytest.approx(math.sqrt(1.02), rel=2e-4)


def test_a_zone_narrower_than_a_row_counts_and_one_beside_the_path_does_not():
    assert failures(RUN, zones=(Zone("", corners(5.033, 5.034, -1, 1), 1),)) == {"zone speed"}
    assert failures(RUN, zones=(Zone("", corners(0, 9, 1e-4, 1), 1, on_axle=True),)) == set()
    side = scene_of(RUN).car.width / 2
    assert failures(RUN, zones=(Zone("", corners(0, 9, side + 1e-4, 2), 1),)) == set()
    assert failures(RUN, zones=(Zone("", corners(0, 9, side - 1e-4, 2), 1),)) == {"zone speed"}


def test_zones_hold_in_reverse():
    zones = (Zone("", corners(-9, 9, -1, 1), 0.9),)
    assert failures(driven([(0, 0, 0), (1, -1, 0), (2, 0, 0)]), zones=zones) == {"zone speed"}


def test_one_way_lanes():
    assert failures(RUN, lanes=(EAST,)) == failures(RUN, lanes=(WEST, EAST)) == set()
    assert failures(RUN, lanes=(WEST,)) == {"lane direction"}
    assert failures(RUN, lanes=(Lane("both", (10, 0), (0, 0), 3, one_way=False),)) == set()


def test_reversing_goes_against_the_arrow_except_near_the_goal():
    shunt = driven(THERE_AND_BACK)
    assert failures(shunt, lanes=(EAST,), manoeuvring_distance=0.9) == {"lane direction"}
    assert failures(shunt, lanes=(EAST,), manoeuvring_distance=1.0) == set()


def test_lanes_may_abut_but_a_gap_between_rows_is_found():
    def lanes(gap):
        return Lane("a", (0, 0), (5.03, 0), 3), Lane("b", (5.03 + gap, 0), (10, 0), 3)

    assert failures(RUN, lanes=lanes(0)) == set()
    check = verify_trajectory(scene_of(RUN, lanes=lanes(0.01)), RUN)["on lanes"]
    assert (check.passed, check.worst) == (False, pytest.approx(0.005, abs=1e-4))


@pytest.mark.parametrize(("turn", "found"), [(1.57, set()), (1.6, {"lane direction"})])
def test_crossing_a_lane_is_allowed_but_turning_back_is_not(turn, found):
    arc = driven([(0, 2, LOCK), (turn * 5.5 / 2, 2, LOCK)])
    lanes = (Lane("wide", (-1, 0), (9, 0), 30),)
    assert failures(arc, lanes=lanes) - {"goal speed", "goal steering"} == found


def test_the_slot_reached_sets_where_the_car_may_leave_the_lanes():
    options = (SlotGoal(Slot("", "parallel", x, 0, 0, 6, 2.4), 0.1, 0.02) for x in (6, 11.25))
    fields = {"goal": SlotChoice(tuple(options)), "lanes": (Lane("", (0, 0), (6, 0), 3),)}
    assert failures(RUN, manoeuvring_distance=5.25, **fields) == set()
    assert failures(RUN, manoeuvring_distance=5.0, **fields) == {"on lanes", "lane direction"}


def test_far_from_the_origin():
    run = driven(STRAIGHT, start=Pose(9e9, 0, 0))
    lanes = (Lane("", (9e9, 0), (9e9 + 10, 0), 3),)
    zones = (Zone("", corners(9e9 + 5, 9e9 + 6, -1, 1), 1),)
    assert failures(run, lanes=lanes, zones=zones) == {"zone speed"}
