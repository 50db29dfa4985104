"""Where jobs run: on this computer's cores, or on a Dask cluster."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from typing import Any, NamedTuple

from trajopt.studies.engine.jobs import Outcome
from trajopt.studies.engine.processes import (
    PYTHON,
    UnfitWorker,
    WorkerPool,
    dismiss_workers,
    keep_workers,
    run_isolated,
)
from trajopt.wording import Message, bad_input, message_of

PATIENCE = 15  # s, for a scheduler to answer, and then for a worker


class Backend(NamedTuple):
    """A place to run jobs. `submit(order, timeout)` starts one, of `capacity()` at a time."""

    submit: Callable[[bytes, float], Future[Outcome]]
    capacity: Callable[[], int]


def available_cores() -> int:
    """Count the cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def on_this_computer(workers: int) -> Iterator[Backend]:
    """Run jobs in this many worker processes, until the block ends."""
    pool = WorkerPool()
    with keep_workers(), ThreadPoolExecutor(workers) as threads:
        try:
            yield Backend(lambda *job: threads.submit(pool.run, *job), lambda: workers)
        finally:
            pool.stop()


@contextmanager
def on_cluster(address: str) -> Iterator[Backend]:
    """Run jobs on a Dask cluster. Raises `ProblemError` if it cannot be reached."""
    try:
        from distributed import Client
    except ImportError:
        raise bad_input("running.needs_dask", "scheduler") from None
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise bad_input(
            "running.cannot_reach", "scheduler", address=address, reason=message_of(error)
        ) from None

    with client:
        cluster = _Cluster(client, address)
        executor = client.get_executor(pure=False)
        try:
            yield Backend(lambda *job: executor.submit(run_isolated, *job), cluster.capacity)
        finally:
            with suppress(OSError, RuntimeError):  # the cluster may be gone
                if fit := list(cluster.fit & client.nthreads().keys()):
                    client.run(dismiss_workers, workers=fit, on_error="ignore")


class _Cluster:
    """Watches a Dask cluster, whose workers may join and leave while a study runs."""

    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self.fit: set[str] = set()

    def capacity(self) -> int:
        """How many jobs to have under way. Raises `ProblemError` if none can be run."""
        began = time.monotonic()
        try:
            while not (threads := self._threads()):
                if time.monotonic() - began > PATIENCE:
                    raise bad_input(
                        "running.no_workers",
                        "scheduler",
                        address=self._address,
                        more=Message("running.no_workers_left") * bool(self.fit),
                    )
                time.sleep(0.1)
            if threads.keys() - self.fit:
                self._check_installations()
        except OSError:
            raise bad_input(
                "running.no_longer_answers", "scheduler", address=self._address
            ) from None
        return 2 * sum(threads.values())

    def _threads(self) -> dict[str, int]:
        if self._client.status != "running":
            raise ConnectionError
        return dict(self._client.nthreads())

    def _check_installations(self) -> None:
        """Refuse another Python first, since a function that we sent could crash it."""
        client, scheduler = self._client, Message("running.scheduler")
        versions = client.get_versions()
        for name, found in {scheduler: versions["scheduler"], **versions["workers"]}.items():
            python = ".".join(found["host"]["python"].split(".")[:2])
            if python != PYTHON:
                raise UnfitWorker(
                    Message("running.other_python", name=_called(name), theirs=python, ours=PYTHON),
                    "scheduler",
                )

        def has_trajopt() -> bool:  # a local function is sent whole, and so needs no trajopt
            return find_spec("trajopt") is not None

        workers = client.run(has_trajopt, workers=list(versions["workers"]), on_error="ignore")
        for name, has in {scheduler: client.run_on_scheduler(has_trajopt), **workers}.items():
            if not has:
                raise UnfitWorker(Message("running.no_trajopt", name=_called(name)), "scheduler")
        self.fit.update(workers)


def _called(name: str) -> str:
    return Message("running.worker", name=name) if "://" in name else name
