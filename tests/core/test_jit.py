import os
import shutil
import subprocess
import sys

import numba
import pytest

from tests.support.examples import PROBLEMS
from trajopt.core.jit import TESTED_NUMBA

own_cache = pytest.mark.skipif(
    not numba.__version__.startswith(TESTED_NUMBA), reason="this version of numba gets plain njit"
)

PARTS = """
from typing import NamedTuple
import numpy as np
from trajopt.core.jit import kernel

SCALE, OFFSET, UNUSED = 2, 100, 0
TABLE = np.array([1000, 0])

class Pair(NamedTuple):
    first: int
    second: int

@kernel
def scaled(x, extra=0):
    return SCALE * x + TABLE[0] + extra
"""
MAIN = """
import logging, sys
import parts
from parts import scaled
from trajopt.core.jit import kernel

@kernel
def total(pair):
    return scaled(pair.first) + parts.OFFSET

log = logging.getLogger("trajopt.compiling")
log.setLevel(logging.INFO)
log.addHandler(logging.StreamHandler(sys.stderr))
print(total(parts.Pair(first=3, second=4)), sum(total.stats.cache_misses.values()))
"""
NEWER_NUMBA = """
import sys, numba
numba.__version__ = "0.680.0"
sys.modules["trajopt.core.compiler"] = sys.modules["trajopt.core.kernel_cache"] = None
"""


@pytest.fixture
def start(tmp_path):
    """Starts a program of two kernels, with a cache of its own."""
    (tmp_path / "parts.py").write_text(PARTS)
    redirect = "import pathlib, trajopt.core.jit as c\nc.cache_folder = lambda: pathlib.Path('c')"
    (tmp_path / "main.py").write_text(redirect + MAIN)
    (tmp_path / "c").mkdir()
    environment = os.environ | {"PYTHONPATH": str(PROBLEMS.parent)}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    line = [sys.executable, "-B", "main.py"]
    return lambda: subprocess.Popen(line, cwd=tmp_path, env=environment, **pipes)


@pytest.fixture
def package(tmp_path):
    """A copy of trajopt's lowest layers, which the program uses in place of the real ones."""
    real, copy = PROBLEMS.parent / "trajopt", tmp_path / "trajopt"
    shutil.copytree(real / "core", copy / "core")
    (copy / "__init__.py").touch()
    return copy


def answer(process):
    """The program's number, and whether it compiled, which it must have announced."""
    out, err = process.communicate()
    assert process.returncode == 0, err
    value, compiled = map(int, out.split())
    assert "compiling total" in err or not compiled
    return value, bool(compiled)


@own_cache
def test_processes_that_start_together_compile_once(start):
    assert sorted(map(answer, [start(), start()])) == [(1106, False), (1106, True)]


@own_cache
def test_a_damaged_file_is_compiled_again(start, tmp_path):
    answer(start())
    (stored,) = (file for file in (tmp_path / "c").iterdir() if not file.suffix)
    for kept in (-100, 0):
        stored.write_bytes(stored.read_bytes()[:kept])
        assert [answer(start()), answer(start())] == [(1106, True), (1106, False)]


@own_cache
def test_only_an_edit_that_matters_compiles_again(start, tmp_path):
    answer(start())
    parts = tmp_path / "parts.py"
    for old, new, expected in (
        ("100, 0\n", "100, 1  # a comment\n\n", (1106, False)),
        ("= 2,", "= 3,", (1109, True)),
        ("100,", "200,", (1209, True)),
        ("[1000,", "[2000,", (2209, True)),
        ("extra=0", "extra=10", (2219, True)),
        ("first: int\n    second: int", "second: int\n    first: int", (2219, True)),
    ):
        parts.write_text(parts.read_text().replace(old, new))
        assert answer(start()) == expected, new


@own_cache
def test_an_edit_to_the_compiler_compiles_again(start, package):
    answer(start())
    with (package / "core/compiler.py").open("a") as source:
        source.write("CORRECTED = True\n")
    assert answer(start()) == (1106, True)


def test_an_untested_numba_compiles_plainly_and_never_runs_stale_code(start, package, tmp_path):
    main, parts = tmp_path / "main.py", tmp_path / "parts.py"
    main.write_text(NEWER_NUMBA + main.read_text() + "assert not numba.config.CACHE_DIR")
    parts.write_text(PARTS.replace("TABLE =", "from trajopt.scale import SCALE\nTABLE ="))
    (package / "scale.py").write_text("SCALE = 2")
    assert [answer(start()), answer(start())] == [(1106, True), (1106, False)]
    (package / "scale.py").write_text("SCALE = 3")
    assert answer(start()) == (1109, True)
    assert not (tmp_path / "__pycache__").exists()
