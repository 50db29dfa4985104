import numpy as np
import pytest

from tests.support.scenes import open_ground, wall
from trajopt.core.path import Path, Segment
from trajopt.costs import Cost
from trajopt.optimization import tuning
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.strategy.gear_variants import gear_variants, without_shortest
from trajopt.optimization.strategy.trust_region import TrustRegion
from trajopt.optimization.warm_start import from_path


def begun(segments, **fields):
    """An optimizer for driving to the end of the segments, and they as its guess."""
    path = Path(open_ground((9, 0, 0)).scenario.start, tuple(Segment(*s) for s in segments))
    problem = open_ground((*path.end[:2], np.degrees(path.end.theta)), cost="min-time", **fields)
    ocp = OptimalControlProblem(problem.scenario.local, Cost(problem.weights), 500)
    return TrustRegion(ocp, 15.0), from_path(ocp.scenario, ocp.cost_model, path)


def test_a_penalty_removes_a_phase_only_where_there_is_room_to_do_without():
    segments = [(3, 0.15), (-3, -0.15), (6, 0.15)]
    optimizer, guess = begun([*segments, (9, 0)])
    assert without_shortest(optimizer, tuning.SCREEN, guess, [1]).gears == "F"
    optimizer, guess = begun(segments, obstacles=[wall([7.6, -9], [7.6, 20])])
    assert without_shortest(optimizer, tuning.SCREEN, guess, [1]) is None


def test_the_pair_that_is_cut_from_a_shuffle_is_the_one_that_gains_nothing():
    useful, retraced = [(1, 0.15), (-1, -0.15)], [(0.7, 0.15), (-0.7, 0.15)]
    optimizer, guess = begun([*useful, *useful, *retraced, *useful])
    origin, make = next(gear_variants(optimizer, tuning.SCREEN, guess, ""))
    cut = make()
    assert (origin, cut.gears) == ("two phases removed", "FRFRFR")
    assert cut.phase_lengths == pytest.approx(1, abs=0.05)
