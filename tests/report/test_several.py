"""One report of several problems."""

import csv
import re
import shlex
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import trajopt
from tests.support.examples import PROBLEMS, example
from trajopt.core.diagnostics import RankedSlot
from trajopt.markup.table import plain
from trajopt.report.document import Document
from trajopt.report.sections.choice import present_choice
from trajopt.report.sections.modelling import state_model
from trajopt.tables.results import total_cost
from trajopt.tables.saving import make_tables

pytestmark = pytest.mark.slow

QUICKLY = ("--effort", "quick", "--no-figures", "--workers", "1")


def prose(document):
    document.end_paragraph()
    return " ".join(plain(block.text) for block in document.blocks if hasattr(block, "text"))


def test_each_problem_has_a_chapter_and_a_row_and_the_model_stands_once(cli, tmp_path):
    files = [shutil.copy(PROBLEMS / "parallel.toml", "方案（1）.toml"), PROBLEMS / "angled.toml"]
    outcome = cli("report", *files, *QUICKLY, "--studies", "none", "--studied", "方案（1）,angled")
    assert outcome.status == 0, outcome.err
    assert f"Working on {Path('results/angled')}" in outcome.err
    report = tmp_path / "results" / "report"
    tex = (report / "report.tex").read_text(encoding="utf-8")
    labels = re.findall(r"\\label\{(.*?)\}", tex)
    assert len(labels) == len(set(labels))
    assert set(re.findall(r"\\ref\{(.*?)\}", tex)) <= set(labels)
    assert tex.count(r"\label{eq:kinematics") == tex.count(r"\label{eq:shooting") == 1
    assert len(re.findall(r"\\section\{Case \d", tex)) == 2
    with (report / "tables" / "cases.csv").open(encoding="utf-8-sig") as table:
        shown = [float(row["Duration (s)"]) for row in csv.DictReader(table)]
    saved = [trajopt.load_result(report.parent / stem) for stem in ("方案（1）", "angled")]
    assert shown == pytest.approx([result.trajectory.duration for result in saved], abs=0.006)

    last = (report / "commands.txt").read_text(encoding="utf-8").splitlines()[-1]
    assert cli(*shlex.split(last)[1:]).status == 0
    assert (report / "report.tex").read_text(encoding="utf-8") == tex


def test_a_rule_that_only_some_problems_have_names_them():
    fields = ({}, {"max_gear_changes": 2}, {})
    document = Document("en", None)
    state_model(document, *(trajopt.Result(example("parallel", f), "no_path") for f in fields))
    assert prose(document).count("For case") == 1
    assert "For case 2: The number of gear changes is limited" in prose(document)


def test_each_slot_is_told_why_it_lost():
    result = trajopt.solve(example("parallel", {"effort": "quick", "cost": "min-time"}))
    best = total_cost(result)
    ranking = (
        RankedSlot("7", 2.0, best, "chosen"),
        RankedSlot("8", 2.5, 1.25 * best, "costlier"),
        RankedSlot("9", 1.5 * best, None, "cannot_win"),
        RankedSlot("10", None, None, "out_of_reach"),
    )
    result, document = replace(result, ranking=ranking), Document("en", None)
    present_choice(document, result, make_tables(result)["ranking"])
    reasons = [plain(row[-1]) for row in document.tables[0].rows]
    assert reasons[1:3] == [
        "Costs 25.0% more than the best",
        "Even its bound is 50.0% above the best",
    ]
    assert "Slot 8 is next, at 25.0% more" in prose(document)
    assert "no way to these: 10." in prose(document)


@pytest.mark.parametrize(
    ("second", "options", "message"),
    [
        ("angled.toml", ("--studied", "angeld"), "angled"),
        ("report.toml", (), "Rename it"),
        ("Parallel.csv", (), "both write to"),
    ],
)
def test_what_cannot_be_one_report_is_refused_at_once(cli, tmp_path, second, options, message):
    shutil.copy(PROBLEMS / "angled.toml", second)
    outcome = cli("report", PROBLEMS / "parallel.toml", second, *options)
    assert outcome.status == 2 and message in outcome.err
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(("lang", "same"), [("en", "are those of case 1"), ("zh", "初选车位均与")])
def test_traffic_has_a_chapter_that_builds_on_the_still_lot(lang, same, tmp_path, monkeypatch):
    monkeypatch.setattr("trajopt.report.evidence.TRAFFIC_RUNS", 1)
    still = example("contest/lot", {"car_park.free": [5, 12], "effort": "quick"})
    busy = still.with_fields(
        {"traffic": {"departures_per_hour": 0.01, "events": [{"time": 0.5, "arrives": 5}]}}
    )
    problems, running = {"still": still, "busy": busy}, {"workers": 1}
    trajopt.write_report(problems, tmp_path, lang, studies=(), draw=False, running=running)
    tex = (tmp_path / "report/report.tex").read_text(encoding="utf-8")
    [row] = trajopt.load_study(tmp_path / "busy/traffic").rows
    assert row["slot"] == 12
    assert same in tex
    assert f"{row['time']:.2f}" in tex
    assert "trajopt traffic" in (tmp_path / "report/commands.txt").read_text(encoding="utf-8")
