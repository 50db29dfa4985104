"""`time_limit`, on a clock that ticks each time it is read, so that no test depends on speed."""

import itertools
from types import SimpleNamespace

import pytest

import trajopt
from tests.support.problem_data import LOT, build
from tests.support.scenes import cost_of, shipped, solved
from trajopt.core import deadline
from trajopt.core.deadline import Deadline


@pytest.fixture
def ticking(monkeypatch):
    monkeypatch.setattr(deadline, "time", SimpleNamespace(monotonic=itertools.count().__next__))


def test_a_share_ends_first_and_tells_the_whole(ticking):
    whole = Deadline.after(100)
    share = whole.share(0.05)
    assert not share.is_over() and not whole.was_reached
    assert [share.is_over() for _ in range(5)][-1]
    assert whole.was_reached and not whole.is_over()


def test_every_limit_gives_a_verified_answer_or_says_why_not(ticking):
    whole = solved(shipped("parallel"))
    assert not whole.cut_short
    statuses = set()
    for limit in (round(1.3**power) for power in (0, 6, 12, *range(14, 26))):
        result = trajopt.solve(shipped("parallel", {"time_limit": limit}))
        assert result.cut_short == ("time_limit" in result.message)
        if result.cut_short:
            statuses.add(result.status)
        else:
            assert cost_of(result) == cost_of(whole)
        if result.trajectory is not None:
            assert trajopt.verify(result.problem, result.trajectory).passed
    assert {"unoptimized", "verified"} <= statuses


@pytest.mark.parametrize(
    "planner", ["rrt-star", "rrt", "rrt-connect", "hybrid-astar", "curve-repair"]
)
def test_a_hopeless_search_stops(ticking, planner):
    fields = {"vehicle.max_reverse_speed": 0, "planner": planner, "time_limit": 4}
    problem = shipped("perpendicular", fields)
    result = trajopt.solve(problem)
    assert (result.status, result.cut_short) == ("no_path", True)
    assert result.iterations["search"] < 2_000
    with pytest.raises(trajopt.NoPathFound, match="within time_limit, 4 s"):
        trajopt.plan(problem)


def test_one_limit_covers_a_whole_choice_of_slots(ticking):
    result = trajopt.solve(build(LOT, {"time_limit": 3}))
    outcomes = [entry.outcome for entry in result.ranking]
    assert result.cut_short and outcomes.count("out_of_time") >= 5


def test_a_caller_follows_the_stages_and_the_best_cost():
    seen = []
    result = solved(
        shipped("parallel"), progress=lambda now: seen.append((now.stage, now.best_cost))
    )
    stages, costs = zip(*seen, strict=True)
    assert list(dict.fromkeys(stages)) == ["search", "screen", "refine"]
    assert costs[0] is None and costs[-1] == pytest.approx(cost_of(result), rel=0.02)


def test_a_caller_cancels():
    result = trajopt.solve(
        shipped("parallel"), progress=lambda now: now.stage == "screen" and now.cancel()
    )
    assert result.cut_short and result.message == "cancelled before it had finished"
    assert result.status == "unoptimized"


def test_a_long_solve_shows_its_progress(cli, ticking):
    cli("new", "parallel")
    notes = cli("solve", "parallel.toml", "--no-figures", "--time-limit", 1e5).err
    assert "parallel.toml: comparing manoeuvres, best cost so far" in notes


def test_the_option_sets_the_field(cli):
    cli("new", "parallel")
    assert "time_limit: must be more than 0" in cli("solve", "parallel.toml", "--time-limit", 0).err
