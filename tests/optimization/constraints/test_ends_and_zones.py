import numpy as np
import pytest
import shapely

from tests.support.scenes import cost_of, shipped, solved


@pytest.mark.parametrize("slot", [10, 31, 82])
def test_contest_slots_keep_jerk_braking_and_zone_limits(slot):
    result = solved(shipped(f"contest/slot-{slot}"))
    t, v = result.trajectory.t, result.trajectory.v
    a = np.diff(v) / np.diff(t)
    assert np.abs(np.diff(a) / ((t[2:] - t[:-2]) / 2)).max() <= 20.02
    assert (a * np.sign(v[1:] + v[:-1])).min() >= -6.006
    between = np.linspace(0, t[-1], 20 * len(t))
    x, y, speed = (np.interp(between, t, c) for c in (result.trajectory.x, result.trajectory.y, v))
    for zone in result.problem.scenario.zones:
        inside = shapely.dwithin(shapely.points(x, y), shapely.Polygon(zone.points), zone.radius)
        assert np.abs(speed[inside]).max(initial=0) <= 1.001 * zone.max_speed
    assert v.max() == pytest.approx(20 / 3.6, rel=1e-3)


def test_the_room_in_a_slot_is_used_unless_centred():
    problem = shipped("parallel", {"cost": {"steering": 1, "steering_rate": 0.5, "time": 0.2}})
    free, centred = (solved(problem.with_fields({"goal.centred": flag})) for flag in (False, True))
    assert cost_of(free) < 0.98 * cost_of(centred)
    assert centred.trajectory.poses[-1] == pytest.approx(centred.problem.scenario.goal_pose)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("parallel", {}),
        ("perpendicular", {}),
        ("perpendicular", {"layout.entry": "nose"}),
        *(("angled", {"layout.angle_deg": angle}) for angle in (30, 45, 60)),
    ],
)
def test_mirror_images_cost_the_same(name, fields):
    left, right = (solved(shipped(name, {**fields, "layout.side": s})) for s in ("left", "right"))
    assert cost_of(left) == pytest.approx(cost_of(right), rel=0.02)


@pytest.mark.parametrize("neighbours", ["cars", "lines"])
def test_a_bay_only_a_little_wider_than_the_car(neighbours):
    width = shipped("perpendicular").scenario.car.width + 0.2
    fields = {"layout.slot_width": width, "layout.neighbours": neighbours}
    solved(shipped("perpendicular", {**fields, "goal.margin": 0.05, "clearance": 0.05}))
