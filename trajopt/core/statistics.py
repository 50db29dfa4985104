"""How far a rate that was counted can be trusted."""

import math
from statistics import NormalDist

Z_95 = NormalDist().inv_cdf(0.975)


def wilson_interval(successes: int, trials: int) -> tuple[float, float]:
    """Give the 95% interval of a rate (Wilson, 1927). It stays sound at rates of 0 and 1."""
    spread = Z_95 * math.sqrt(successes * (trials - successes) / trials + Z_95**2 / 4)
    middle, scale = successes + Z_95**2 / 2, trials + Z_95**2
    low, high = (middle - spread) / scale, (middle + spread) / scale
    return low if successes else 0.0, high if successes < trials else 1.0
