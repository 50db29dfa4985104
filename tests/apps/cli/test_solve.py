import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.files.test_results import contents
from tests.support.examples import PROBLEMS
from tests.support.motions import STRAIGHT_TOML
from trajopt.files.results import load_result

WALLED_IN = STRAIGHT_TOML.replace(
    "[[-5, -1.5], [20, -1.5]]", "[[-2, -2], [5, -2], [5, 2], [-2, 2], [-2, -2]]"
)
QUICKLY = ("--no-figures", "--effort", "quick")


@pytest.fixture
def lane(tmp_path):
    file = tmp_path / "车道 [b].toml"
    file.write_text(STRAIGHT_TOML, encoding="utf-8")
    return file


@pytest.fixture
def folder(lane, cli):
    """Holds a verified result of `lane`."""
    assert cli("solve", lane, *QUICKLY).status == 0
    return lane.parent / "results" / lane.stem


def test_one_problem_gets_its_files_and_a_summary(cli, lane):
    outcome = cli("solve", lane, "--cost", "min-time", "-o", "my out")
    folder = Path("my out", lane.stem)
    assert outcome.status == 0
    assert outcome.out.startswith("车道 [b]: verified\n")
    for part in (
        "7.0",
        "10.00 m",
        "Gear changes",
        "Bending",
        "clearance",
        "IPOPT",
        str(folder),
    ):
        assert part in outcome.out
    figures = {"figures/path.png", "figures/signals.png"}
    assert set(contents(folder)) == {"trajectory.csv", "result.json", "problem.toml", *figures}
    assert cli("verify", lane, folder / "trajectory.csv").status == 0


def test_the_saved_problem_solves_to_the_same_trajectory_and_is_never_overwritten(cli):
    assert cli("solve", PROBLEMS / "parallel.toml", *QUICKLY, "--seed", 3).status == 0
    assert cli("solve", "results/parallel/problem.toml", "--no-figures").status == 0
    first, again = contents(Path("results/parallel")), contents(Path("results/problem"))
    assert first["trajectory.csv"] == again["trajectory.csv"]

    outcome = cli("solve", "results/problem/../problem/problem.toml", "--seed", 1)
    assert (outcome.status, "overwrite this input" in outcome.err) == (2, True)
    assert contents(Path("results/problem")) == again


def test_an_included_file_is_an_input_too(cli, lane, folder):
    lane.write_text(f'include = "results/{lane.stem}/problem.toml"', encoding="utf-8")
    assert "overwrite this input" in cli("solve", lane).err


@pytest.mark.parametrize("other", ["a.csv", "sub/a.toml", "A.toml"])
def test_two_inputs_with_one_stem_are_refused(cli, other):
    outcome = cli("solve", "a.toml", other)
    assert (outcome.status, "would both write to" in outcome.err) == (2, True)


def test_a_failure_is_drawn_and_leaves_no_old_trajectory(cli, lane, folder):
    lane.write_text(WALLED_IN, encoding="utf-8")
    outcome = cli("solve", lane, "--set", "search.max_iterations=300")
    assert (outcome.status, "no_path" in outcome.out) == (1, True)
    kept = {f"outdated/{name}" for name in ("result.json", "problem.toml", "trajectory.csv")}
    assert set(contents(folder)) == {"result.json", "problem.toml", "figures/path.png", *kept}
    assert str(Path("results", lane.stem, "outdated")) in outcome.err
    assert load_result(folder / "outdated").status == "verified"


def test_two_problems_with_one_name_both_keep_their_result(cli):
    for question, clearance in (("q1", 0.1), ("q2", 0.2)):
        Path(question).mkdir()
        Path(question, "problem.toml").write_text(STRAIGHT_TOML, encoding="utf-8")
        given = ("--set", f"clearance={clearance}")
        outcome = cli("solve", f"{question}/problem.toml", *given, *QUICKLY)
    assert "earlier result has moved" in outcome.err
    assert load_result("results/problem/outdated").problem.clearance == 0.1
    assert "moved" not in cli("solve", "q2/problem.toml", *given, *QUICKLY).err


