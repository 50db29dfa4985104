"""An extended Kalman filter for the pose and the steering bias.

It runs its own copy of the car on the commands that were given, and corrects that by the fixes.
"""

import math

import numpy as np

from trajopt.core.geometry import Array, Pose
from trajopt.core.jit import kernel
from trajopt.driving.options import DriveOptions
from trajopt.driving.plant import Plant, State, arc_between, move

X, Y, HEADING, BIAS = range(4)
SLIP = 3e-3  # wheelbases, or radians, by which the filter lets the model stray in one wheelbase
SHARPEST = 1e-4  # wheelbases, or radians: no measurement is trusted further than this


def noise_variances(plant: Plant, options: DriveOptions) -> Array:
    """(3,): of a fix's x, y and heading."""
    position = max(options.position_noise, SHARPEST * plant.wheelbase)
    heading = max(math.radians(options.heading_noise_deg), SHARPEST)
    return np.square([position, position, heading])


def first_covariance(plant: Plant, options: DriveOptions) -> Array:
    """(4, 4). The start is known no better than one fix would tell."""
    angles = np.radians([options.start_error_deg, options.steering_error_deg])
    uniform = np.square([options.start_error, options.start_error, *angles]) / 3
    return np.diag(uniform + np.append(noise_variances(plant, options), 0.0))


@kernel
def predict(
    plant: Plant, belief: State, covariance: Array, steering: float, speed: float, seconds: float
) -> State:
    """One step of the model. `covariance` becomes F P Fᵀ + Q, in place."""
    after = move(plant, belief, steering, speed, seconds)
    length, curvature = arc_between(plant, belief, after)
    turn_per_bias = length * (1 + (curvature * plant.wheelbase) ** 2) / plant.wheelbase
    _shear(covariance, X, HEADING, belief.pose.y - after.pose.y)
    _shear(covariance, Y, HEADING, after.pose.x - belief.pose.x)
    _shear(covariance, HEADING, BIAS, turn_per_bias)
    stray = SLIP**2 * abs(length) / plant.wheelbase
    covariance[X, X] += stray * plant.wheelbase**2
    covariance[Y, Y] += stray * plant.wheelbase**2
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
    """The covariance after one state has gained `factor` times another."""
    for i in range(4):
        covariance[target, i] += factor * covariance[source, i]
    for i in range(4):
        covariance[i, target] += factor * covariance[i, source]
