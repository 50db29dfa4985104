import csv
import os
import signal
import socket
import subprocess
import sys
import time

import pytest

from tests.support.examples import PROBLEMS
from tests.support.jobs import Tally, bulky, echo, quick, untimed
from trajopt import ProblemError
from trajopt.core.formulas import Own
from trajopt.files.outputs import save_output
from trajopt.files.spreadsheets import spreadsheet
from trajopt.studies import compare, sweep
from trajopt.studies.engine import backends
from trajopt.studies.engine.jobs import Job, Variant, context_of
from trajopt.studies.engine.runner import default_timeout, start

VARY = {"layout.slot_length": "6.5:8:0.5"}


def echoes(problem, clearances=(0.1, 0.2, 0.3), **last):
    jobs = [Job(echo, Variant.of(problem, {"clearance": value})) for value in clearances]
    return [*jobs[:-1], Job(echo, jobs[-1].variant, last)]


def run(jobs, folder, **running):
    tally = Tally()
    with start({"folder": folder, "workers": 1, "progress": tally, **running}) as engine:
        return [done.row for done in engine.run(jobs, "")], tally.jobs


@pytest.fixture(scope="module")
def undisturbed():
    return sweep(quick(), VARY, workers=1)


def test_a_saved_job_is_reused_until_its_problem_changes(tmp_path):
    rows, ran = run(echoes(quick()), tmp_path)
    assert ([row["clearance"] for row in rows], ran) == ([0.1, 0.2, 0.3], 3)
    assert run(echoes(quick()), tmp_path) == (rows, 0)
    assert run(echoes(quick(fields={"name": "Renamed", "clearance": 0})), tmp_path)[1] == 0
    assert run(echoes(quick(), (0.1, 0.15, 0.2, 0.3)), tmp_path)[1] == 1
    for fields in ({"seed": 1}, {"vehicle.width": 1.81}, {"cost": "min-time"}):
        assert run(echoes(quick(fields=fields)), tmp_path)[1] == 3


def test_a_job_that_was_cut_short_runs_again(tmp_path):
    hurried = quick(fields={"time_limit": 1e-3})
    for _ in range(2):
        tally = Tally()
        study = sweep(hurried, {"seed": [1]}, folder=tmp_path, workers=1, progress=tally)
        assert (study.column("cut_short"), tally.jobs) == ([True], 1)


def test_a_damaged_job_runs_again(tmp_path):
    rows, _ = run(echoes(quick()), tmp_path)
    cut, empty, _ = (tmp_path / "jobs").iterdir()
    cut.write_bytes(cut.read_bytes()[:100])
    empty.write_bytes(b"")
    assert run(echoes(quick()), tmp_path) == (rows, 2)


@pytest.mark.parametrize(
    ("fate", "status", "cause"),
    [("raise", "crashed", "a fault"), ("exit", "crashed", "code 9"), ("hang", "hung", "in 2 s")],
)
def test_a_lost_job_costs_one_row_and_is_retried(tmp_path, fate, status, cause):
    trap = tmp_path / "trap"
    trap.touch()
    jobs = echoes(quick(), trap=str(trap), fate=fate)
    run(jobs[:1], None)  # starts the worker, which the short timeout must not include
    rows, _ = run(jobs, tmp_path, timeout=2 if fate == "hang" else None)
    assert [row["status"] for row in rows] == ["verified", "verified", status]
    assert cause in rows[2]["message"]
    assert run(jobs, tmp_path) == ([*rows[:2], {"status": "verified", "clearance": 0.3}], 1)


def test_a_study_resumes_after_its_worker_is_killed(tmp_path):
    trap, study = tmp_path / "trap", os.getpid()

    def deadly(m, xp):
        if os.getpid() != study and trap.exists():
            trap.unlink()
            os.kill(os.getpid(), signal.SIGTERM)
        return 0 * m.v

    running = {"terms": {"nothing": deadly}, "workers": 1}
    calm = sweep(quick(), VARY, **running)
    trap.touch()
    disturbed = sweep(quick(), VARY, folder=tmp_path, **running)
    assert disturbed.column("status") == ["crashed", "verified", "verified", "verified"]
    assert untimed(sweep(quick(), VARY, folder=tmp_path, **running).rows) == untimed(calm.rows)


