"""What is tried next, in order, when a manoeuvre's optimization fails.

If all of these fail, `multistart.py` turns to other warm starts.
"""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from trajopt.optimization import tuning
from trajopt.optimization.iterate import Iterate, regrid
from trajopt.optimization.strategy.trust_region import TrustRegion
from trajopt.optimization.tuning import RoundSettings

Restart = tuple[Iterate, RoundSettings]


class Retry(NamedTuple):
    """`prepare` gives the new guess and settings. It is tried `after` a failure of that step."""

    name: str
    after: tuple[Literal["screen", "refine", "verify"], ...]
    prepare: Callable[[TrustRegion, Iterate, RoundSettings], Restart]


def _elastic(optimizer: TrustRegion, guess: Iterate, settings: RoundSettings) -> Restart:
    """Let the car move further, and overlap obstacles at a cost; then raise that cost."""
    wide = settings._replace(trust=tuning.ELASTIC_TRUST)
    for penalty in tuning.PENALTIES:
        if found := optimizer.solve_round(guess, wide, True, penalty * optimizer.cost_scale):
            guess = found.iterate
    return guess, settings


def _cautious(optimizer: TrustRegion, guess: Iterate, settings: RoundSettings) -> Restart:
    return guess, settings.cautious()._replace(rounds=2 * settings.rounds)


def _finer(optimizer: TrustRegion, guess: Iterate, settings: RoundSettings) -> Restart:
    finer = tuning.REFINE._replace(coarseness=tuning.FINER_GRID)
    return regrid(guess, optimizer.ocp.scenario.car, finer.coarseness), finer


RETRIES = (
    Retry("elastic mode", ("refine",), _elastic),
    Retry("smaller trust region", ("screen", "refine"), _cautious),
    Retry("finer grid", ("verify",), _finer),
)


def restarts(
    optimizer: TrustRegion, guess: Iterate, settings: RoundSettings, after: str
) -> Iterator[Restart]:
    """Give each retry that follows a failure of this step. None is prepared until it is needed."""
    for retry in RETRIES:
        if after in retry.after:
            yield retry.prepare(optimizer, guess, settings)
