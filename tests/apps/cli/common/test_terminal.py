import os
import subprocess
import sys

import pytest

from tests.support.examples import PROBLEMS

# The watching thread hears of Ctrl-C first, while the main thread is in the middle of an import.
DURING_AN_IMPORT = """
import _imp, signal, threading, time
from trajopt.apps.cli.common.terminal import exit_on_interrupt

with exit_on_interrupt():
    _imp.acquire_lock()
    threading.Timer(0.05, signal.raise_signal, [signal.SIGINT]).start()
    time.sleep(0.5)
    _imp.release_lock()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C ends a sleep there")
def test_ctrl_c_during_an_import_does_not_hang():
    environment = os.environ | {"PYTHONPATH": str(PROBLEMS.parent)}
    command = [sys.executable, "-c", DURING_AN_IMPORT]
    ended = subprocess.run(command, capture_output=True, text=True, env=environment, timeout=60)
    assert (ended.returncode, ended.stderr.strip()) == (130, "Interrupted.")
