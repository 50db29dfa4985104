"""A motion as a layered DXF drawing, to lay over the drawing of its site."""

import io
import re
from collections.abc import Iterator

import numpy as np
import shapely
from ezdxf import colors, zoom
from ezdxf.filemanagement import new

from trajopt.core.geometry import Array
from trajopt.core.trajectory import Trajectory
from trajopt.figures import site_check
from trajopt.figures.primitives.cars import poses_of
from trajopt.figures.primitives.routes import footprint_rows
from trajopt.figures.primitives.shapes import rings_of
from trajopt.figures.subjects import trajectory_of
from trajopt.motion.swept import swept_by_tyres
from trajopt.problem.units import UNITS
from trajopt.result import Result
from trajopt.vehicles.wheels import wheel_poses
from trajopt.wording import say

ERROR = 1e-4  # of the swept area's outline, in lengths of the car
SWEPT_PATH, STYLE = "swept-path.dxf", "TRAJOPT"
LAYERS = {  # the colour of each
    "swept_area": colors.CYAN,
    "forward": colors.BLUE,
    "reverse": 30,  # orange
    "tyres": colors.GRAY,
    "front_wheels": colors.RED,
    "rear_wheels": colors.MAGENTA,
    "axle": colors.GREEN,
    "outlines": colors.GRAY,
    "tightest": colors.RED,
    "notes": colors.WHITE,
}


def swept_path_dxf(result: Result, units: str | None = None, lang: str = "en") -> bytes:
    """Give a DXF file with the layers and the notes of the sheet, and the wheels' tracks.

    Args:
        units: Of the drawing, such as "mm". By default those of the problem's map, or metres.
        lang: Of the layers' names and the notes.

    Raises:
        NothingToDraw: The result has no trajectory.
    """
    trajectory, unit = trajectory_of(result), UNITS[units or result.problem.drawing_units or "m"]
    drawing = new("R2010", units=unit.dxf_code)
    names = {layer: say(f"cad.{layer}", lang) for layer in LAYERS}
    for layer, colour in LAYERS.items():
        drawing.layers.add(names[layer], color=colour)
    space, drawn = drawing.modelspace(), []
    for layer, points, closed in _lines(result, trajectory):
        drawn.append(points / unit.metres)
        space.add_lwpolyline(drawn[-1], "xy", close=closed, dxfattribs={"layer": names[layer]})
    low, high = np.vstack(drawn).min(axis=0), np.vstack(drawn).max(axis=0)
    height = float((high - low).max()) / 70
    # A big font is what lets AutoCAD show Chinese.
    drawing.styles.add(STYLE, font="txt.shx", dxfattribs={"bigfont": "gbcbig.shx"})

    def write(text: str, at: Array, layer: str) -> None:
        plain = re.sub(r"(?<=%)(?=%)|(?<=\\)(?=[UMum]\+)", " ", text).replace("^", "^ ")  # no codes
        look = {"layer": names[layer], "style": STYLE, "insert": tuple(at)}
        space.add_text(plain, height=height, dxfattribs=look)

    tightest = site_check.tightest_places(result.scenario, trajectory)
    for near, _ in tightest:
        ends = np.array([near.on_car, near.on_solid]) / unit.metres
        space.add_line(tuple(ends[0]), tuple(ends[1]), dxfattribs={"layer": names["tightest"]})
        space.add_circle(tuple(ends[1]), 1.5 * height, dxfattribs={"layer": names["tightest"]})
        write(f"{near.distance:.3f} m", ends[1] + 1.5 * height, "tightest")
    notes = [result.problem.name, *site_check.verdict(result, lang)]
    notes += site_check.measures(result, tightest, lang) + site_check.vehicle_lines(result, lang)
    for note in notes:
        low[1] -= 2 * height
        write(note, low, "notes")
    zoom.center(space, tuple((low + high) / 2), tuple(1.1 * (high - low)))
    text = io.StringIO()
    drawing.write(text)
    return drawing.encode(text.getvalue())


def _lines(result: Result, trajectory: Trajectory) -> Iterator[tuple[str, Array, bool]]:
    """Give the layer and points (n, 2) of each line, and whether it is closed."""
    car, areas = result.scenario.car, site_check.envelopes(result.scenario.car, trajectory, ERROR)
    areas["swept_area"] = shapely.union_all([*areas.values()])
    areas["tyres"] = swept_by_tyres(car, trajectory, ERROR)
    yield from ((layer, ring, True) for layer, area in areas.items() for ring in rings_of(area))
    poses = poses_of(car, trajectory)
    wheels = enumerate(wheel_poses(car, poses))
    tracks = [("front_wheels" if n in (2, 3) else "rear_wheels", at) for n, at in wheels]
    for layer, track in (("axle", poses), *tracks):
        line = shapely.remove_repeated_points(shapely.LineString(track[:, :2]), car.length / 1000)
        yield layer, shapely.get_coordinates(line), False
    for body in car.solids_at(poses[[*footprint_rows(car, trajectory), -1]]):
        for outline in body:
            yield "outlines", outline, True
