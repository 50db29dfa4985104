"""Vehicles with trailers, from the problem file to the drive."""

import math
from dataclasses import replace

import numpy as np
import pytest

import trajopt
from benchmarks.trailer_scenes import scenes
from tests.support.examples import PROBLEMS, example
from trajopt.costs import Cost
from trajopt.files.trajectories import read_trajectory, write_trajectory
from trajopt.report import write_report
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.tracking.simulator import Simulator
from trajopt.studies import compare_planners, region
from trajopt.verification import clearance_over_time


@pytest.fixture(scope="module")
def caravan():
    return trajopt.solve(example("caravan"))


@pytest.mark.parametrize(("name", "longest"), [("park", 4.7), ("kink", 14.3), ("bugtrap", 19.0)])
def test_dynobench(name, longest, shared, referee, tmp_path):
    file = shared / "trailers" / f"dynobench-{name}.toml"
    result = trajopt.solve(trajopt.load(file))
    assert result.status == "verified" and result.trajectory.duration <= longest
    write_trajectory(tmp_path / "a.csv", result.problem.scenario.car, result.trajectory)
    assert referee.judge_files(file, tmp_path / "a.csv")["faults"] == []


@pytest.mark.parametrize("scene", list(scenes(5, seed=7)), ids=lambda scene: scene.name)
def test_generated_scenes(scene):
    result = trajopt.solve(trajopt.Problem.from_data(scene.data))
    assert result.status == "verified"
    end = result.trajectory.configurations(len(scene.data["goal"]["hitch_deg"]))[-1]
    assert np.degrees(end[3:]) == pytest.approx(scene.data["goal"]["hitch_deg"])


def test_the_optimizer_and_the_metrics_agree_on_the_cost(caravan):
    [chosen] = [each for each in caravan.candidates if each.outcome == "chosen"]
    cost = Cost(caravan.problem.weights).total(caravan.metrics)
    assert chosen.refined_cost == pytest.approx(cost, rel=0.01)


def test_a_slot_holds_the_whole_combination_or_the_last_trailer(caravan):
    assert caravan.verdict["slot margin"].worst == pytest.approx((11.5 - 10) / 2, abs=0.05)
    alone = trajopt.solve(example("caravan", {"goal.holds": "last-trailer"}))
    axle = alone.problem.scenario.car.body_poses(alone.trajectory.configurations(1)[-1])[1]
    assert axle == pytest.approx((0, -0.4, math.pi / 2), abs=0.02)  # its 4 m body is centred
    assert "slot margin" in [
        c.name for c in trajopt.verify(caravan.problem, alone.trajectory).failures
    ]


def test_a_pitch_that_only_just_allows_the_manoeuvre():
    fields = {"layout.aisle_width": 6.3, "layout.slot_width": 3.2, "cost": "min-time"}
    assert trajopt.solve(example("caravan", fields)).status == "verified"


def test_the_hitch_limit_binds():
    fields = {"vehicle.trailers.0.max_hitch_deg": 25, "cost": "min-time", "layout.aisle_width": 12}
    result = trajopt.solve(example("caravan", fields))
    assert math.degrees(result.verdict["hitch angle"].worst) == pytest.approx(25, abs=0.03)


def test_a_walker_behind_the_caravan_is_waited_for(caravan):
    rows = [[0, 0, -4, 0], [40, 0, -4, 0], [44, 0, -9, 0]]  # stands where only the caravan goes
    walker = {"kind": "circle", "x": 0, "y": 0, "radius": 0.3, "motion": rows}
    problem = example("caravan", {"obstacles": [walker]})
    assert not trajopt.verify(problem, caravan.trajectory).passed
    result = trajopt.solve(problem)
    assert result.status == "verified" and result.trajectory.duration > 40


def test_a_result_with_trailers_is_not_taken_for_one_moving_shape(caravan, tmp_path):
    trajopt.save(caravan, tmp_path)
    with pytest.raises(trajopt.ProblemError, match="is of a vehicle with trailers"):
        example("parallel", {"obstacles": [{"motion": str(tmp_path)}]})


