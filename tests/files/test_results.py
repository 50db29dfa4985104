import dataclasses
import json
import math
from pathlib import Path

import numpy as np
import pytest

from tests.motions import S_BEND, driven
from trajopt import path
from trajopt.errors import ProblemError
from trajopt.files.problems import load
from trajopt.files.results import load_result, save, set_aside
from trajopt.geometry import Pose
from trajopt.metrics import measure
from trajopt.records import Candidate, Convergence, RankedSlot, Search
from trajopt.result import Result
from trajopt.verdict import Check, Verdict

PROBLEM = load(Path(__file__).parents[2] / "problems/parallel.toml", {"name": '车位 "$a$"'})
RUN = driven(S_BEND, start=Pose(9e9, 0.1, 0.3))
PATH = path.Path(Pose(9e9, 0.1, 0.3), (path.Segment(-1 / 3, 0.2),))
SOLVED = Result(
    PROBLEM,
    "verified",
    trajectory=RUN,
    verdict=Verdict((Check("clearance", np.True_, np.float64(0.1) + 0.2, 0.1, "m", 1.5),)),
    metrics=measure(PROBLEM.scenario, RUN),
    path=PATH,
    search=Search("rrt", (PATH,), np.int64(7), np.random.default_rng(0).random((50, 6))),
    candidates=(Candidate("search", "FR", 1.5, math.inf, None, 3, "chosen"),),
    convergence=Convergence(*np.array([[0, 0], [1, math.nan], [3, math.inf], [5, 6]])),
    ranking=(RankedSlot("7", None, None, "out_of_reach"),),
    own_terms=("mine",),
    iterations={"search": 7, "optimize": 3},
    seconds={"total": 0.1},
    versions={"trajopt": "0.1.0"},
)
FAILED = Result(PROBLEM, "no_path", "spent its budget", search=Search("rrt", (), 9))


def names(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def with_figures(folder):
    save(SOLVED, folder)
    (folder / "figures").mkdir()
    for name in ("path.png", "animation.gif", "mine.png"):
        (folder / "figures" / name).write_bytes(b"")


@pytest.mark.parametrize("result", [SOLVED, FAILED])
def test_a_result_reads_back_exactly(tmp_path, result):
    save(result, tmp_path)
    for loaded in (load_result(tmp_path), load_result(tmp_path / "result.json")):
        np.testing.assert_equal(dataclasses.asdict(loaded), dataclasses.asdict(result))
    assert load(tmp_path / "problem.toml") == PROBLEM


def test_types_come_back_too(tmp_path):
    save(SOLVED, tmp_path)
    loaded = load_result(tmp_path)
    assert (loaded.path, loaded.path.start.x, loaded.verdict) == (PATH, 9e9, SOLVED.verdict)
    assert type(loaded.metrics["gear_changes"]) is int
    assert loaded.trajectory.t.flags.writeable


def test_the_json_is_strict_and_readable(tmp_path):
    save(SOLVED, tmp_path)
    data = json.loads((tmp_path / "result.json").read_bytes(), parse_constant=pytest.fail)
    assert (data["format_version"], data["status"], data["seed"]) == (1, "verified", 0)
    assert (data["metrics"]["duration"], data["metrics"]["jerk"]) == (7, None)
    assert data["verdict"]["passed"] is True
    assert data["verdict"]["checks"][0]["worst"] == 0.1 + 0.2
    assert data["seconds"] == {"total": 0.1}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 1', '"format_version": 2', "has format 2.*Upgrade"),
        ('"format_version": 1', '"other": 1', "another kind of file"),
        ('"verified"', '"fine"', "damaged.*status"),
        ('"verified"', '"no_path"', "damaged.*does not fit"),
        ('base64": "eA', 'base64": "eB', "damaged"),
        ('"search": {', '"search": ', "damaged"),
        ('"wheelbase"', '"weelbase"', "weelbase"),
    ],
)
def test_a_newer_or_damaged_file_gets_a_message(tmp_path, old, new, message):
    save(SOLVED, tmp_path)
    file = tmp_path / "result.json"
    file.write_bytes(file.read_bytes().replace(old.encode(), new.encode()))
    with pytest.raises(ProblemError, match=f"(?s)result.json: .*{message}"):
        load_result(tmp_path)


def test_a_folder_with_no_result(tmp_path):
    with pytest.raises(ProblemError, match="trajopt solve"):
        load_result(tmp_path)


def test_a_failure_removes_the_old_trajectory_and_figures_but_not_the_user_s(tmp_path):
    with_figures(tmp_path)
    save(FAILED, tmp_path)
    assert names(tmp_path) == {"result.json", "problem.toml", "figures/mine.png"}


@pytest.mark.parametrize("failing", ["problem.toml", "trajectory.csv", "result.json"])
def test_a_save_that_breaks_off_leaves_nothing_old_and_no_result(tmp_path, monkeypatch, failing):
    def write_bytes(file, data):
        if file.name == failing:
            raise ProblemError("the disk is full")
        file.write_bytes(b"new")

    with_figures(tmp_path)
    monkeypatch.setattr("trajopt.files.atomic.write_bytes", write_bytes)
    with pytest.raises(ProblemError):
        save(SOLVED, tmp_path)
    left = names(tmp_path) - {"figures/mine.png"}
    assert "result.json" not in left
    assert all((tmp_path / name).read_bytes() == b"new" for name in left)


def test_an_outdated_result_is_moved_whole(tmp_path):
    with_figures(tmp_path)
    assert load_result(set_aside(tmp_path)).status == "verified"
    assert set_aside(tmp_path) is None
    assert {name for name in names(tmp_path) if "outdated/" not in name} == {"figures/mine.png"}
    assert "figures/path.png" in names(tmp_path / "outdated")
