"""The command line. Commands import heavy libraries only when they run."""

import atexit
import gc
import io
import os
import pkgutil
import sys
from importlib import import_module
from typing import Any

from trajopt.apps.cli.common.exits import BAD_INPUT, INTERRUPTED, NOT_VERIFIED
from trajopt.errors import ProblemError, TrajoptError

FIRST_STEPS = ("new", "check", "solve", "verify", "plot")


def main(arguments: list[str] | None = None) -> None:
    """Run one command, and exit with its status."""
    # The matrices are small: more threads only cost time, and make sums depend on the machine.
    for library in ("OMP", "OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    gc.set_threshold(50_000)  # imports make many objects and no garbage, so look for it seldom
    atexit.register(gc.freeze)  # a last collection of numba's objects would take half a second
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    try:
        from trajopt.apps.cli.common.language import in_chosen_language

        with in_chosen_language(sys.argv[1:] if arguments is None else arguments):
            _run(arguments)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


def _run(arguments: list[str] | None) -> None:
    from trajopt.apps.cli.app import app
    from trajopt.apps.cli.common.terminal import announcing_compilation, show_error

    for module in pkgutil.iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
    app.registered_commands.sort(key=_place_in_help)
    try:
        with announcing_compilation():
            app(arguments, prog_name="trajopt")
    except TrajoptError as error:
        show_error(error)
        sys.exit(BAD_INPUT if isinstance(error, ProblemError) else NOT_VERIFIED)


def _place_in_help(command: Any) -> int:
    name = command.name or command.callback.__name__
    return FIRST_STEPS.index(name) if name in FIRST_STEPS else len(FIRST_STEPS)
