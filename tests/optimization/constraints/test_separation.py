import numpy as np
import pytest

from tests.support.motions import CAR, ORIGIN, S_BEND, box, circle, driven, line
from trajopt.collision.world import build_world
from trajopt.optimization.constraints.separation import separate
from trajopt.optimization.control_points import control_frames
from trajopt.optimization.iterate import Iterate, Stage, blank_states
from trajopt.optimization.tuning import Horizon
from trajopt.scene.goals import PoseGoal
from trajopt.scene.scenario import Scenario
from trajopt.verification import clearance_over_time

FINE = driven(S_BEND, gap=0.005)
STRIDE = 50  # rows in each interval
HORIZON = Horizon(line=3.0, inner=1.0, play=0.1)


def separation_from(*solids):
    scenario = Scenario(CAR, ORIGIN, PoseGoal(ORIGIN), 0.0, solids)
    states = blank_states(CAR, 0).holding(
        np.column_stack([FINE.poses, FINE.v, FINE.delta, FINE.a])
    )[::STRIDE]
    iterate = Iterate(FINE.t[::STRIDE], states, np.zeros(len(states) - 1, int), (Stage(1, 2.0),))
    [frames] = control_frames(CAR.model, iterate)
    found = separate(build_world(scenario), CAR.corners, frames, HORIZON)
    return found, clearance_over_time(scenario, FINE)


def test_gaps_never_overstate_the_clearance_and_waste_little():
    random, compared = np.random.default_rng(0), 0
    for x, y in random.uniform((0, -3), (10, 4), (60, 2)):
        for solid in (circle(x, y, 0.2), box(x, x + 1, y, y + 0.5)):
            found, true = separation_from(solid)
            if 0.01 < true.min() < 2:
                least = (found.lines["gap"] - found.lines["radius"]).min()
                assert true.min() - 0.01 < least < true.min() + 1e-4
                compared += 1
    assert compared > 30


def test_a_kerb_of_many_segments_needs_one_line_for_each_interval():
    found, _ = separation_from(line(*((x, -1.5) for x in np.arange(-5, 15, 0.1))))
    assert np.bincount(found.lines["interval"]).max() == 1


def test_a_long_wall_needs_no_moving_line():
    found, true = separation_from(line((-50, -1.5), (50, -1.5)))
    assert found.lines["wall"].all()
    assert found.lines["gap"].min() == pytest.approx(true.min(), abs=2e-3)
