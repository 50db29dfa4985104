"""Distances from every body of a vehicle with trailers."""

from collections.abc import Sequence

from trajopt.collision.distance import clearance_at
from trajopt.collision.world import Body, World
from trajopt.core.geometry import Pose
from trajopt.vehicles.car import Car


def body_worlds(world: World, car: Car) -> list[World]:
    """The car's `world`, and the same for each of its trailers."""
    bodies = [
        Body(-t.rear_overhang, t.wheelbase + t.front_overhang, t.width / 2) for t in car.trailers
    ]
    return [world, *(world._replace(body=body, outline=world.outline[:0]) for body in bodies)]


def least_room(world: World, car: Car, configuration: Sequence[float]) -> float:
    """The least distance of any body from everything solid, at a pose with its hitch angles."""
    placed = zip(body_worlds(world, car), car.body_poses(configuration), strict=True)
    return min(clearance_at(own, Pose(*pose.tolist())) for own, pose in placed)
