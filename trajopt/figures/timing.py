"""A solution among obstacles that move: snapshots, and the distance-time diagram."""

import math
from collections.abc import Sequence

import numpy as np
import scipy
from matplotlib.patches import Patch

from trajopt.collision.movers import gap_table, padded_movers, vehicle_shapes
from trajopt.core.geometry import Array
from trajopt.core.trajectory import Trajectory
from trajopt.figures.primitives import routes
from trajopt.figures.primitives.cars import CarDrawing, poses_of
from trajopt.figures.primitives.movers import EDGE, MoversDrawing
from trajopt.figures.primitives.notes import AROUND, ON_THE_POINT
from trajopt.figures.primitives.scenery import draw_scene
from trajopt.figures.primitives.shapes import tint
from trajopt.figures.primitives.style import FORWARD, PURPLE, REVERSE, SKY
from trajopt.figures.primitives.views import whole_view
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.subjects import NothingToDraw, settled_scenario, trajectory_of
from trajopt.motion import swept
from trajopt.planning.timed.retiming import sampled
from trajopt.quantities import speed_text
from trajopt.result import Result
from trajopt.wording import Message, bad_input

SNAPSHOTS, MOST_SNAPSHOTS = 6, 24
CELLS = 300  # along each axis of the diagram
MOST_NAMES = 8  # of movers in the diagram
AFTERWARD = 1.15  # durations that the diagram shows


def snapshots_at(times: Sequence[float] = ()) -> Drawing:
    """Give the figure of snapshots at these `times` (s); by default, evenly spaced ones.

    Raises:
        ProblemError: There are too many times, or one is negative or no number.
    """
    if len(times) > MOST_SNAPSHOTS or not all(0 <= time < math.inf for time in times):
        raise bad_input("output.too_many_times", "times", limit=MOST_SNAPSHOTS)

    def snapshots(sheet: Sheet, result: Result) -> None:
        """Draw the car and the moving obstacles at several times, one panel for each."""
        trajectory = trajectory_of(result) if times else _among_movers(result)
        scenario = settled_scenario(result)
        car, poses = scenario.car, poses_of(scenario.car, trajectory)
        shown = np.array(times) if times else np.linspace(0, trajectory.duration, SNAPSHOTS)
        view, rows = whole_view(scenario, poses).shaped(0.25, 1.0), sampled(trajectory, shown)
        columns = 1 if len(shown) == 1 or (sheet.narrow and view.aspect < 0.5) else 2
        panels = sheet.panels(math.ceil(len(shown) / columns), columns, view.aspect)
        for ax, time, pose, row in zip(
            panels, shown, poses_of(car, rows), range(len(shown)), strict=False
        ):
            draw_scene(sheet, ax, scenario, view)
            ax.set(xticks=[], yticks=[], xlabel="", ylabel="")
            routes.draw_track(sheet, ax, car, trajectory)
            CarDrawing(ax, car, pose, rows.delta[row], SKY, sheet.say("movers.car"), zorder=7.5)
            MoversDrawing(ax, scenario.movers, time, sheet.say("movers.mover"))
            speed = speed_text(car, abs(rows.v[row]), ".1f")
            ax.set_title(sheet.say("movers.moment", time=time, speed=speed))
        for ax in panels[len(shown) :]:
            ax.set_axis_off()

    return Drawing(snapshots)


@Drawing
def distance_time(sheet: Sheet, result: Result) -> None:
    """Draw the distance driven against time, and when each part of that path is blocked."""
    trajectory, scenario = _among_movers(result), result.scenario
    driven = _driven(trajectory)
    if not driven[-1]:
        raise NothingToDraw(Message("output.no_motion"))
    distances = np.linspace(0, driven[-1], CELLS)
    times = np.linspace(0, AFTERWARD * trajectory.duration, CELLS)
    shapes = vehicle_shapes(
        scenario, sampled(trajectory, np.interp(distances, driven, trajectory.t))
    )
    [ax] = sheet.panels(1, aspect=0.75 if sheet.narrow else 0.45)
    least, named, reach = (
        np.full((CELLS, CELLS), np.inf),
        0,
        scenario.clearance + scenario.car.width,
    )
    given = {obstacle.name for obstacle in result.problem.obstacles}
    for mover in padded_movers(scenario):
        spare = gap_table([mover], shapes, times, reach).T - scenario.clearance
        least = np.minimum(least, spare)
        if mover.name in given and spare.min() < 0 and (named := named + 1) <= MOST_NAMES:
            depth = scipy.ndimage.distance_transform_edt(np.pad(spare < 0, 1))[1:-1, 1:-1]
            row, column = np.unravel_index(depth.argmax(), depth.shape)
            sheet.note(
                ax,
                mover.name,
                (times[column], distances[row]),
                [*ON_THE_POINT, *AROUND],
                parse_math=False,
            )
    fill = tint(PURPLE, 0.45)
    if least.min() < 0:
        ax.contourf(times, distances, least, [least.min() - 1, 0], colors=[fill])
        ax.contour(times, distances, least, [0], colors=[EDGE], linewidths=0.6)
        sheet.key(Patch(facecolor=fill, edgecolor=EDGE, label=sheet.say("movers.blocked")))
    for gear, rows in swept.legs(scenario.car, trajectory):
        name = sheet.say("gear.forward" if gear > 0 else "gear.reverse")
        ax.plot(trajectory.t[rows], driven[rows], label=name, **(FORWARD if gear > 0 else REVERSE))
    ax.set(xlabel=sheet.label("signal.t"), ylabel=sheet.label("movers.driven"))
    ax.set(xlim=(0, times[-1]), ylim=(-0.02 * driven[-1], 1.02 * driven[-1]))


def _among_movers(result: Result) -> Trajectory:
    if not result.scenario.movers:
        raise NothingToDraw(Message("output.no_movers"))
    return trajectory_of(result)


def _driven(trajectory: Trajectory) -> Array:
    steps = np.hypot(np.diff(trajectory.x), np.diff(trajectory.y))
    return np.append(0.0, np.cumsum(steps))