@pytest.mark.skipif(sys.platform == "win32", reason="a test cannot press Ctrl-C there")
@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGKILL", -9)])
def test_an_interrupted_command_resumes(tmp_path, cli, undisturbed, name, code):
    vary = "=".join(*VARY.items())
    line = ["sweep", str(PROBLEMS / "parallel.toml"), "--vary", vary, "--effort", "quick"]
    line += ["--workers", "1", "--no-figures", "-o", str(tmp_path)]
    line += ["--cost", "careful", "--set", "goal.centred=false"]
    folder = tmp_path / "parallel" / "sweep-layout.slot_length"
    save_output(folder, "study", {"table.csv": b"of an older study"})
    with subprocess.Popen(
        [sys.executable, "-m", "trajopt", *line],
        cwd=PROBLEMS.parent,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as study:
        while not (saved := list(folder.glob("jobs/*.npz"))) and study.poll() is None:
            time.sleep(0.01)
        study.send_signal(getattr(signal, name))
    assert study.returncode == code
    assert (folder / "table.csv").read_bytes() == b"of an older study"
    written = saved[0].stat().st_mtime_ns
    assert cli(*line).status == 0
    assert saved[0].stat().st_mtime_ns == written
    table = csv.DictReader((folder / "table.csv").read_text("utf-8-sig").splitlines())
    expected = csv.DictReader(spreadsheet(undisturbed.rows).decode("utf-8-sig").splitlines())
    assert untimed(table) == untimed(expected)


def test_memory_stays_flat_from_100_jobs_to_1000(tmp_path):
    process = pytest.importorskip("psutil").Process()
    ends = {"start.x": 0, "start.y": 0, "goal": {"x": 5, "y": 0, "heading_deg": 0}}
    variant = Variant.of(quick(), {"layout": None, **ends})
    sizes = []
    running = {"workers": 1, "progress": lambda *_: sizes.append(process.memory_info().rss)}
    with start(running) as engine:
        engine.run([Job(bulky, variant, {"number": number}) for number in range(1000)], "")
    assert sizes[1000] - sizes[100] < 10e6  # the answers in between come to 90 MB


def test_two_workers_give_the_same_table(undisturbed):
    assert untimed(sweep(quick(), VARY, workers=2).rows) == untimed(undisturbed.rows)


def test_a_dask_cluster_gives_the_same_table_and_survives_a_crash(tmp_path, undisturbed):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=1,
        threads_per_worker=2,
        dashboard_address=None,
        scheduler_kwargs={"dashboard_address": "127.0.0.1:0"},  # where its health check listens
    ) as cluster:
        address = cluster.scheduler_address
        assert untimed(sweep(quick(), VARY, scheduler=address).rows) == untimed(undisturbed.rows)
        (trap := tmp_path / "trap").touch()
        jobs = echoes(quick(), trap=str(trap), fate="exit")
        rows, _ = run(jobs, None, workers=None, scheduler=address)
        assert [row["status"] for row in rows] == ["verified", "verified", "crashed"]


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(backends, "PATIENCE", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(ProblemError, match=f"cannot reach {address}"):
            sweep(quick(), VARY, scheduler=address)


def test_the_key_follows_what_a_term_computes():
    weights = {"side": 1.0}
    terms = {"drift": lambda m, xp: weights["side"] * xp.fmax(0, m.y - 1000)}
    before = context_of(Own(terms))
    assert before == context_of(Own({"drift": lambda car, np: 1.0 * np.fmax(0, car.y - 1000)}))
    weights["side"] = 1.0 + 1e-12
    assert len({before, context_of(Own(terms)), context_of(Own())}) == 3


def test_a_term_that_cannot_be_traced_is_refused_at_once():
    with pytest.raises(ProblemError, match="terms: odd failed"):
        compare(quick(), terms={"odd": lambda m, xp: 1 if m.v > 0 else 2})


def test_a_script_needs_no_main_guard_for_its_own_term(tmp_path):
    script = tmp_path / "脚本 1.py"
    script.write_text(
        "import sys, trajopt, trajopt.studies\n"
        "print('began')\n"
        "terms = {'twice': lambda m, xp: 2 * m.speed}\n"
        "problem = trajopt.load(sys.argv[1], {'effort': 'quick'})\n"
        "[row] = trajopt.studies.compare(problem, ['min-time'], terms=terms).rows\n"
        "print(round(row['twice'] / row['length'], 6))\n"
    )
    environment = {**os.environ, "PYTHONPATH": str(PROBLEMS.parent)}
    line = [sys.executable, script, PROBLEMS / "parallel.toml"]
    ended = subprocess.run(line, capture_output=True, text=True, env=environment, check=False)
    assert (ended.stdout.split(), ended.stderr) == (["began", "2.0"], "")


def test_a_mistyped_keyword_is_not_ignored():
    with pytest.raises(TypeError, match="worker'"):
        sweep(quick(), VARY, worker=1)


@pytest.mark.parametrize(("limit", "timeout"), [(10, 600), (600, 1200), (3000, 6000)])
def test_a_job_is_not_ended_before_its_time_limit_can_act(limit, timeout):
    own, swept = quick(fields={"time_limit": limit}), {"time_limit": limit}
    for variant in (Variant.of(own, {}), Variant.of(quick(), swept)):
        assert default_timeout(Job(print, variant)) == timeout
