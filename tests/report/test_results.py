"""A report says what was done for its own result, in the words for its vehicle and its task."""

import json
import re
import shutil
import subprocess
from dataclasses import replace

import pytest
from pypdf import PdfReader

import trajopt
from tests.support.scenes import open_ground, shipped, solved
from trajopt.markup.text import rounded
from trajopt.tables import make_tables, to_csv
from trajopt.tables.results import total_cost

pytestmark = pytest.mark.slow

POST = {"kind": "circle", "x": 6, "y": -2, "radius": 0.3}


def text_of(subject, folder, lang="en", **options):
    report = trajopt.write_report(subject, folder, lang, **{"studies": [], "draw": False} | options)
    return report.pdf.with_suffix(".tex").read_text(encoding="utf-8").replace("~", " ")


def test_a_result_with_own_formulas_is_reported_as_it_is(tmp_path):
    own = {
        "terms": {"drift": lambda m, xp: 0.5 * m.y**2},
        "constraints": {"slow": lambda m, xp: 1 - m.v},
    }
    result = solved(open_ground((12, 3, 0)), **own)
    trajopt.save(result, tmp_path / "saved")
    report = trajopt.write_report(trajopt.load_result(tmp_path / "saved"), tmp_path, draw=False)
    text = report.pdf.with_suffix(".tex").read_text(encoding="utf-8")
    assert f"$J$ = {rounded(total_cost(result)).digits}" in text
    assert r"J_{\mathrm{u},1} = \int_0^T 0.5 \cdot y^{2}" in text and r"1 - v \ge 0" in text
    assert "drift & $\\int" in text and rounded(result.metrics["drift"]).digits in text
    assert "trajopt solve" not in text and "costs" in report.skipped
    assert trajopt.load_result(tmp_path).metrics == result.metrics


def test_a_formula_from_a_file_cannot_be_markup(tmp_path):
    result = solved(open_ground((12, 0, 0)), terms={"drift": lambda m, xp: m.y**2})
    trajopt.save(replace(result, formulas={"drift": '$ #read("secret") $'}), tmp_path)
    with pytest.raises(trajopt.ProblemError, match="not mathematics"):
        trajopt.load_result(tmp_path)


@pytest.mark.parametrize(
    ("fields", "said", "unsaid"),
    [
        (
            {},
            ["its duration $h_k$ is a variable", r"\tilde{d}_l", "the banded solver"],
            ["fixed share"],
        ),
        ({"effort": "quick", "cost": "min-time"}, ["fixed share"], [r"\tilde{d}_l", "several man"]),
        ({"optimizer.solver": "ipopt"}, ["IPOPT solves every program"], ["trajopt's own"]),
    ],
)
def test_the_method_is_the_one_that_ran(fields, said, unsaid, tmp_path):
    text = text_of(open_ground((12, 3, 0), obstacles=[POST]).with_fields(fields), tmp_path)
    assert [words for words in said if words not in text] == []
    assert [words for words in unsaid if words in text] == []


def test_the_method_of_an_older_result_is_not_made_up(tmp_path):
    trajopt.save(solved(open_ground((12, 3, 0))), tmp_path / "old")
    data = json.loads((tmp_path / "old" / "result.json").read_bytes())
    data = {name: entry for name, entry in data.items() if name not in ("effort", "optimizer")}
    (tmp_path / "old.json").write_text(json.dumps(data), encoding="utf-8")
    text = text_of(trajopt.load_result(tmp_path / "old.json"), tmp_path)
    assert "did not record the settings" in text and "Hermite" not in text


def test_a_lorry_is_described_whole_and_does_not_park_at_a_pose(tmp_path):
    problem = shipped("lorry-dock")
    problem = trajopt.Problem(
        vehicle=problem.vehicle,
        start={"x": 0, "y": 0, "heading_deg": 0},
        goal={"x": 40, "y": 4, "heading_deg": 0},
    )
    text = text_of(problem, tmp_path)
    [width] = (
        row[2]
        for row in make_tables(trajopt.load_result(tmp_path))["handling"].rows
        if row[0] == "Swept width in that turn"
    )
    assert f"the whole vehicle sweeps a band {width.digits} m wide" in text
    assert "park" not in text.lower()


def test_braking_is_not_called_acceleration_and_speeds_are_as_typed(tmp_path):
    vehicle = {"max_acceleration": 1, "max_deceleration": 3}
    problem = open_ground((30, 0, 0), vehicle=vehicle, cost="min-time")
    text = text_of(problem.with_fields({"vehicle.max_speed_kmh": 9}), tmp_path)
    assert re.search(r"Acceleration limit & \S+ & 1 &", text)
    assert re.search(r"Braking limit & \S+ & 3 &", text)
    assert re.search(r"The speed peaks at 9.0+.km/h", text)
    assert "⁻" not in text  # LaTeX's fonts lack it
    tables = make_tables(trajopt.load_result(tmp_path))
    assert "Forward speed,9.000,≤ 9,km/h" in to_csv(tables["checks"])
    assert not any("m/s," in to_csv(table) or "(m/s)" in to_csv(table) for table in tables.values())


def test_every_row_of_the_checks_shows_a_true_relation():
    result = solved(shipped("parallel", {"vehicle.gear_change_time": 0.5, "goal.centred": False}))
    for row in to_csv(make_tables(result)["checks"]).splitlines()[1:]:
        worst, (relation, limit) = float(row.split(",")[1]), row.split(",")[2].split()
        assert (worst - float(limit)) * {"≥": 1, "≤": -1}[relation] >= -1e-3 * float(limit), row


def test_identical_runs_get_no_interval_and_a_planner_that_does_not_apply_no_score():
    problem = open_ground((0, 30, 180), effort="quick")
    study = trajopt.compare_planners(problem, ["rrt", "hybrid-astar", "geometric"], 3, workers=1)
    random, fixed, textbook, _ = study.summary
    assert random["success_low"] == pytest.approx(0.4385, abs=1e-4)
    assert (fixed["solved"], fixed["success_low"]) == (3, None)
    assert (textbook["runs"], textbook["success_rate"]) == (0, None)
    assert "do not apply to this problem: " in "".join(make_tables(study)["planners"].note)


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_character_of_a_name_is_set_or_named(lang, tmp_path):
    text_of(open_ground((12, 0, 0), name="≤ 8 m ① 堃 Ж 🚗"), tmp_path, lang)
    pages = [PdfReader(tmp_path / "report" / "report.pdf").pages[0].extract_text()]
    for name in ("report", "tables/tables") if shutil.which("xelatex") else ():
        file = tmp_path / "report" / f"{name}.tex"
        command = ["xelatex", "-halt-on-error", file.name]
        subprocess.run(command, cwd=file.parent, check=True, capture_output=True)
        assert b"Missing character" not in file.with_suffix(".log").read_bytes()
        pages.append("".join(p.extract_text() for p in PdfReader(file.with_suffix(".pdf")).pages))
    for page in pages:
        assert [word for word in ("≤", "①", "堃", "Ж", "[U+1F697]") if word not in page] == []
