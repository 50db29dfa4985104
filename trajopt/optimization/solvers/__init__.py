"""The two solvers of an NLP, which are both interior-point methods.

The banded solver is trajopt's own. It compares manoeuvres, and brings the best one near its
optimum. IPOPT solves the final NLP to full accuracy, and takes over where the other fails.
"""

from collections.abc import Callable

from trajopt.optimization.nlp import Nlp
from trajopt.optimization.solvers.banded import solve_banded
from trajopt.optimization.solvers.ipopt import solve_ipopt
from trajopt.optimization.solvers.solution import Accuracy, Solution

SOLVERS: dict[str, Callable[[Nlp, Accuracy], Solution]] = {
    "banded": solve_banded,
    "ipopt": solve_ipopt,
}