def test_a_users_file_in_the_way_is_refused_before_solving(cli, lane, monkeypatch):
    monkeypatch.delattr("trajopt.pipeline.solve")
    Path(lane.stem).mkdir()
    Path(lane.stem, "trajectory.csv").write_text("mine")
    outcome = cli("solve", lane, "-o", ".")
    assert (outcome.status, "Move or rename it" in outcome.err) == (2, True)
    assert contents(Path(lane.stem)) == {"trajectory.csv": b"mine"}


def test_an_invalid_file_s_old_result_is_set_aside(cli, lane, folder):
    before = contents(folder)
    lane.write_text(STRAIGHT_TOML.replace("wheelbase", "weelbase"), encoding="utf-8")
    outcome = cli("solve", lane)
    assert outcome.status == 2
    assert all(word in outcome.err for word in (lane.name, "weelbase", "outdated"))
    assert contents(folder) == {f"outdated/{name}": data for name, data in before.items()}


def test_a_mistyped_command_leaves_the_result_alone(cli, lane, folder):
    before = contents(folder)
    for arguments in ([lane, "--cost", "fast"], [lane, "--set", "seed"], [f"sub/{lane.name}"]):
        assert cli("solve", *arguments).status == 2
    assert contents(folder) == before


def test_one_bad_file_does_not_stop_the_rest(cli, lane):
    Path("walled.toml").write_text(WALLED_IN)
    few = ("--set", "search.max_iterations=300")
    outcome = cli("solve", "missing.toml", "walled.toml", lane, *QUICKLY, *few)
    assert outcome.status == 2
    assert all(status in outcome.out for status in ("bad input", "no_path", "verified"))
    assert load_result(Path("results", lane.stem)).status == "verified"


def test_an_unoptimized_path_is_a_success_only_if_asked_for(cli):
    file = PROBLEMS / "parallel.toml"
    asked = cli("solve", file, *QUICKLY, "--no-optimize")
    failed = cli("solve", file, *QUICKLY, "--set", "optimizer.max_iterations=1")
    assert (asked.status, failed.status) == (0, 1)
    assert "unoptimized" in asked.out
    assert "unoptimized" in failed.out


def test_a_choice_of_slots_shows_its_ranking(cli):
    free = ("--set", "car_park.free=[2, 82]")
    outcome = cli("solve", PROBLEMS / "contest" / "best-slot.toml", *QUICKLY, *free)
    assert re.search(r"^82 +chosen +\d.*\n2 +out of reach", outcome.out, re.MULTILINE)


def test_an_output_folder_that_is_a_file(cli, lane):
    outcome = cli("solve", lane, *QUICKLY, "-o", lane)
    assert (outcome.status, "another output folder" in outcome.err) == (2, True)


# Runs the command, and sends it Ctrl-C soon after it first calls one function.
INTERRUPTING = """
import os, pkgutil, signal, sys, threading
from trajopt.apps.cli import main

owner, name = sys.argv[1].rsplit(".", 1)
owner = pkgutil.resolve_name(owner)
function = getattr(owner, name)

def interrupting(*arguments, **keywords):
    setattr(owner, name, function)
    timer = threading.Timer(0.005, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    if name == "move":  # a swap is over too soon otherwise
        timer.join()
    return function(*arguments, **keywords)

setattr(owner, name, interrupting)
main(sys.argv[2:])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="os.kill cannot send Ctrl-C there")
@pytest.mark.parametrize(
    "stage",
    [
        "numba.core.compiler.compile_extra",
        "trajopt.pipeline.solve",
        "casadi.nlpsol",
        "trajopt.files.swap.move",
        "trajopt.figures.solve_figures",
    ],
)
def test_ctrl_c_leaves_one_whole_result(stage, lane, folder, tmp_path):
    before = contents(folder)
    lane.write_bytes((PROBLEMS / "parallel.toml").read_bytes())
    cold = {"XDG_CACHE_HOME": str(tmp_path / "cache")} if "compile" in stage else {}
    environment = os.environ | cold | {"PYTHONPATH": str(PROBLEMS.parent)}
    command = [sys.executable, "-c", INTERRUPTING, stage, "solve", lane]
    ended = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=120)
    assert (ended.returncode, "Traceback" in ended.stderr) == (130, False)
    if cold and sys.platform == "linux":
        assert "Compiling" in ended.stderr
    after = contents(folder)
    if "swap" in stage:
        assert contents(folder / "outdated") == before
        assert all(after[name] != before[name] for name in before)
    else:
        assert after == before
    assert load_result(folder).status == "verified"
