"""The likeliest motion of a bicycle, given where its tyres were seen.

The unknowns are x, y, θ, v and δ at every knot. Gauss-Newton steps minimize the marks' errors and
the motion's roughness, while stiff rows hold the vehicle's equations between knots. Each row joins
at most three knots in a row, so a step takes time in proportion to the drive's duration.

Roughness is the integral of the absolute jerk, steering rate and steering acceleration, minimized
by reweighting. Unlike squares, these let a driver act sharply and then hold still. A move too short
for the marks to show is made a stop, or their errors would add to the length.

Lengths are in wheelbases, so that a scale model is fitted as a car is.
"""

from dataclasses import dataclass
from types import SimpleNamespace

import numpy as np
from scipy import sparse
from scipy.linalg import cho_solve_banded, cholesky_banded
from scipy.ndimage import gaussian_filter1d

from trajopt.apps.footage.banded import band_of, row_variances
from trajopt.core.geometry import Array, Indices
from trajopt.vehicles.bicycle import Bicycle

X, Y, THETA, V, DELTA = range(5)
SLIP = 1e-4  # how far the equations may be missed, in a second
MARK_ERROR = 1.0  # pixels along each axis, unless the marks show more
MAX_STEERING, MAX_TURN = 1.45, 0.3  # rad: at all, and in one step of the search
NUDGE = 1e-6
FIRST_STEPS, STEPS = 8, 24  # with squares, and in all

# For the jerk, the steering's rate and the steering's acceleration:
USUAL = np.array([[0.3], [0.3], [0.5]])  # their sizes over a second, where squares are used
CHEAP = np.array([[0.5], [0.05], [1.0]])  # the integral that adds 1 to the negative log likelihood
SLIGHT = np.array([[0.005], [0.003], [0.02]])  # below this, the absolute value is rounded off
REACH = (0.7, 0.3, 0.7)  # s, over which they are averaged

SHORTEST_MOVE, REAL_MOVE = 7.0, 0.1  # in marks' errors; but this length is never made a stop
SLOWING, LAST_SECONDS = 0.75, 2.0  # an end this much slower than the seconds beside it is at rest


@dataclass(frozen=True, eq=False)
class Sightings:
    """For each mark: its knot, and its tyre's place on the car and on the ground as x + iy.

    `to_pixels` (n, 2, 2) turns a small error on the ground into pixels.
    """

    knots: Indices
    tyres: Array
    seen: Array
    to_pixels: Array

    def misses(self, states: Array) -> Array:
        """Give how far (n, 2) on the ground each tyre is from its mark."""
        x, y, theta = states[self.knots, :3].T
        miss = x + 1j * y + self.tyres * np.exp(1j * theta) - self.seen
        return np.column_stack([miss.real, miss.imag])

    def in_pixels(self, states: Array) -> Array:
        return np.asarray(self.to_pixels @ self.misses(states)[..., None])[..., 0]


def smooth(bicycle: Bicycle, t: Array, marks: Sightings, guess: Array) -> tuple[Array, Array]:
    """Give the states (n, 5) at the knots `t`, and the standard deviation of each knot's place.

    That allows for all that a driver usually does between marks, however calm the fit is.
    """
    states, noise, stands = guess, MARK_ERROR, np.zeros(len(t), bool)
    rough, each = _roughness(t), sparse.eye_array(guess.size, format="csr")
    sizes = usual = np.repeat(USUAL, len(t))
    pixel = np.interp(t, t[marks.knots], abs(np.linalg.det(marks.to_pixels)) ** -0.5)

    def prior_rows(sizes: Array) -> sparse.csr_array:
        return sparse.vstack([sparse.diags_array(1 / sizes) @ rough, each[V::5][stands] / SLIP])

    for number in range(STEPS):
        prior = prior_rows(sizes)
        seen, errors = _mark_rows(marks, states)
        driven, slips = _motion_rows(bicycle, t, states)
        rows = sparse.vstack([prior, seen / noise, driven], format="csr")
        values = np.concatenate([prior @ states.ravel(), errors / noise, slips])
        factor = _factor(rows)
        change = cho_solve_banded((factor, True), -(rows.T @ values)).reshape(-1, 5)
        change[:, DELTA] = change[:, DELTA].clip(-MAX_TURN, MAX_TURN)
        states = states + change
        states[:, DELTA] = states[:, DELTA].clip(-MAX_STEERING, MAX_STEERING)
        if number == FIRST_STEPS:
            spare = max(len(errors) - row_variances(factor, seen).sum() / noise**2, 1)
            noise = max(noise, np.sqrt(np.sum(marks.in_pixels(states) ** 2) / spare))
            stands[[0, -1]] = _ends_at_rest(t, states[:, V])
        if FIRST_STEPS <= number < STEPS - 3:
            sizes = _reweighted(t, rough @ states.ravel())
        if FIRST_STEPS + 2 < number < STEPS - 3:
            shortest = np.minimum(SHORTEST_MOVE * noise * pixel, REAL_MOVE)
            stands |= _move_lengths(t, states[:, V] * ~stands) < shortest

    factor = _factor(sparse.vstack([prior_rows(usual), seen, driven], format="csr"))
    return states, np.sqrt(row_variances(factor, each).reshape(-1, 5)[:, :2].sum(axis=1))


