import pytest

import trajopt
from tests.support.problem_data import LOT, build
from tests.support.scenes import cost_of, shipped, solved
from trajopt.core.deadline import Deadline
from trajopt.costs import Cost
from trajopt.pipeline.slot_choice import choose_slot


def test_the_choice_equals_solving_every_free_slot():
    problem = shipped("contest/best-slot", {"effort": "quick"})
    result = solved(problem)
    unreachable = {row.slot for row in result.ranking if row.outcome == "out_of_reach"}
    assert unreachable == {"2", "5", "9", "13", "64", "67"}
    costs = {}
    for row in result.ranking:
        if row.slot not in unreachable:
            costs[row.slot] = cost_of(solved(problem.with_slot(row.slot)))
            assert row.lower_bound <= costs[row.slot]
    assert (result.ranking[0].slot, result.ranking[0].outcome) == (
        min(costs, key=costs.get),
        "chosen",
    )
    assert cost_of(result) == pytest.approx(min(costs.values()))


def test_slots_that_cannot_win_are_not_solved():
    result = solved(shipped("contest/lot", {"goal.slot": [6, 28, 60], "effort": "quick"}))
    outcomes = [(row.slot, row.outcome) for row in result.ranking]
    assert outcomes == [("6", "chosen"), ("28", "cannot_win"), ("60", "cannot_win")]


def test_no_slot_within_reach():
    result = trajopt.solve(shipped("contest/best-slot", {"goal.slot": [2, 5]}))
    assert (result.status, result.obstruction.kind) == ("no_path", "lane_direction")
    assert "none of the slots can be reached. For slot 5" in result.message


def test_a_slot_that_could_not_be_optimized_is_reported_so():
    problem = build(LOT, {"goal.slot": [1, 3], "effort": "quick"})

    def solve_one(aimed):
        return trajopt.solve(aimed.with_fields({"optimize": aimed.goal.slot != 1}))

    result = choose_slot(problem, Cost(problem.weights), solve_one, Deadline())
    outcomes = [(entry.slot, entry.outcome) for entry in result.ranking]
    assert outcomes == [("3", "chosen"), ("1", "unoptimized")]
    assert result.message == "slot 1 could not be optimized, and may be better"
