"""An editor that serves a temporary folder, and a real browser that shows it."""

import shutil
import threading

import pytest

from tests.apps.editor.browsing import EditorPage, find_browser, launched
from tests.support.examples import PROBLEMS
from trajopt.apps.editor import session as session_module
from trajopt.apps.editor.server import Server
from trajopt.apps.editor.session import Session
from trajopt.apps.editor.worker import BackgroundSolver


def pytest_itemcollected(item):
    if {"browser", "firefox"} & {*item.fixturenames}:
        item.add_marker(pytest.mark.browser)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """A copy of the shipped problems. Backups of drafts stay out of the user's own folders."""
    monkeypatch.setattr(
        "trajopt.apps.editor.draft.user_state_path", lambda *_, **__: tmp_path / "state"
    )
    return shutil.copytree(PROBLEMS, tmp_path / "problems")


@pytest.fixture(scope="package")
def warm_worker():
    """One process for all sessions, as each would take seconds to start."""

    class Shared:
        def __call__(self, on_report):
            self.on_report = on_report
            return self

        def submit(self, job):
            worker.submit(job)

        def close(self):
            worker.submit(None)

    shared = Shared()
    worker = BackgroundSolver(lambda job, report: shared.on_report(job, report))
    yield shared
    worker.close()


@pytest.fixture
def serve(folder, warm_worker, monkeypatch):
    """`serve("parallel.toml")` starts an editor, and gives its server and its session."""
    monkeypatch.setattr(session_module, "BackgroundSolver", warm_worker)
    running = []

    def start(name=None):
        server = Server()
        session = Session(name and folder / name, folder, folder / "results", None)
        thread = threading.Thread(target=server.run, args=(session,))
        thread.start()
        running.append((server, thread))
        return server, session

    yield start
    for server, thread in running:
        server.stop()
        thread.join()


@pytest.fixture(scope="package")
def browser():
    pytest.importorskip("playwright")
    if find_browser() is None:
        pytest.skip("there is no Chromium or Chrome on the PATH")
    with launched() as started:
        yield started


@pytest.fixture
def page(browser):
    """A page of a laptop's size. An error in its scripts fails the test."""
    opened, errors = browser.new_page(viewport={"width": 1366, "height": 650}), []
    opened.on("pageerror", lambda error: errors.append(error.stack))
    yield opened
    opened.close()
    assert errors == []


@pytest.fixture
def editor(serve, page):
    """`editor("parallel.toml")` opens a problem in the browser."""

    def start(name=None):
        server, session = serve(name)
        return EditorPage(page, server.url, session)

    return start
