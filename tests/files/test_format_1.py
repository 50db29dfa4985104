"""Format 1 has no manifest, so its files are told from the user's by their content."""

import io
import os
import shutil
import time
from pathlib import Path

import pytest
from matplotlib.figure import Figure

import trajopt
from tests.files.test_outputs import write
from tests.files.test_results import FAILED, contents
from trajopt.figures.saving import render
from trajopt.files.outputs import set_aside
from trajopt.files.spreadsheets import spreadsheet
from trajopt.files.trajectories import trajectory_csv
from trajopt.tables.saving import make_tables, table_contents

FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture
def result(tmp_path):
    for name in ("result.json", "problem.toml"):
        shutil.copy(FORMAT_1 / name, tmp_path)
    result = trajopt.load_result(tmp_path)
    rows = trajectory_csv(result.problem.scenario.car, result.trajectory)
    write(tmp_path, {"trajectory.csv": rows.encode()})
    return result


def test_an_old_result_is_kept_aside_whole_and_look_alikes_stay(tmp_path, result):
    figure = trajopt.draw(result, "method", width="column")
    write(
        tmp_path, {f"figures/path.{kind}": render(figure, kind) for kind in ("png", "pdf", "svg")}
    )
    write(tmp_path, table_contents(list(make_tables(result).values())))
    Figure().savefig(plotted := io.BytesIO(), format="pdf")
    mine = {
        "figures/method.pdf": plotted.getvalue(),
        "figures/final.png": render(figure, "png"),
        "figures/animation.gif": b"GIF89a",
        "tables/ranking.csv": b"mine",
        "tables/tables.docx": b"edited an hour later",
    }
    ours = {name: data for name, data in contents(tmp_path).items() if name not in mine}
    write(tmp_path, mine)
    os.utime(tmp_path / "tables/tables.docx", (time.time() + 3600,) * 2)
    trajopt.save(FAILED, tmp_path)
    assert contents(tmp_path / "outdated") == ours
    assert contents(tmp_path).items() >= mine.items()


@pytest.mark.parametrize("name", ["problem.toml", "trajectory.csv"])
def test_an_edited_file_of_an_old_result_is_the_users(tmp_path, result, name):
    write(tmp_path, {name: (tmp_path / name).read_bytes().replace(b"0.0", b"0.5", 1) + b"\n"})
    with pytest.raises(trajopt.WriteError, match=name):
        trajopt.save(result, tmp_path)


def test_an_old_result_takes_new_tables(tmp_path, result):
    write(tmp_path, table_contents(list(make_tables(result).values())))
    assert set(trajopt.save_tables(result, tmp_path, "zh")) == set(tmp_path.glob("tables/*"))


@pytest.mark.parametrize(
    ("sample", "kind"), [("sweep", "study"), ("drive", "drive"), ("lesson", "lesson")]
)
def test_old_studies_drives_and_lessons(tmp_path, sample, kind):
    shutil.copy(FORMAT_1 / sample / f"{kind}.json", tmp_path)
    if kind == "study":
        table = spreadsheet(trajopt.load_study(tmp_path).rows)
        write(tmp_path, {"table.csv": table.replace(b"verified", b"'verified")})
    ours = contents(tmp_path)
    names = ("trajectories/row-2-final.csv", "trajectories/row-1.csv", "runs.csv", "cues.csv")
    write(tmp_path, dict.fromkeys(names, b"mine"))
    assert contents(set_aside(tmp_path, kind)) == ours
