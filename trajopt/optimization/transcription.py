"""The whole NLP of one round, as `docs/method/formulation.md` states it. Begin reading here."""

import math

import numpy as np

from trajopt.collision.vehicle import edge_distances
from trajopt.collision.world import padded_world
from trajopt.core.geometry import Array
from trajopt.optimization.blocks import Variables
from trajopt.optimization.constraints import CONSTRAINTS
from trajopt.optimization.constraints.mover_lines import clock_trust
from trajopt.optimization.grid import Grid, add_grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.objective import add_objective
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.tuning import LONG_TRIP, RoundSettings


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
    trust = np.tile(grid.settings.trust * np.array(units), (len(placing), 1))
    trust[:, :2] = np.maximum(trust[:, :2], _open_ground(grid)[:, None])
    if grid.ocp.scenario.movers:  # then the time says where the obstacles are
        placing = np.column_stack([placing, np.asarray(grid.clock)])
        trust = np.insert(trust, len(units), clock_trust(grid.ocp, grid.settings), axis=1)
    return placing, trust


def _open_ground(grid: Grid) -> Array:
    """Give how far each knot of a long trip may move (m), because nothing is near it."""
    scenario, states = grid.ocp.scenario, grid.around.states
    most = grid.settings.trust * grid.around.phase_lengths.sum() / LONG_TRIP
    if most < grid.settings.trust * scenario.car.wheelbase or scenario.movers or scenario.zones:
        return np.zeros(len(states))
    placed = states.only(*(channel.name for channel in grid.ocp.model.configuration)).table
    reach = most + scenario.least_clearance
    room = edge_distances(padded_world(scenario), scenario.car, placed, reach).min(axis=0)
    return np.asarray((room - scenario.least_clearance) / math.sqrt(2))
