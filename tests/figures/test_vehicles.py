"""Figures, tables and equations of a body with mirrors, and of rear steering."""

import math

import numpy as np
import pytest
import shapely

import trajopt
from tests.figures.inspection import faults
from tests.support.examples import PROBLEMS
from trajopt.core.geometry import Pose
from trajopt.core.path import along
from trajopt.markup.table import plain
from trajopt.motion.swept import swept_area
from trajopt.tables import make_tables
from trajopt.vehicles.wheels import tyres_at

RIGHT = [(-1.2, -0.6), (-0.9, -0.9), (1.9, -0.9), (1.9, -1.1), (2.1, -1.1), (2.1, -0.9)]
RIGHT += [(3.2, -0.9), (3.7, -0.5)]
MIRRORS = {"vehicle.outline": [*map(list, RIGHT), *([x, -y] for x, y in RIGHT[::-1])]}
REAR = {"vehicle.rear_steering_ratio": 0.4}


def problem(fields):
    return trajopt.load(PROBLEMS / "parallel.toml", fields)


@pytest.mark.parametrize(("lang", "width"), [("en", "page"), ("zh", "column")])
def test_the_vehicle_figure_is_fit_to_print(lang, width):
    assert not faults(trajopt.draw(problem(MIRRORS | REAR), "vehicle", lang=lang, width=width))


def test_all_four_wheels_roll_about_the_turning_centre():
    car, delta = problem(REAR).scenario.car, 0.5
    radius = 2.7 / (math.tan(delta) + math.tan(0.4 * delta))
    centre = radius * math.tan(0.4 * delta), radius
    for tyre in tyres_at(car, (0, 0, 0), delta):
        assert (tyre[1] - tyre[0]) @ (tyre.mean(axis=0) - centre) == pytest.approx(0, abs=1e-9)


def test_the_swept_area_is_that_of_the_outline_and_not_of_its_hull():
    car = problem(MIRRORS).scenario.car
    poses = along(Pose(0, 0, 0), 0.15, np.linspace(0, 0.6, 300))
    exact = shapely.union_all(shapely.polygons(car.solids_at(poses)[0]))
    assert swept_area(car, poses).symmetric_difference(exact).area < 0.05


def test_tables_list_the_outline_and_the_ratio_only_if_there_are_such():
    usual, special = (
        make_tables(trajopt.Result(problem(fields), "no_path")) for fields in ({}, MIRRORS | REAR)
    )
    assert special.keys() - usual.keys() == {"outline"}
    rows = {tuple(map(plain, row[1:])) for row in special["outline"].rows}
    assert len(rows) == 16 and ("1.900", "-1.100") in rows
    assert len(special["vehicle"].rows) == len(usual["vehicle"].rows) + 1
