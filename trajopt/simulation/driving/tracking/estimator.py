"""An extended Kalman filter for the pose and the steering bias.

It runs its own copy of the car on the commands that were given, and corrects that by each fix,
which is a noisy measurement of the pose.
"""

import math

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.simulation.driving.options import DriveOptions
from trajopt.simulation.driving.plant import Plant, State, arc_between, move, twist_slope
from trajopt.simulation.driving.tuning import LEAST_NOISE, PROCESS_NOISE

X, Y, HEADING, BIAS = range(4)


def noise_variances(plant: Plant, options: DriveOptions) -> Array:
    """Give the variances (3,) of a fix's x, y and heading."""
    position = max(options.position_noise, LEAST_NOISE * plant.model.wheelbase)
    heading = max(math.radians(options.heading_noise_deg), LEAST_NOISE)
    return np.square([position, position, heading])


def first_covariance(plant: Plant, options: DriveOptions) -> Array:
    """Give the covariance (4, 4) at the start, which is known no better than by one fix."""
    angles = np.radians([options.start_error_deg, options.steering_error_deg])
    uniform = np.square([options.start_error, options.start_error, *angles]) / 3
    return np.diag(uniform + np.append(noise_variances(plant, options), 0.0))


@kernel
def predict(
    plant: Plant, belief: State, covariance: Array, steering: float, speed: float, seconds: float
) -> State:
    """Move `belief` on by one step of the model. `covariance` becomes F P Fᵀ + Q, in place."""
    after = move(plant, belief, steering, speed, seconds)
    length, angle = arc_between(plant, belief, after)
    slope, wheelbase = twist_slope(plant.model, angle), plant.model.wheelbase
    _shear(covariance, X, HEADING, belief.pose.y - after.pose.y)
    _shear(covariance, Y, HEADING, after.pose.x - belief.pose.x)
    _shear(covariance, X, BIAS, -length * slope.sideways * math.sin(belief.pose.theta))
    _shear(covariance, Y, BIAS, length * slope.sideways * math.cos(belief.pose.theta))
    _shear(covariance, HEADING, BIAS, length * slope.yaw)
    stray = PROCESS_NOISE**2 * abs(length) / wheelbase
    covariance[X, X] += stray * wheelbase**2
    covariance[Y, Y] += stray * wheelbase**2
    covariance[HEADING, HEADING] += stray
    return after


@kernel
def correct(belief: State, covariance: Array, fix: Pose, variances: Array) -> State:
    """Take in a fix, one coordinate at a time. `covariance` changes in place."""
    mean, column = np.empty(4), np.empty(4)
    mean[X], mean[Y], mean[HEADING] = belief.pose
    mean[BIAS] = belief.bias
    for seen, value in enumerate(fix):
        variance, innovation = covariance[seen, seen] + variances[seen], value - mean[seen]
        for i in range(4):
            column[i] = covariance[i, seen]
        for i in range(4):
            mean[i] += column[i] * innovation / variance
            for j in range(4):
                covariance[i, j] -= column[i] * column[j] / variance
    pose = Pose(mean[X], mean[Y], mean[HEADING])
    return State(belief.t, pose, belief.v, belief.servo, mean[BIAS], belief.odometer)


@kernel
def _shear(covariance: Array, target: int, source: int, factor: float) -> None:
    """Update the covariance for a step that adds `factor` times `source` to `target`."""
    for i in range(4):
        covariance[target, i] += factor * covariance[source, i]
    for i in range(4):
        covariance[i, target] += factor * covariance[i, source]
