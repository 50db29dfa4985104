import logging
import subprocess
import sys
import time
import types

import pytest

from tests.support.jobs import echo, quick
from trajopt import ProblemError
from trajopt.studies import sweep
from trajopt.studies.engine import backends, runner
from trajopt.studies.engine.jobs import Job, Outcome, Variant

VARY = {"layout.slot_length": "7:8:1"}


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=1,
        threads_per_worker=1,
        processes=False,
        protocol="tcp://",
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster


def saved_jobs(folder):
    return list(folder.rglob("*.npz"))


@pytest.mark.parametrize(
    ("leave", "message"),
    [(lambda c: c.scale(0), "no workers left"), (lambda c: c.close(), "no (longer|workers)")],
)
def test_a_cluster_that_goes_away_ends_the_study(cluster, monkeypatch, tmp_path, leave, message):
    def progress(stage, done, total):
        if done == 1:
            leave(cluster)

    monkeypatch.setattr(backends, "PATIENCE", 2)
    jobs = [Job(echo, Variant.of(quick(), {"seed": seed})) for seed in range(500)]
    running = {"scheduler": cluster.scheduler_address, "folder": tmp_path, "progress": progress}
    with pytest.raises(ProblemError, match=message), runner.start(running) as study:
        study.run(jobs, "")
    assert 1 <= len(saved_jobs(tmp_path)) < 500  # what was done is kept


def test_a_worker_with_another_python_is_named(cluster, monkeypatch, tmp_path):
    from distributed import Client

    def get_versions(client, real=Client.get_versions):
        versions = real(client)
        for found in versions["workers"].values():
            found["host"]["python"] = "3.2.1.final.0"
        return versions

    monkeypatch.setattr(Client, "get_versions", get_versions)
    with pytest.raises(ProblemError, match=r"worker tcp.* runs Python 3\.2,"):
        sweep(quick(), VARY, scheduler=cluster.scheduler_address, folder=tmp_path)
    assert not saved_jobs(tmp_path)


def test_a_worker_without_trajopt_is_named(cluster, tmp_path):
    program = "import sys; sys.modules['trajopt'] = None; import distributed.cli.dask_worker as w"
    line = [sys.executable, "-c", f"{program}; w.main()", cluster.scheduler_address]
    line += ["--host", "127.0.0.1", "--no-nanny", "--no-dashboard", "--nthreads", "1"]
    with subprocess.Popen([*line, "--dashboard-address", "127.0.0.1:0"], cwd=tmp_path) as worker:
        try:
            cluster.wait_for_workers(2, timeout=60)
            with pytest.raises(ProblemError, match=r"worker tcp.* does not have trajopt"):
                sweep(quick(), VARY, scheduler=cluster.scheduler_address, folder=tmp_path)
        finally:
            worker.kill()
    assert not saved_jobs(tmp_path)


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [("PYTHON", "3.2", "the study runs 3.2"), ("context_of", lambda terms: "old", "differs")],
)
def test_a_worker_refuses_another_studys_code(cluster, monkeypatch, tmp_path, name, value, message):
    monkeypatch.setattr(runner, name, value)
    with pytest.raises(ProblemError, match=message):
        sweep(quick(), VARY, scheduler=cluster.scheduler_address, folder=tmp_path)
    assert not saved_jobs(tmp_path)


def test_a_term_that_only_the_study_can_run_is_not_saved_as_invalid(monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "only_here", types.ModuleType("only_here"))

    def term(m, xp):
        import only_here  # noqa: F401

        return m.v**2

    with pytest.raises(ProblemError, match=r"cannot run this study.*only_here"):
        sweep(quick(), VARY, terms={"mine": term}, folder=tmp_path, workers=1)
    assert not saved_jobs(tmp_path)


def test_compiling_in_a_worker_is_announced_and_does_not_count_as_a_hang(caplog):
    def compiles(problem, terms):
        logging.getLogger("trajopt.compiling").info("compiling")
        time.sleep(1.5)
        return Outcome({"status": "verified"})

    variant = Variant.of(quick(), {})
    with backends.keep_workers(), caplog.at_level(logging.INFO, "trajopt.compiling"):
        for task, timeout in ((echo, None), (compiles, 0.6)):  # the first starts the worker
            with runner.start({"workers": 1, "timeout": timeout}) as study:
                [done] = study.run([Job(task, variant)], "")
    assert done.row["status"] == "verified"
    assert "a worker is compiling" in caplog.text
