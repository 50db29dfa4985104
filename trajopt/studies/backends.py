"""Where jobs run: on this computer's cores, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import NamedTuple

from trajopt.errors import ProblemError
from trajopt.studies.jobs import Outcome
from trajopt.studies.processes import Crew, dismiss_workers, keep_workers, run_isolated

PATIENCE = 15  # s, for a scheduler to answer, and then for its first worker


class Backend(NamedTuple):
    """`submit(order, timeout)` starts a job. `capacity()` is how many to have under way."""

    submit: Callable[[bytes, float], Future[Outcome]]
    capacity: Callable[[], int]


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def on_this_computer(workers: int) -> Iterator[Backend]:
    from trajopt.pipeline import compile_kernels, is_compiled

    if not is_compiled():
        compile_kernels()
    crew = Crew()
    with keep_workers(), ThreadPoolExecutor(workers) as threads:
        try:
            yield Backend(lambda *job: threads.submit(crew.run, *job), lambda: workers)
        finally:
            crew.stop()


@contextmanager
def on_cluster(address: str) -> Iterator[Backend]:
    try:
        from distributed import Client
    except ImportError:
        raise ProblemError(
            "scheduler: this needs Dask. Install trajopt with the extra `cluster`."
        ) from None
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ProblemError(
            f"scheduler: cannot reach {address} ({error}). "
            "Give the address that `dask scheduler` prints, such as tcp://127.0.0.1:8786."
        ) from None

    def capacity() -> int:
        if client.status != "running":
            raise ProblemError(
                f"scheduler: {address} no longer answers. Start it, and run the study again."
            )
        return 2 * max(1, int(sum(client.nthreads().values())))

    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise ProblemError(
                f"scheduler: {address} has no workers. Start some with `dask worker {address}`."
            ) from None
        executor = client.get_executor(pure=False)
        try:
            yield Backend(lambda *job: executor.submit(run_isolated, *job), capacity)
        finally:
            with suppress(OSError, RuntimeError):  # the cluster may be gone
                client.run(dismiss_workers, on_error="ignore")
