"""From the joins of the trees to a few different manoeuvres, each as an array of nodes."""

import numpy as np

from trajopt.core.geometry import Array
from trajopt.planning.lattice.best_first import FROM_START, Lattice, branch
from trajopt.planning.lattice.train.joining import Joins, follow
from trajopt.planning.lattice.train.rig import Rig

MOST_MANOEUVRES = 8
PER_GEARS = 8  # joins that are looked at, of those with the same gears
ALIKE = 0.4  # overall lengths; paths in the same gears that stay this close are one manoeuvre


def best_manoeuvres(rig: Rig, joins: Joins, lattice: Lattice) -> list[np.ndarray]:
    """Give the cheapest that differ in their gears, or in where they go, without their start."""
    found = joins.found[: joins.size[0]]
    found = found[np.argsort(found["cost"], kind="stable")]
    gears, chosen = found[["gear_changes", "first_gear"]], set()
    for kind in np.unique(gears):
        same = np.flatnonzero(gears == kind)
        ranks = np.geomspace(1, len(same), PER_GEARS).astype(int) - 1
        chosen |= {*same[ranks], same[found["jump"][same].argmin()]}
    kept: list[tuple[int, Array, np.ndarray]] = []
    for index in sorted(chosen):
        steps = _steps(rig, joins, lattice, found["leader"][index], found["follower"][index])[1:]
        if not len(steps):
            continue
        driven = np.cumsum(np.abs(steps["length"]))
        shape = np.interp(np.linspace(0, driven[-1], 9), driven, steps["x"] + 1j * steps["y"])
        others = (other for k, other, _ in kept if gears[k] == gears[index])
        if all(np.abs(other - shape).max() > ALIKE * rig.size for other in others):
            kept.append((index, shape, steps))
        if len(kept) == MOST_MANOEUVRES:
            break
    return [steps for _, _, steps in kept]


def _steps(rig: Rig, joins: Joins, lattice: Lattice, leader: int, follower: int) -> np.ndarray:
    """Give the nodes from the start to the goal, over one join."""
    last, reached = follow(rig, joins, lattice.nodes, leader, follower)
    onward = _retraced(branch(lattice, reached))[1:]
    steps = np.concatenate([branch(lattice, leader), joins.steps[1 : last + 1], onward])
    return steps if lattice.nodes["tree"][leader] == FROM_START else _retraced(steps)


def _retraced(steps: np.ndarray) -> np.ndarray:
    """Give the same steps, driven the other way. In both, the first has no arc of its own."""
    back = steps[::-1].copy()
    back["length"][1:], back["curvature"][1:] = -steps["length"][:0:-1], steps["curvature"][:0:-1]
    return back
