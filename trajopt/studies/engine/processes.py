"""Worker processes that run one job at a time, so that a crash or a hang costs only that job.

They are plain subprocesses. A process pool fails all its jobs when one worker dies, cannot end a
single job, runs the user's script again, and may not be started inside a Dask worker.
"""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from trajopt.errors import ProblemError
from trajopt.studies.engine.jobs import CRASHED, HUNG, Outcome
from trajopt.wording import Message

_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}

PYTHON = f"{sys.version_info.major}.{sys.version_info.minor}"
COMPILING = "compiling"  # what a worker says before its answer, if the job has to compile
COMPILE_ALLOWANCE = 600.0  # s, which such a job gets beyond its timeout


class UnfitWorker(ProblemError):
    """A worker cannot run this study's jobs, through no fault of theirs. It ends the study."""


class Worker:
    """One worker process, and the pipes to it."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "trajopt.studies.engine.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **_ONE_THREAD, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
            # Ctrl-C goes to the study alone, which then ends its workers.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        self._overdue = False

    @property
    def alive(self) -> bool:
        return not self._overdue and self._process.poll() is None

    def run(self, order: bytes, timeout: float) -> Outcome | UnfitWorker:
        """Send a job and wait for its answer. A crash or a hang is an outcome too."""
        orders, answers = self._process.stdin, self._process.stdout
        assert orders is not None and answers is not None
        alarm = threading.Timer(timeout, self._give_up)
        alarm.start()
        try:
            pickle.dump((order, timeout), orders)
            orders.flush()
            while (answer := pickle.load(answers)) == COMPILING:
                logging.getLogger("trajopt.compiling").info("a worker is compiling")
                alarm.cancel()
                alarm = threading.Timer(timeout + COMPILE_ALLOWANCE, self._give_up)
                alarm.start()
        except (OSError, EOFError, pickle.UnpicklingError):
            self.close()
            if self._overdue:
                message = Message("running.no_answer", timeout=timeout)
                return Outcome({"status": HUNG, "message": message})
            message = Message("running.worker_ended_code", code=self._process.returncode)
            return Outcome({"status": CRASHED, "message": message})
        finally:
            alarm.cancel()
        assert isinstance(answer, Outcome | UnfitWorker)
        return answer

    def kill(self) -> None:
        """End the process. Any thread may call this."""
        self._process.kill()

    def close(self) -> None:
        """End the process, wait for it, and close its pipes."""
        with suppress(OSError), self._process:
            self.kill()
        self._process.wait()

    def _give_up(self) -> None:
        self._overdue = True
        self.kill()


class WorkerPool:
    """The workers of one study. Each thread that calls `run` gets one to itself."""

    def __init__(self) -> None:
        self._busy: set[Worker] = set()
        self._stopped = False

    def run(self, order: bytes, timeout: float) -> Outcome:
        """Run a job in an idle or a new worker. Raises `UnfitWorker`."""
        with _lock:
            if self._stopped:
                return Outcome({"status": CRASHED, "message": Message("running.study_stopped")})
            while _idle and not _idle[-1].alive:
                _idle.pop().close()
            worker = _idle.pop() if _idle else Worker()
            self._busy.add(worker)
        outcome = worker.run(order, timeout)
        with _lock:
            self._busy.remove(worker)
            if self._stopped:
                worker.close()
            else:
                _idle.append(worker)
        if isinstance(outcome, UnfitWorker):
            raise outcome
        return outcome

    def stop(self) -> None:
        """End the jobs that are running, and start no more."""
        with _lock:
            self._stopped = True
            for worker in self._busy:
                worker.kill()


_lock = threading.Lock()
_idle: list[Worker] = []
_keepers: list[None] = []


@contextmanager
def keep_workers() -> Iterator[None]:
    """Studies within the block share worker processes, which take some seconds to start."""
    _keepers.append(None)
    try:
        yield
    finally:
        _keepers.pop()
        dismiss_workers()


def dismiss_workers() -> None:
    """End the idle workers, unless a `keep_workers` block is open."""
    with _lock:
        while _idle and not _keepers:
            _idle.pop().close()


def run_isolated(order: bytes, timeout: float) -> Outcome:
    """Run a job for a Dask worker in a process of its own, as threads must not share IPOPT."""
    return WorkerPool().run(order, timeout)
