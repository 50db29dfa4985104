import json
import os
import subprocess
import sys

import pytest

from tests.support.motions import CAR, STRAIGHT, STRAIGHT_TOML, driven
from trajopt.files.trajectories import write_trajectory


@pytest.fixture
def files(tmp_path):
    (tmp_path / "车位.toml").write_text(STRAIGHT_TOML, encoding="utf-8")
    write_trajectory(tmp_path / "轨迹.csv", CAR, driven(STRAIGHT))
    return tmp_path / "车位.toml", tmp_path / "轨迹.csv"


def test_a_good_trajectory_is_verified_and_nothing_is_written(cli, files, tmp_path):
    outcome = cli("verify", *files)
    assert outcome.status == 0
    assert outcome.out.endswith("轨迹.csv: verified\n")
    assert outcome.out.startswith("No collision. The car comes within 0.6000 m of [red]kerb")
    assert set(tmp_path.iterdir()) == set(files)


def test_a_breach_is_named(cli, files):
    outcome = cli("verify", *files, "--set", "vehicle.max_speed=1.5")
    assert outcome.status == 1
    assert "rejected\n  Limits  forward speed\n" in outcome.out


def test_json(cli, files):
    report = json.loads(cli("verify", *files, "--json").out)
    assert report["passed"] is True
    assert (report["metrics"]["length"], report["metrics"]["clearance"]) == pytest.approx((10, 0.6))


@pytest.mark.parametrize(
    ("rows", "status", "message"),
    [
        ("0,0,0,0,0,0\n", 1, "two or more rows"),
        ("0,0,0,0,0,0\n0,0,0,0,1,0\n", 1, "t must increase"),
        ("0,0,0,0,0,0\n1,nan,0,0,inf,0\n", 1, "finite"),
        ("0,0,0,0,0,0\n0.05,0,0,0,1,25\n", 1, "delta in radians"),
        ("0,0,0,0,0,0\n5,5,0,0,2,0\n10,10,0,0,0,0\n", 1, "rejected\n  Sampling  row gap\n"),
        ("0,0,0,0,0,0\n1e-12,0,0,0,1,0\n", 1, "acceleration"),
        ("0,0,0,0,0,zero\n", 2, "line 2, column delta"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_odd_files_get_an_answer(cli, files, rows, status, message):
    files[1].write_text("t,x,y,theta,v,delta\n" + rows)
    outcome = cli("verify", *files)
    assert outcome.status == status
    assert message in outcome.out + outcome.err
    if status == 1:
        report = json.loads(cli("verify", *files, "--json").out, parse_constant=pytest.fail)
        assert report["passed"] is False


def test_a_console_that_is_not_utf_8(files):
    command = [sys.executable, "-m", "trajopt", "verify", *files]
    ended = subprocess.run(
        command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert (ended.returncode, ended.stderr) == (0, b"")
    assert b"verified" in ended.stdout


POST = "obstacles=[{kind='circle', name='post', x=7.7, y=0, radius=0.05}]"


@pytest.mark.parametrize(
    ("header", "options", "status", "when"),
    [
        ("t,x,y,theta,v,sigma", [], 1, " at t = 3.000 s,"),
        ("t,x,y,theta,v,wheel", ["--column", "delta=wheel"], 1, " at t = 3.000 s,"),
        ("t,x,y,theta,v,wheel", [], 2, " at t = 3.000 s,"),
        ("t,x,y,theta,v (mph),delta", [], 2, " at t = 3.000 s,"),
        ("k,x,y,yaw,p,q", [], 2, ""),
    ],
)
def test_whenever_there_are_poses_collision_comes_first(cli, files, header, options, status, when):
    rows = files[1].read_text().splitlines()[1:]
    files[1].write_text("\n".join([header, *(",".join(row.split(",")[:6]) for row in rows)]))
    outcome = cli("verify", *files, "--set", POST, *options)
    assert outcome.status == status
    assert outcome.out.startswith(f"Collision: the car touches post{when} near (7.70, 0.00).")
    report = json.loads(cli("verify", *files, "--set", POST, *options, "--json").out)
    assert (report["passed"], report["collision"]["with"]) == (False, "post")


@pytest.mark.parametrize(
    ("case", "first_words"),
    [
        (1, "No collision at the listed poses"),
        (3, "No collision. "),
        (4, "Collision: the car touches obstacles.1 at t = 14.96"),
    ],
)
def test_another_planner_s_files_as_they_are(cli, shared, case, first_words):
    theirs = shared / "outside-trajectories" / f"Solution_Case{case}.csv"
    outcome = cli("verify", shared / "tpcap" / f"Case{case}.csv", theirs)
    assert outcome.status == 1
    assert outcome.out.startswith(first_words)
    assert outcome.out.index("  Limits ") < outcome.out.index("  Sampling ")
