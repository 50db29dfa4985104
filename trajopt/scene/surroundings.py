"""The solids and the boundary as exact shapes, for questions about a car that stands still."""

import numpy as np
import shapely

from trajopt.geometry import Array, Pose
from trajopt.scene.scenario import Scenario, Solid


class Surroundings:
    """Shapes are measured from the start, because a scene's own coordinates may reach 1e10."""

    def __init__(self, scenario: Scenario) -> None:
        self.car = scenario.car
        self.origin: Array = np.array(scenario.start[:2])
        self.names = [solid.name for solid in scenario.solids]
        shapes = [self._core(solid) for solid in scenario.solids]
        radii = [solid.radius for solid in scenario.solids]
        self.ground: shapely.Polygon | None = None
        if scenario.boundary is not None:
            self.ground = shapely.Polygon(scenario.boundary - self.origin)
            shapely.prepare(self.ground)
            self.names.append("the boundary")
            shapes.append(self.ground.exterior)
            radii.append(0.0)
        self.radii: Array = np.array(radii)
        self.tree = shapely.STRtree(shapes)

    def body(self, pose: Pose) -> shapely.Polygon:
        x, y = pose[:2] - self.origin
        return shapely.Polygon(self.car.outlines((x, y, pose.theta)))

    def nearest(self, body: shapely.Polygon, within: float) -> tuple[str, float] | None:
        """The name of the nearest thing and the gap to it, if that may be `within` or less."""
        near = np.sort(self.tree.query(body, "dwithin", within + self.radii.max(initial=0)))
        if not len(near):
            return None
        gaps = shapely.distance(body, self.tree.geometries[near]) - self.radii[near]
        return self.names[near[gaps.argmin()]], float(gaps.min())

    def _core(self, solid: Solid) -> shapely.Geometry:
        points = solid.points - self.origin
        if len(points) == 1:
            return shapely.Point(points[0])
        return shapely.Polygon(points) if solid.closed else shapely.LineString(points)
