"""Whose files a save may touch, and what it keeps."""

import json
from dataclasses import replace

import pytest

from tests.files.test_results import FAILED, SOLVED, contents
from trajopt import WriteError, load_result, save
from trajopt.files.outputs import MANIFEST, add_to_output, save_output, set_aside
from trajopt.files.swap import checksum

GOOD = replace(SOLVED, provenance="a")


def moved(result, metres=1.0):
    return replace(result, trajectory=replace(result.trajectory, y=result.trajectory.y + metres))


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return files


def test_files_that_only_have_our_names_stay(tmp_path):
    names = ("figures/method.pdf", "figures/path.png", "tables/metrics.csv", "outdated/result.json")
    mine = write(tmp_path, dict.fromkeys(names, b"mine"))
    for result in (GOOD, GOOD, FAILED):
        save(result, tmp_path)
        assert contents(tmp_path).items() >= mine.items()
    assert load_result(tmp_path / "outdated/2").status == "verified"


@pytest.mark.parametrize("result", [GOOD, FAILED])
@pytest.mark.parametrize("name", ["problem.toml", "trajectory.csv", "result.json"])
def test_a_users_file_in_the_way_is_refused_without_a_trace(tmp_path, name, result):
    write(tmp_path, {name: b'{"format_version": 1}'})
    with pytest.raises(WriteError, match=f"{name}: not written by trajopt"):
        save(result, tmp_path)
    assert [*tmp_path.iterdir()] == [tmp_path / name]


def test_a_file_of_ours_that_was_edited_is_the_users(tmp_path):
    save(GOOD, tmp_path, {"tables/tables.docx": b"ours", "tables/a.csv": b"ours"})
    write(tmp_path, {"tables/tables.docx": b"edited"})
    save(moved(GOOD), tmp_path)
    assert contents(tmp_path / "tables") == {"tables.docx": b"edited"}
    before = contents(tmp_path) | write(tmp_path, {"trajectory.csv": b"edited"})
    with pytest.raises(WriteError, match=r"trajectory\.csv.*changed since"):
        save(GOOD, tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        (GOOD, moved(GOOD), False),
        (GOOD, replace(moved(GOOD), provenance="b"), True),
        (GOOD, replace(FAILED, provenance="a"), True),
        (GOOD, replace(GOOD, status="unoptimized"), True),
        (GOOD, replace(GOOD, cut_short=True), True),
        (replace(GOOD, cut_short=True), moved(GOOD), False),
        (SOLVED, moved(SOLVED), True),  # of unknown provenance
        (FAILED, GOOD, False),
    ],
)
def test_a_good_result_is_kept_unless_its_like_replaces_it(tmp_path, caplog, old, new, kept):
    save(old, tmp_path, {"figures/path.png": b"old"})
    before = contents(tmp_path)
    save(new, tmp_path, {"figures/path.png": b"new"})
    assert contents(tmp_path / "outdated") == (before if kept else {})
    assert (str(tmp_path / "outdated") in caplog.text) == kept
    assert contents(tmp_path)["figures/path.png"] == b"new"


@pytest.mark.parametrize("old", [GOOD, replace(FAILED, provenance="a")])
def test_what_was_made_of_a_result_stays_with_it_and_is_never_deleted(tmp_path, old):
    made = {"swept-path.dxf": b"1", "tables/metrics.csv": b"2", "figures/drive.html": b"3"}
    save(old, tmp_path)
    add_to_output(tmp_path, "result", made, "a")
    for again in (old, replace(old, provenance="b")) if old.trajectory else ():
        save(again, tmp_path)
        assert contents(tmp_path).items() >= made.items()
        assert not (tmp_path / "outdated").exists()
    save(moved(GOOD), tmp_path)
    assert not contents(tmp_path).keys() & made.keys()
    assert contents(tmp_path / "outdated").items() >= made.items()


def test_nothing_that_was_kept_is_ever_replaced(tmp_path):
    for name in "abcd":
        save(replace(moved(GOOD, ord(name)), provenance=name), tmp_path)
    assert set_aside(tmp_path, "result") == tmp_path / "outdated/4"
    assert set_aside(tmp_path, "result") is None
    places = ("outdated", "outdated/2", "outdated/3", "outdated/4")
    assert [load_result(tmp_path / place).provenance for place in places] == list("abcd")


def test_outputs_of_two_kinds_share_a_folder(tmp_path):
    save(GOOD, tmp_path)
    save_output(tmp_path, "drive", {"runs.csv": b"1"}, "a")
    save(GOOD, tmp_path)
    assert (tmp_path / "runs.csv").exists()


def test_figures_go_with_their_own_result_and_join_no_other(tmp_path):
    save(GOOD, tmp_path)
    with pytest.raises(WriteError, match="another result"):
        add_to_output(tmp_path, "result", {"figures/a.png": b"1"}, "b")
    for content in (b"1", b"2"):
        add_to_output(tmp_path, "result", {"figures/a.png": content}, "a")
    assert contents(tmp_path / "figures") == {"a.png": b"2"}
    save(moved(GOOD), tmp_path)
    assert not contents(tmp_path / "figures")


def test_a_manifest_names_nothing_outside_its_folder(tmp_path):
    outputs = {"result": {"quality": 0, "files": {"../mine": checksum(b"mine")}}}
    write(tmp_path, {"mine": b"mine", f"a/{MANIFEST}": json.dumps({"outputs": outputs}).encode()})
    save(GOOD, tmp_path / "a")
    assert (tmp_path / "mine").exists()


def test_a_result_whose_manifest_is_damaged_is_recognised_by_its_content(tmp_path):
    save(GOOD, tmp_path)
    before = contents(tmp_path)
    write(tmp_path, {MANIFEST: b"{"})
    save(FAILED, tmp_path)
    assert contents(tmp_path / "outdated") == before
