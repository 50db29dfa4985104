"""The constraints of the NLP. A new one is a module here, and an entry in `CONSTRAINTS`."""

from collections.abc import Callable
from typing import NamedTuple

from trajopt.optimization.constraints import (
    cornering,
    dynamics,
    ends,
    hitches,
    lanes,
    limits,
    movers,
    obstacles,
    own,
    pauses,
    waypoints,
    zones,
)
from trajopt.optimization.grid import Grid
from trajopt.optimization.iterate import Iterate
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem
from trajopt.optimization.tuning import RoundSettings


class Constraint(NamedTuple):
    """`add` puts the constraint into one round's NLP, or does nothing if the problem lacks it.

    An NLP may see only the part of a constraint that is near the last iterate. Then `is_met` tells
    whether a new iterate obeys all of it.
    """

    add: Callable[[Nlp, Grid], None]
    is_met: Callable[[OptimalControlProblem, Iterate, RoundSettings], bool] | None = None


CONSTRAINTS = {
    "dynamics": Constraint(dynamics.add),
    "limits": Constraint(limits.add),
    "hitches": Constraint(hitches.add),
    "ends": Constraint(ends.add),  # after the limits, whose bounds it replaces
    "waypoints": Constraint(waypoints.add),
    "pauses": Constraint(pauses.add),
    "cornering": Constraint(cornering.add),
    "obstacles": Constraint(obstacles.add, obstacles.is_met),
    "movers": Constraint(movers.add, movers.is_met),
    "lanes": Constraint(lanes.add),
    "zones": Constraint(zones.add),
    "own": Constraint(own.add, own.is_met),
}
