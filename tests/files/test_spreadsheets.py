import pytest

from tests.support.examples import example
from trajopt.files.spreadsheets import as_text
from trajopt.markup.plain_formats import to_csv
from trajopt.studies import compare_planners
from trajopt.tables import make_tables


@pytest.mark.parametrize(
    "words", ["10/10", "3-4", "2024-5-1", "12:30", "1 2/3", "May 5", "5-mar", "3月4日", "=1"]
)
def test_text_that_would_become_a_date_or_a_formula_is_marked(words):
    assert as_text(words) == f"'{words}"


@pytest.mark.parametrize("words", ["10", "2.5", "slot-10", "3 5 8", "[0.1, 0.2]", "market"])
def test_other_text_is_left_alone(words):
    assert as_text(words) == words


def test_the_solved_runs_of_a_planner_are_two_numbers():
    study = compare_planners(example("angled", {"optimize": False}), ["rrt"], 2, workers=1)
    heading, row = to_csv(make_tables(study)["planners"]).splitlines()
    assert heading.startswith("Planner,Runs,Solved,") and row.startswith("RRT,2,2,")
