import signal
from pathlib import Path

import pytest

from trajopt.errors import ProblemError
from trajopt.files.atomic import uninterrupted, write_bytes


def test_it_creates_folders_replaces_and_leaves_nothing_else(tmp_path):
    file = tmp_path / "车位 1" / "deep" / "a.txt"
    write_bytes(file, b"old")
    write_bytes(file, "车\n".encode())
    assert file.read_bytes() == "车\n".encode()
    assert list(file.parent.iterdir()) == [file]


def test_a_file_that_excel_holds_is_kept_and_explained(tmp_path, monkeypatch):
    def locked(draft, target):
        raise PermissionError(13, "Access is denied", str(draft), None, str(target))

    file = tmp_path / "a.csv"
    write_bytes(file, b"old")
    monkeypatch.setattr(Path, "replace", locked)
    with pytest.raises(ProblemError, match=r"a\.csv.*Excel"):
        write_bytes(file, b"new")
    assert [kept.read_bytes() for kept in tmp_path.iterdir()] == [b"old"]


def test_a_folder_that_cannot_be_made(tmp_path):
    (tmp_path / "results").write_text("a file")
    with pytest.raises(ProblemError, match="another output folder"):
        write_bytes(tmp_path / "results" / "a.csv", b"")


def test_ctrl_c_waits_for_the_block_to_end(tmp_path):
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt), uninterrupted():
            signal.raise_signal(signal.SIGINT)
            write_bytes(tmp_path / "a", b"1")
            write_bytes(tmp_path / "b", b"2")
    finally:
        signal.signal(signal.SIGINT, previous)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["a", "b"]
