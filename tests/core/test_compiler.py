import sys

import numba
import numpy as np
import pytest

from trajopt.core.jit import OPTIONS, TESTED_NUMBA
from trajopt.verification.proof import last_within

if not numba.__version__.startswith(TESTED_NUMBA):
    pytest.skip("this version of numba gets plain njit", allow_module_level=True)


def uncached(function):
    from trajopt.core.compiler import Kernel

    return Kernel(function, OPTIONS)


@uncached
def first_column(table):
    return table[:, 0]


@uncached
def corner(table):
    return table[:, 0][0]


@uncached
def corner_through_a_call(table):
    return first_column(table)[0]


@uncached
def corner_of_a_copy(table):
    return table[:, 0][np.zeros(1, np.int64)][0]


@uncached
def picked(row, places):
    return row[places][0]


@uncached
def twice(number):
    return 2 * number


@uncached
def with_constants(number):
    return twice(1) + twice(2) + twice(number)


@uncached
def say(number):
    print("number", number)


@uncached
def say_twice(number):
    say(twice(number))


def counts_references(kernel):
    return kernel.overloads[kernel.signatures[0]].target_context.enable_nrt


def test_references_are_counted_just_where_an_array_is_made_or_returned():
    table = np.array([[3.0, 4.0]])
    held = sys.getrefcount(table)
    for kernel in (corner, corner_through_a_call, corner_of_a_copy):
        assert kernel(table) == 3
        assert counts_references(kernel) == (kernel is not corner)
    assert first_column(table).tolist() == [3] and counts_references(first_column)
    assert picked(table[0], np.array([1])) == 4 and counts_references(picked)
    assert sys.getrefcount(table) == held


def test_the_verifier_always_counts_references():
    own = uncached(last_within.py_func)
    assert own(np.arange(4.0), 0, 2.5) == 2 and counts_references(own)


def test_a_called_kernel_is_compiled_once_for_all_constants_and_not_for_python():
    assert with_constants(3) == 12
    assert (len(twice._inner.signatures), twice.signatures) == (1, [])


def test_a_called_kernel_can_print(capsys):
    say_twice(4)
    assert capsys.readouterr().out == "number 8\n"
