import math

import numpy as np
import pytest

import trajopt
from benchmarks.scenes import Frame, scene
from tests.support.examples import PROBLEMS
from tests.support.scenes import cost_of, open_ground, pose, shipped, solved, wall
from trajopt.costs import PRESETS
from trajopt.files.examples import examples

EXAMPLES = sorted(f.relative_to(PROBLEMS).with_suffix("").as_posix() for f in examples().values())


@pytest.mark.parametrize("name", [name for name in EXAMPLES if "contest" not in name])
def test_shipped_problems_are_verified(name):
    solved(shipped(name))


def test_the_driving_test_takes_one_reverse_move():
    trajectory = solved(shipped("driving-test/parallel-parking")).trajectory
    assert trajectory.v.max() == 0


def test_least_time_on_a_straight_line():
    result = solved(open_ground((20, 0, 0), cost="min-time"))
    assert result.metrics["duration"] == pytest.approx(10.5, rel=0.005)


def test_least_energy_on_a_straight_line():
    """∫a² = 12 L² / T³ for the cubic, so T⁴ = 36 L² / (the price of time)."""
    result = solved(open_ground((10, 0, 0), cost={"acceleration": 1, "time": 0.1}))
    assert result.metrics["duration"] == pytest.approx((36 * 100 / 0.1) ** 0.25, rel=0.005)


def test_least_length_comes_near_the_reeds_shepp_curve():
    result = solved(open_ground((0, 0, 90), cost="min-length"))
    assert result.metrics["length"] == pytest.approx(5.5 * math.pi / 2, rel=0.01)


def test_equal_poses_need_no_motion():
    result = solved(open_ground((0, 0, 0)))
    assert (result.metrics["length"], len(result.trajectory.t)) == (0, 2)


@pytest.mark.parametrize("goal", [(0.01, 0, 0), (0, 0.01, 0), (0, 0, 0.5), (0.002, 0.001, 0)])
def test_tiny_moves(goal):
    assert 0 < solved(open_ground(goal)).metrics["length"] < 3


@pytest.mark.parametrize("distance", [5, 30, 100, 200])
def test_any_distance(distance):
    assert solved(open_ground((distance, 1, 0))).metrics["length"] < distance + 12


def test_heading_turns_the_short_way_across_half_a_turn():
    theta = solved(open_ground((-12, 0, -170), start=(0, 0, 170))).trajectory.theta
    assert math.degrees(theta[-1] - theta[0]) == pytest.approx(20)


def test_one_heading_written_three_ways_gives_one_result():
    costs = [cost_of(solved(open_ground((3, 12, heading)))) for heading in (180, -180, 540)]
    assert costs == pytest.approx([costs[0]] * 3, rel=1e-6)


def test_straight_back_stays_straight():
    trajectory = solved(open_ground((-5, 0, 0))).trajectory
    assert np.abs(trajectory.theta).max() < 1e-6
    assert trajectory.v.max() == 0


def test_a_turn_on_the_spot_needs_a_manoeuvre():
    assert solved(open_ground((0, 0, 90))).metrics["length"] > 8


@pytest.mark.parametrize("width", [2.02, 2.0])
def test_an_aisle_with_little_or_nothing_to_spare(width):
    frame = Frame(turn=0.377, shift=(0.123, 7.77))
    half = width / 2
    aisle = open_ground((15, 0, 0), boundary=[[-3, -half], [20, -half], [20, half], [-3, half]])
    solved(trajopt.Problem.from_data(frame.problem({**aisle.to_data(), "obstacles": []})))


def test_a_start_exactly_at_the_clearance():
    solved(open_ground((14, 4, 0), obstacles=[wall((-3, -1.0), (6, -1.0))]))


def test_the_tail_stays_inside_the_boundary():
    boundary = [[-3, -0.95], [20, -0.95], [20, 20], [-3, 20]]
    result = solved(open_ground((6, 9, 90), boundary=boundary, clearance=0.01, cost="min-time"))
    assert result.problem.scenario.car.outlines(result.trajectory.poses)[..., 1].min() >= -0.94


def test_a_gate_narrower_than_the_car_is_never_passed():
    problem = open_ground(
        (14, 0, 0),
        boundary=[[-4, -5], [20, -5], [20, 5], [-4, 5]],
        obstacles=[wall((8, -5), (8, -0.85)), wall((8, 0.85), (8, 5))],
        clearance=0,
        search={"max_iterations": 2000},
    )
    result = trajopt.solve(problem)
    assert (result.status, result.trajectory) == ("no_path", None)
    with pytest.raises(trajopt.NoPathFound, match=r"no path exists.* 1\.70 m.* needs 1\.80 m"):
        trajopt.plan(problem)
    with pytest.raises(trajopt.NotConverged):
        trajopt.optimize(problem)


def test_a_solver_failure_still_gives_a_proved_path():
    result = trajopt.solve(shipped("parallel", {"optimizer.max_iterations": 1}))
    assert (result.status, result.verdict.passed) == ("unoptimized", True)
    assert "did not converge" in result.message


