"""The whole NLP of one round, as `docs/method/formulation.md` states it. Begin reading here."""

import numpy as np

from trajopt.core.geometry import Array
from trajopt.optimization.blocks import Variables
from trajopt.optimization.constraints import CONSTRAINTS
from trajopt.optimization.constraints.mover_lines import clock_trust
from trajopt.optimization.grid import Grid, add_grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.objective import add_objective
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.tuning import RoundSettings


def build_nlp(
    ocp: OptimalControlProblem,
    guess: Iterate,
    settings: RoundSettings,
    cost_scale: float,
    penalty: float | None = None,
) -> tuple[Nlp, Grid]:
    """Transcribe the problem by multiple shooting, about a guess. The grid names the variables.

    `cost_scale` is about the motion's cost. With a `penalty`, obstacles may be entered at a cost.
    """
    nlp = Nlp()
    grid = add_grid(nlp, ocp, guess, settings, penalty)
    placing, trust = trust_region(grid)
    nlp.bound(placing, nlp.guess[placing] - trust, nlp.guess[placing] + trust)
    for constraint in CONSTRAINTS.values():
        constraint.add(nlp, grid)
    add_objective(nlp, grid, cost_scale)
    return nlp, grid


def trust_region(grid: Grid) -> tuple[Variables, Array]:
    """Give the variables that place the vehicle at each knot, and how far each may move."""
    model = grid.ocp.model
    units = [model.wheelbase if channel.scales_with_size else 1 for channel in model.configuration]
    placing = grid.states.only(*(channel.name for channel in model.configuration)).table
    trust = grid.settings.trust * np.array(units)
    if grid.ocp.scenario.movers:  # then the time says where the obstacles are
        placing = np.column_stack([placing, np.asarray(grid.clock)])
        trust = np.append(trust, clock_trust(grid.ocp, grid.settings))
    return placing, trust
