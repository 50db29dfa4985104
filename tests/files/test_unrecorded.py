"""Format 1 has no manifest, so any of its files may be the user's, and none may be lost."""

import shutil
from pathlib import Path

import pytest

import trajopt
from tests.files.test_outputs import write
from tests.files.test_results import FAILED, contents
from trajopt.files.outputs import add_to_output, save_output, set_aside

FORMAT_1 = Path(__file__).parent / "format-1"
BESIDE = {"notes.txt": b"mine", "costs/table.csv": b"a study's"}


@pytest.fixture
def old(tmp_path):
    """The files of a result of format 1, some of which the user has changed or added."""
    shutil.copy(FORMAT_1 / "result.json", tmp_path)
    names = ("problem.toml", "trajectory.csv", "figures/path.png", "figures/final.pdf")
    write(tmp_path, {name: name.encode() for name in (*names, "tables/tables.docx")})
    return contents(tmp_path)


@pytest.mark.parametrize("is_same", [True, False])
def test_an_old_result_moves_aside_whole_and_what_is_beside_it_stays(tmp_path, old, is_same):
    write(tmp_path, BESIDE)
    result = trajopt.load_result(tmp_path)
    trajopt.save(result if is_same else FAILED, tmp_path)
    assert contents(tmp_path / "outdated") == old
    assert contents(tmp_path).items() >= BESIDE.items()
    assert trajopt.load_result(tmp_path / "outdated").problem == result.problem


def test_what_was_moved_aside_is_still_never_replaced(tmp_path, old):
    trajopt.save(trajopt.load_result(aside := set_aside(tmp_path, "result")), aside)
    assert contents(aside / "outdated") == old


def test_an_old_result_takes_new_tables_and_only_the_files_in_their_way_move(tmp_path, old):
    for lang in ("en", "zh"):
        tables = trajopt.save_tables(trajopt.load_result(tmp_path), tmp_path, lang)
    assert set(tables) == set(tmp_path.glob("tables/*"))
    assert contents(tmp_path / "outdated") == {"tables/tables.docx": old.pop("tables/tables.docx")}
    before = {name: data for name, data in contents(tmp_path).items() if "outdated" not in name}
    assert before.items() >= old.items()
    assert contents(set_aside(tmp_path, "result")) == before


def test_an_old_result_takes_no_figures_of_another(tmp_path, old):
    with pytest.raises(trajopt.WriteError, match="another result"):
        add_to_output(tmp_path, "result", {"figures/path.png": b"new"}, "another")
    assert contents(tmp_path) == old


@pytest.mark.parametrize("content", [b"{", b"[]", b'{"format_version": 1}', b'{"problem": 1}'])
def test_another_programs_result_is_left_alone(tmp_path, content):
    write(tmp_path, theirs := {"result.json": content, "figures/path.png": b"theirs"})
    assert set_aside(tmp_path, "result") is None
    with pytest.raises(trajopt.WriteError, match=r"result\.json"):
        trajopt.save(FAILED, tmp_path)
    assert contents(tmp_path) == theirs


@pytest.mark.parametrize(
    ("sample", "kind", "names"),
    [
        ("sweep", "study", ["table.csv", "trajectories/row-1.csv"]),
        ("drive", "drive", ["runs.csv", "plan/result.json", "plan/figures/path.png"]),
        ("lesson", "lesson", ["cues.csv", "figures/phases.png"]),
    ],
)
def test_old_studies_drives_and_lessons(tmp_path, sample, kind, names):
    shutil.copy(FORMAT_1 / sample / f"{kind}.json", tmp_path)
    write(tmp_path, dict.fromkeys(names, b"old"))
    old = contents(tmp_path)
    write(tmp_path, BESIDE)
    assert contents(set_aside(tmp_path, kind)) == old


def test_an_old_report(tmp_path):
    folder = tmp_path / "bay[1]" / "report"
    commands = b"trajopt solve bay[1].toml\ntrajopt report bay[1].toml\n"
    write(folder, old := {"commands.txt": commands, "report.pdf": b"old", "bay[1].toml": b"old"})
    save_output(folder, "report", dict.fromkeys(old, b"new"))
    assert contents(folder / "outdated") == old
