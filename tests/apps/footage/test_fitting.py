from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse
from scipy.linalg import cholesky_banded

import trajopt
from tests.apps.footage.drives import misjudged, random_drive
from tests.apps.footage.filming import PICTURE, Film
from tests.support.examples import PROBLEMS
from trajopt.apps.footage.banded import band_of, row_variances
from trajopt.apps.footage.camera import mapped
from trajopt.apps.footage.comparison import compared, remarks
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


@pytest.fixture(scope="module")
def shipped():
    return trajopt.load(PARALLEL, {"vehicle.track": 1.55})


def with_frames(marks, frames):
    return marks.model_copy(update={"frames": tuple(frames)})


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


@pytest.mark.parametrize("duration", [10, 20, 40, 60, 90, 120])
def test_a_drive_with_stops_has_its_length_and_peak_steering(shipped, duration):
    car = shipped.scenario.car
    drive = random_drive(car, 500 + duration, duration)
    fit = fit_drive(car, Film(car, drive).marks(duration))
    length, peak = misjudged(drive, fit.trajectory)
    assert abs(length) < 2
    assert abs(peak) < 3
    assert fit.is_fixed


def test_the_shipped_drive_is_measured_and_the_fit_obeys_the_equations(shipped):
    car, drive = shipped.scenario.car, trajopt.solve(shipped).trajectory
    fitted = fit_drive(car, Film(car, drive).marks(0)).trajectory
    length, peak = misjudged(drive, fitted)
    assert abs(length) < 2
    assert abs(peak) < 3
    turn = np.trapezoid(fitted.v * np.tan(fitted.delta) / car.wheelbase, fitted.t)
    way = np.trapezoid(fitted.v * np.exp(1j * fitted.theta), fitted.t)
    assert fitted.poses[-1] - fitted.poses[0] == pytest.approx([way.real, way.imag, turn], abs=2e-3)


def test_marks_that_begin_and_end_on_the_move_are_not_made_to_stop(shipped):
    car, t = shipped.scenario.car, np.linspace(0, 10, 201)
    steady = trajopt.Trajectory(t, t, 0 * t, 0 * t, 1 + 0 * t, 0 * t, 0 * t, 0 * t)
    speeds = fit_drive(car, Film(car, steady).marks(0)).trajectory.v
    assert speeds == pytest.approx(1, abs=0.1)


def test_three_frames_give_no_figures_and_no_small_error(film, shipped):
    marks = film.marks(0, rate=2 / film.trajectory.duration)
    fit = fit_drive(film.car, marks)
    assert len(marks.frames) == 3
    assert "too few" in remarks(fit, None, "en")
    assert "pixels" not in remarks(fit, None, "en")
    assert {real for _, real, _ in compared(shipped.scenario, fit, None, "en")} == {"–"}


def test_a_gap_in_the_marks_is_named(film):
    marks = film.marks(0)
    fit = fit_drive(film.car, with_frames(marks, marks.frames[:4] + marks.frames[8:]))
    start, end = marks.frames[3].time, marks.frames[8].time
    assert np.ravel(fit.gaps) == pytest.approx([start, end], abs=1e-3)
    assert f"{start:.1f}–{end:.1f} s" in remarks(fit, None, "zh")


def test_wheels_that_are_mixed_up_are_found(film):
    frames = list((marks := film.marks(0)).frames)
    swapped = dict(zip(frames[5].wheels, reversed(frames[5].wheels.values()), strict=True))
    frames[5] = frames[5].model_copy(update={"wheels": swapped})
    fit = fit_drive(film.car, with_frames(marks, frames))
    assert fit.wild == pytest.approx(frames[5].time, abs=1.5)
    assert not fit.is_fixed


def test_banded_variances_are_those_of_the_whole_inverse():
    diagonals = np.random.default_rng(0).normal(size=(4, 23)) + np.array([[5], [0], [0], [0]])
    rows = sparse.dia_array((diagonals, range(4)), shape=(23, 23)).tocsr()
    normal = rows.T @ rows + sparse.eye_array(23)
    found = row_variances(cholesky_banded(band_of(normal, 4), lower=True), rows)
    assert found == pytest.approx(np.diag(rows @ np.linalg.inv(normal.toarray()) @ rows.T))
