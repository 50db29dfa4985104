import math

import pytest

from tests.support.examples import LAYOUTS, example
from trajopt.errors import NoPathFound, ProblemError
from trajopt.simulation.driving.teaching.instructions import sighting
from trajopt.simulation.driving.teaching.lessons import Course
from trajopt.simulation.practice import lesson

QUICK = {"optimize": False}


def taught(name, fields=None, **options):
    return lesson(example(name, QUICK | (fields or {})), **options)


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        *((name, {}) for name in LAYOUTS),
        ("parallel", {"layout.side": "left", "start.heading_deg": -8}),
        ("perpendicular", {"start.y": 4.6}),
    ],
)
def test_a_cue_just_inside_its_window_parks_and_one_just_outside_does_not(name, fields):
    given = taught(name, fields)
    assert given.on_time.ending.outcome == "parked"
    assert given.on_time.ending.position_error < 1e-3
    course, bounded = Course(given.problem.scenario, given.manoeuvre, given.options), 0
    for number, cue in enumerate(given.cues, 1):
        for side, limit in ((-1, cue.early), (1, cue.late)):
            assert course.run(number, side * (limit.parks - 1e-3)).ending.outcome == "parked"
            if limit.contact is not None or limit.clear > limit.parks:
                assert course.run(number, side * (limit.parks + 1e-3)).ending.outcome != "parked"
                bounded += 1
            if limit.contact is not None:
                assert course.run(number, side * (limit.clear - 1e-3)).ending.contact is None
                assert course.run(number, side * (limit.clear + 1e-3)).ending.contact is not None
    assert bounded >= 2 * len(given.cues) - 1


@pytest.mark.parametrize(("gap", "outcome"), [(6.99, "parked"), (6.98, "contact")])
def test_the_simulator_confirms_the_gap_of_the_teaching_car(gap, outcome):
    given = taught("parallel", {"clearance": 0, "layout.slot_length": gap, "start.y": 2.3})
    assert math.degrees(given.manoeuvre.angle) == pytest.approx(37.7, abs=0.05)
    assert given.needed_gap == pytest.approx(6.987, abs=5e-4)
    assert given.on_time.ending.outcome == outcome
    if outcome == "contact":
        assert given.on_time.ending.contact.part == "front right corner"
        assert "too short" in given.fault and given.cues[0].late is None


def test_cues_come_earlier_for_a_delay_and_for_a_lag():
    prompt, delayed = taught("parallel", lag=0), taught("parallel", lag=0, delay=0.2)
    lagging = taught("parallel", lag=0.8)
    for cue in (0, 1):
        assert delayed.cues[cue].lead - prompt.cues[cue].lead == pytest.approx(0.5 * 0.2, abs=1e-3)
        assert lagging.cues[cue].lead > prompt.cues[cue].lead + 0.03
    assert lagging.on_time.ending.position_error < 1e-3


def test_a_cue_reads_what_the_driver_would_measure():
    given = taught("parallel")
    first, second, third, fourth = given.cues
    assert first.value == pytest.approx(first.pose.x - 1.2 - 4.0)
    rear_right = given.problem.scenario.car.outlines(second.pose)[0]
    assert second.value == pytest.approx(rear_right[1] + 1.3)
    assert third.value == pytest.approx(third.pose.theta)
    assert fourth.value == pytest.approx(4.0 - fourth.pose.x - 3.7, abs=1e-6)


def test_switching_late_hits_the_kerb_with_the_tail():
    given = taught("parallel", late=0.4)
    contact = given.mistimed.ending.contact
    assert (given.options.cue, given.on_time.ending.outcome) == (2, "parked")
    assert (contact.part, contact.obstacle) == ("rear right corner", "the boundary")


def test_very_slow_steering_makes_the_learner_stop_to_steer():
    given = taught("parallel", {"vehicle.max_steering_rate_deg": 2})
    assert not any(cue.rolls for cue in given.cues)
    assert given.on_time.ending.outcome == "parked"


@pytest.mark.parametrize(
    ("name", "fields", "named"),
    [
        ("contest/best-slot", {}, "goal.slot"),
        ("parallel", {"start.speed": 1}, "start.speed"),
        ("parallel", {"vehicle.steer_at_standstill": False}, "steer_at_standstill"),
        ("parallel", {"vehicle.rear_steering_ratio": 0.2}, "vehicle.rear_steering_ratio: the text"),
        ("parallel", {"vehicle.outline": [[-1, -0.9], [3.6, 0], [-1, 0.9]]}, "outline: the text"),
    ],
)
def test_what_cannot_be_taught_is_refused_by_name(name, fields, named):
    with pytest.raises(ProblemError, match=named):
        taught(name, fields)


def test_a_car_without_reverse_has_no_textbook_manoeuvre():
    with pytest.raises(NoPathFound, match="max_reverse_speed"):
        taught("parallel", {"vehicle.max_reverse_speed": 0})


@pytest.mark.parametrize("name", ["parallel", "perpendicular"])
@pytest.mark.parametrize("x", [-6, 14])
def test_a_cue_at_a_corner_is_worded_in_the_direction_of_travel(name, x):
    given = taught(name, {"start.x": x})
    scenario, cue = given.problem.scenario, given.cues[0]
    corners = scenario.goal.slot.corners[:, 0]
    travel = math.copysign(1, given.manoeuvre.phases[0].length)
    past = travel * (cue.pose.x - scenario.car.rear_overhang - corners.max())
    assert travel == -math.copysign(1, x)
    side, which = "beyond" if past > 0 else "short of", "far" if travel > 0 else "near"
    assert sighting(given, 0, "en") == f"Tail {abs(past):.2f} m {side} the slot's {which} corner"
    assert ("越过" in sighting(given, 0, "zh")) == (past > 0)
