"""All 20 TPCAP cases, through the command line, judged by the outside referee."""

from pathlib import Path

import pytest

from trajopt.costs import PRESETS, Cost
from trajopt.files.results import load_result


@pytest.mark.parametrize("number", range(1, 21))
def test_a_case_is_verified_and_the_referee_agrees(number, cli, shared, referee):
    case, folder = shared / "tpcap" / f"Case{number}.csv", Path("results", f"Case{number}")
    outcome = cli("solve", case, "--no-figures")
    assert outcome.status == 0, outcome.out + outcome.err
    result, judged = load_result(folder), referee.judge_files(case, folder / "trajectory.csv")
    assert (result.status, judged["faults"]) == ("verified", [])
    for name in ("duration", "length", "gear_changes", "steering", "steering_rate"):
        assert result.metrics[name] == pytest.approx(judged[name], rel=1e-5)
    assert Cost(PRESETS["tpcap"]).total(result.metrics) == pytest.approx(judged["tpcap_cost"])
    # The referee samples, so it can only overestimate; ours is exact to 0.01 mm and 0.01%.
    assert 0 < result.metrics["clearance"] <= judged["clearance"] * 1.0001 + 1e-5
