"""Solving an NLP with IPOPT. No other module knows its options."""

import ctypes
import sys
import threading
from functools import cache
from pathlib import Path

import casadi
import numpy as np

from trajopt.errors import interruptible
from trajopt.optimization.nlp import Nlp
from trajopt.optimization.solvers.casadi_form import casadi_form
from trajopt.optimization.solvers.solution import Accuracy, Solution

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
_WARM_START = {  # leave the given point and multipliers as they are
    "warm_start_init_point": "yes",
    **{f"warm_start_{name}_push": 1e-9 for name in ("bound", "slack_bound", "mult_bound")},
    **{f"warm_start_{name}_frac": 1e-9 for name in ("bound", "slack_bound")},
}
_CASADI_OPTIONS = {
    "print_time": False,
    "show_eval_warnings": False,
    "no_nlp_grad": True,  # these two skip derivatives that nothing reads
    "calc_lam_p": False,
}
_ONE_AT_A_TIME = threading.Lock()  # MUMPS, its linear solver, is not safe for threads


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
def solve_ipopt(nlp: Nlp, accuracy: Accuracy, start: Solution | None = None) -> Solution:
    """Solve the NLP from its guess, or go on from another solver's solution of it."""
    with _ONE_AT_A_TIME:
        return _solve(nlp, accuracy, start)


def _solve(nlp: Nlp, accuracy: Accuracy, start: Solution | None) -> Solution:
    options = OPTIONS | {
        "max_iter": accuracy.max_iterations,
        "max_wall_time": float(np.clip(accuracy.deadline.seconds_left, 1e-3, 1e9)),
        "mu_init": accuracy.barrier,
        "bound_push": accuracy.barrier,
        "bound_frac": accuracy.barrier,
        "tol": accuracy.tolerance,
        "compl_inf_tol": accuracy.tolerance / 10,
        "constr_viol_tol": accuracy.infeasibility,
    }
    low, high, unit = nlp.low, np.maximum(nlp.low, nlp.high), nlp.unit
    inputs = {"x0": np.clip(start.values if start else nlp.guess, low, high) / unit}
    if start:
        options |= _WARM_START
        inputs |= {"lam_g0": start.row_multipliers, "lam_x0": start.bound_multipliers}
    problem, derivatives = casadi_form(nlp, accuracy.cost_scale)
    load_ipopt()
    solver = casadi.nlpsol(
        "nlp", "ipopt", problem, {**_CASADI_OPTIONS, **derivatives, "ipopt": options}
    )
    answer = solver(**inputs, lbx=low / unit, ubx=high / unit, lbg=nlp.row_low, ubg=nlp.row_high)
    stats = solver.stats()
    if stats["return_status"] == "NonIpopt_Exception_Thrown":  # how CasADi reports Ctrl-C
        raise KeyboardInterrupt
    trace = stats.get("iterations", {})
    x, rows, bounds = (answer[name].full().ravel() for name in ("x", "lam_g", "lam_x"))
    return Solution(
        solver="ipopt",
        values=np.clip(x * unit, low, high),
        row_multipliers=rows,
        bound_multipliers=bounds,
        converged=stats["success"],
        status=stats["return_status"],
        cost=np.array(trace.get("obj", [])) / accuracy.cost_scale,
        infeasibility=np.array(trace.get("inf_pr", [])),
        optimality=np.array(trace.get("inf_du", [])),
    )
