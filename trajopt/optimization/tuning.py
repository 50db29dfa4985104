"""The tuned constants of the optimizer's strategy, each with its reason.

Those of one solver or one constraint are in its own file.
Lengths are in wheelbases, so that a scale model is solved in the same steps as a bus.
`benchmarks/ablation.py` measures what each heuristic gains.
"""

from typing import NamedTuple


class Horizon(NamedTuple):
    """How near something must be to the last iterate for an NLP to know about it."""

    line: float  # an edge this near gets a separating line
    inner: float  # an inner control point this near its line gets a row
    play: float  # a corner this far behind the leading one gets a row too


class RoundSettings(NamedTuple):
    """How carefully the trust-region method solves."""

    coarseness: float  # times the finest grid's interval
    horizon: Horizon
    trust: float  # how far a knot may move in one round; also its turn, in radians
    overlap: float  # that is still taken as clear
    gain: float  # a round that saves a smaller share of the cost is the last
    rounds: int
    max_iter_per_phase: float
    barrier: float  # the first barrier parameter; small, as a warm start is near the answer
    tolerance: float
    infeasibility: float
    stiffness: float  # share of the cost, for each phase, that holds intervals near their duration
    stiffest: int  # phases, beyond which that share grows no more
    stretch: float = 1.0  # above 1, each interval has a duration of its own

    def cautious(self) -> "RoundSettings":
        """Settings for a second try: smaller steps, and constraints for more of the scene."""
        line, inner, play = self.horizon
        wider = Horizon(1.5 * line, 2 * inner, 3 * play)
        return self._replace(horizon=wider, trust=self.trust / 3)


# Screening only has to rank manoeuvres, so it is coarse and may overlap obstacles a little.
SCREEN = RoundSettings(
    coarseness=2.2,
    horizon=Horizon(line=0.3, inner=0.1, play=0.05),
    trust=0.5,
    overlap=0.04,
    gain=0.02,
    rounds=5,
    max_iter_per_phase=8,
    barrier=1e-2,
    tolerance=0.1,
    infeasibility=3e-3,
    stiffness=0.04,
    stiffest=8,
)
REFINE = RoundSettings(
    coarseness=1.0,
    horizon=Horizon(line=0.15, inner=0.05, play=0.03),
    trust=0.3,
    overlap=0.0,
    gain=0.001,
    rounds=12,
    max_iter_per_phase=100,
    barrier=1e-3,
    tolerance=1e-3,
    infeasibility=1e-7,
    stiffness=0.002,
    stiffest=25,
)
# Where room has a price, the car goes fast wherever it sees nothing. So screening must see further.
ROOMY_HORIZON = Horizon(line=0.6, inner=0.2, play=0.1)
# IPOPT goes on where refining stopped, to the tolerance that is its own default.
FINAL_BARRIER, FINAL_TOLERANCE = 1e-6, 1e-8
FINAL_ROUNDS = 3
FINER_GRID = 0.5  # the coarseness of a second try, if the verifier objects to the grid's error
SPARE_PHASES = 5  # added to the phases in the limit on iterations, as one phase needs many too
# The instants at which the controls switch decide the cost. And where room has a price, the knots
# are tied to the obstacles, so that even intervals would tie the speed down too.
SCREEN_STRETCH, REFINE_STRETCH = 2.0, 1.5
STRETCHED_ITERATIONS = 1.5  # times as many, when each interval has its own duration


class Budget(NamedTuple):
    """How many manoeuvres get each step, and how many times the best one's cost they may have."""

    screened: int
    screened_if_uncertain: int  # if the estimates say little: see `CostModel.uncertainty`
    estimate_ratio: float
    varied: int
    vary_ratio: float
    refined: int
    refine_ratio: float
    stretches: bool  # whether each interval has its own duration


