"""Random drives with stops, as a person makes them. They share no code with the fit."""

import numpy as np
from scipy.integrate import cumulative_trapezoid

from trajopt.core.trajectory import Trajectory, held_rate

STEP = 0.02  # s


def random_drive(car, seed, duration):
    """Give a drive of `duration` seconds, to and fro, with a stop after each move.

    In half of the stops the wheel is turned. In half of the moves it is turned on the way.
    """
    random, v, delta, place = np.random.default_rng(seed), [], [], 0.0
    lock = random.uniform(0.6, 1) * car.max_steering

    def steering():
        return lock * random.choice([-1, 1, random.uniform(-1, 1)])

    def eased(share):
        return (1 - np.cos(np.pi * np.clip(share, 0, 1))) / 2

    def add(speeds, wanted):
        """Turn the wheel at 10° to 25° a second, as far as the time allows."""
        seconds, most = STEP * len(speeds), np.radians(random.uniform(10, 25))
        turn = np.clip(wanted - angle, -most * seconds, most * seconds)
        taken = max(abs(turn) / most, STEP)
        since = STEP * np.arange(len(speeds)) - random.uniform(0, max(seconds - taken, 0))
        v.extend(speeds)
        delta.extend(angle + turn * eased(since / taken))
        return delta[-1]

    angle = steering()
    add(np.zeros(int(random.uniform(0.1, 2) / STEP)), angle)
    while (left := duration - STEP * len(v)) > 4:
        seconds = random.uniform(4, min(left, 14))
        t, ramps = np.arange(0, seconds, STEP), random.uniform(1, 2, 2)
        speeds = eased(t / ramps[0]) * eased((seconds - t) / ramps[1])
        speeds *= 1 + 0.2 * np.sin(t * random.uniform(0.5, 1.5) + random.uniform(0, 7))
        way = min(random.uniform(1.5, 8), 1.2 * seconds) * (-1 if place > 0 else 1)
        place += way
        angle = add(speeds * way / (STEP * speeds.sum()), random.choice([angle, steering()]))
        wait = np.zeros(int(random.uniform(0.5, 10) / STEP))
        if duration - STEP * (len(v) + len(wait)) > 4:
            angle = add(wait, random.choice([angle, steering()]))
        else:
            break
    t = np.linspace(0, duration, round(duration / STEP) + 1)
    v, delta = (np.pad(row, (0, len(t)), "edge")[: len(t)] for row in ([*v, 0], delta))
    theta = cumulative_trapezoid(v * np.tan(delta) / car.wheelbase, t, initial=0)
    way = cumulative_trapezoid(v * np.exp(1j * theta), t, initial=0)
    return Trajectory(t, way.real, way.imag, theta, v, delta, held_rate(t, v), held_rate(t, delta))


def misjudged(true, fitted):
    """Give the errors of the fitted length (%) and peak steering (°)."""
    lengths = [np.trapezoid(abs(drive.v), drive.t) for drive in (true, fitted)]
    peaks = [np.degrees(abs(drive.delta).max()) for drive in (true, fitted)]
    return 100 * (lengths[1] / lengths[0] - 1), peaks[1] - peaks[0]
