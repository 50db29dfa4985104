import pytest

from tests.support.examples import example
from trajopt.studies import region
from trajopt.studies.aisle import aisle_heading


@pytest.mark.parametrize(
    ("slot", "heading"), [(1, 0), (10, 0), (29, 0), (31, 90), (33, 180), (65, 0), (82, 180)]
)
def test_the_heading_is_that_of_the_lane_along_the_slots_row(slot, heading):
    assert aisle_heading(example("contest/lot", {"goal.slot": slot})) == heading


@pytest.mark.parametrize(
    ("start", "heading"), [((-2.9, 1.25, 90), 0), ((60, 8, 90), 180), ((28, 8, 0), 0)]
)
def test_without_lanes_it_is_the_way_that_the_car_comes_along_the_row(start, heading):
    pose = dict(zip(("x", "y", "heading_deg"), start, strict=True))
    problem = example("contest/lot", {"goal.slot": 10, "car_park.lanes": [], "start": pose})
    assert aisle_heading(problem) == heading


def test_a_layout_keeps_its_own_start_heading():
    assert aisle_heading(example("parallel")) is None


def test_a_region_in_a_car_park_lies_in_the_aisle_by_the_slot():
    study = region(example("contest/slot-10", {"effort": "quick"}), cells=40, workers=1)
    [row] = study.summary
    assert row["start.heading_deg"] == 0
    assert all(abs(x - 22.8) < 11 for x in study.settings["x"])
    assert any(cell["status"] == "parkable" and cell["start.y"] > 6 for cell in study.rows)


def test_a_regions_searches_stop_at_the_time_limit():
    problem = example("parallel", {"layout.slot_length": 5.3, "time_limit": 1e-3})
    [row] = region(problem, x=[6.5], y=[3.5], workers=1).rows
    assert (row["status"], row["cut_short"]) == ("none_found", True)
