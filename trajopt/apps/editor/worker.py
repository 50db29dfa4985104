"""Solving in a process of its own, where a newer problem cancels the one at work."""

import multiprocessing
import signal
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, NamedTuple

from trajopt.errors import TrajoptError
from trajopt.problem.problem import Problem
from trajopt.wording import Message, message_of

_SPAWN = multiprocessing.get_context("spawn")


class SolveRequest(NamedTuple):
    """A problem to solve, or else to teach as a `lesson`."""

    problem: Problem
    lesson: bool = False


class News(NamedTuple):
    """News of a job. Its `value` is a stage with any count of slots, the answer, or an error."""

    kind: Literal["stage", "answer", "error"]
    value: Any


class BackgroundSolver:
    """Runs the latest job. Another thread calls `on_report` with it and each of its reports."""

    def __init__(self, on_report: Callable[[SolveRequest, News], None]) -> None:
        self._on_report, self._changed = on_report, threading.Condition()
        self._waiting: SolveRequest | None = None
        self._closed = False
        self._cancelled = _SPAWN.RawValue("b", 0)
        self._start_process()
        threading.Thread(target=self._run_jobs, daemon=True).start()

    def submit(self, job: SolveRequest | None) -> None:
        """Cancel the job at work, and then run this one if there is one."""
        with self._changed:
            self._waiting, self._cancelled.value = job, 1
            self._changed.notify()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify()
            self._process.kill()
        self._process.join()

    def _start_process(self) -> None:
        self._pipe, far_end = _SPAWN.Pipe()
        self._process = _SPAWN.Process(target=_serve, args=(far_end, self._cancelled), daemon=True)
        self._process.start()
        far_end.close()

    def _run_jobs(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed or (job := self._waiting) is None:
                    return
                self._waiting, self._cancelled.value = None, 0
                if not self._process.is_alive():
                    self._start_process()
            try:
                self._pipe.send(job)
                while (report := self._pipe.recv()).kind == "stage":
                    self._on_report(job, report)
            except (EOFError, OSError):
                self._process.join()
                report = News("error", Message("output.solver_process_ended"))
            self._on_report(job, report)


def _serve(pipe: Any, cancelled: Any) -> None:
    """The program of the process. It ends when the editor does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    from trajopt.pipeline import compile_kernels

    compile_kernels()
    with suppress(EOFError, OSError):
        while True:
            pipe.send(_run(pipe.recv(), pipe, cancelled))


def _run(job: SolveRequest, pipe: Any, cancelled: Any) -> News:
    from trajopt.core.deadline import Progress
    from trajopt.pipeline import solve

    def follow(progress: Progress) -> None:
        pipe.send(News("stage", (progress.stage, progress.slots)))  # raises if the editor has gone
        if cancelled.value:
            progress.cancel()

    try:
        pipe.send(News("stage", ("search", None)))
        if job.lesson:
            from trajopt.simulation.practice import lesson

            return News("answer", lesson(job.problem))
        return News("answer", solve(job.problem, progress=follow))
    except TrajoptError as error:
        return News("error", message_of(error))
    except BrokenPipeError:
        raise
    except Exception as error:  # a bug must not end the editing
        traceback.print_exc()
        return News("error", f"{type(error).__name__}: {error}")
