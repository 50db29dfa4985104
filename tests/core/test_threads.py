import threading
from contextlib import closing

import pytest

from benchmarks.scenes import scenes
from tests.support.scenes import open_ground, shipped
from trajopt import Problem, ProblemError, solve
from trajopt.core.deadline import Deadline
from trajopt.core.threads import in_turn, side_by_side, using_threads


def test_jobs_overlap_but_their_outcomes_and_effects_keep_their_order():
    second_ran, effects = threading.Event(), []

    def job(number):
        if number:
            second_ran.set()
        assert second_ran.wait(60)
        in_turn(lambda: effects.append((number, threading.current_thread())))
        return number

    with using_threads(2):
        assert list(side_by_side(job, range(3), lambda: None)) == [0, 1, 2]
    assert effects == [(number, threading.current_thread()) for number in range(3)]


def test_an_abandoned_job_stops_and_leaves_the_deadline_unreached():
    deadline, began = Deadline(), threading.Event()

    def job(number):
        if not number:
            return began.wait(60)
        began.set()
        while not deadline.is_over():
            pass
        return False

    with using_threads(2), closing(side_by_side(job, range(2), lambda: None)) as outcomes:
        assert next(outcomes)
    assert not deadline.was_reached


def test_the_answer_and_its_record_are_the_same_for_any_number_of_threads():
    problems = [Problem.from_data(made.data) for made in scenes(5, 2)[1:]]
    for problem in (*problems, shipped("obstacle-course")):
        one, several = (solve(problem, threads=count) for count in (1, 3))
        assert (one.trajectory.poses == several.trajectory.poses).all()
        assert (one.candidates, one.iterations) == (several.candidates, several.iterations)


def test_the_follower_hears_only_from_the_callers_thread():
    heard = set()
    solve(
        shipped("obstacle-course"), threads=3, progress=lambda _: heard.add(threading.get_ident())
    )
    assert heard == {threading.get_ident()}


@pytest.mark.parametrize("threads", [0, -1, 1.5, "2", 65])
def test_a_wrong_number_of_threads_is_refused(threads):
    with pytest.raises(ProblemError, match="threads: give a whole number from 1 to 64"):
        solve(open_ground((10, 0, 0)), threads=threads)
