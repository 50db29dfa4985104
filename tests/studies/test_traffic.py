"""Parking while other cars arrive and leave."""

import csv
from itertools import islice

import numpy as np
import pytest
from PIL import Image

import trajopt
from tests.support.examples import PROBLEMS, example
from trajopt import studies
from trajopt.core.formulas import Own
from trajopt.errors import ProblemError
from trajopt.problem.traffic import Traffic
from trajopt.studies.busy_lot.lot import Lot, visitors
from trajopt.studies.busy_lot.study import drive_once


def scripted(*events, free=(5, 12), **traffic):
    """The contest's lot from its entrance, where slot 5 is the first choice."""
    events = [{"time": time, kind: slot} for time, kind, slot in events]
    fields = {"car_park.free": free, "goal.slot": "any", "traffic": {"events": events, **traffic}}
    return example("contest/lot", {**fields, "effort": "quick"})


def drive(problem):
    first = trajopt.solve(problem).trajectory
    row, motion = drive_once(problem, Own(), first, run=1)
    return row, [(entry["kind"], entry["slot"]) for entry in row["details"]["log"]], motion


def test_when_its_slot_is_taken_the_car_chooses_another():
    row, log, _ = drive(scripted((0.5, "arrives", 5)))
    assert log == [("first", 5), ("arrives", 5), ("taken", 12)]
    assert (row["status"], row["replans"], row["keep_slot"]) == ("verified", 1, 12)


def test_a_slot_is_ours_once_we_are_near():
    row, log, _ = drive(scripted((5, "arrives", 5)))
    assert log == [("first", 5), ("gives_way", 5)]
    assert (row["slot"], row["replans"]) == (5, 0)


def test_choosing_again_takes_a_better_slot_and_keeping_does_not():
    row, log, _ = drive(scripted((1, "leaves", 6), free=[20]))
    assert log[-1] == ("better", 6)
    assert (row["keep_slot"], row["keep_replans"], row["keep_status"]) == (20, 0, "verified")
    assert row["time"] < row["keep_time"] - 3


def test_a_neighbour_that_arrives_narrows_the_way():
    events = {"events": [{"time": 2, "arrives": 81}]}
    fields = {"traffic": events, "car_park.free": [81, 82], "effort": "quick"}
    row, log, _ = drive(example("contest/best-slot", fields))
    assert log == [("first", 82), ("arrives", 81), ("narrowed", 82)]
    assert (row["status"], row["gear_changes"] > 0) == ("verified", True)


def test_in_a_full_lot_the_car_stops_and_waits_for_a_slot():
    row, log, motion = drive(scripted((1, "arrives", 12), (30, "leaves", 20), free=[12]))
    assert log[2:] == [("stops", None), ("leaves", 20), ("found", 20)]
    assert row["status"] == "verified"
    assert abs(motion.v[(motion.t > 5) & (motion.t < 30.5)]).max() < 1e-6


def test_a_car_that_finds_no_slot_is_not_counted_as_parked():
    row, _, motion = drive(scripted((1, "arrives", 12), (30, "leaves", 20), free=[12], patience=20))
    assert (row["status"], motion) == ("stopped", None)


def test_a_run_in_which_a_car_appears_on_ours_is_rejected(monkeypatch):
    monkeypatch.setattr(Lot, "is_held", lambda *_: False)
    monkeypatch.setattr("trajopt.studies.busy_lot.run.LotRun._choose", lambda *_: None)
    row, _, _ = drive(scripted((5, "arrives", 5)))
    assert row["status"] == "rejected"
    assert "clearance" in row["message"]


def test_the_hold_is_never_shorter_than_the_way_to_a_stop():
    assert Lot(scripted(hold_distance=0)).hold_distance > 5.556 * 0.5 + 5.556**2 / 12


def test_cars_come_and_go_at_their_rates():
    rates = Traffic(arrivals_per_hour=30, departures_per_hour=90)
    drivers = list(islice(visitors(rates, ["1", "2"], 0, 1), 4000))
    assert np.all(np.diff([driver.time for driver in drivers]) > 0)
    assert 3600 * len(drivers) / drivers[-1].time == pytest.approx(120, rel=0.05)
    assert np.mean([driver.arrives for driver in drivers]) == pytest.approx(0.25, abs=0.02)


def test_a_seed_reproduces_the_runs():
    def logs(seed, runs):
        problem = scripted(free=[4, 5], arrivals_per_hour=900, departures_per_hour=900)
        study = studies.traffic(problem.with_fields({"seed": seed}), runs, workers=1)
        return [details["log"] for details in study.details]

    first, second = logs(1, 2)
    assert logs(1, 1) == [first]
    assert second != first != logs(2, 1)[0]


def test_the_command_saves_the_driven_motions_and_plays_one(cli, tmp_path):
    quickly = "--runs", "2", "--effort", "quick", "--workers", "1", "--no-figures"
    assert cli("traffic", PROBLEMS / "contest/traffic.toml", *quickly).status == 0
    folder = tmp_path / "results/traffic/traffic"
    rows = list(csv.DictReader((folder / "table.csv").read_text("utf-8-sig").splitlines()))
    assert [(row["status"], row["replans"].isdecimal()) for row in rows] == [("verified", True)] * 2
    driven = trajopt.read_trajectory(folder / "trajectories/row-2.csv")
    assert driven.duration == pytest.approx(float(rows[1]["time"]))
    assert "from 1 to 2" in cli("plot", folder, "--run", "3").err
    assert cli("plot", folder, "--animate", "--run", "2").status == 0
    with Image.open(folder / "figures/animation.gif") as movie:
        assert movie.n_frames > 100


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        ({"time": 1, "arrives": 99}, "events.0.arrives: there is no slot 99"),
        ({"time": 1, "arrives": 1}, "slot 1 is already occupied"),
        ({"time": 1, "leaves": 82}, "slot 82 is already free"),
        ({"time": 1}, "either arrives or leaves"),
        ({"time": -1, "leaves": 1}, "time"),
    ],
)
def test_an_event_that_cannot_happen_is_refused(event, cause):
    with pytest.raises(ProblemError, match=cause):
        example("contest/best-slot", {"traffic.events": [event]})


def test_traffic_needs_its_table_and_numbered_slots():
    with pytest.raises(ProblemError, match="traffic: missing"):
        studies.traffic(example("contest/best-slot"))
    with pytest.raises(ProblemError, match="numbered slots"):
        example("parallel", {"traffic.arrivals_per_hour": 30})


@pytest.mark.parametrize("time", [0.59, 1.84])
def test_a_replan_in_a_tight_bend_loses_no_time(time):
    events = {"events": [{"time": time, "arrives": 82}]}
    fields = {"traffic": events, "car_park.free": [45, 81, 82], "effort": "quick"}
    problem = example("contest/best-slot", fields)
    row, _, _ = drive(problem)
    assert row["time"] < 1.02 * trajopt.solve(problem.with_slot(45)).trajectory.duration
