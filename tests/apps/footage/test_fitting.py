from dataclasses import replace

import numpy as np
import pytest

import trajopt
from tests.apps.footage.filming import PICTURE, Film
from tests.support.examples import PROBLEMS
from trajopt.apps.footage.camera import mapped
from trajopt.apps.footage.fitting import fit_drive
from trajopt.apps.footage.marks import Marks
from trajopt.errors import ProblemError

PARALLEL = PROBLEMS / "parallel.toml"
SQUARE = [(0, 0), (4, 0), (4, 4), (0, 4)]


@pytest.fixture(scope="module")
def film():
    problem = trajopt.load(
        PARALLEL, {"vehicle.track": 1.55, "cost": "careful", "goal.centred": False}
    )
    return Film(problem.scenario.car, trajopt.solve(problem).trajectory)


def calibrated(pixels, ground):
    landmarks = [{"pixel": p, "ground": g} for p, g in zip(pixels, ground, strict=True)]
    return Marks(picture=PICTURE, size=(100, 100), landmarks=landmarks)


def test_four_points_calibrate_the_whole_ground(film):
    marks = calibrated(film.pixels(film.landmarks).tolist(), film.landmarks.tolist())
    points = np.random.default_rng(0).uniform(-8, 8, (20, 2))
    assert mapped(marks.homography("en"), film.pixels(points)) + marks.origin == pytest.approx(
        points
    )


def test_a_distance_calibrates_an_upright_plan():
    marks = calibrated([(10, 90), (40, 50)], [(1, 2), None])
    marks = marks.model_copy(update={"method": "distance", "distance": 5})
    assert mapped(marks.homography("en"), (40, 50)) + marks.origin == pytest.approx((4, 6))


@pytest.mark.parametrize(
    ("pixels", "remedy"),
    [
        ([(0, 0), (9, 0), (9, 9), (0, 9)], "mirror"),
        ([(0, 9), (9, 9), (0, 0), (9, 0)], "same order"),
        ([(0, 9), (4, 9), (9, 9), (0, 0)], "in a line"),
    ],
)
def test_a_wrong_calibration_is_refused(pixels, remedy):
    with pytest.raises(ProblemError, match=remedy):
        calibrated(pixels, SQUARE).homography("en")


@pytest.mark.parametrize("seed", range(3))
def test_the_fit_is_within_5_cm_and_1_degree(film, seed):
    fit = fit_drive(film.car, film.marks(seed))
    distance, turn = film.errors(fit.trajectory)
    assert distance < 0.05
    assert turn < 1
    assert fit.start == 2
    assert 0.5 < fit.pixel_error < 2.5


def test_a_wrong_wheelbase_shows_in_the_error(film):
    assert fit_drive(replace(film.car, wheelbase=2.2), film.marks(0)).ground_error > 0.2


def test_too_few_frames_are_refused(film):
    with pytest.raises(ProblemError, match="at least 3 frames"):
        fit_drive(film.car, film.marks(0, rate=0.1))
