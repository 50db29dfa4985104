import math

import pytest

from trajopt.errors import ProblemError
from trajopt.files.problems import load

ROW = "0,0,-4.5,20,1.5,0.25,2,3,4,5,5,6,5,6,6.5,9,9,9,10,10,10,10,9"


def case(tmp_path, text, encoding="utf-8"):
    file = tmp_path / "Case.csv"
    file.write_bytes(text.encode(encoding))
    return load(file)


def test_a_case_brings_the_competition_s_car_and_cost(tmp_path):
    problem = case(tmp_path, ROW)
    scenario, car = problem.scenario, problem.scenario.car
    assert (problem.name, problem.cost, scenario.clearance) == ("Case", "tpcap", 0)
    assert (car.max_steering, car.max_steering_rate, car.length) == pytest.approx(
        (0.75, 0.5, 4.689)
    )
    assert scenario.start == pytest.approx((0, 0, math.tau - 4.5))
    assert scenario.goal_pose == pytest.approx((20, 1.5, 0.25))
    assert scenario.solids[0].points.tolist() == [[5, 5], [6, 5], [6, 6.5]]
    assert len(scenario.solids[1].points) == 4


@pytest.mark.parametrize(
    "text",
    [
        ROW.replace(",", "\r\n"),
        ROW.replace(",", ",\n"),
        f"\n\n{ROW},\n,,,\n\n",
        ROW.replace(",", ", "),
        ROW.replace("-", "−"),
        f"Case 1,,,\n# saved in 2022, by Excel\n\n{ROW}",
        "sep=;\n" + ROW.replace(",", ";"),
        ROW.replace(",", " "),
        ROW.replace(",", "\t"),
        ROW.replace(",", ";").replace(".", ","),
        '"' + ROW.replace(",", '","') + '"',
    ],
)
def test_every_way_of_saving_a_case_is_the_same(text, tmp_path):
    assert case(tmp_path, text, "utf-8-sig") == case(tmp_path, ROW)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "has 0 numbers"),
        (ROW[:-2], "has 22 numbers, but its counts call for 23"),
        (f"{ROW}\n{ROW}", "has 46 numbers"),
        (ROW.replace(",2,3,", ",2.5,3,"), "number 7 must be a count"),
        (ROW.replace(",2,3,", ",1e18,3,"), "must be a count"),
        (ROW.replace("20", ""), "line 1: a cell is empty"),
        (ROW.replace("20", "nan"), "goal.x: must be a finite number"),
        (ROW.replace(",", "，", 1), "full-width"),
        (f"t,x,y\n{ROW}", "line 1: 't' is not a number"),
    ],
)
def test_a_damaged_case_is_refused(text, cause, tmp_path):
    with pytest.raises(ProblemError, match=r"Case\.csv") as refused:
        case(tmp_path, text)
    assert cause in str(refused.value)


def test_the_public_cases_hold_what_the_referee_reads(shared, referee):
    files = sorted(shared.glob("tpcap/Case*.csv"))
    assert len(files) == 20
    for file in files:
        found, expected = load(file).scenario, referee.read_tpcap(file)
        assert found.start[:2] == tuple(expected.start[:2])
        assert referee.wrap(found.goal_pose.theta - expected.goal[2]) == pytest.approx(0, abs=1e-14)
        for solid, polygon in zip(found.solids, expected.solids, strict=True):
            assert set(map(tuple, solid.points)) == set(polygon.exterior.coords)
