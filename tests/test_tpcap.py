"""All 20 TPCAP cases, and the outside referee's word on them, if it is there."""

import functools
import statistics

import pytest

from tests.support.scenes import cost_of, solved
from trajopt.costs import PRESETS, Cost
from trajopt.files.problems import load
from trajopt.files.results import load_result, save

# The worst cost of seeds 0 to 4 at `normal`, plus 0.5%; plus 2% for the long cases 7 and 19.
CEILINGS = {
    1: 1266, 2: 1396, 3: 1338, 4: 1210, 5: 813,
    6: 1344, 7: 4476, 8: 1265, 9: 1770, 10: 1454,
    11: 1551, 12: 1226, 13: 1376, 14: 1323, 15: 1319,
    16: 1465, 17: 705, 18: 897, 19: 2656, 20: 1762,
}  # fmt: skip


@functools.cache
def result_of(case):
    return solved(load(case))


@pytest.mark.parametrize("number", CEILINGS)
def test_a_case_is_verified_and_cheap(number, shared):
    assert cost_of(result_of(shared / "tpcap" / f"Case{number}.csv")) <= CEILINGS[number]


@pytest.mark.parametrize("number", CEILINGS)
def test_the_referee_agrees(number, tmp_path, shared, referee):
    case = shared / "tpcap" / f"Case{number}.csv"
    save(result_of(case), tmp_path)
    result, judged = load_result(tmp_path), referee.judge_files(case, tmp_path / "trajectory.csv")
    assert judged["faults"] == []
    for name in ("duration", "length", "gear_changes", "steering", "steering_rate"):
        assert result.metrics[name] == pytest.approx(judged[name], rel=1e-5)
    assert Cost(PRESETS["tpcap"]).total(result.metrics) == pytest.approx(judged["tpcap_cost"])
    # The referee samples, so it can only overestimate; ours is exact to 0.01 mm and 0.01%.
    assert 0 < result.metrics["clearance"] <= judged["clearance"] * 1.0001 + 1e-5


def test_the_default_cost_has_half_the_steering_effort_in_the_median(shared):
    def ratio(case):
        careful = solved(load(case, {"cost": "careful"}))
        return careful.metrics["steering"] / result_of(case).metrics["steering"]

    assert statistics.median(ratio(shared / "tpcap" / f"Case{n}.csv") for n in CEILINGS) <= 0.5


def test_ipopt_alone_reaches_the_same_sum(shared):
    cases = [shared / "tpcap" / f"Case{n}.csv" for n in CEILINGS if n not in (7, 19)]
    usual = [result_of(case) for case in cases]
    alone = [solved(load(case, {"optimizer.solver": "ipopt"})) for case in cases]
    assert all(result.iterations["banded"] for result in usual)
    assert not any(result.iterations["banded"] for result in alone)
    assert sum(map(cost_of, alone)) == pytest.approx(sum(map(cost_of, usual)), rel=0.005)
