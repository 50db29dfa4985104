"""Which solver does what, and what a result says of it."""

from dataclasses import replace

import pytest

import trajopt
from tests.support.scenes import cost_of, open_ground, shipped, solved
from trajopt.optimization.strategy import trust_region


def test_ipopt_solves_the_final_nlp_to_its_own_tolerance():
    result = solved(shipped("parallel"))
    final, counts = result.optimizer.final, result.iterations
    assert (final.solved, final.status, final.tolerance) == (True, "Solve_Succeeded", 1e-8)
    assert 0 < final.iterations <= counts["ipopt"] < counts["banded"]
    assert counts["optimize"] == counts["ipopt"] + counts["banded"]
    assert result.convergence.optimality[-1] < 1e-8


def test_ipopt_can_solve_every_nlp():
    usual, alone = (solved(shipped("angled", {"optimizer.solver": s})) for s in ("auto", "ipopt"))
    assert alone.iterations["banded"] == 0 < alone.iterations["ipopt"]
    assert cost_of(alone) == pytest.approx(cost_of(usual), rel=1e-3)


def test_a_failure_of_ipopt_is_in_the_result_and_the_report(monkeypatch, tmp_path):
    solve = trust_region.solve_ipopt

    def failing(*given):
        return replace(solve(*given), converged=False, status="Restoration_Failed")

    monkeypatch.setattr(trust_region, "solve_ipopt", failing)
    result = trajopt.solve(open_ground((12, 3, 0)))
    assert (result.status, result.optimizer.final.solved) == ("verified", False)
    assert (
        "IPOPT did not solve the final NLP to full accuracy (Restoration_Failed)" in result.message
    )
    report = trajopt.write_report(result, tmp_path, studies=[], draw=False)
    text = report.pdf.with_suffix(".tex").read_text(encoding="utf-8")
    assert "IPOPT did not solve the final program" in text and "IPOPT solved it" not in text


def test_a_rule_that_no_motion_keeps_is_named():
    rules = {"far left": lambda m, xp: m.y - 50 * m.x * (12 - m.x)}
    problem = open_ground((12, 0, 0), effort="quick", optimizer={"max_iterations": 30})
    result = trajopt.solve(problem, constraints=rules)
    assert result.status == "rejected"
    assert "Solve_Succeeded" not in result.message
    assert "no motion that keeps to constraint far left" in result.message
