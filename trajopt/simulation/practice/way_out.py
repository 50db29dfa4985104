"""After a learner's mistake: where the car stops, and the best manoeuvre that parks from there."""

import math

from trajopt.collision.distance import clearance_at
from trajopt.collision.kerbs import tyre_rooms
from trajopt.collision.world import padded_world
from trajopt.core.geometry import Pose
from trajopt.errors import ProblemError
from trajopt.pipeline import solve
from trajopt.problem.problem import Problem
from trajopt.simulation.driving.runs import Run
from trajopt.simulation.driving.teaching.lessons import WayOut
from trajopt.wording import message_of

SPARE = 4e-3  # wheelbases beyond the clearance, so that the car has room to move off


def find_way_out(problem: Problem, run: Run) -> WayOut:
    """Solve the problem again from the last place of `run` that keeps every clearance.

    The car is at rest there, with its wheels as the learner left them.
    """
    scenario, rows, world = problem.scenario, run.trajectory, padded_world(problem.scenario)
    spare, poses = SPARE * scenario.car.wheelbase, [Pose(*pose) for pose in rows.poses.tolist()]

    def is_clear(row: int) -> bool:
        pose = scenario.to_local(poses[row])
        tyres = tyre_rooms(scenario, pose, float(rows.delta[row])) if scenario.kerbs else []
        return clearance_at(world, pose) >= scenario.least_clearance + spare and all(
            room >= scenario.for_tyres.least_clearance + spare for room in tyres
        )

    row = next(filter(is_clear, range(len(poses) - 1, 0, -1)), 0)
    stop, time, lock = poses[row], float(rows.t[row]), scenario.car.max_steering
    fields: dict[str, object] = {
        "start.x": stop.x,
        "start.y": stop.y,
        "start.heading_deg": math.degrees(stop.theta),
        "start.steering_deg": math.degrees(min(max(float(rows.delta[row]), -lock), lock)),
        "max_gear_changes": None,  # the mistake may well cost some
    }
    if problem.layout is not None:  # or else the aisle would change with the start
        fields["layout.aisle_length"] = 2 * problem.layout.half_aisle(scenario.car, scenario.start)
    try:
        result = solve(problem.with_fields(fields))
    except ProblemError as error:  # the car has left the lanes, for example
        return WayOut(stop, time, None, message_of(error))
    return WayOut(stop, time, result.trajectory, result.message)