def test_a_path_that_fails_the_verifier_is_rejected():
    fields = {"optimize": False, "vehicle.steer_at_standstill": False}
    result = trajopt.solve(shipped("parallel", fields))
    assert (result.status, result.trajectory) == ("rejected", None)


def test_a_car_that_may_not_reverse():
    result = solved(open_ground((-5, 0, 0), vehicle={"max_reverse_speed": 0}))
    assert result.trajectory.v.min() == 0


@pytest.mark.parametrize("limit", [0, 1])
def test_gear_changes_can_be_limited(limit):
    problem = open_ground((0, 0, 180), cost="min-length")
    assert solved(problem).metrics["gear_changes"] == 2
    assert solved(problem.with_fields({"max_gear_changes": limit})).metrics["gear_changes"] <= limit


def test_gear_changes_can_be_priced():
    assert (
        solved(open_ground((0, 2, 0), cost={"time": 1, "gear_changes": 50})).metrics["gear_changes"]
        == 0
    )


@pytest.mark.parametrize("preset", PRESETS)
def test_every_preset(preset):
    result = solved(shipped("perpendicular", {"cost": preset}))
    chosen = next(c for c in result.candidates if c.outcome == "chosen")
    assert chosen.refined_cost == pytest.approx(cost_of(result), rel=0.01)
    assert (result.metrics["jerk"] is not None) == (preset == "smooth")


@pytest.mark.parametrize("number", range(0, 40, 3))
def test_generated_scenes_of_every_site_and_vehicle(number):
    solved(trajopt.Problem.from_data({**scene(number).data, "effort": "quick"}))


@pytest.mark.parametrize(
    "frame",
    [
        Frame(mirrored=True),
        Frame(turn=2.1),
        Frame(shift=(4e9, -7e8)),
        Frame(scale=0.1),
        Frame(scale=2.5),
    ],
)
def test_the_frame_does_not_change_the_least_time(frame):
    data = {**scene(1).data, "cost": "min-time"}
    plain, moved = (solved(trajopt.Problem.from_data(d)) for d in (data, frame.problem(data)))
    assert moved.metrics["duration"] == pytest.approx(plain.metrics["duration"], rel=0.02)


def test_a_path_in_place_of_a_problem_is_explained():
    with pytest.raises(TypeError, match=r"trajopt\.load"):
        trajopt.solve("parallel.toml")


def test_the_stages_one_by_one():
    problem = shipped("parallel")
    trajectory = trajopt.optimize(problem, trajopt.plan(problem))
    assert trajopt.verify(problem, trajectory).passed


def test_the_optimizer_needs_no_warm_start_on_open_ground():
    problem = open_ground((12, 3, 0))
    assert trajopt.verify(problem, trajopt.optimize(problem)).passed


def test_a_neighbouring_solution_is_a_warm_start():
    neighbour = solved(open_ground((12, 3, 0))).trajectory
    result = solved(open_ground((13, 3.5, 5)), warm_starts=[neighbour])
    given = next(c for c in result.candidates if c.origin == "given")
    assert given.screened_cost == pytest.approx(cost_of(result), rel=0.03)


def test_a_term_of_ones_own_is_minimised_and_measured():
    problem = open_ground((30, 100, 0), start=(0, 100, 0))
    result = solved(problem, terms={"kerb": lambda m, xp: 0.1 * xp.sqrt(1 + (m.y - 102) ** 2)})
    assert 101 < result.trajectory.y.max() < 102.5
    assert result.metrics["kerb"] > 0.1 * result.metrics["duration"]


@pytest.mark.parametrize(
    ("term", "remedy"),
    [
        (lambda m, xp: math.sin(m.theta), "xp.sin"),
        (lambda m, xp: m.v if m.v > 0 else 0, "in place of `if`"),
    ],
)
def test_a_term_that_cannot_be_traced_is_refused(term, remedy):
    with pytest.raises(trajopt.ProblemError, match=remedy):
        trajopt.solve(open_ground((9, 0, 0)), terms={"mine": term})


def test_a_seed_gives_the_same_trajectory():
    one, other = (solved(shipped("obstacle-course", {"seed": 7})).trajectory for _ in range(2))
    assert np.array_equal(one.poses, other.poses)


@pytest.mark.parametrize(
    "start",
    [
        pose(0, 0, 0, speed=2.5),
        pose(0, 0, 0, speed=-1, steering_deg=20),
        pose(0, 0, 0, steering_deg=-26),
    ],
)
@pytest.mark.parametrize("cost", ["min-time", "smooth"])
def test_a_start_in_motion(start, cost):
    trajectory = solved(open_ground((-2, 5, 90), start=start, cost=cost)).trajectory
    assert trajectory.v[0] == start.get("speed", 0)


def test_a_moving_car_swerves_where_it_could_not_stop():
    post = {"kind": "circle", "x": 9, "y": -0.8, "radius": 0.2}
    vehicle = {"max_speed": 4, "max_steering_rate_deg": 40}
    solved(open_ground((25, 3, 0), pose(0, 0, 0, speed=4), vehicle, obstacles=[post]))
