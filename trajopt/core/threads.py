"""Doing independent jobs side by side, with the same outcome as doing them one after another."""

import os
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import TypeVar

USUAL_THREADS = 4  # at most; Python's own share of the work leaves more with little to gain
MAX_THREADS = 64
PATIENCE = 0.05  # s between the calls of `meanwhile`

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@dataclass
class _Errand:
    """One job on another thread. Its `effects` wait until its outcome is used."""

    abandoned: threading.Event
    effects: list[Callable[[], object]] = field(default_factory=list)


_threads = ContextVar("threads", default=1)
_errand: ContextVar[_Errand | None] = ContextVar("errand", default=None)


def usual_threads() -> int:
    """Give the number of threads for a solve that names none."""
    return min(os.cpu_count() or 1, USUAL_THREADS)


@contextmanager
def using_threads(count: int) -> Iterator[None]:
    """Let `side_by_side` use so many threads within the block."""
    token = _threads.set(count)
    try:
        yield
    finally:
        _threads.reset(token)


def thread_count() -> int:
    """Give the number of threads that may be used here."""
    return _threads.get()


def side_by_side(
    job: Callable[[Item], Outcome], items: Iterable[Item], meanwhile: Callable[[], object]
) -> Generator[Outcome, None, None]:
    """Give the outcome for each item, in order. Other threads work ahead.

    No job may depend on an earlier one. Close the iterator to abandon those that are left: they
    then have no effect. The caller's thread calls `meanwhile` as it waits.
    """
    items = list(items)
    if min(thread_count(), len(items)) <= 1:
        yield from map(job, items)
        return
    abandoned, pool = threading.Event(), ThreadPoolExecutor(thread_count())

    def run(item: Item) -> tuple[Outcome, _Errand]:
        _errand.set(errand := _Errand(abandoned))
        return job(item), errand

    try:
        for future in [pool.submit(run, item) for item in items]:
            while wait([future], PATIENCE).not_done:
                meanwhile()
            outcome, errand = future.result()
            for effect in errand.effects:
                effect()
            yield outcome
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)


def in_turn(effect: Callable[[], object]) -> None:
    """Change what jobs share: at once, or on the caller's thread when this job's turn comes."""
    if errand := _errand.get():
        errand.effects.append(effect)
    else:
        effect()


def is_aside() -> bool:
    """Tell whether this is a job on another thread."""
    return _errand.get() is not None


def is_abandoned() -> bool:
    """Tell whether this is a job whose outcome nobody wants any more."""
    return (errand := _errand.get()) is not None and errand.abandoned.is_set()
