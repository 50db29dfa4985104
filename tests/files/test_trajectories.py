from dataclasses import replace

import numpy as np
import pytest

from tests.support.motions import CAR, S_BEND, driven
from trajopt.core.geometry import Pose
from trajopt.errors import ProblemError
from trajopt.files import trajectory_rows
from trajopt.files.trajectories import read_trajectory, write_trajectory

CLEAN = "t,x,y,theta,v,delta\n0,1,2,3,0,0\n0.5,1.5,2,3,1,0.25\n"


def read(tmp_path, content, **columns):
    file = tmp_path / "轨迹 1.csv"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_trajectory(file, columns)


@pytest.mark.parametrize("with_jerk", [False, True])
def test_a_trajectory_reads_back_exactly(tmp_path, with_jerk):
    run = driven(S_BEND, start=Pose(9e9, -7e9, -4.0))
    run = replace(run, jerk=np.sin(run.t) if with_jerk else None)
    write_trajectory(tmp_path / "a.csv", CAR, run)
    np.testing.assert_equal(vars(read_trajectory(tmp_path / "a.csv")), vars(run))
    header, first = (tmp_path / "a.csv").read_text().splitlines()[:2]
    assert header == "t,x,y,theta,v,delta,a,omega,s,curvature,jerk,yaw_rate,yaw_acceleration"
    assert first.split(",")[10] == ("0.0" if with_jerk else "")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", ",,\n\n,,,,,,,\n"),
        "sep=;\n" + CLEAN.replace(",", ";").replace(".", ","),
        "Run 3, parallel\n\n# " + CLEAN + "# the end\n",
        'Delta,备注,V,"Theta",Y,X,T\n0,"a,\nb",0,3,2,1,0\n2.5E-01,,1,3,2,1.5,.5',
        CLEAN.replace("t,x,y,theta,v", "t (s),x [m],y（m）,theta(rad),v (m/s)"),
        CLEAN.replace("t,x,y,theta,v", "t/s,x/m,y_m,θ/rad,v/(m·s⁻¹)"),
        CLEAN.replace("t,x,y,theta,v,delta", "Time,x,y,yaw,speed,Steering Angle"),
        CLEAN.replace("t,x,y,theta,v,delta", "时间,x,y,航向角,速度,前轮转角"),
        CLEAN.replace("theta", "phi"),
        CLEAN.replace("1.5", "１．５"),
        "t,x,y,theta,v,delta\n[ms],m,m,-,m/s,\n0,1,2,3,0,0\n500,1.5,2,3,1,0.25\n",
        CLEAN.replace("delta", "phi"),
        CLEAN.replace("delta", "delta,sigma"),
        "# " + CLEAN.replace(",", "  "),
        CLEAN + CLEAN.splitlines()[-1],
        CLEAN.replace("delta", "delta,备注").replace("25", "25,倒车").encode("gbk"),
        "t (ms),x,y_cm,theta,v,delta\n0,1,200,3,0,0\n500,1.5,200,3,1,0.25\n",
        "t,x,y,theta,v,delta,a (m/s^2),omega,jerk\n0,1,2,3,0,0,2,,nan\n0.5,1.5,2,3,1,0.25\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    columns = list(vars(read(tmp_path, text)).values())
    expected = [[0, 0.5], [1, 1.5], [2, 2], [3, 3], [0, 1], [0, 0.25], [2, 0], [0.5, 0], None]
    np.testing.assert_equal(columns, [*expected, None, None, None])  # and no hitch angles


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs the header t,x,y,theta,v,delta"),
        (CLEAN.replace("theta", "angle"), "the column theta.*--column theta=NAME"),
        (CLEAN.replace("theta", "theta (gon)"), "is in gon; convert it to rad"),
        (CLEAN.replace("theta", "yaw,heading"), "two columns may hold theta: yaw and heading"),
        (CLEAN.replace("theta", "航向角").encode("gbk"), "header is not UTF-8"),
        (b"\x89PNG\r\n\x1a\n\0\0", "is a picture"),
        (b"PK\x03\x04\x14\0", "is an Excel workbook.*CSV"),
        (CLEAN.replace("delta", "delta,X"), "two columns may hold x"),
        (CLEAN.replace("1.5", "1.5 m"), "line 3, column x: '1.5 m' is not a number"),
        (CLEAN.replace("0.5,1.5", "#N/A,1.5"), "line 3, column t: '#N/A'"),
        (CLEAN.replace("1.5", ""), "line 3, column x: the cell is empty"),
        (CLEAN.replace("1.5", "1,5"), "line 3 has 7 cells"),
        (CLEAN.splitlines()[0], "no rows"),
        (CLEAN.encode("utf-16"), "save the file as UTF-8"),
        pytest.param(CLEAN + '"' + "9" * 200_000, "field limit", id="open quote"),
    ],
)
def test_a_bad_file_gets_the_cause(tmp_path, content, message):
    with pytest.raises(ProblemError, match=f"轨迹 1.csv: .*{message}"):
        read(tmp_path, content)


def test_the_number_of_rows_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(trajectory_rows, "MAX_ROWS", 1)
    with pytest.raises(ProblemError, match="limit of 1 rows"):
        read(tmp_path, CLEAN)


def test_columns_can_be_named_given_a_unit_or_left_out(tmp_path):
    text = "t,x,y,theta,v,delta,wheel,omega\n0,1,2,3,0,7,0,9\n0.5,1.5,2,3,1,7,90,9\n"
    found = read(tmp_path, text, delta="Wheel (deg)", omega="none")
    assert (found.delta[1], found.omega[0]) == pytest.approx((np.pi / 2, np.pi))
    with pytest.raises(ProblemError, match="'tyre' is not one of t, x"):
        read(tmp_path, text, delta="tyre")
    with pytest.raises(ProblemError, match="--column gear: choose from t, x"):
        read(tmp_path, text, gear="wheel")


@pytest.mark.parametrize("heading", [0, 0.02, np.pi / 2, np.pi, -2])
@pytest.mark.parametrize(
    ("name", "factor", "words", "unit"),
    [("theta", 180 / np.pi, "degrees", "deg"), ("v", 3.6, "km/h", "km/h"), ("t", 1e3, "mil", "ms")],
)
def test_a_unit_that_the_header_omits_is_named(tmp_path, heading, name, factor, words, unit):
    run = driven(S_BEND, start=Pose(0, 0, heading))
    write_trajectory(tmp_path / "a.csv", CAR, replace(run, **{name: getattr(run, name) * factor}))
    with pytest.raises(ProblemError, match=f"column {name} seems to be in {words}"):
        read_trajectory(tmp_path / "a.csv")
    found = read_trajectory(tmp_path / "a.csv", {name: f"{name} ({unit})"})
    assert getattr(found, name) == pytest.approx(getattr(run, name))
