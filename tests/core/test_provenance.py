import shutil
from pathlib import Path

import pytest

import trajopt
from tests.support.examples import PROBLEMS
from trajopt.core.provenance import code_digest, provenance

PROBLEM = trajopt.load(PROBLEMS / "parallel.toml", {"effort": "quick"})


def test_a_solve_is_stamped_with_its_problem_terms_and_warm_starts():
    plain = trajopt.solve(PROBLEM)
    assert plain.provenance == provenance(PROBLEM) == provenance(PROBLEM, terms="")
    digests = {
        plain.provenance,
        provenance(PROBLEM.with_fields({"seed": 1})),
        trajopt.solve(PROBLEM, warm_starts=[plain.trajectory]).provenance,
        trajopt.solve(PROBLEM, terms={"mine": lambda m, xp: 0.1 * m.v**2}).provenance,
        trajopt.solve(PROBLEM, terms={"mine": lambda m, xp: 0.2 * m.v**2}).provenance,
    }
    assert len(digests) == 5


@pytest.mark.parametrize("part", ["simulation", "figures", "apps", "markup"])
def test_code_that_computes_counts_whatever_the_version(tmp_path, monkeypatch, part):
    before, skipped = code_digest(), shutil.ignore_patterns("__pycache__")
    copy = shutil.copytree(Path(trajopt.__file__).parent, tmp_path / "trajopt", ignore=skipped)
    (copy / part / "new.py").write_text("STEP = 1\n")
    monkeypatch.setattr("trajopt.core.provenance.__file__", str(copy / "core/provenance.py"))
    assert (code_digest.__wrapped__() != before) == (part == "simulation")
