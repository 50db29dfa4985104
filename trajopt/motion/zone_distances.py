"""How far a vehicle drives in each zone, and what the zones' penalties add up to."""

import numpy as np

from trajopt.core.geometry import Array
from trajopt.scene.scenario import Scenario
from trajopt.scene.zones import Zone
from trajopt.vehicles.car import Car

SHARES = (np.arange(64) + 0.5) / 64  # of a step that crosses a zone's edge


def distance_in(zone: Zone, car: Car, configurations: Array, steps: Array) -> float:
    """Give the metres driven in a zone. `steps` (n - 1,) lie between the close `configurations`."""
    inside = zone.binds(car, configurations[:, None])
    whole, pairs = inside[:-1] & inside[1:], np.stack([configurations[:-1], configurations[1:]], 1)
    crossing = np.flatnonzero(~whole)[zone.binds(car, pairs[~whole])]
    first, last = pairs[crossing, :1], pairs[crossing, 1:]
    between = (first + (last - first) * SHARES[:, None]).reshape(-1, 1, pairs.shape[-1])
    shares = zone.binds(car, between).reshape(-1, len(SHARES)).mean(axis=1)
    return float(steps[whole].sum() + shares @ steps[crossing])


def zone_penalty(scenario: Scenario, configurations: Array, steps: Array) -> float | None:
    """Give the sum of each zone's penalty times its distance; `None` if no zone has a penalty."""
    charged = [zone for zone in scenario.zones if zone.penalty]
    parts = (z.penalty * distance_in(z, scenario.car, configurations, steps) for z in charged)
    return sum(parts) if charged else None
