"""Watching a recorded run for a trailer's contact with what stands still."""

from dataclasses import replace

import numpy as np
import shapely

from trajopt.collision.bodies import body_worlds
from trajopt.collision.distance import nearest_edge
from trajopt.collision.owners import owner_name
from trajopt.collision.world import AX, RADIUS, World, build_world
from trajopt.core.geometry import Array, Pose, place
from trajopt.driving.contact import FAR, Contact, trailer_name
from trajopt.driving.runs import Ending, configurations
from trajopt.driving.tuning import FINEST_TEST, INSTANT
from trajopt.motion.proximity import distances
from trajopt.scene.scenario import Scenario


def watch_trailers(scenario: Scenario, rows: Array, ending: Ending) -> tuple[Array, Ending]:
    """Give a run's rows, in `scenario.local`, and its ending, once the trailers are counted.

    A contact ends the rows there.
    """
    worlds = body_worlds(build_world(scenario), scenario.car)
    for body in range(1, len(worlds)) if ending.clearance is not None else ():
        gap, row = _nearest_row(scenario, worlds[body], body, rows, ending.clearance or 0.0)
        ending = replace(ending, clearance=min(gap, ending.clearance or 0.0))
        if gap == 0:
            row[0] = time = max(float(row[0]), INSTANT)
            contact = _describe(scenario, worlds[body], body, row)
            ending = replace(ending, outcome="contact", duration=time, contact=contact)
            rows = np.vstack([rows[rows[:, 0] < time], row])
    return rows, ending


def _nearest_row(
    scenario: Scenario, world: World, body: int, rows: Array, known: float
) -> tuple[float, Array]:
    """Give a body's least distance and the row of it, or 0 and that of its first contact.

    A step is halved while the body moves far enough in it to hide a contact. Distances that are
    well above the `known` least one are not measured.
    """
    car, size = scenario.car, np.abs(scenario.car.bodies[body].outline).sum(axis=1).max()
    while True:
        poses = car.body_poses(configurations(rows))[body]
        gaps = np.append(distances(world, poses, min(FAR, known + car.wheelbase)), np.inf)
        first = int(gaps.argmin())
        moved = np.abs(np.diff(poses, axis=0)) @ (1, 1, size)
        doubt = (gaps[:-2] + gaps[1:-1] <= moved) & (moved > FINEST_TEST * car.wheelbase)
        halved = np.flatnonzero(doubt[:first] if gaps[first] == 0 else doubt)
        if not len(halved):
            return float(gaps[first]), rows[first].copy()
        rows = np.insert(rows, halved + 1, (rows[halved] + rows[halved + 1]) / 2, axis=0)


def _describe(scenario: Scenario, world: World, body: int, row: Array) -> Contact:
    car = scenario.car
    pose = car.body_poses(configurations(row))[body]
    edge = nearest_edge(world, Pose(*pose.tolist()), FAR)[1]
    shape = shapely.Polygon(place(car.bodies[body].outline, pose))
    link = shapely.shortest_line(
        shape, shapely.LineString(world.edges[edge, AX:RADIUS].reshape(2, 2))
    )
    x, y = (shapely.get_coordinates(link)[0] + scenario.local.origin).tolist()
    return Contact(float(row[0]), x, y, trailer_name(car, body), owner_name(scenario, world, edge))
