"""The tuned constants of the simulator and its two drivers, each with its reason.

Lengths are in wheelbases where possible, so that a scale model is driven like a real car.
"""

import math

# Judging a run
POSITION_TOLERANCE = 0.1  # m; a car this near to a pose goal has parked
HEADING_TOLERANCE = math.radians(2)  # likewise
FINEST_TEST = 2e-5  # wheelbases between contact tests, at least; it bounds the work of a graze
COARSEST_TEST = 3e-3  # the same at the least clearance so far; it sets that figure's accuracy
TEST_SPLIT = 8  # parts of a step that could hide a contact; more mean fewer passes, but more tests
CORNER_SIZE = 0.05  # car widths; a contact this near to a corner is named after the corner
INSTANT = 1e-6  # s; no step is shorter, so the recorded times always increase

# The tracking controller. The three errors cost the same in its LQR (Bryson's rule).
TICK = 0.01  # s between commands, as in a car's control unit
TICKS_PER_FIX = 10  # the pose is measured at 10 Hz, as by a camera or a satellite receiver
SETTLING = 1.0  # s after the plan's end, for the car to come to rest
BODY_ERROR = 0.01  # wheelbases by which a bumper is off to one side
STEERING_ERROR = 0.15  # of the lock
RATE_ERROR = 0.25  # of the greatest steering rate
WANDER_SHARE = 0.5  # of the expected wander; if this is more, it replaces `BODY_ERROR`
FINAL_WEIGHT = 3.0  # s of error that the final error counts for, since it decides the outcome
CATCH_UP_DISTANCE = 0.3  # wheelbases in which a slow car makes up most of its lag behind the plan
MOST_CATCH_UP = 0.3  # of the plan's speed, so that the car keeps the plan's gear

# The Kalman filter
PROCESS_NOISE = 3e-3  # wheelbases or radians in one wheelbase; keeps the filter open to new fixes
LEAST_NOISE = 1e-4  # wheelbases or radians; a perfect sensor would make the filter singular
HITCH_TRUST = 0.15  # share of a hitch angle's error that one fix corrects; more lets in the noise

# The reserve of a plan
LEAD_SHARE = 0.1  # of the angle that the steering can turn during its lag and delay
CORRECTION = 0.5  # rad of steering that is kept for each wheelbase of expected wander
MOST_STEERING = 0.4  # of the lock and of the rate, so that most is left for the manoeuvre
MOST_ROOM = 0.5  # of what the start, the goal and the slot have to spare, for the same reason
LEAST_CLEARANCE = 2e-3  # wheelbases; even a perfect car strays, as its commands come in ticks

# The learner
LEARNER_STEP = 0.02  # s; about a centimetre at walking pace
SETTLED = 4  # time constants after which the wheel has arrived, within 2%
REHEARSALS = 6  # most Gauss-Newton steps to place the cues; they end once a step gains nothing
PROBE = 1e-3  # wheelbases by which a cue is moved for a finite difference
LAST_STOP_WEIGHT = 30.0  # the final pose matters far more than the stops on the way
WINDOW_STEP = 0.01  # wheelbases between tries of a mistimed cue, so that no failure is skipped
WINDOW_PRECISION = 1e-4  # wheelbases; finer than the millimetres that a lesson prints
