"""The pause at each change of gear: a stage at rest, which lasts `gear_change_time`."""

from collections.abc import Iterator

import numpy as np

from trajopt.core.equation import Equation
from trajopt.optimization.grid import Grid
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.ocp import OptimalControlProblem


def equations(ocp: OptimalControlProblem) -> Iterator[Equation]:
    if ocp.scenario.car.gear_change_time and len(ocp.scenario.car.speed_limits) == 2:
        when = r"t_i \le t \le t_i + T_\mathrm{g}, \quad i = 1, \dots, N_\mathrm{g}"
        yield Equation("gear_pause", (rf"v(t) = 0, \qquad {when}",))


def add(nlp: Nlp, grid: Grid) -> None:
    """The limits already hold the speed at 0, and the wheels too if the car must roll to steer."""
    around = grid.around
    paused = np.flatnonzero(around.paused)
    if not len(paused):
        return
    share = (around.seconds / np.bincount(around.stage, around.seconds)[around.stage])[paused]
    duration = grid.ocp.scenario.car.gear_change_time * share / grid.share[paused]
    nlp.rebound(grid.duration[paused], duration, duration)
    if grid.ocp.continuous:
        nlp.rebound(grid.states.a[np.append(paused, paused + 1)], 0, 0)
    nlp.rebound((grid.controls.jerk if grid.ocp.continuous else grid.controls.a)[paused], 0, 0)
