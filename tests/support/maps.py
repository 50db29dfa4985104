"""One scene written in each map format, and problems that name a map."""

import math
from dataclasses import dataclass

import ezdxf
import numpy as np
import shapely
import tomli_w
from PIL import Image

from trajopt.core.geometry import place
from trajopt.files.problems import load_with_notes

CART = {
    **{"wheelbase": 0.65, "front_overhang": 0.17, "rear_overhang": 0.16, "width": 0.75},
    **{"turning_radius": 1.6, "turning_radius_at": "rear-axle", "max_steering_rate_deg": 45},
    **{"max_speed": 1.5, "max_acceleration": 1.0},
}
LORRY = {
    **{"wheelbase": 6.5, "front_overhang": 1.5, "rear_overhang": 4.0, "width": 2.5},
    **{"max_steering_deg": 40, "max_steering_rate_deg": 25, "max_speed": 3, "max_acceleration": 1},
}
ROS_ROUTES = {"depot": ((2, 2, 0), (25.1, 3, 90)), "warehouse": ((2, -20, 90), (-5.4, 21.5, -90))}
LOADING_BAY = "maps/ZAM_Loading_Bay-1_1_T.xml"

CELL, SIZE = 0.05, (12, 8)
WALLS = [(0, 0, 12, 0.2), (0, 7.8, 12, 8), (0, 0, 0.2, 8), (11.8, 0, 12, 8)]
BLOCKS = [*WALLS, (4, 0, 5, 4), (8, 4.5, 8.5, 8)]
ENDS = ((1.5, 2, 90), (10.3, 5.5, 60))


def pose(x, y, heading_deg):
    return {"x": float(x), "y": float(y), "heading_deg": float(heading_deg)}


def write_problem(folder, table, start=(-50, -50, 0), goal=(-45, -50, 0), **more):
    """Write `site.toml`, whose `[map]` is `table`. An end of `None` is left out."""
    ends = {name: pose(*end) for name, end in (("start", start), ("goal", goal)) if end}
    data = {"vehicle": CART, **ends, **more, "map": {**table, "file": str(table["file"])}}
    (folder / "site.toml").write_text(tomli_w.dumps(data), encoding="utf-8")
    return folder / "site.toml"


def loaded(*arguments, **more):
    """Give the problem of `write_problem`, and its notes as one text."""
    problem, notes = load_with_notes(write_problem(*arguments, **more))
    return problem, "\n".join(map(": ".join, notes))


def ground_of(tables):
    """Give all that some `[[obstacles]]` cover."""

    def shape(table):
        if table["kind"] == "circle":
            return shapely.Point(table["x"], table["y"]).buffer(table["radius"], quad_segs=256)
        if table["kind"] == "polyline":
            return shapely.LineString(table["points"])
        return shapely.Polygon(table["points"], table.get("holes"))

    return shapely.union_all([shape(table) for table in tables])


def write_ros(folder, pixels, image="map.png", **fields):
    Image.fromarray(np.asarray(pixels, np.uint8)).save(folder / image)
    usual = {"image": image, "resolution": 1, "origin": [0, 0, 0], "negate": 0}
    lines = usual | {"occupied_thresh": 0.65, "free_thresh": 0.25} | fields
    text = "".join(f"{name}: {value}\n" for name, value in lines.items())
    (folder / "map.yaml").write_text(text, encoding="utf-8")
    return {"file": folder / "map.yaml"}


def xml(tag, *inside, **values):
    inner = "".join([*inside, *(f"<{name}>{value}</{name}>" for name, value in values.items())])
    return f"<{tag}>{inner}</{tag.split()[0]}>\n"


def state(tag, x, y, theta, step=0, **exact):
    values = {"orientation": theta, "time": step, **exact}
    exacts = (xml(name, exact=value) for name, value in values.items())
    return xml(tag, xml("position", xml("point", x=x, y=y)), *exacts)


def write_commonroad(folder, *elements):
    text = xml('commonRoad timeStepSize="0.5" commonRoadVersion="2020a"', *elements)
    (folder / "map.xml").write_text(text, encoding="utf-8")
    return {"file": folder / "map.xml"}


@dataclass(frozen=True)
class Placing:
    """The scene of `BLOCKS`, mirrored in x = 6 and then with its corner at `corner`."""

    mirrored: bool = False
    corner: tuple[float, float, float] = (0.0, 0.0, 0.0)

    def points(self, points):
        points = np.array(points, float)
        return place(points * (-1, 1) + (SIZE[0], 0) if self.mirrored else points, self.corner)

    @property
    def outlines(self):
        return [self.points(shapely.box(*block).exterior.coords[:-1]) for block in BLOCKS]

    @property
    def ends(self):
        turn = math.degrees(self.corner[2])
        return [
            (*self.points([(x, y)])[0], turn + (180 - heading if self.mirrored else heading))
            for x, y, heading in ENDS
        ]

    @property
    def pixels(self):
        pixels = np.full((round(SIZE[1] / CELL), round(SIZE[0] / CELL)), 254, np.uint8)
        for left, bottom, right, top in np.round(np.array(BLOCKS) / CELL).astype(int):
            pixels[bottom:top, left:right] = 0
        return pixels[::-1, :: -1 if self.mirrored else 1]

    def ros(self, folder):
        return write_ros(folder, self.pixels, "map.pgm", resolution=CELL, origin=list(self.corner))

    def image(self, folder):
        Image.fromarray(self.pixels).convert("RGB").save(folder / "plan.png")
        where = {"origin": self.corner[:2], "rotation_deg": math.degrees(self.corner[2])}
        return {"file": folder / "plan.png", "width": SIZE[0], **where}

    def dxf(self, folder, units=6, per_metre=1):
        drawing = ezdxf.new(units=units)
        for outline in self.outlines:
            drawing.modelspace().add_lwpolyline(outline * per_metre, close=True)
        drawing.saveas(folder / "map.dxf")
        return {"file": folder / "map.dxf"}

    def dxf_in_mm(self, folder):
        return self.dxf(folder, 4, 1000)

    def commonroad(self, folder):
        polygons = (xml("polygon", *(xml("point", x=x, y=y) for x, y in o)) for o in self.outlines)
        return write_commonroad(
            folder,
            *(
                xml(f'staticObstacle id="{n}"', xml("shape", shape), state("initialState", 0, 0, 0))
                for n, shape in enumerate(polygons)
            ),
        )


FORMS = ("ros", "image", "dxf", "dxf_in_mm", "commonroad")
PLACINGS = {
    "plain": Placing(),
    "mirrored": Placing(mirrored=True),
    "rotated": Placing(corner=(3.0, -2.0, 2.0)),
    "survey": Placing(corner=(38_500_000.0, 4_400_000.0, 0.4)),
}
