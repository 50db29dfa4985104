import math

import numpy as np
import pytest

import trajopt
from tests.support.chinese import chinese, english
from tests.support.movers import other_car, road
from trajopt import ProblemError, Result
from trajopt.files.tracks import read_track


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "t.csv").write_text(text.replace(" | ", "\n"), encoding="utf-8")
        return np.array(read_track(tmp_path / "t.csv"))

    return read


@pytest.mark.parametrize(
    ("header", "rows", "settled", "last"),
    [
        ("t,x,y,heading", "0,1,2,270 | 4,1,2,360", "t,x,y,theta (deg)", (4, 1, 2, 0)),
        ("t,x,y,yaw", "0,0,0,5 | 4,9.962,0.872,5", "t,x,y,theta (deg)", (4, 9.962, 0.872, 5)),
        ("timestamp,x,y", "0,0,0 | 20000,40,0", "t (ms),x,y", (20, 40, 0)),
        ("t,x,y,theta", "0,0,0,0 | 900,0,0,1.5708", "t (ms),x,y,theta", (0.9, 0, 0, 90)),
        ("time (s),x,y", "36000,0,0 | 36020,40,0", "t (s since 36000),x,y", (20, 40, 0)),
        (
            "t (ms),x,y",
            "1.7e12,0,0 | 1.70000002e12,40,0",
            "t (ms since 1700000000000),x,y",
            (20, 40, 0),
        ),
        ("t (s),x,y", "0,0,0 | 10,1400,0", "t,x (cm),y (cm)", (10, 14, 0)),
        ("t,x,y", "0,0,0 | 10000,4000,0", "t (ms),x (cm),y (cm)", (10, 40, 0)),
        ("t,x,y", "0,116.3,39.9 | 9,116.3001,39.9", "t,x (m),y (m)", (9, 116.3, 39.9)),
        ("t,x,y,angle_deg", "0,0,0,90 | 4,0,9,90", "t,x,y,theta (deg)", (4, 0, 9, 90)),
        ("t,x,y,yaw_deg", "0,0,0,90 | 4,9,0,90", "t,x,y,theta (deg from north)", (4, 9, 0, 0)),
    ],
)
def test_a_doubt_is_refused_with_the_header_that_settles_it(header, rows, settled, last, read):
    with pytest.raises(ProblemError) as caught:
        read(f"{header} | {rows}")
    message = str(caught.value).partition("t.csv: ")[2]
    assert any(title in message for title in settled.split(",") if "(" in title)
    assert "--column" not in message
    assert len(english(chinese(caught.value))) <= 4
    assert read(f"{settled} | {rows}")[-1] == pytest.approx(last, abs=1e-3)


def test_a_car_that_circles_twice_is_in_radians(read):
    turns = np.linspace(0, 4 * math.pi, 200)
    rows = " | ".join(f"{a},{9 * math.sin(a)},{-9 * math.cos(a)},{a}" for a in turns)
    assert read(f"t,x,y,theta | {rows}")[25, 3] == pytest.approx(math.degrees(turns[25]))


def test_a_missing_column_is_named(read):
    with pytest.raises(
        ProblemError, match=r"the column y\. A trajectory needs the header t,x,y\. "
    ):
        read("t,x,north | 0,1,2")


def heading_of(rows, times):
    [mover] = road(other_car(*rows)).scenario.movers
    assert mover.pose_at([row[0] for row in rows])[:, :2] == pytest.approx(np.array(rows)[:, 1:])
    return np.degrees(mover.pose_at(times)[:, 2])


def test_a_track_without_headings_faces_the_way_that_it_goes():
    corner = [[0, 50, 0], [5, 50, 0], [15, 50, 20], [20, 50, 20], [30, 30, 20]]
    assert heading_of(corner, [0, 6, 14, 21, 30]) == pytest.approx([90, 90, 90, 180, 180])
    there_and_back = [[0, 50, 0], [10, 50, 20], [20, 50, 0]]
    assert heading_of(there_and_back, [5, 10, 15]) == pytest.approx([90] * 3)
    assert heading_of([[0, 50, 0], [9, 50, 0]], [4]) == 0


def test_noise_in_a_track_does_not_spin_it():
    t = np.arange(0, 20, 0.04)
    rows = np.column_stack([t, 50 + 0 * t, np.maximum(t - 10, 0)])
    rows[:, 1:] += np.random.default_rng(0).normal(0, 0.02, (len(t), 2))
    assert abs(heading_of(rows.tolist(), t) - 90).max() < 12
    assert not heading_of(rows[:200].tolist(), t).any()  # it never leaves its place


def test_check_gives_each_movers_times_and_top_speed(cli, tmp_path):
    problem = road(other_car([1, 9, 9, 0], [3, 17, 9, 0], [13, 18, 9, 0]) | {"name": "bus"})
    trajopt.save(Result(problem, "no_path"), tmp_path)
    assert "bus: moves from 1 to 13 s at up to 4 m/s" in cli("check", "problem.toml").out


def test_a_saved_problem_with_a_long_motion_opens(tmp_path):
    t = np.arange(150_000) / 50
    rows = np.column_stack([t + 400, 50 + np.sin(t), 9 + np.cos(t), 0 * t + 30])
    trajopt.save(Result(road(other_car(*rows.tolist())), "no_path"), tmp_path)
    [mover] = trajopt.load(tmp_path / "problem.toml").obstacles
    np.testing.assert_allclose(mover.motion, rows, rtol=1e-14)
