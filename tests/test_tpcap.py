"""All 20 TPCAP cases, through the command line, judged by the outside referee."""

import statistics
from pathlib import Path

import pytest

from tests.support.scenes import cost_of, solved
from trajopt.costs import PRESETS, Cost
from trajopt.files.problems import load
from trajopt.files.results import load_result

# The worst cost of seeds 0 to 4 at `normal`, plus 0.5%; plus 2% for the long cases 7 and 19.
CEILINGS = {
    1: 1269, 2: 1397, 3: 1339, 4: 1213, 5: 814,
    6: 1344, 7: 4616, 8: 1265, 9: 1773, 10: 1455,
    11: 1551, 12: 1227, 13: 1378, 14: 1324, 15: 1320,
    16: 1471, 17: 705, 18: 904, 19: 3437, 20: 1763,
}  # fmt: skip


@pytest.mark.parametrize("number", CEILINGS)
def test_a_case_is_verified_and_cheap_and_the_referee_agrees(number, cli, shared, referee):
    case, folder = shared / "tpcap" / f"Case{number}.csv", Path("results", f"Case{number}")
    outcome = cli("solve", case, "--no-figures")
    assert outcome.status == 0, outcome.out + outcome.err
    result, judged = load_result(folder), referee.judge_files(case, folder / "trajectory.csv")
    assert (result.status, judged["faults"]) == ("verified", [])
    for name in ("duration", "length", "gear_changes", "steering", "steering_rate"):
        assert result.metrics[name] == pytest.approx(judged[name], rel=1e-5)
    assert Cost(PRESETS["tpcap"]).total(result.metrics) == pytest.approx(judged["tpcap_cost"])
    assert judged["tpcap_cost"] <= CEILINGS[number]
    # The referee samples, so it can only overestimate; ours is exact to 0.01 mm and 0.01%.
    assert 0 < result.metrics["clearance"] <= judged["clearance"] * 1.0001 + 1e-5


def test_the_default_cost_has_half_the_steering_effort_in_the_median(shared):
    def effort(number, cost):
        case = load(shared / "tpcap" / f"Case{number}.csv", {"cost": cost})
        return solved(case).metrics["steering"]

    ratios = [effort(number, "careful") / effort(number, "tpcap") for number in CEILINGS]
    assert statistics.median(ratios) <= 0.5


def test_ipopt_alone_reaches_the_same_sum(shared):
    def total(solver):
        numbers = (number for number in CEILINGS if number not in (7, 19))
        cases = (load(shared / "tpcap" / f"Case{number}.csv") for number in numbers)
        results = [solved(case.with_fields({"optimizer.solver": solver})) for case in cases]
        assert all(bool(r.iterations["banded"]) == (solver == "auto") for r in results)
        return sum(map(cost_of, results))

    assert total("ipopt") == pytest.approx(total("auto"), rel=0.005)
