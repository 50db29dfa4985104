import csv

import pytest

from tests.support.examples import PROBLEMS

PARALLEL = PROBLEMS / "parallel.toml"


def rows(file):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def test_drive_reports_and_writes_every_run_and_plot_redraws(cli, tmp_path):
    ran = cli("drive", PARALLEL, "--runs", 12, "--lag", 0.3, "--open-loop")
    folder = tmp_path / "results/parallel/drive"
    runs = rows(folder / "runs.csv")
    parked = sum(run["outcome"] == "parked" for run in runs)
    assert ran.status == 0 and f"parked in {parked} of 12 runs" in ran.out
    assert "95% interval" in ran.out and "Reserve" in ran.out
    assert all((run["outcome"] == "contact") == bool(run["contact_part"]) for run in runs)
    assert (folder / "figures/runs.png").is_file()
    assert cli("plot", folder, "--figure", "errors", "--format", "svg").status == 0
    assert (folder / "figures/errors.svg").is_file()
    assert cli("drive", PARALLEL, "--runs", 2, "--no-figures").status == 0
    assert not list((folder / "figures").iterdir())


def test_a_reduced_reserve_is_reported(cli):
    ran = cli("drive", PARALLEL, "--runs", 2, "--set", "layout.slot_width=2.2", "--no-figures")
    assert "reduced, as no comparable plan was found" in ran.out


def test_lesson_prints_the_formula_the_cues_and_the_mistake(cli, tmp_path):
    ran = cli("lesson", PARALLEL, "--set", "start.y=2.3", "--late", -0.05, "--no-figures")
    assert ran.status == 0
    assert "37.7 deg = acos(1 - shift / 2R)" in ran.out and "6.99 m" in ran.out
    assert "steer full right" in ran.out and "Cue 2, 0.05 m early" in ran.out
    assert len(rows(tmp_path / "results/parallel/lesson/cues.csv")) == 4


def test_a_lesson_in_too_short_a_slot_shows_the_contact_and_fails(cli, tmp_path):
    ran = cli("lesson", PARALLEL, "--set", "layout.slot_length=6.5", "--no-optimize")
    assert ran.status == 1 and "too short" in ran.out and "touches the car" in ran.out
    assert [f.name for f in (tmp_path / "results/parallel/lesson/figures").iterdir()] == [
        "phases.png"
    ]


@pytest.mark.parametrize(
    ("command", "option", "value"),
    [
        ("drive", "--runs", 0),
        ("drive", "--runs", 10**9),
        ("drive", "--lag", -0.1),
        ("drive", "--lag", "nan"),
        ("drive", "--lag", 300),
        ("drive", "--delay", -1),
        ("drive", "--delay", "inf"),
        ("drive", "--steering-error-deg", -2),
        ("drive", "--steering-error-deg", 20),
        ("drive", "--position-noise", -0.02),
        ("drive", "--position-noise", 20),
        ("drive", "--heading-noise-deg", 400),
        ("drive", "--start-error", 5),
        ("drive", "--start-error-deg", -1),
        ("drive", "--reserve", -1),
        ("lesson", "--late", 100),
        ("lesson", "--late", -4.5),
        ("lesson", "--late", "nan"),
        ("lesson", "--cue", 0),
        ("lesson", "--cue", 9),
        ("lesson", "--speed", 0),
        ("lesson", "--speed", 1e-9),
        ("lesson", "--speed", 20),
    ],
)
def test_negative_or_absurd_options_are_refused_by_name(cli, tmp_path, command, option, value):
    ran = cli(command, PARALLEL, option, value)
    assert ran.status == 2 and f"{option}:" in ran.err
    assert not (tmp_path / "results").exists()
