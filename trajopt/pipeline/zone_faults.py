"""Which rule of a zone keeps the search from a path: the reason for a failure."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from trajopt.core.path import Path
from trajopt.scene.scenario import Scenario
from trajopt.wording import Message, join

MOST_NAMED = 3


def blocking_rules(scenario: Scenario, search: Callable[[Scenario], Sequence[Path]]) -> str:
    """Name the rules that a path breaks, if `search` finds one once zones forbid nothing."""
    if all(z.max_reverse_speed and z.max_steering == math.inf for z in scenario.zones):
        return ""
    paths = search(replace(scenario, zones=()))
    broken = min((list(_broken(scenario, path)) for path in paths), key=len, default=[])
    rules = join(broken[:MOST_NAMED], "and")
    return Message("solving.zone_rule_blocks", rules=rules) if rules else ""


def _broken(scenario: Scenario, path: Path) -> Iterator[str]:
    car = scenario.car
    for zone in scenario.zones:
        fields = {}
        for pose, segment in zip(path.joints, path.segments, strict=False):
            steps = math.ceil(4 * abs(segment.length) / car.wheelbase)
            if zone.binds(car, path.poses_on(segment, pose, steps)[:, None]).any():
                if segment.length < 0 and not zone.max_reverse_speed:
                    fields["max_reverse_speed"] = 0.0
                if abs(car.steering_for(segment.curvature)) > zone.max_steering + 1e-9:
                    fields["max_steering_deg"] = math.degrees(zone.max_steering)
        for field, value in fields.items():
            yield Message("solving.rule_of_zone", field=field, value=value, zone=zone.name)
