import itertools
import math

import pytest

from tests.support.examples import PROBLEMS, example
from tests.support.jobs import Tally, quick
from trajopt import ProblemError, load, solve
from trajopt.core.formulas import Own
from trajopt.costs import MEASURES, PRESETS, TERMS, Cost
from trajopt.studies import compare, pareto
from trajopt.studies.study import Study
from trajopt.studies.tasks import judge
from trajopt.tables.studies import study_tables


@pytest.mark.parametrize("name", ["parallel", "Case2", "Case18"])
def test_each_preset_is_best_on_its_own_metric(name, request):
    if name.startswith("Case"):
        problem = load(request.getfixturevalue("shared") / "tpcap" / f"{name}.csv")
    else:
        problem = example(name)
    study = compare(problem, list(PRESETS), workers=1)
    assert study.column("cost") == list(PRESETS)
    assert set(study.column("status")) == {"verified"}
    assert list(study.rows[0])[: 2 + len(TERMS)] == ["cost", "status", *TERMS]
    assert "objective" not in study.rows[0]
    rows = dict(zip(PRESETS, study.rows, strict=True))
    for preset, metric in MEASURES.items():
        # More gear changes buy less bending without end, so they are no fair rival.
        most = rows[preset]["gear_changes"] if metric == "bending" else math.inf
        least = min(row[metric] for row in study.rows if row["gear_changes"] <= most)
        assert rows[preset][metric] <= 1.02 * least, preset
    for (preset, own), other in itertools.product(rows.items(), study.rows):
        if other["jerk"] is not None or preset != "smooth":
            cost = Cost(PRESETS[preset])
            assert cost.total(own) <= 1.002 * cost.total(other), (preset, other["cost"])


def test_costs_may_be_own_weights_and_a_second_run_solves_nothing(cli, tmp_path):
    costs, tally = ["min-time", {"time": 1, "steering": 2.5}], Tally()
    first = compare(quick(), costs, folder=tmp_path, workers=1)
    assert first.column("cost") == ["min-time", "time=1+steering=2.5"]
    named = compare(quick(), dict(zip("ab", costs, strict=True)), folder=tmp_path, progress=tally)
    assert (named.column("cost"), tally.jobs) == (["a", "b"], 0)
    assert named.column("time") == first.column("time")
    assert (
        cli(
            "verify",
            PROBLEMS / "parallel.toml",
            "trajectories/row-2.csv",
            "--set",
            "goal.centred=false",
        ).status
        == 0
    )
    compare(quick(), costs[:1], folder=tmp_path)
    assert [file.name for file in (tmp_path / "trajectories").iterdir()] == ["row-1.csv"]


def test_a_trajectory_with_steps_of_acceleration_is_no_answer_to_a_jerk_cost():
    stepping = solve(quick()).trajectory
    assert judge(quick(), Own(), stepping)["jerk"] is None
    assert judge(quick(fields={"cost": "smooth"}), Own(), stepping) is None


def test_the_front_trades_one_term_for_the_other():
    study = pareto(quick(), "time", "acceleration", points=5, workers=1)
    times, efforts = study.column("time"), study.column("acceleration")
    assert study.column("on_front") == [True] * 5
    assert all(a < b for a, b in itertools.pairwise(times))
    assert all(a > b for a, b in itertools.pairwise(efforts))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: compare(quick(), ["min-tim"]), "did you mean min-time"),
        (lambda: compare(quick(), "min-time"), "give a list"),
        (lambda: compare(quick(), [{"time": n} for n in range(1, 42)]), "41 rows"),
        (lambda: pareto(quick(), "time", "time"), "twice"),
        (lambda: pareto(quick(), "time", "steer"), "did you mean steering"),
    ],
)
def test_bad_arguments_are_explained(call, cause):
    with pytest.raises(ProblemError, match=cause):
        call()


def test_every_preset_that_is_named_after_a_measure_has_one():
    assert set(MEASURES) == {name for name in PRESETS if name.startswith("min-")}
    assert all(PRESETS[name][term] == 1 for name, term in MEASURES.items())


def test_the_second_table_has_the_terms_that_the_rows_have():
    def headings(**row):
        rows = [{"cost": "min-time", "status": "verified", "time": 7.0, "bending": 1.0, **row}]
        study = Study("costs", (example("parallel"),), ("cost",), rows)
        return [[c.heading for c in table.columns[1:]] for table in study_tables(study, "en")]

    assert headings(reverse=8.0, offset=None) == [["Duration", "Bending"], ["Distance reversed"]]
    assert headings() == [["Duration", "Bending"]]
