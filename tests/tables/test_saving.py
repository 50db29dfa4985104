import csv
import io
from dataclasses import replace

import pytest

import trajopt
from tests.support.examples import PROBLEMS
from trajopt.studies.study import Study
from trajopt.tables import make_tables, save_tables, to_csv, to_markdown


@pytest.fixture(scope="module")
def result():
    return trajopt.solve(trajopt.load(PROBLEMS / "parallel.toml", {"effort": "quick"}))


def rows(table):
    return {row[0]: row[1:] for row in csv.reader(io.StringIO(to_csv(table)))}


def test_the_derived_figures_answer_the_contests_first_question(result):
    contest = replace(result, problem=trajopt.load(PROBLEMS / "contest" / "slot-10.toml"))
    tables = make_tables(contest)
    assert rows(tables["vehicle"])["Steering limit"][1:] == ["29.375", "°"]
    values = [row[1] for row in rows(tables["handling"]).values()]
    assert {"4.974", "5.708", "5.147", "0.02805", "0.03694"} <= set(values)


def test_the_weighted_terms_add_up_to_the_cost(result):
    tables = make_tables(result)
    *terms, total = (float(row[4]) for row in list(rows(tables["cost"]).values())[1:])
    assert sum(terms) == pytest.approx(total, abs=3e-4)
    assert float(rows(tables["metrics"])["Cost"][1]) == pytest.approx(total, rel=1e-3)


def test_checks_are_in_degrees_and_show_which_way_the_limit_goes(result):
    checks = rows(make_tables(result)["checks"])
    assert checks["Steering rate"][1:3] == ["≤ 25", "°/s"]
    assert checks["Clearance"][1:3] == ["≥ 0.1", "m"]


def test_a_comparison_marks_the_least_value_and_keeps_failures(result):
    found = [
        {"cost": "min-time", "status": "verified", **result.metrics, "time": 5.0},
        {"cost": "=mine", "status": "verified", **result.metrics, "time": 7.0},
        {"cost": "smooth", "status": "no_path"},
    ]
    table = make_tables(Study("costs", (result.problem,), ("cost",), found), "zh")["costs"]
    assert [row[:2] for row in rows(table).values()][1:] == [
        ["验证通过", "5.000"],
        ["验证通过", "7.000"],
        ["未求得解", ""],
    ]
    winner, loser = (line.split("|")[3].strip() for line in to_markdown(table).splitlines()[4:6])
    assert (winner, loser) == ("**5.000**", "7.000")


def test_new_tables_replace_the_old_and_spare_the_users_files(result, tmp_path):
    save_tables(result, tmp_path)
    (tmp_path / "tables" / "mine.tex").touch()
    failed = trajopt.Result(result.problem, "no_path", seconds=result.seconds)
    files = save_tables(failed, tmp_path)
    assert {*(tmp_path / "tables").iterdir()} == {*files, tmp_path / "tables" / "mine.tex"}
    assert "trajectory" not in {file.stem for file in files}


def test_the_command_reads_a_saved_result(result, cli, tmp_path):
    trajopt.save(result, tmp_path / "saved")
    assert cli("tables", "saved", "--lang", "zh", "--step", "1").status == 0
    content = (tmp_path / "saved" / "tables" / "trajectory.csv").read_bytes()
    assert content.startswith("t (s)".encode("utf-8-sig"))
    assert content.splitlines()[2].startswith(b"1.000,")
    refused = cli("tables", "nowhere")
    assert refused.status == 2
    assert "nowhere" in refused.err