def _ends_at_rest(t: Array, v: Array) -> list[bool]:
    """Whether the car starts from rest, and whether it ends there."""
    beside = {end: v[abs(t - t[end]) <= LAST_SECONDS] for end in (0, -1)}
    return [abs(v[end]) < SLOWING * np.ptp([0, *speeds]) for end, speeds in beside.items()]


def _move_lengths(t: Array, v: Array) -> Array:
    """For each knot, how far the car goes before and after it without stopping or turning back."""
    move = np.cumsum(np.diff(np.sign(v), prepend=0) != 0)
    return np.asarray(np.bincount(move, abs(v) * _spans(t))[move])


def _spans(t: Array) -> Array:
    """The time that belongs to each knot."""
    return np.convolve(np.diff(t), [0.5, 0.5])


def _factor(rows: sparse.csr_array) -> Array:
    """The Cholesky factor of the normal equations. Slight damping keeps them definite."""
    band = band_of(rows.T @ rows, 3 * 5)
    band[0] += 0.1 + 1e-13 * band[0]
    return np.asarray(cholesky_banded(band, lower=True))


def _reweighted(t: Array, roughness: Array) -> Array:
    """The sizes over which the squares of the `roughness` cost as its absolute values would."""
    spans, step = _spans(t), max(t[-1] / len(t), 0.01)
    nearby = [
        gaussian_filter1d(row**2, reach / step) / gaussian_filter1d(spans, reach / step)
        for row, reach in zip(roughness.reshape(3, -1), REACH, strict=True)
    ]
    found = np.sqrt(nearby) + SLIGHT
    cheap = CHEAP * [[np.average(found[0], weights=spans)], [1], [1]]  # the jerk's is of its mean
    return np.asarray(np.sqrt(cheap * found)).ravel()


def _roughness(t: Array) -> sparse.csr_array:
    """Rows for v'', δ' and δ'' at each knot, whose squares sum to integrals over time."""
    n, dt = len(t), np.diff(t)
    slope = sparse.diags_array([-1 / dt, 1 / dt], offsets=[0, 1], shape=(n - 1, n), format="csr")
    none = sparse.csr_array((1, n))
    rate = sparse.vstack([sparse.diags_array(np.sqrt(dt)) @ slope, none])
    bend = sparse.diags_array(_spans(t)[1:-1] ** -0.5) @ (slope[1:] - slope[:-1])
    bend = sparse.vstack([none, bend, none])
    parts = (bend, V), (rate, DELTA), (bend, DELTA)
    rows = [sparse.kron(part, np.eye(5)[[state]], format="csr") for part, state in parts]
    return sparse.csr_array(sparse.vstack(rows))


def _mark_rows(marks: Sightings, states: Array) -> tuple[sparse.csr_array, Array]:
    """The derivatives of the marks' errors in pixels, and those errors."""
    swing = 1j * marks.tyres * np.exp(1j * states[marks.knots, THETA])
    slopes = np.tile(np.eye(2, 3), (len(swing), 1, 1))
    slopes[:, :, THETA] = np.column_stack([swing.real, swing.imag])
    return _placed(marks.to_pixels @ slopes, marks.knots, states), marks.in_pixels(states).ravel()


def _motion_rows(bicycle: Bicycle, t: Array, states: Array) -> tuple[sparse.csr_array, Array]:
    """The derivatives of how far each pose is from where the last one leads, and those misses."""
    dt, pairs = np.diff(t), np.hstack([states[:-1], states[1:]])
    nudged = pairs + NUDGE * np.eye(11, 10, -1)[:, None]
    first, last = np.moveaxis(nudged, 2, 0).reshape(2, 5, 11, -1)
    v, delta = ((first[i], (first[i] + last[i]) / 2, last[i]) for i in (V, DELTA))
    start = SimpleNamespace(x=first[X], y=first[Y], theta=first[THETA])
    slips = (last[:3] - bicycle.step(start, v, delta, dt, np)) / (SLIP * np.sqrt(dt))
    slopes = ((slips[:, 1:] - slips[:, :1]) / NUDGE).transpose(2, 0, 1)
    return _placed(slopes, np.arange(len(dt)), states), slips[:, 0].T.ravel()


def _placed(blocks: Array, knots: Indices, states: Array) -> sparse.csr_array:
    """The `blocks` one below the other, each from the first column of its knot."""
    count, height, width = blocks.shape
    columns = np.broadcast_to(5 * knots[:, None, None] + np.arange(width), blocks.shape)
    starts = width * np.arange(count * height + 1)
    return sparse.csr_array(
        (blocks.ravel(), columns.ravel(), starts), shape=(count * height, states.size)
    )
