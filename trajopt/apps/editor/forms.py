"""The page's forms, made from the models of a problem file's tables."""

from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from trajopt.costs import PRESETS, TERMS
from trajopt.problem.car_park import Aisle, CarPark, Row
from trajopt.problem.datasheet import Vehicle
from trajopt.problem.layouts import Layout
from trajopt.problem.moves import MoveTable
from trajopt.problem.named_vehicles import NAMES
from trajopt.problem.obstacles import BoxObstacle, Circle, Polygon, Polyline, Repeat
from trajopt.problem.overrides import DEFAULT_COST
from trajopt.problem.problem import Problem
from trajopt.problem.start_goal import GoalPose, GoalRegion, GoalSlot, Start
from trajopt.problem.traffic import Traffic
from trajopt.problem.trailers import TrailerSheet
from trajopt.problem.waypoints import Via
from trajopt.problem.zones import ZoneTable

MODELS: dict[str, type[BaseModel]] = {
    "vehicle": Vehicle,
    "layout": Layout,
    "car_park": CarPark,
    "start": Start,
    "goal_pose": GoalPose,
    "goal_slot": GoalSlot,
    "goal_region": GoalRegion,
    "box": BoxObstacle,
    "circle": Circle,
    "polygon": Polygon,
    "polyline": Polyline,
    "zones": ZoneTable,
    "waypoints": Via,
    "trailers": TrailerSheet,
    "repeat": Repeat,
    "moves": MoveTable,
    "rows": Row,
    "lanes": Aisle,
    "traffic": Traffic,
    "settings": Problem,
}
_ELSEWHERE = {  # fields that have a form or a tool of their own, or that only the file can change
    "settings": {
        *MODELS,
        "goal",
        "obstacles",
        "boundary",
        "cost",
        "search",
        "optimizer",
        "parameters",
    },
    "vehicle": {"trailers"},
    "traffic": {"events"},
    "car_park": {"rows", "lanes"},
    **{shape: {"kind", "source", "repeat"} for shape in ("box", "circle", "polygon", "polyline")},
}
_LAST = (
    "name",
    "motion",
    "vanishes",
    "outline",
    "holes",
    "speed",
    "hitch_deg",
    "earliest",
    "latest",
)


def forms() -> dict[str, list[dict[str, Any]]]:
    """Give the fields of each form: a name, a default, and the choices if there are only a few."""
    made = {
        form: [
            {
                "name": name,
                "default": None if info.is_required() or info.default == () else info.default,
                "choices": _choices(info.annotation),
            }
            for name, info in sorted(model.model_fields.items(), key=lambda f: f[0] in _LAST)
            if name not in _ELSEWHERE.get(form, ())
        ]
        for form, model in MODELS.items()
    }
    made["vehicle"][0]["choices"] = list(NAMES)
    made["preset"] = [{"name": "cost", "default": DEFAULT_COST, "choices": list(PRESETS)}]
    made["cost"] = [{"name": term, "default": 0, "choices": []} for term in TERMS]
    made["boundary"] = [{"name": "boundary", "default": None, "choices": []}]
    return made


def _choices(kind: Any) -> list[Any]:
    if kind is bool:
        return [True, False]
    if get_origin(kind) is Literal:
        return list(get_args(kind))
    members = [member for member in get_args(kind) if member is not type(None)]
    return _choices(members[0]) if len(members) == 1 else []
