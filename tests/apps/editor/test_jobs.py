import threading

import pytest

from trajopt.apps.editor.jobs import Job, Order
from trajopt.files.problems import load

pytestmark = pytest.mark.slow


def test_a_cancelled_task_leaves_no_worker_behind(folder):
    psutil = pytest.importorskip("psutil")
    file, news = folder / "contest" / "lot.toml", threading.Semaphore(0)
    job = Job(Order("compare", load(file), None, folder, "en"), news.release)
    task = psutil.Process(job._process.pid)
    while not (workers := task.children()):
        news.acquire(timeout=0.1)
    job.cancel()
    while job.is_running:
        assert news.acquire(timeout=60)
    assert (job.value, job.error) == (None, "")
    assert not any(worker.is_running() for worker in workers)