def test_the_best_of_several_slots():
    row = {"first": 1, "last": 3, "x": -20, "y": 14, "direction_deg": 0, "heading_deg": 0}
    rows = [{**row, "slot_length": 18, "slot_width": 4}]
    fields = {"car_park.rows": rows, "goal.slot": [2, 3], "goal.holds": None, "goal.centred": True}
    result = trajopt.solve(example("lorry-dock", fields))
    assert result.chosen_slot == "2"
    assert all(entry.cost is None or entry.lower_bound < entry.cost for entry in result.ranking)


def test_saved_files_keep_the_hitch_angles(caravan, cli, tmp_path):
    trajopt.save(caravan, "saved")
    for read in (trajopt.load_result("saved").trajectory, read_trajectory("saved/trajectory.csv")):
        np.testing.assert_equal(read.hitch_1, caravan.trajectory.hitch_1)
    assert cli("verify", "saved/problem.toml", "saved/trajectory.csv").status == 0
    text = (tmp_path / "saved/trajectory.csv").read_text(encoding="utf-8")
    (tmp_path / "bare.csv").write_text(text.replace("hitch_1", "other"), encoding="utf-8")
    assert "hitch_1" in cli("verify", "saved/problem.toml", "bare.csv").err
    assert cli("verify", "saved/problem.toml", "bare.csv", "--column", "hitch_1=other").status == 0


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"planner": "rrt-star"}, "planner: rrt-star cannot steer trailers"),
        ({"optimize": False}, "optimize: with trailers"),
        ({"start.hitch_deg": [0, 0]}, "start.hitch_deg: needs one angle for each"),
        ({"start.hitch_deg": [66]}, "beyond vehicle.trailers.0.max_hitch_deg"),
        ({"start.hitch_deg": [60]}, "start: the car fits, but its trailer 1"),
        ({"layout.slot_length": 9}, "the combination, 10 by 2.2 m"),
        ({"vehicle.trailers.0.front_overhang": -4}, "leaves no body over the axle"),
        ({"vehicle.trailers.0.max_hitch_deg": 1.2}, "give degrees, not radians"),
    ],
)
def test_bad_input_is_named(fields, message):
    with pytest.raises(trajopt.ProblemError, match=message):
        example("caravan", fields)


@pytest.mark.parametrize(
    "command", [trajopt.lesson, region, lambda p: compare_planners(p, ["rrt"])]
)
def test_what_cannot_serve_trailers_says_so(command):
    with pytest.raises(trajopt.ProblemError, match="trailers"):
        command(example("caravan"))


def test_the_report_states_the_trailers(tmp_path):
    problem = trajopt.Problem.from_data(list(scenes(3))[2].data)  # it has two
    folder = write_report(problem, tmp_path, "zh", studies=[], draw=False).pdf.parent
    tex = (folder / "report.tex").read_text(encoding="utf-8")
    assert r"\dot{\varphi}_2 &= \dot{\theta}_1 - \frac{v_1 \sin\varphi_2" in tex
    assert r"|\varphi_n| \le" in tex and "挂车参数" in tex


def test_check_gives_the_steady_turn(cli):
    printed = cli("check", PROBLEMS / "lorry-dock.toml").out
    assert "Steady hitch angle in that turn 75°" in " ".join(printed.split())


@pytest.mark.parametrize("name", ["caravan", "lorry-dock"])
def test_the_examples_park_under_feedback(name):
    assert trajopt.drive(example(name), runs=100).count("parked") >= 95


def test_without_feedback_a_reversing_trailer_jackknifes_or_touches(caravan):
    scenario, plan = caravan.problem.scenario, caravan.trajectory
    options = DriveOptions.for_car(scenario.car, open_loop=True, steering_error_deg=5)
    run = Simulator(replace(scenario, solids=(), boundary=None), plan, options).run(1)
    assert run.ending.outcome == "jackknifed"
    assert math.degrees(abs(run.trajectory.hitch_1[-1])) == pytest.approx(65, abs=0.5)
    simulator = Simulator(scenario, plan, DriveOptions.for_car(scenario.car, open_loop=True))
    runs = [run for run in map(simulator.run, range(1, 9)) if run.ending.contact]
    assert "trailer" in [run.ending.contact.part for run in runs]
    for run in runs:  # the verifier finds the first contact at the same row
        gaps = clearance_over_time(scenario, run.trajectory)
        assert gaps[-1] < 1e-3 and gaps[:-1].min() > 0
