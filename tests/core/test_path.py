import numpy as np
import pytest

from trajopt.core.geometry import Pose, wrap
from trajopt.core.path import Path
from trajopt.curves import reeds_shepp


@pytest.mark.parametrize("step", [0.05, 0.3, 20])
def test_samples_reach_the_goal(step):
    poses = reeds_shepp((0, 0, 0), (3, -4, 1), 5).sample(step)
    assert (*poses[-1, :2], wrap(poses[-1, 2])) == pytest.approx((3, -4, 1))
    assert np.hypot(*np.diff(poses[:, :2], axis=0).T).max() <= step + 1e-12


def test_samples_reverse_only_where_the_path_does():
    path = reeds_shepp((-90.0356, -136.6776, -1.7133897), (-90.4311, -136.6672, 1.6701056), 0.2)
    x, y, theta = path.sample(0.05).T
    ahead = np.diff(x) * np.cos(theta[:-1]) + np.diff(y) * np.sin(theta[:-1])
    assert np.count_nonzero(np.diff(np.sign(ahead))) == path.gear_changes


def test_joining_drops_empty_segments_and_merges_equal_ones():
    path = Path.joined(Pose(0, 0, 0), [(1, 0.2), (-1e-14, 0), (2, 0.2), (-1, 0.2)])
    assert path.segments == ((3, 0.2), (-1, 0.2))
    assert (path.length, path.gear_changes) == (4, 1)
