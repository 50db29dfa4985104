"""A motion as a layered DXF drawing, to lay over the drawing of its site."""

import io
from collections.abc import Iterator

import numpy as np
import shapely
from ezdxf import colors, zoom
from ezdxf.filemanagement import new

from trajopt.core.geometry import Array, place
from trajopt.core.trajectory import Trajectory
from trajopt.figures.primitives.cars import poses_of, trailer_wheels, wheels
from trajopt.figures.primitives.routes import footprint_rows, swept_area
from trajopt.figures.subjects import trajectory_of
from trajopt.problem.units import UNITS
from trajopt.result import Result
from trajopt.vehicles.car import Car
from trajopt.wording import say

ERROR = 1e-4  # of the swept area's outline, in lengths of the car
LAYERS = {  # the colour of each
    "swept_area": colors.CYAN,
    "front_wheels": colors.RED,
    "rear_wheels": colors.MAGENTA,
    "axle": colors.GREEN,
    "outlines": colors.GRAY,
}


def swept_path_dxf(result: Result, units: str | None = None, lang: str = "en") -> bytes:
    """Give a DXF file of the swept area, the wheel tracks and the vehicle's outlines.

    Args:
        units: Of the drawing, such as "mm". By default those of the problem's map, or metres.
        lang: Of the layers' names.

    Raises:
        NothingToDraw: The result has no trajectory.
    """
    car, unit = result.scenario.car, UNITS[units or result.problem.drawing_units or "m"]
    drawing = new("R2010", units=unit.dxf_code)
    names = {layer: say(f"cad.{layer}", lang) for layer in LAYERS}
    for layer, colour in LAYERS.items():
        drawing.layers.add(names[layer], color=colour)
    space, drawn = drawing.modelspace(), []
    for layer, points, closed in _lines(car, trajectory_of(result)):
        drawn.append(points / unit.metres)
        space.add_lwpolyline(drawn[-1], "xy", close=closed, dxfattribs={"layer": names[layer]})
    low, high = np.vstack(drawn).min(axis=0), np.vstack(drawn).max(axis=0)
    zoom.center(space, tuple((low + high) / 2), tuple(1.1 * (high - low)))
    text = io.StringIO()
    drawing.write(text)
    return drawing.encode(text.getvalue())


def _lines(car: Car, trajectory: Trajectory) -> Iterator[tuple[str, Array, bool]]:
    """Give the layer and points (n, 2) of each line, and whether it is closed."""
    poses = poses_of(car, trajectory)
    for ring in swept_area(car, poses, ERROR):
        yield "swept_area", ring, True
    centres = wheels(car, 0.0).mean(axis=1)
    rear, front = centres[:2], centres[2:]
    placed = car.body_poses(poses)
    points = [("front_wheels", front, placed[0]), ("axle", np.zeros((1, 2)), placed[0])]
    axles = [rear, *(tyres.mean(axis=1) for tyres in trailer_wheels(car))]
    points += [("rear_wheels", hubs, at) for hubs, at in zip(axles, placed, strict=True)]
    for layer, on_body, at in points:
        for track in place(on_body, at).swapaxes(0, 1):
            line = shapely.remove_repeated_points(shapely.LineString(track), car.length / 1000)
            yield layer, shapely.get_coordinates(line), False
    for body in car.solids_at(poses[[*footprint_rows(car, trajectory), -1]]):
        for outline in body:
            yield "outlines", outline, True
