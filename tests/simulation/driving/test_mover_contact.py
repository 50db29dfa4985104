import pytest

import trajopt
from tests.support.movers import person, road
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.tracking.simulator import Simulator

EXACT = (
    "lag",
    "delay",
    "steering_error_deg",
    "position_noise",
    "heading_noise_deg",
    "start_error",
    "start_error_deg",
)


def driven(mover):
    plan, options = trajopt.solve(road()).trajectory, DriveOptions(**dict.fromkeys(EXACT, 0.0))
    return Simulator(road({**mover, "name": "Li"}).scenario, plan, options).run()


def test_a_mover_that_passes_counts_for_the_clearance():
    ending = driven(person((0, 30, 2), (12, -6, 2))).ending
    assert (ending.outcome, ending.clearance) == ("parked", pytest.approx(0.7, abs=0.01))


def test_a_fast_mover_ends_the_run_between_two_ticks():
    run = driven(person((6.001, 11, -3), (6.009, 11, 3), radius=0.01))
    assert (run.ending.contact.obstacle, run.ending.contact.part) == ("Li", "right side")
    assert run.trajectory.t[-1] == pytest.approx(6.001 + 0.008 * 1.99 / 6, abs=1e-4)


def test_a_mover_hits_the_parked_car():
    ending = driven(person((100, 21, -5), (110, 21, 5))).ending
    assert (ending.outcome, ending.contact.time) == ("contact", pytest.approx(103.7, abs=0.01))


def test_a_lesson_refuses_movers():
    with pytest.raises(trajopt.ProblemError, match="has a motion"):
        trajopt.lesson(road(person((0, 9, 9))))
