import numpy as np
import pytest

from tests.support.scenes import open_ground
from trajopt.core.trajectory import Trajectory
from trajopt.errors import ProblemError
from trajopt.motion.rollout import roll_out


@pytest.mark.parametrize("ratio", [0, 0.5])
def test_the_motion_between_rows_is_that_of_a_fine_integration(ratio):
    cart = {"hitch_offset": 1.5, "wheelbase": 3, "front_overhang": -1, "rear_overhang": 1}
    towing = {"trailers": [cart | {"width": 1.8, "max_hitch_deg": 70}]}
    scenario = open_ground((9, 0, 0), vehicle={"rear_steering_ratio": ratio, **towing}).scenario
    t, v, delta = np.array([[0, 1, 2, 3], [0, 4, 5, 1], [0, 0.4, 0, 0.3]])
    times = np.linspace(0, 3, 3001)
    fine = roll_out(scenario, times, np.interp(times, t, v), np.interp(times, t, delta))
    found = roll_out(scenario, t, v, delta).at(fine.t)
    assert np.abs(found.configurations(1) - fine.configurations(1)).max() < 5e-5
    assert found.a == pytest.approx(fine.a) and found.v == pytest.approx(fine.v)


def test_a_time_outside_the_motion_is_refused():
    motion = Trajectory(np.array([0.0, 1.0]), *np.zeros((7, 2)))
    assert motion.at(0.5).x.tolist() == [0]
    with pytest.raises(ProblemError, match="from 0 s to 1 s"):
        motion.at([0.5, 1.1])
