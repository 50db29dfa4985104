"""The import contract cannot see calls of methods, so these tests do."""

from dataclasses import replace
from typing import get_args

import pytest

from tests.support.motions import CAR, S_BEND, circle, corners, driven, scene_of
from trajopt.motion.metrics import rest_speed
from trajopt.scene.goals import PoseGoal, SingleGoal, Slot, SlotGoal
from trajopt.scene.scenario import Lane
from trajopt.scene.zones import Zone
from trajopt.vehicles.car import Car
from trajopt.verification import clearance_over_time, verify_trajectory
from trajopt.verification.ends import GOALS
from trajopt.verification.tolerances import Tolerances


def test_the_verifier_reads_only_plain_data_from_the_car(monkeypatch):
    car = replace(CAR, rear_steering_ratio=0.2, max_yaw_rate=1.0, steer_at_standstill=False)
    run = driven(S_BEND, car)
    scenario = scene_of(
        run,
        circle(0, 9, 1),
        car=car,
        goal=SlotGoal(Slot("", "parallel", 7, 1, 0, 9, 9), 0.1, 0.5, centred=True),
        zones=(Zone("", corners(0, 1, -1, 1), 2),),
        lanes=(Lane("", (0, 0), (9, 0), 9),),
        max_gear_changes=1,
    )
    for name, member in list(vars(Car).items()):
        if hasattr(member, "__get__") and not name.startswith("_") and name != "creep_speed":
            monkeypatch.setattr(Car, name, property(lambda _, name=name: pytest.fail(name)))
    failures = verify_trajectory(scenario, run).failures
    assert [check.name for check in failures] == ["steering at standstill", "slot centre"]
    assert clearance_over_time(scenario, run).min() > 0


def test_every_kind_of_goal_has_its_checks():
    assert set(GOALS) == {*get_args(SingleGoal), *PoseGoal.__subclasses__()}


@pytest.mark.parametrize("car", [CAR, replace(CAR, wheelbase=0.3)])
def test_the_verifier_and_the_solver_agree_on_what_is_at_rest(car):
    assert Tolerances.of(car).speed == pytest.approx(rest_speed(car))
