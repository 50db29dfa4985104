"""A save that is killed, or fails, at any step leaves one whole result: the old or the new."""

import errno
import itertools
import multiprocessing
import os
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from tests.files.test_results import SOLVED, contents
from trajopt import ProblemError, WriteError, load_result, save
from trajopt.files import atomic, swap

OLD = replace(SOLVED, provenance="a")
NEW = {
    "replacing": replace(OLD, trajectory=replace(OLD.trajectory, y=OLD.trajectory.y + 1)),
    "keeping aside": replace(OLD, status="no_path", trajectory=None, provenance="b"),
}
CALLS = ("mkdir", "fsync", "replace", "unlink", "rmdir")  # every way in which a save changes a disk


class Disk:
    """Calls `fault(name, arguments)` before each change of the disk from number `step` on."""

    def __init__(self, patch, step, fault):
        self.calls, self.step, self.fault = 0, step, fault
        for name in CALLS:
            patch.setattr(os, name, self.watched(name, getattr(os, name)))

    def watched(self, name, function):
        def call(*arguments, **keywords):
            self.calls += 1
            if self.calls > self.step:
                self.fault(name, arguments)
            return function(*arguments, **keywords)

        return call


@pytest.fixture(params=NEW)
def change(request, tmp_path):
    """Gives fresh copies of the old folder, the save to make, and the files before and after."""
    old = tmp_path / "old"
    save(OLD, old, {"figures/path.png": b"old", "figures/method.pdf": b"old"})
    (old / "figures/mine.pdf").write_bytes(b"mine")
    copies = (Path(shutil.copytree(old, tmp_path / str(n))) for n in itertools.count())

    def save_new(folder):
        save(NEW[request.param], folder, {"figures/path.png": b"new"})

    save_new(new := next(copies))
    return copies, save_new, contents(old), contents(new)


def killed(step, action, folder):
    """Whether a process that does `action(folder)` came as far as `step`, and died there."""
    if (child := os.fork()) == 0:
        try:
            Disk(pytest.MonkeyPatch(), step, lambda *_: os._exit(9))
            action(folder)
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, 9)
    return code == 9


needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked copy of itself")
forks = pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")


@needs_fork
@forks
def test_a_kill_at_every_step(change):
    copies, save_new, old, new = change
    ends = []
    while killed(len(ends), save_new, folder := next(copies)):
        usual = {item for item in contents(folder).items() if not item[0].startswith("outdated")}
        assert usual <= old.items() or usual <= new.items()  # never mixed, even before recovery
        load_result(folder)
        ends.append([old, new].index(contents(folder)))
        if ends[-1] == 0:
            save_new(folder)
            assert contents(folder) == new
            assert not (folder / swap.STAGING).exists()
    assert ends == sorted(ends) and ends.count(0) > 20 and ends.count(1) > 0


@needs_fork
@forks
def test_a_kill_at_every_step_of_the_recovery(change):
    copies, save_new, old, new = change
    for step in itertools.count():
        killed(step, save_new, broken := next(copies))
        if contents(broken) == new:
            break
    assert (broken / swap.JOURNAL).exists()
    for step in itertools.count():
        died = killed(step, load_result, folder := shutil.copytree(broken, f"{broken}-{step}"))
        load_result(folder)
        assert contents(Path(folder)) == old
        if not died:
            break
    assert step > 10


def full_disk():
    def fault(name, arguments):
        if name == "fsync" or (name == "mkdir" and not os.path.isdir(arguments[0])):  # noqa: PTH112
            raise OSError(errno.ENOSPC, "No space left on device")

    return fault


def held_file(seconds=1e9):
    """The first file that is renamed or deleted is open in another program, as on Windows."""
    held = {}

    def fault(name, arguments):
        if name in ("replace", "unlink"):
            held.setdefault("file", (arguments[0], time.monotonic() + seconds))
            if arguments[0] == held["file"][0] and time.monotonic() < held["file"][1]:
                raise PermissionError(errno.EACCES, "Used by another process", str(arguments[0]))

    return fault


@pytest.mark.parametrize("fault", [full_disk, held_file])
def test_a_full_disk_or_a_held_file_at_every_step(change, fault, monkeypatch):
    copies, save_new, old, new = change
    monkeypatch.setattr(atomic, "RETRY_PAUSES", (0, 0))
    failures = 0
    for step, folder in enumerate(copies):
        with pytest.MonkeyPatch.context() as patch:
            disk = Disk(patch, step, fault())
            try:
                save_new(folder)
                expected = new
            except WriteError:
                expected, failures = old, failures + 1
        assert contents(folder) == expected  # at once, with no help from a later command
        save_new(folder)
        assert (folder / "figures/path.png").read_bytes() == b"new"
        if disk.calls <= step:
            break
    assert failures > 10


def test_a_scanner_that_holds_a_file_for_a_moment_is_waited_for(change, monkeypatch):
    copies, save_new, _, new = change
    for step in (0, 25, 35):
        folder = next(copies)
        with pytest.MonkeyPatch.context() as patch:
            Disk(patch, step, held_file(seconds=0.05))
            save_new(folder)
        assert contents(folder) == new


def test_a_file_that_stays_open_is_named(tmp_path, monkeypatch):
    def fault(name, arguments):
        if name == "replace" and Path(arguments[0]).name == "tables.docx":
            raise PermissionError(errno.EACCES, "Used by another process", str(arguments[0]))

    save(OLD, tmp_path, {"tables/tables.docx": b"open in Word"})
    before, pauses = contents(tmp_path), []
    monkeypatch.setattr(atomic.time, "sleep", pauses.append)
    Disk(monkeypatch, 0, fault)
    with pytest.raises(ProblemError, match=r"tables\.docx.*close it"):
        save(NEW["replacing"], tmp_path)
    assert (contents(tmp_path), sum(pauses)) == (before, pytest.approx(1))


def test_a_folder_that_stays_locked_gets_a_message(tmp_path, monkeypatch):
    monkeypatch.setattr(swap, "LOCK_TIMEOUT", 0.01)
    with swap.locked(tmp_path), pytest.raises(WriteError, match="still saving"):
        save(OLD, tmp_path)


SAVING = """
from trajopt.files.outputs import save_output
from trajopt.files.swap import locked, read_whole
for _ in range(40):
    save_output(folder, "result", {name: mark for name in "abcdef"}, "same")
    assert len(read_whole(folder / "f")) == 1
    with locked(folder):
        assert len({(folder / name).read_bytes() for name in "abcdef"}) == 1
"""


def test_two_processes_that_save_at_once_leave_one_whole_output(tmp_path):
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        jobs = [pool.submit(exec, SAVING, {"folder": tmp_path, "mark": m}) for m in (b"1", b"2")]
        for job in jobs:
            job.result()
    assert contents(tmp_path) in [dict.fromkeys("abcdef", mark) for mark in (b"1", b"2")]
