"""A digest of everything that decides a kernel's machine code.

numba freezes into a kernel the constants, tuple classes and other kernels that it names, from
whichever file. So the digest follows those names, and ignores files, comments and line numbers.
"""

import hashlib
import pickle
from collections.abc import Iterator
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any

_LIBRARIES = ("math", "cmath", "numpy", "numba")  # their versions stand for their contents


@cache
def fingerprint(function: Any) -> str:
    """The digest of a Python function, and of all that it uses, directly or not."""
    digest, functions = hashlib.sha256(), [function]
    for current in functions:  # the list grows as calls are found
        text, called = _read(current)
        digest.update(text.encode())
        functions += [other for other in called if other not in functions]
    return digest.hexdigest()


def describe_type(kind: Any) -> str:
    """A numba type as text. Its own name leaves out the fields of a named tuple."""
    parts = [describe_type(part) for part in getattr(kind, "types", ())]
    return f"{kind} {getattr(kind, 'instance_class', '')} {getattr(kind, 'fields', '')} {parts}"


@cache
def _read(function: FunctionType) -> tuple[str, list[FunctionType]]:
    """One function and the values that it names as text, and the functions among those values."""
    codes = list(_codes(function.__code__))
    names = [name for code in codes for name in code.co_names]
    called: list[FunctionType] = []

    def describe(value: Any, modules: tuple[ModuleType, ...] = ()) -> object:
        value = getattr(value, "py_func", value)  # of a kernel
        if isinstance(value, FunctionType):
            called.append(value)
            return value.__module__, value.__qualname__
        if isinstance(value, ModuleType):
            follow = value.__name__.partition(".")[0] not in _LIBRARIES and value not in modules
            return value.__name__, named(vars(value) if follow else {}, (*modules, value))
        if isinstance(value, type) and issubclass(value, tuple):
            return value, getattr(value, "_fields", ()), getattr(value, "_field_defaults", {})
        if isinstance(value, tuple):
            return describe(type(value)), [describe(item) for item in value]
        return pickle.dumps(value)

    def named(space: dict[str, Any], modules: tuple[ModuleType, ...] = ()) -> list[object]:
        return [(name, describe(space[name], modules)) for name in names if name in space]

    parts = [
        (function.__module__, function.__qualname__, names),
        [(code.co_code, code.co_varnames, _constants(code)) for code in codes],
        named(function.__globals__),
        describe(function.__defaults__),
        [describe(cell.cell_contents) for cell in function.__closure__ or ()],
    ]
    return repr(parts), called


def _codes(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of its inner functions and comprehensions."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _constants(code: CodeType) -> list[object]:
    return [constant for constant in code.co_consts if not isinstance(constant, CodeType)]
