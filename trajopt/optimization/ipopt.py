"""Solving an NLP with IPOPT. No other module knows its options."""

import ctypes
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import casadi
import numpy as np

from trajopt.core.geometry import Array
from trajopt.errors import interruptible
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.tuning import RoundSettings

OPTIONS = {
    "print_level": 0,
    "sb": "yes",  # no banner
    "option_file_name": "",  # a stray ipopt.opt in the working folder must change nothing
    "honor_original_bounds": "yes",
    "bound_relax_factor": 1e-9,  # the default would use up a scale model's tolerances
    "acceptable_iter": 0,  # "acceptable" would allow violations of a centimetre
    "max_resto_iter": 30,  # a longer restoration seldom ends well
    "bound_mult_init_method": "mu-based",  # suits a warm start, which is near its bounds
    # The NLP is small and already scaled, so MUMPS' and IPOPT's own care only costs time.
    "nlp_scaling_method": "none",
    "mumps_pivot_order": 0,
    "mumps_scaling": 0,
    "mumps_permuting_scaling": 0,
    "mumps_mem_percent": 50,
    "min_refinement_steps": 0,
    "fast_step_computation": "yes",
}
_CASADI_OPTIONS = {
    "print_time": False,
    "show_eval_warnings": False,
    "no_nlp_grad": True,  # these two skip derivatives that nothing reads
    "calc_lam_p": False,
}


@dataclass(frozen=True, eq=False)
class Solution:
    """IPOPT's last point, and the cost, infeasibility and optimality (n,) of every iterate."""

    values: Array
    converged: bool
    status: str
    cost: Array
    infeasibility: Array
    optimality: Array

    @property
    def iterations(self) -> int:
        return max(len(self.cost) - 1, 0)


@cache
def load_ipopt() -> None:
    """On Windows, load CasADi's IPOPT plugin by its full path.

    CasADi's own search fails under a path that is not ASCII, such as a Chinese user's folder,
    but it does find a library that is already loaded.
    """
    if sys.platform == "win32":
        plugin = Path(casadi.__file__).with_name("libcasadi_nlpsol_ipopt.dll")
        if plugin.is_file():  # conda keeps it elsewhere
            ctypes.WinDLL(str(plugin))


@interruptible()
def solve_nlp(
    nlp: Nlp, settings: RoundSettings, cost_scale: float, max_iterations: int, seconds: float
) -> Solution:
    """Run IPOPT from the NLP's guess, for at most so many iterations and seconds."""
    options = OPTIONS | {
        "max_iter": max_iterations,
        "max_wall_time": float(np.clip(seconds, 1e-3, 1e9)),
        "mu_init": settings.barrier,
        "bound_push": settings.barrier,
        "bound_frac": settings.barrier,
        "tol": settings.tolerance,
        "compl_inf_tol": settings.tolerance / 10,
        "constr_viol_tol": settings.infeasibility,
    }
    problem, derivatives = nlp.functions(cost_scale)
    load_ipopt()
    solver = casadi.nlpsol(
        "nlp", "ipopt", problem, {**_CASADI_OPTIONS, **derivatives, "ipopt": options}
    )
    low, high, unit = nlp.low, np.maximum(nlp.low, nlp.high), nlp.unit
    guess = np.clip(nlp.guess, low, high)
    answer = solver(
        x0=guess / unit, lbx=low / unit, ubx=high / unit, lbg=nlp.row_low, ubg=nlp.row_high
    )
    stats = solver.stats()
    if stats["return_status"] == "NonIpopt_Exception_Thrown":  # how CasADi reports Ctrl-C
        raise KeyboardInterrupt
    trace = stats.get("iterations", {})
    cost, infeasibility, optimality = np.array(
        [trace.get(k, []) for k in ("obj", "inf_pr", "inf_du")]
    )
    values = np.clip(answer["x"].full().ravel() * unit, low, high)
    status = stats["return_status"]
    return Solution(values, stats["success"], status, cost / cost_scale, infeasibility, optimality)