BUDGETS = {
    "quick": Budget(
        screened=1,
        screened_if_uncertain=1,
        estimate_ratio=1.0,
        varied=0,
        vary_ratio=1.0,
        refined=1,
        refine_ratio=1.0,
        stretches=False,
    ),
    "normal": Budget(
        screened=3,
        screened_if_uncertain=8,
        estimate_ratio=1.25,
        varied=1,
        vary_ratio=1.0,
        refined=2,
        refine_ratio=1.005,
        stretches=True,
    ),
    "thorough": Budget(
        screened=40,
        screened_if_uncertain=48,
        estimate_ratio=1.8,
        varied=5,
        vary_ratio=1.1,
        refined=4,
        refine_ratio=1.02,
        stretches=True,
    ),
}

# Choosing among manoeuvres
MANY_PHASES = 40  # comparing manoeuvres this long takes minutes, so only `thorough` does
FEW_PHASES = 4  # of longer manoeuvres fewer are screened, as varying the best gains more
UNCERTAIN_CHANGES = 3  # with so many, a rough path says little under any cost, as some may vanish
NOVELTY = 0.2  # see `cheap_and_varied`; it orders the paths for screening
SAME_LENGTH = 0.05  # manoeuvres whose phases differ by a smaller share are one optimum
SAME_ROUTE = 0.005  # of the trip, or a wheelbase; if they part by more, they take two routes
WORTHWHILE = 0.002  # share of the cost; a smaller saving does not pay for a change of gear
SHUFFLE = 4  # gear changes; from this many on, two more or two fewer may pay
LONG_SHUFFLE = 10  # phases; if one of more has lost some and then fails, it gets no retry
LONGEST_REMOVED = 2.0  # car lengths; a longer phase is a way to somewhere, not a correction
REMOVAL_PENALTY = 10.0  # times a mean phase's cost
NEARLY_GONE = 0.2  # the share of a phase that may remain after that penalty
SHRINKING = 0.85  # a phase that keeps more of its length in one round of the penalty will stay
IDLE = 0.004  # wheelbases, or shares of a shorter trip; a phase this short only waits
EXPLORING_SHARE = 0.4  # of the time left; the rest is for refining the best manoeuvre
MAX_RESCUES = 6  # other manoeuvres of each kind to refine, if the best ones all fail

# The trust-region method
PENALTIES = (5.0, 100.0)  # on a wheelbase of overlap, times the cost, to escape a bad start
ELASTIC_TRUST = 0.8  # a bad start may be further from any feasible motion than a usual step
LONG_TRIP = 25  # wheelbases; on a longer trip the trust region grows with it, where there is room
DIVERGED = 1e3  # dual error; multipliers grow so large where an NLP is only nearly feasible
HELD_BACK = 0.03  # of the cost; with a lower charge for changed durations, they are near their best
FIRST_GAIN = 0.06  # of the cost; about what a first round saves
# IPOPT's barrier term grows with the number of inequalities. The cost is scaled to grow with it,
# so that one set of tolerances serves NLPs of every size.
COST_PER_INEQUALITY, BOUNDS_PER_INTERVAL = 0.04, 8
DURATION_RANGE = 8  # a stage may become this many times longer or shorter in one round
SHORTEST_INTERVAL = 2e-3  # s; differences over less time drown in rounding

# What one interval of the finest grid may span. These keep its error well within `MARGIN`.
SHARE_OF_TRIP, SHARE_OF_PHASE, SHARE_OF_TOP_SPEED = 1 / 40, 1 / 7, 1 / 7
WHEELBASES, STEERING, TURN = 0.3, 0.17, 0.2  # the last two in radians
SHARE_OF_LONG_TRIP = (
    1 / 300
)  # in place of `WHEELBASES`, but never so long as to allow a larger turn
MARGIN = 4e-4  # kept beyond every geometric limit, for the error of integration
CUBIC_ERROR = 2e-3  # share of a cornering limit kept back, as the quantity is only nearly cubic
