"""Fixtures for every test."""

import gc
import importlib.util
import os
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from trajopt.apps.cli import main
from trajopt.core import threads

threads.USUAL_THREADS = 1  # the tests run side by side already


@pytest.fixture(scope="session")
def shared():
    """The folder of outside data named by TRAJOPT_SHARED: `tpcap/` and `referee.py`."""
    if not os.environ.get("TRAJOPT_SHARED"):
        pytest.skip("TRAJOPT_SHARED is not set")
    return Path(os.environ["TRAJOPT_SHARED"]).resolve()


@pytest.fixture(scope="session")
def referee(shared):
    """An independent judge of trajectories: `referee.judge_files(problem, csv)["faults"]`."""
    spec = importlib.util.spec_from_file_location("referee", shared / "referee.py")
    module = sys.modules["referee"] = importlib.util.module_from_spec(spec)
    exec(compile(Path(spec.origin).read_bytes(), spec.origin, "exec"), module.__dict__)
    return module


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run `cli("solve", file)` in this process, from `tmp_path`."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("TRAJOPT_LANG", raising=False)

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main([str(argument) for argument in arguments])
        return Outcome(ended.value.code or 0, *capsys.readouterr())

    return run


def pytest_collection_finish():
    """Keep the garbage collector from scanning the modules and the tests again and again."""
    gc.freeze()
    gc.set_threshold(20_000)
