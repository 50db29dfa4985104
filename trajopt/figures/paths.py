"""The solution on its scene: the trajectory, the search trees and the warm start."""

import math

import numpy as np
import shapely
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.lines import Line2D

from trajopt.core.columns import Columns
from trajopt.core.diagnostics import NO_ARCS
from trajopt.core.geometry import place
from trajopt.core.path import along
from trajopt.figures.faults import failure_poses, mark_failure
from trajopt.figures.primitives import routes
from trajopt.figures.primitives.cars import poses_of
from trajopt.figures.primitives.movers import MoversDrawing
from trajopt.figures.primitives.names import draw_names
from trajopt.figures.primitives.scenery import draw_ends, scene_panels
from trajopt.figures.primitives.style import BLUE, INK, ORANGE
from trajopt.figures.sheet import Drawing, Sheet
from trajopt.figures.signals import CLOSEST
from trajopt.figures.subjects import NothingToDraw, settled_scenario, trajectory_of
from trajopt.motion.given_moves import drive_moves
from trajopt.motion.swept import swept_by_move, swept_by_tyres
from trajopt.result import Result
from trajopt.verification import closest_approach
from trajopt.wording import Message

MOST_ARCS = 4000  # of each tree; more would only blacken the picture


@Drawing
def path(sheet: Sheet, result: Result) -> None:
    """Draw the track, outlines, swept area and least clearance; for a failure, the search."""
    scenario = result.scenario
    if result.trajectory is None and not scenario.moves:
        search.on(sheet, result)
        return
    trajectory = result.trajectory or drive_moves(scenario)  # to show where they go wrong
    poses = poses_of(scenario.car, trajectory)
    swept = shapely.union_all([area for _, area in swept_by_move(scenario.car, trajectory)])
    tracks = swept_by_tyres(scenario.car, trajectory) if scenario.kerbs else None
    closest = closest_approach(scenario, trajectory)
    tightest = None if closest is None else np.array(closest.on_solid)
    panels = scene_panels(sheet, scenario, poses, tightest=tightest)
    for ax in panels:
        draw_ends(sheet, ax, scenario, poses[-1])
        routes.draw_swept_area(sheet, ax, swept)
        if tracks:
            routes.draw_tyre_tracks(sheet, ax, tracks)
            routes.draw_overhang(sheet, ax, scenario.kerbs, swept)
        routes.draw_footprints(ax, scenario.car, trajectory, sheet.say("route.outlines"))
        draw_names(sheet, ax, result.problem, roads=False)
        routes.draw_track(sheet, ax, scenario.car, trajectory)
        if closest is not None:
            label = sheet.say("route.closest", distance=closest.distance)
            ax.plot(*closest.on_solid, label=label, **CLOSEST)
            nearest = [mover for mover in scenario.movers if mover.name == closest.name]
            then = sheet.say("movers.at_time", time=closest.time)
            MoversDrawing(ax, nearest, closest.time, then, faint=True)
    _title(sheet, panels[0], result)


@Drawing
def search(sheet: Sheet, result: Result) -> None:
    """Draw the trees that the planner explored, and its best path or else where it was stopped."""
    scenario, record = settled_scenario(result), result.search
    if scenario.moves:
        raise NothingToDraw(Message("output.result_not_optimized"))
    arcs = NO_ARCS if record is None else record.arcs
    best = record.paths[0] if record is not None and record.paths else None
    route = None if best is None else best.sample(scenario.car.length / 4)
    close_up = best is not None or len(scenario.slots) > 1
    explored = np.vstack([arcs.only("x", "y", "theta").table, failure_poses(result)])
    panels = scene_panels(sheet, scenario, route, close_up, explored=explored)
    for ax in panels:
        draw_ends(sheet, ax, scenario)
        _draw_trees(sheet, ax, arcs, scenario.car.pivot)
        if result.trajectory is None:
            mark_failure(sheet, ax, result)
        if best is not None:
            label = sheet.say("route.search_path")
            routes.draw_path(ax, scenario.car, best, color=INK, zorder=8, label=label)
    _title(sheet, panels[0], result)


@Drawing
def warm_start(sheet: Sheet, result: Result) -> None:
    """Draw the search path that the optimizer began from, against the optimized one."""
    trajectory, scenario, first = trajectory_of(result), settled_scenario(result), result.path
    if first is None or result.status != "verified":
        raise NothingToDraw(Message("output.result_not_optimized"))
    poses = np.vstack([first.sample(scenario.car.length / 4), trajectory.poses])
    before = sheet.say("route.warm_start", length=first.length, changes=first.gear_changes)
    length, changes = result.metrics["length"], result.metrics["gear_changes"]
    after = sheet.say("route.optimized", length=length, changes=changes)
    panels = scene_panels(sheet, scenario, poses)
    for ax in panels:
        draw_ends(sheet, ax, scenario, poses_of(scenario.car, trajectory)[-1])
        routes.draw_path(ax, scenario.car, first, color=INK, dashes=(2, 1.2), label=before)
        ax.plot(trajectory.x, trajectory.y, color=BLUE, zorder=5.5, label=after)
    _title(sheet, panels[0], result)


def _draw_trees(sheet: Sheet, ax: Axes, arcs: Columns, pivot: float) -> None:
    """Draw the rear axle's tracks. The `arcs` are those of the point `pivot` metres ahead."""
    for tree, (name, colour) in enumerate((("start_tree", ORANGE), ("goal_tree", BLUE))):
        if not len(own := arcs[arcs.tree == tree]):
            continue
        label = sheet.say(f"route.{name}")
        if (every := math.ceil(len(own) / MOST_ARCS)) > 1:
            own, label = own[::every], sheet.say("route.thinned", tree=label, every=every)
        alpha = float(np.clip(20 / math.sqrt(len(own)), 0.3, 0.9))
        tracks = along(own, own.curvature, own.length * np.linspace(0, 1, 9)[:, None])
        points = place([(-pivot, 0)], tracks)[..., 0, :].swapaxes(0, 1)
        lines = LineCollection(list(points), color=colour, linewidth=0.35, alpha=alpha)
        ax.add_collection(lines, autolim=False).set_zorder(4)
        sheet.key(Line2D([], [], color=colour, linewidth=0.8, label=label))


def _title(sheet: Sheet, ax: Axes, result: Result) -> None:
    """The problem's name, and the status unless it is the best one."""
    name = result.problem.name or ""
    if result.status != "verified":
        status = sheet.say(
            "obstruction.mark.title" if result.obstruction else f"status.{result.status}"
        )
        name = sheet.say("route.titled", title=name, status=status) if name else status
    sheet.title(ax, name)
