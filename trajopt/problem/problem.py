"""A problem as users write it: a scene, a cost and the settings of the algorithms."""

import math
from collections.abc import Mapping
from functools import cached_property
from numbers import Real
from typing import Annotated, Any, Self

from pydantic import (
    BeforeValidator,
    Field,
    ModelWrapValidatorHandler,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    model_validator,
)

from trajopt.costs import PRESETS, TERMS, ZONE_PENALTY
from trajopt.errors import ProblemError
from trajopt.problem.car_park import CarPark
from trajopt.problem.datasheet import Vehicle
from trajopt.problem.layouts import Layout
from trajopt.problem.messages import explain
from trajopt.problem.obstacles import OBSTACLE_KINDS
from trajopt.problem.overrides import DEFAULT_COST, set_fields
from trajopt.problem.parameters import Formulas, evaluated, named_in_full, with_formulas
from trajopt.problem.planners import planners_for, refusal
from trajopt.problem.resolve import Description, resolve, sketch
from trajopt.problem.schema import ANY, MAX_WEIGHT, FieldError, Number, Schema, suggest
from trajopt.problem.settings import Settings
from trajopt.problem.start_goal import GOAL_FORMS, GoalSlot
from trajopt.problem.traffic import Traffic
from trajopt.scene.goals import PoseGoal, SlotChoice
from trajopt.scene.scenario import Scenario
from trajopt.wording import bad_input, bad_value

_STORED = "stored"
TIME_SHARE = 0.01  # of the largest weight: the price on time in a table that names none

_TABLES: dict[str, type[Schema]] = {
    "vehicle": Vehicle,
    "layout": Layout,
    "car_park": CarPark,
    "goal": GoalSlot,
    "traffic": Traffic,
}


def _well_posed(cost: object) -> str | dict[str, float]:
    """A preset's name, or weights that put a price on time.

    If time is free, driving more slowly lowers or keeps every other term, so no optimum exists.
    """
    if isinstance(cost, str):
        if cost not in PRESETS:
            raise bad_value("problem.unknown_preset", cost=repr(cost), hint=suggest(cost, PRESETS))
        return cost
    if not isinstance(cost, Mapping):
        raise bad_value("problem.cost_form")
    for term, weight in cost.items():
        if term not in TERMS:
            raise FieldError(str(term), "problem.unknown_term", hint=suggest(str(term), TERMS))
        is_number = isinstance(weight, Real) and not isinstance(weight, bool)
        if not is_number or not 0 <= weight <= MAX_WEIGHT:
            raise FieldError(term, "problem.weight_range", limit=MAX_WEIGHT, weight=repr(weight))
    if not any(cost.values()):
        raise bad_value("problem.no_weight")
    weights = {"time": TIME_SHARE * max(cost.values()), **cost}
    if weights["time"] == 0:
        raise FieldError("time", "problem.time_is_free")
    return {term: float(weights[term]) for term in TERMS if term in weights}


