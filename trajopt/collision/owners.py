"""From an edge of the world back to the thing in the scene that it belongs to."""

from trajopt.collision.world import BOUNDARY, OWNER, World
from trajopt.scene.scenario import Scenario
from trajopt.wording import term


def owner_name(scenario: Scenario, world: World, edge: int) -> str:
    owner = int(world.edges[edge, OWNER])
    return term("word", "the boundary") if owner == BOUNDARY else scenario.solids[owner].name
