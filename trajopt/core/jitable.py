"""Marks a plain function as one that kernels may call too. Importing this does not load numba."""

from collections.abc import Callable
from typing import TypeVar

Function = TypeVar("Function", bound=Callable[..., object])

unregistered: list[Callable[..., object]] = []
"""The marked functions that numba does not know yet. Defining a kernel registers them."""


def jitable(function: Function) -> Function:
    """Let kernels that are defined later call `function`. Python still calls it as it is."""
    unregistered.append(function)
    return function
