"""Each sentence of a report holds of the result that it stands beside."""

from dataclasses import replace

import pytest

from tests.support.examples import example
from trajopt import solve
from trajopt.core.diagnostics import RankedSlot
from trajopt.markup.table import plain
from trajopt.report import evidence
from trajopt.report.chapters import chapters_of_problems
from trajopt.report.commands import Source
from trajopt.report.document import Document
from trajopt.report.evidence import Findings, gather
from trajopt.report.sections.abstract import write_abstract
from trajopt.report.sections.method import explain_method
from trajopt.report.sections.studies import present_studies
from trajopt.simulation.practice import drive
from trajopt.studies import compare_planners, sweep


@pytest.fixture(scope="module")
def result():
    return solve(example("angled", {"effort": "quick"}))


def said(section, subject, lang="en"):
    document = Document(lang, None)
    section(document, subject)
    document.end_paragraph()
    lines = (
        vars(block).get("paragraphs") or [vars(block).get("text", "")] for block in document.blocks
    )
    return " ".join(plain(line) for own in lines for line in own).replace("\N{NO-BREAK SPACE}", " ")


def summarize(document, found):
    write_abstract(document, None, chapters_of_problems([found], document.lang))


def present_findings(document, found):
    present_studies(document, found, found.topics)


def test_the_solution_and_the_plan_with_a_reserve_each_get_their_own_rate(tmp_path, monkeypatch):
    monkeypatch.setattr(evidence, "RUNS", 20)
    problem = example("contest/slot-10", {"effort": "quick"})
    found = gather(problem, tmp_path, Source(tmp_path / "a.toml"), ["robustness"], {})
    reserved, _, bare = found.drives
    assert bare.plan.trajectory.duration == found.result.trajectory.duration
    assert bare.count("parked") < reserved.count("parked") == 20
    summary, section = said(summarize, found), said(present_findings, found)
    for text in (summary, section):
        assert f"the solved trajectory reaches its goal in {bare.count('parked')} of 20" in text
        assert f"takes {reserved.plan.trajectory.duration:.4g} s" in text
    assert "the plan with a reserve reaches its goal in 20 of 20" in section
    assert f"求得的轨迹有 {bare.count('parked')} 次成功" in said(summarize, found, "zh")
    assert any("--reserve 0" in command for _, command in found.commands)
    for study in found.studies["robustness"]:
        first, last = (
            f"{100 * row['success_rate']:.0f}%" for row in study.rows[:: len(study.rows) - 1]
        )
        always = all(row["parked"] == 10 for row in study.rows)
        assert ("all 10 runs park" if always else f"goes from {first} to {last}") in section


def test_a_run_that_beats_the_solution_is_named(result):
    study = compare_planners(result.problem, ["rrt-star"], 1, workers=1)
    study = replace(study, rows=study.rows[:1])
    found = Findings(result, ["planners"], {"planners": [study]})
    assert "less" not in said(summarize, found)
    doubled = {name: value and 2 * value for name, value in result.metrics.items()}
    found.result = replace(result, metrics=doubled)
    assert "costs 50% less" in said(summarize, found)
    assert "(RRT*, seed 0)" in said(present_findings, found)
    nearly = {name: value and 1.0005 * value for name, value in result.metrics.items()}
    found.result = replace(result, metrics=nearly)
    assert "0.050% less" in said(present_findings, found)


def test_a_plan_without_a_reserve_is_the_reports_own_solution(result, tmp_path):
    other = solve(result.problem.with_fields({"cost": "min-time"}))
    drive(result.problem, folder=tmp_path / "drive", runs=2, reserve=0)
    for driven, _ in evidence._drives(result.problem, other, tmp_path):
        assert driven.plan.trajectory.duration == other.trajectory.duration


def test_rows_that_are_invalid_unoptimized_or_cut_short_are_explained(result):
    study = sweep(result.problem, {"clearance": [0.1, 0.11, 5]}, share=False, workers=1)
    study.rows[0].update(status="unoptimized", cut_short=True)
    text = said(present_findings, Findings(result, ["sensitivity"], {"sensitivity": [study]}))
    assert study.rows[2]["message"] in text
    assert "In 1 of these solves the optimizer failed" in text and "cut short 1" in text


def test_only_a_whole_optimized_solve_is_called_an_optimum(result):
    assert "best local optimum" in said(explain_method, result)
    for change in ({"status": "unoptimized"}, {"cut_short": True}):
        assert "best local optimum" not in said(explain_method, replace(result, **change))
    assert "cut short" in said(summarize, Findings(replace(result, cut_short=True), []))
    assert "cut short" not in said(summarize, Findings(result, []))


@pytest.mark.parametrize(
    ("outcome", "bound", "is_open"),
    [
        ("unoptimized", 0, True),
        ("out_of_time", 0, True),
        ("unsolved", 1e9, False),
        ("costlier", 0, False),
    ],
)
def test_a_slot_that_may_be_cheaper_is_admitted(result, outcome, bound, is_open):
    ranking = RankedSlot("2", 0, 1, "chosen"), RankedSlot("1", bound, None, outcome)
    text = said(summarize, Findings(replace(result, ranking=ranking), []))
    assert ("may be cheaper" in text) == is_open
