"""Runs jobs, saves each as it ends, and never runs a saved one again."""

import os
import pickle
import tempfile
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypedDict

import cloudpickle

from trajopt.core.formulas import Formula, Own, wrapped
from trajopt.core.provenance import provenance
from trajopt.core.trajectory import Trajectory
from trajopt.files.outputs import check_free
from trajopt.problem.problem import Problem
from trajopt.studies.engine import backends
from trajopt.studies.engine.jobs import (
    CRASHED,
    INVALID,
    LOST,
    Job,
    Outcome,
    Row,
    check_count,
    context_of,
    own_digests,
)
from trajopt.studies.engine.processes import PYTHON, UnfitWorker
from trajopt.studies.engine.store import Store
from trajopt.studies.files import STUDY, TABLE, save_study
from trajopt.studies.rows import is_solved
from trajopt.studies.study import Study
from trajopt.wording import bad_input

TIMEOUT, LONGEST_TIMEOUT = 600.0, 1e6  # s, for one job; the default is at least the first
MAX_WORKERS = 256


class RunOptions(TypedDict, total=False):
    """The keywords that every study takes."""

    folder: str | os.PathLike[str] | None
    """Where the study and its jobs are saved. With none, nothing is kept."""
    terms: Mapping[str, Formula] | None
    """Your own cost terms, as for `solve`."""
    constraints: Mapping[str, Formula] | None
    """Your own constraints, as for `solve`."""
    workers: int | None
    """Processes on this computer; by default one for each core."""
    scheduler: str | None
    """The address of a Dask scheduler, to run there instead."""
    timeout: float | None
    """Seconds after which a job counts as hung."""
    progress: Callable[[str, int, int], None] | None
    """Called with the stage, and how many of its unsaved jobs are done, of how many."""


class Done(NamedTuple):
    """A finished job: its key, by which its trajectory is found, and its row."""

    key: str
    row: Row


@contextmanager
def start(running: RunOptions) -> Iterator["Engine"]:
    """Give an engine for one study. An older study in the folder stays until this one is saved."""
    with ExitStack() as resources:
        engine = Engine(running, resources)
        if engine.folder is not None:
            check_free(engine.folder, "study", (TABLE, STUDY))
        yield engine


class Engine:
    """Runs the jobs of one study, and saves the study."""

    def __init__(self, running: RunOptions, resources: ExitStack) -> None:
        _check(running)
        self._running, self._resources = running, resources
        given = Own(running.get("terms") or {}, running.get("constraints") or {})
        self._context = context_of(given)
        self.own = Own(wrapped(given.terms), wrapped(given.constraints))
        folder = running.get("folder")
        self.folder = None if folder is None else Path(folder)
        home = self.folder or Path(resources.enter_context(tempfile.TemporaryDirectory()))
        self._store = Store(home / "jobs")
        self._ran: set[str] = set()

    def run(self, jobs: Sequence[Job], stage: str) -> list[Done]:
        """Run the jobs that are not saved yet, and give a row for every job, in their order."""
        keys = [job.key(self._context) for job in jobs]
        rows: dict[str, Row] = {}
        unsaved: dict[str, Job] = {}
        for key, job in zip(keys, jobs, strict=True):
            if job.variant.fault:
                continue
            saved = self._store.load(key)
            if saved and (key in self._ran or not saved.row.get("cut_short")):
                rows[key] = saved.row
            else:
                unsaved[key] = job
        report = self._running.get("progress") or (lambda stage, done, total: None)
        if unsaved:
            report(stage, 0, len(unsaved))
        for count, (key, outcome) in enumerate(self._outcomes(unsaved), start=1):
            if outcome.row["status"] not in LOST:
                self._store.save(key, outcome)
                self._ran.add(key)
            rows[key] = outcome.row
            report(stage, count, len(unsaved))
        return [
            Done(key, rows.get(key) or {"status": INVALID, "message": job.variant.fault})
            for key, job in zip(keys, jobs, strict=True)
        ]

    def trajectory(self, key: str) -> Trajectory:
        """Read the trajectory that the job with this key found."""
        saved = self._store.load(key)
        if saved is None or saved.trajectory is None:
            raise bad_input("running.saved_job_vanished", file=self._store.folder)
        return saved.trajectory

    def finish(
        self, study: Study, exported: Sequence[Done] = (), problem: Problem | None = None
    ) -> Study:
        """Save the study and, if its rows are `exported`, the trajectory of each that has one.

        `problem` is the one that was asked about, if the study holds a changed form of it.
        """
        others = [other.to_data() for other in study.problems[1:]]
        digest = provenance(problem or study.problem, others=others, **own_digests(self.own))
        study = replace(study, provenance=digest)
        if self.folder is not None:
            found = [self.trajectory(key) if is_solved(row) else None for key, row in exported]
            save_study(study, self.folder, found)
        return study

    @cached_property
    def _backend(self) -> backends.Backend:
        """Started by the first job that has to run."""
        if address := self._running.get("scheduler"):
            return self._resources.enter_context(backends.on_cluster(address))
        workers = self._running.get("workers") or backends.available_cores()
        return self._resources.enter_context(backends.on_this_computer(workers))

    def _outcomes(self, jobs: dict[str, Job]) -> Iterator[tuple[str, Outcome]]:
        waiting = deque(jobs)
        under_way: dict[Future[Outcome], str] = {}
        while waiting or under_way:
            capacity = self._backend.capacity()
            while waiting and len(under_way) < capacity:
                key = waiting.popleft()
                timeout = self._running.get("timeout") or default_timeout(jobs[key])
                under_way[self._backend.submit(self._order(jobs[key]), timeout)] = key
            # On Windows, Ctrl-C cannot break a wait that has no end.
            for future in wait(under_way, 0.5, FIRST_COMPLETED).done:
                yield under_way.pop(future), _outcome(future)

    def _order(self, job: Job) -> bytes:
        donors = [self.trajectory(key) for key in job.donors]
        data = job.variant.problem.to_data()
        order = (self._context, job.task, data, self.own, donors, job.arguments)
        return pickle.dumps((PYTHON, cloudpickle.dumps(order)))


def default_timeout(job: Job) -> float:
    """Give the seconds after which a job counts as hung: long after its own time limit."""
    variant = job.variant
    limit = (
        variant.problem.time_limit if "time_limit" in variant.fields else variant.base.time_limit
    )
    return max(TIMEOUT, 2 * limit)


def _outcome(future: Future[Outcome]) -> Outcome:
    try:
        return future.result()
    except UnfitWorker:
        raise
    except Exception as error:  # the cluster lost the job
        return Outcome({"status": CRASHED, "message": f"{type(error).__name__}: {error}"})


def _check(running: RunOptions) -> None:
    for name in running.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"a study got an unexpected keyword argument {name!r}")
    workers, timeout = running.get("workers"), running.get("timeout")
    if workers is not None:
        check_count(workers, "workers")
        if workers > MAX_WORKERS:
            raise bad_input(
                "running.too_many_workers", "workers", limit=MAX_WORKERS, workers=workers
            )
        if running.get("scheduler"):
            raise bad_input("running.workers_or_scheduler", "workers")
    if timeout is not None and not 0 < timeout <= LONGEST_TIMEOUT:
        raise bad_input("running.timeout_range", "timeout", limit=LONGEST_TIMEOUT, timeout=timeout)