class Problem(Settings, Description):
    """Has the fields of a problem file. It is valid once it exists: faults raise `ProblemError`."""

    cost: Annotated[str | dict[str, float], BeforeValidator(_well_posed)] = DEFAULT_COST
    traffic: Traffic | None = None
    parameters: dict[str, Number] = Field(default_factory=dict)

    _formulas: Formulas = PrivateAttr(default_factory=dict)

    @model_validator(mode="wrap")
    @classmethod
    def _resolves(
        cls, data: Any, validate: ModelWrapValidatorHandler[Self], info: ValidationInfo
    ) -> Self:
        if isinstance(data, Mapping) and "map" in data:
            raise bad_input("problem.map_needs_file", "map")
        data, formulas = evaluated(data) if isinstance(data, Mapping) else (data, None)
        try:
            problem = validate(data)
        except ValidationError as error:
            homes = {field: name for name, table in _TABLES.items() for field in table.model_fields}
            homes |= dict.fromkeys(["include", "map", *cls.model_fields], "")
            raise ProblemError(explain(error, homes, (*OBSTACLE_KINDS, *GOAL_FORMS))) from None
        if problem.vehicle.trailers and info.context == _STORED:
            try:
                _ = problem.scenario
            except ProblemError:
                vars(problem)["scenario"] = sketch(problem)
        if problem.planner not in (able := planners_for(problem.vehicle.car)):
            if "planner" in problem.model_fields_set:
                raise ProblemError(refusal(problem.planner, problem.scenario), "planner")
            problem = validate({**problem._values(), "planner": able[0]})
        if formulas:
            problem._formulas = formulas
        if problem.vehicle.trailers:
            problem._check_towing()
        if problem.moves and problem.weights.get("jerk") and not problem.vehicle.max_jerk:
            raise bad_input("problem.moves_need_jerk", "vehicle.max_jerk")
        if problem.traffic:
            problem.traffic.check_against(problem.car_park)
        _ = problem.scenario
        return problem

    def _check_towing(self) -> None:
        """Refuse what cannot serve a vehicle with trailers."""
        if not self.optimize:
            raise bad_input("problem.trailers_need_optimize", "optimize")
        goal = self.scenario.goal
        if isinstance(goal, SlotChoice) and any(option.first_body for option in goal.options):
            raise bad_input("problem.holds_needs_one_slot", "goal.slot")

    @cached_property
    def scenario(self) -> Scenario:
        """The scene as the algorithms see it."""
        return resolve(self)

    @property
    def weights(self) -> dict[str, float]:
        """The cost's terms that have a weight above 0. Zones' penalties have 1 by default."""
        weights = PRESETS[self.cost] if isinstance(self.cost, str) else self.cost
        is_charged = any(zone.penalty for zone in self.zones)
        weights = {**weights, ZONE_PENALTY: is_charged * weights.get(ZONE_PENALTY, 1.0)}
        return {term: float(weight) for term, weight in weights.items() if weight}

    def with_fields(self, fields: Mapping[str, object]) -> Self:
        """A validated copy with dotted fields changed: `{"layout.slot_length": 7.0}`.

        Lists count from 0, `None` removes a field, and a weight set on a preset expands it.
        One form of a figure, such as `vehicle.max_steering_deg`, replaces its other forms.
        A parameter may be given by its name alone, and the formulas that use it follow.
        """
        values = with_formulas(self._values(), self._formulas)
        if "planner" not in self.model_fields_set:  # its default depends on the vehicle
            del values["planner"]
        return self.model_validate(set_fields(values, named_in_full(values, fields)))

    def with_slot(self, name: str | int) -> Self:
        """The same problem, aimed at one slot of its car park."""
        return self.with_fields({"goal.slot": name})

    def without_moves(self) -> Self:
        """The same problem, left to the optimizer. Without a goal, it ends where its moves do."""
        fields: dict[str, object] = {"moves": None}
        if self.ends_with_its_moves and isinstance(end := self.scenario.goal, PoseGoal):
            x, y, theta = end.pose
            fields |= {"goal.x": x, "goal.y": y, "goal.heading_deg": math.degrees(theta)}
            fields["goal.speed"] = ANY if end.any_speed else end.speed
            fields["goal.hitch_deg"] = [*map(math.degrees, end.hitches)] or None
        return self.with_fields(fields) if self.moves else self

    def to_data(self) -> dict[str, Any]:
        """Plain data for TOML or JSON. Only defaults that follow other fields are left out."""
        data = with_formulas(self.model_dump(mode="json", exclude_none=True), self._formulas)
        if not self.vehicle.trailers:
            del data["vehicle"]["trailers"]
        return {field: value for field, value in data.items() if value not in ([], {})}

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self:
        """The inverse of `to_data`."""
        return cls.model_validate(data)

    @classmethod
    def from_stored(cls, data: Mapping[str, Any]) -> Self:
        """Do as `from_data` does, for the problem in a saved result.

        That opens even if a drawbar or a folded trailer is in contact at one of its ends.
        """
        return cls.model_validate(data, context=_STORED)

    def model_copy(self, *, update: Mapping[str, Any] | None = None, deep: bool = False) -> Self:
        """Unlike pydantic's own, this validates, and so never keeps an outdated scenario."""
        return self.with_fields(update) if update else super().model_copy(deep=deep)

    def _values(self) -> dict[str, Any]:
        """The fields alone; `dict(self)` would add the cached scenario."""
        return {field: getattr(self, field) for field in type(self).model_fields}

    def __hash__(self) -> int:
        return hash(tuple(v for v in self._values().values() if not isinstance(v, dict)))
