"""The constraints of the NLP. A new one is a module here, and an entry in `CONSTRAINTS`."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from trajopt.core.equation import Equation
from trajopt.optimization.constraints import (
    cornering,
    dynamics,
    ends,
    folding,
    hitches,
    kerbs,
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
    """`add` puts the constraint into one round's NLP, and `equations` state it for the report.

    Both do nothing if the problem lacks the constraint. An NLP may see only the part of one that
    is near the last iterate. Then `breach` names the rule if a new iterate breaks the rest of it.
    """

    add: Callable[[Nlp, Grid], None]
    equations: Callable[[OptimalControlProblem], Iterable[Equation]]
    breach: Callable[[OptimalControlProblem, Iterate, RoundSettings], str] | None = None


CONSTRAINTS = {
    "dynamics": Constraint(dynamics.add, dynamics.equations),
    "limits": Constraint(limits.add, limits.equations),
    "hitches": Constraint(hitches.add, hitches.equations),
    "folding": Constraint(folding.add, folding.equations, folding.breach),
    "ends": Constraint(ends.add, ends.equations),  # after the limits, whose bounds it replaces
    "waypoints": Constraint(waypoints.add, waypoints.equations),
    "pauses": Constraint(pauses.add, pauses.equations),
    "cornering": Constraint(cornering.add, cornering.equations),
    "obstacles": Constraint(obstacles.add, obstacles.equations, obstacles.breach),
    "kerbs": Constraint(kerbs.add, kerbs.equations, kerbs.breach),
    "movers": Constraint(movers.add, movers.equations, movers.breach),
    "lanes": Constraint(lanes.add, lanes.equations),
    "zones": Constraint(zones.add, zones.equations, zones.breach),
    "own": Constraint(own.add, lambda ocp: (), own.breach),  # a result keeps these as `formulas`
}
