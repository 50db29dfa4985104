import dataclasses
import json
import math

import numpy as np
import pytest

from tests.support.examples import PROBLEMS
from tests.support.motions import S_BEND, driven
from trajopt.core import path
from trajopt.core.diagnostics import NO_ARCS, Candidate, Convergence, RankedSlot, Search
from trajopt.core.geometry import Pose
from trajopt.core.verdict import Check, Verdict
from trajopt.errors import ProblemError
from trajopt.files.problems import load
from trajopt.files.results import load_result, save
from trajopt.motion.metrics import measure
from trajopt.result import Result

PROBLEM = load(PROBLEMS / "parallel.toml", {"name": '车位 "$a$"'})
RUN = driven(S_BEND, start=Pose(9e9, 0.1, 0.3))
PATH = path.Path(Pose(9e9, 0.1, 0.3), (path.Segment(-1 / 3, 0.2),))
SOLVED = Result(
    PROBLEM,
    "verified",
    trajectory=RUN,
    verdict=Verdict((Check("clearance", np.True_, np.float64(0.1) + 0.2, 0.1, "m", 1.5),)),
    metrics=measure(PROBLEM.scenario, RUN),
    path=PATH,
    search=Search(
        "rrt", (PATH,), np.int64(7), NO_ARCS.holding(np.random.default_rng(0).random((50, 6)))
    ),
    candidates=(Candidate("search", "FR", 1.5, math.inf, None, 3, "chosen"),),
    convergence=Convergence(*np.array([[0, 0], [1, math.nan], [3, math.inf], [5, 6]])),
    ranking=(RankedSlot("7", None, None, "out_of_reach"),),
    own_terms=("mine",),
    iterations={"search": 7, "optimize": 3},
    seconds={"total": 0.1},
    versions={"trajopt": "0.1.0"},
)
FAILED = Result(PROBLEM, "no_path", "spent its budget", search=Search("rrt", (), 9))


def contents(folder):
    """Every file that a user sees, by name."""
    files = (file for file in folder.rglob("*") if file.is_file() and ".trajopt" not in file.parts)
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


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
    assert (data["format_version"], data["status"], data["seed"]) == (3, "verified", 0)
    assert (data["metrics"]["duration"], data["metrics"]["jerk"]) == (7, None)
    assert data["verdict"]["passed"] is True
    assert data["verdict"]["checks"][0]["worst"] == 0.1 + 0.2
    assert data["seconds"] == {"total": 0.1}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version": 3', '"format_version": 4', "has format 4.*Upgrade"),
        ('"format_version": 3', '"other": 1', "another kind of file"),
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
