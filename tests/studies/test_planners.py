import pytest

from tests.support.jobs import quick, untimed
from trajopt import ProblemError, solve
from trajopt.core.statistics import wilson_interval
from trajopt.studies import compare_planners
from trajopt.studies.planners import pooled
from trajopt.studies.rows import quartiles


def test_wilson_intervals_are_the_known_ones():
    assert wilson_interval(5, 10) == pytest.approx((0.2366, 0.7634), abs=1e-4)
    assert wilson_interval(0, 10) == pytest.approx((0, 0.2775), abs=1e-4)
    assert wilson_interval(10, 10) == pytest.approx((0.7225, 1), abs=1e-4)


def test_quartiles_pass_over_missing_values():
    rows = [{"time": value} for value in (1, 2, None, 3, 4, 5)]
    assert quartiles(rows, "time") == {"time_median": 3, "time_q1": 2, "time_q3": 4}
    assert quartiles([], "time")["time_median"] is None


def test_each_run_is_the_solve_of_its_planner_and_seed():
    study = compare_planners(quick(fields={"seed": 5}), ["rrt-star", "dubins"], 2, workers=1)
    assert study.column("planner") == ["rrt-star"] * 2 + ["dubins"] * 2 + ["no-warm-start"]
    assert study.column("seed") == [5, 6, 5, 6, 5]
    alone, row = solve(quick(fields={"seed": 6})), study.rows[1]
    assert row["time"] == pytest.approx(alone.metrics["time"])
    assert row["length_before"] == pytest.approx(alone.search.paths[0].length)
    assert row["time"] < row["time_before"]
    assert [entry["success_rate"] for entry in study.summary[:2]] == [1, 0]
    assert study.summary[1]["length_median"] is None


def test_every_solved_run_has_a_history():
    study = compare_planners(quick(fields={"optimize": False}), ["geometric"], 1, workers=1)
    assert study.column("status") == ["unoptimized"]
    assert study.details[0]["progress"][-1][2] >= study.rows[0]["length"]


def test_problems_of_one_name_stay_apart_and_are_also_pooled():
    problems = [quick(fields={"clearance": value, "optimize": False}) for value in (0.1, 0.2)]
    study = compare_planners(problems, ["rrt-star"], 2, workers=1)
    found = [(entry["problem"], entry["runs"]) for entry in study.summary]
    assert found == [("parallel (1)", 2), ("parallel (2)", 2), (None, 4)]
    apart = pooled([compare_planners(problem, ["rrt-star"], 2, workers=1) for problem in problems])
    assert untimed(apart.rows) == untimed(study.rows)


@pytest.mark.parametrize(
    ("name", "planners", "seeds", "cause"),
    [
        ("parallel", ["rrt-stra"], 1, "did you mean rrt-star"),
        ("parallel", None, 0, "at least 1"),
        ("parallel", ["rrt"], 10**9, "1,000,000,001 jobs"),
        ("contest/best-slot", None, 1, "choice of slots"),
    ],
)
def test_bad_arguments_are_explained(name, planners, seeds, cause):
    with pytest.raises(ProblemError, match=cause):
        compare_planners(quick(name), planners, seeds)
