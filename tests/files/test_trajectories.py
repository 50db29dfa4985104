from dataclasses import replace

import numpy as np
import pytest

from tests.motions import CAR, S_BEND, driven
from trajopt.errors import ProblemError
from trajopt.files import trajectories
from trajopt.files.trajectories import read_trajectory, write_trajectory
from trajopt.geometry import Pose

CLEAN = "t,x,y,theta,v,delta\n0,1,2,3,0,0\n0.5,1.5,2,3,1,0.25\n"


def read(tmp_path, content):
    file = tmp_path / "轨迹 1.csv"
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_trajectory(file)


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
        "t,x,y,theta,v,delta,a (m/s^2),omega,jerk\n0,1,2,3,0,0,2,,nan\n0.5,1.5,2,3,1,0.25\n",
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    columns = list(vars(read(tmp_path, text)).values())
    expected = [[0, 0.5], [1, 1.5], [2, 2], [3, 3], [0, 1], [0, 0.25], [2, 0], [0.5, 0], None]
    np.testing.assert_equal(columns, expected)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "needs the header t,x,y,theta,v,delta"),
        (CLEAN.replace("theta", "yaw"), "the column theta"),
        (CLEAN.replace("theta", "theta (deg)"), "theta is in deg; convert it to rad"),
        (CLEAN.replace("delta", "delta,X"), "two columns are called x"),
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
    monkeypatch.setattr(trajectories, "MAX_ROWS", 1)
    with pytest.raises(ProblemError, match="limit of 1 rows"):
        read(tmp_path, CLEAN)
