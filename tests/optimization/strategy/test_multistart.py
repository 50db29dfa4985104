import pytest

import trajopt
from tests.support.scenes import cost_of, open_ground, shipped, solved
from trajopt.core.path import Path, Segment
from trajopt.costs import Cost
from trajopt.optimization import optimize_manoeuvres, tuning
from trajopt.optimization.strategy.trust_region import TrustRegion


def optimized(problem, path, accept=lambda trajectory: True):
    return optimize_manoeuvres(problem.scenario, Cost(problem.weights), problem, [path], accept)


def chosen(outcome):
    return next(candidate for candidate in outcome.candidates if candidate.outcome == "chosen")


def test_a_needless_phase_is_dropped():
    problem = open_ground((10, 0, 0), cost="min-time")
    overshoot = Path(problem.scenario.start, (Segment(12, 0), Segment(-2, 0)))
    assert chosen(optimized(problem, overshoot)).gears == "F"


def test_a_phase_is_added_where_the_car_would_wait_for_its_wheels():
    problem = open_ground((5.5, 5.5, 90), cost="min-time", vehicle={"max_steering_rate_deg": 12})
    arc = trajopt.plan(problem.with_fields({"planner": "reeds-shepp"}))
    plain = chosen(optimized(problem.with_fields({"effort": "quick"}), arc))
    varied = chosen(optimized(problem, arc))
    assert (plain.gears, "phase added" in varied.origin) == ("F", True)
    assert varied.refined_cost < 0.99 * plain.refined_cost


def test_a_warm_start_through_an_obstacle_is_pushed_clear():
    post = {"kind": "circle", "x": 12, "y": -0.3, "radius": 0.5}
    problem = open_ground((24, 0, 0), obstacles=[post])
    trajectory = trajopt.optimize(problem, Path(problem.scenario.start, (Segment(24, 0),)))
    assert trajopt.verify(problem, trajectory).passed


def test_nothing_is_chosen_that_the_verifier_rejects():
    problem = shipped("parallel", {"effort": "quick"})
    outcome = optimized(problem, trajopt.plan(problem), accept=lambda trajectory: False)
    assert outcome.trajectory is None
    assert "the verifier rejected" in outcome.failure


def test_more_effort_tries_more_and_costs_no_more():
    efforts = ("quick", "normal", "thorough")
    problem = shipped("perpendicular", {"cost": "careful", "goal.centred": False})
    quick, normal, thorough = (solved(problem.with_fields({"effort": e})) for e in efforts)
    assert len(quick.candidates) < len(normal.candidates)
    # Where `thorough` finds nothing cheaper, its result lists the candidates of `normal`.
    assert 2 * normal.iterations["optimize"] < thorough.iterations["optimize"]
    assert cost_of(thorough) <= cost_of(normal) == pytest.approx(cost_of(thorough), rel=0.02)


def test_a_promising_path_gets_a_second_try_if_its_screening_fails(monkeypatch):
    problem, minimize = open_ground((10, 0, 0), cost="min-time"), TrustRegion.minimize

    def only_with_care(self, guess, settings, **options):
        is_hasty = not options["persist"] and settings.trust == tuning.SCREEN.trust
        return None if is_hasty else minimize(self, guess, settings, **options)

    monkeypatch.setattr(TrustRegion, "minimize", only_with_care)
    outcome = optimized(problem, Path(problem.scenario.start, (Segment(10, 0),)))
    screened = {c.origin for c in outcome.candidates if c.screened_cost is not None}
    assert screened == {"search"} and len(outcome.candidates) > 1
    assert chosen(outcome).screened_cost != chosen(outcome).refined_cost  # so it was no rescue
