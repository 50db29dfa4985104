import pytest

from tests.support.jobs import Tally, quick
from trajopt import Problem, ProblemError, solve
from trajopt.studies import occupancy

ROW = {"first": 1, "last": 4, "x": 0, "y": 0, "direction_deg": 0, "heading_deg": 90}


def small_car_park():
    return Problem(
        vehicle=quick().vehicle,
        start={"x": 16, "y": 6, "heading_deg": 0},
        goal={"slot": "any"},
        car_park={"rows": [{**ROW, "slot_length": 5.5, "slot_width": 2.8}]},
        effort="quick",
        cost="min-time",
        optimize=False,
    )


def test_each_draw_parks_in_its_best_free_slot_and_more_draws_add_to_them(tmp_path):
    problem, tally = small_car_park(), Tally()
    study = occupancy(problem, 8, 0.3, folder=tmp_path, workers=1)
    assert {"unoptimized", "invalid"} == set(study.column("status"))
    for row in study.rows:
        if not row["free_slots"]:
            assert "every slot is occupied" in row["message"]
            continue
        alone = solve(problem.with_fields({"car_park.free": row["free_slots"].split()}))
        assert (str(row["slot"]), row["time"]) == (alone.ranking[0].slot, alone.metrics["time"])
    *slots, overall = study.summary
    assert sum(entry["chosen"] for entry in slots) == overall["chosen"] == 8 * overall["share"]
    longer = occupancy(problem, 9, 0.3, folder=tmp_path, workers=1, progress=tally)
    assert longer.rows[:8] == study.rows
    assert tally.jobs <= 1


def test_bad_arguments_are_explained():
    with pytest.raises(ProblemError, match="needs numbered slots"):
        occupancy(quick())
    with pytest.raises(ProblemError, match="free: is a probability"):
        occupancy(small_car_park(), free=20)
