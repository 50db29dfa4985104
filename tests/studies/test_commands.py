"""The commands, and every figure of each kind of study."""

import pytest
from matplotlib.collections import QuadMesh

from tests.figures.inspection import faults, words
from tests.studies.test_occupancies import small_car_park
from tests.studies.test_traffic import scripted
from tests.support.examples import PROBLEMS
from tests.support.jobs import quick
from trajopt import draw, studies
from trajopt.apps.cli.common.terminal import console
from trajopt.figures.studies import FIGURES
from trajopt.studies.study import Study

PARALLEL = PROBLEMS / "parallel.toml"
QUICKLY = ("--effort", "quick", "--workers", "1", "--no-figures")
ODD_NAME = "$a_b_c$ #1 50% & <b> 车位"
ROUGH = {"optimize": False, "name": ODD_NAME, "search.max_iterations": 300}
STUDIES = {
    "costs": lambda p: studies.compare(
        p, {"_$a_b_c$": "min-time", "long=1+" * 9: "smooth", "W" * 16: "min-length"}, workers=1
    ),
    "pareto": lambda p: studies.pareto(p, "time", "steering_travel", 3, workers=1),
    "planners": lambda p: studies.compare_planners(p, ["rrt-star", "dubins"], 2, workers=1),
    "sweep": lambda p: studies.sweep(
        p, {"layout.slot_length": [4, 5.3, 8]}, threshold=True, tolerance=0.5, workers=1
    ),
    "errors": lambda p: studies.sweep(p, {"drive.steering_error_deg": "0,5"}, runs=3),
    "region": lambda p: studies.region(p, [-10, 0, 10], cells=30, workers=1),
    "occupancy": lambda p: studies.occupancy(small_car_park(), 4, 0.5, workers=1),
    "traffic": lambda p: studies.traffic(scripted((0.5, "arrives", 5)), 1, workers=1),
}


@pytest.mark.parametrize("kind", FIGURES)
def test_every_figure_is_fit_to_print(kind, tmp_path):
    studies.save_study(STUDIES[kind](quick(fields=ROUGH)), tmp_path)
    study = studies.load_study(tmp_path)
    for name in FIGURES[kind]:
        for lang, width in (("en", "column"), ("zh", "page")):
            figure = draw(study, name, lang=lang, width=width)
            assert not faults(figure), (name, lang)
        if name == "paths" and kind != "planners":
            assert ODD_NAME in words(figure)


@pytest.mark.parametrize("second", [{"layout.side": "left,right"}, {"cost.time": "1,2,5,20,100"}])
def test_two_fields_are_drawn_as_curves_or_as_maps(second):
    study = studies.sweep(quick(fields=ROUGH), {"clearance": "0:0.6:0.15", **second}, workers=1)
    figure = draw(study)
    assert not faults(figure)
    assert bool(figure.findobj(QuadMesh)) == ("cost.time" in second)


def test_each_study_has_its_own_folder_and_can_be_redrawn(cli, tmp_path):
    for arguments in (
        ("compare", "--costs", "min-time，time=1+steering=2"),
        ("compare", "--pareto", "time,length", "--points", "2"),
        ("compare", PROBLEMS / "angled.toml", "--planners", "rrt-star", "--seeds", "1"),
        ("sweep", "--vary", "clearance=0.1,9", "--vary", "seed=1"),
        ("region", "--x", "-6:6:6", "--y", "3", "--by", "cost"),
    ):
        outcome = cli(arguments[0], PARALLEL, *arguments[1:], *QUICKLY, "--no-optimize")
        assert outcome.status == 0, outcome.err
    results = tmp_path / "results"
    assert {file.parent.relative_to(results).as_posix() for file in results.rglob("table.csv")} == {
        *("parallel/compare-costs", "parallel/pareto-time-length", "parallel/region"),
        *("parallel/compare-planners", "angled/compare-planners", "compare-planners"),
        "parallel/sweep-clearance-seed",
    }
    costs = studies.load_study(results / "parallel/compare-costs").column("cost")
    assert costs == ["min-time", "time=1+steering=2"]
    assert cli("plot", results / "parallel/region", "--format", "svg").status == 0
    assert (results / "parallel/region/figures/region.svg").is_file()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("compare --costs time=1,steering=2", "one cost or several"),
        ("compare --pareto time", "not two terms"),
        ("compare --seeds 3", "--planners"),
        ("compare --workers 0", "workers: must be"),
        ("compare --timeout 0", "timeout: must be"),
        ("sweep --vary clearance", "FIELD=VALUES"),
        ("sweep --vary ../x=1", "FIELD=VALUES"),
        ("sweep --vary clearance=1 --vary clearance=2", "twice"),
        ("sweep --vary seed=1,2 --threshold", "threshold: needs"),
        ("region --cells 1000000", "1,000,000 cells"),
        ("occupancy", "numbered slots"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(cli, tmp_path, arguments, cause):
    outcome = cli(*arguments.split(), PARALLEL)
    assert outcome.status == 2
    assert cause in outcome.err
    assert not (tmp_path / "results").exists()


def test_plot_says_so_when_a_study_has_nothing_to_draw(cli, tmp_path):
    rows = [{"cost": "min-time", "status": "no_path"}]
    studies.save_study(Study("costs", (quick(),), ("cost",), rows, details=[{}]), tmp_path)
    outcome = cli("plot", tmp_path)
    assert outcome.status == 2
    assert "nothing to draw" in outcome.err


def test_a_wide_table_is_divided_and_keeps_its_names_whole(cli, monkeypatch):
    monkeypatch.setattr(console, "_width", 60)
    outcome = cli("compare", PARALLEL, "--costs", "min-steering,min-time", *QUICKLY, "--no-figures")
    rules = [line for line in outcome.out.splitlines() if line.startswith(("──", "--"))]
    assert 2 < len(rules) == outcome.out.count("\nmin-steering ")
    assert max(map(len, rules)) <= 60
