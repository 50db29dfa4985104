import json
import queue
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from trajopt.apps.editor.server import Server
from trajopt.apps.editor.worker import SolveRequest
from trajopt.errors import ProblemError
from trajopt.files.problems import load


def ask(server, path, body=None, headers=None, token=True):
    address = urlsplit(server.url)
    connection = HTTPConnection(address.netloc, timeout=30)
    try:
        method = "GET" if body is None else "POST"
        connection.request(method, (address.path if token else "/") + path, body, headers or {})
        response = connection.getresponse()
        return response.status, response.read()
    finally:
        connection.close()


def test_only_the_page_itself_is_let_in(serve):
    server, session = serve("parallel.toml")
    edit = json.dumps({"revision": session.state(-1)["status"]["revision"], "fields": {"seed": 1}})
    assert server.url.startswith("http://127.0.0.1:")
    assert ask(server, "", token=False)[0] == 403
    assert ask(server, "guess/do/edit", edit, token=False)[0] == 403
    assert ask(server, "do/edit", edit, {"Host": "site.example"})[0] == 403
    assert ask(server, "do/edit", edit, {"Origin": "http://site.example"})[0] == 403
    assert not session.draft.is_unsaved
    assert ask(server, "do/edit", edit)[0] == 200
    assert session.draft.is_unsaved
    assert "error" in json.loads(ask(server, "do/edit", edit)[1])  # of an older revision

    assert ask(server, "main.js")[0] == 200
    for path in ("../server.py", "..%2Fserver.py", "..%5Cserver.py", "tsconfig.json"):
        assert ask(server, path)[0] == 404
    assert ask(server, "do/edit", "", {"Content-Length": "9000000"})[0] == 413
    assert ask(server, "do/edit", "[")[0] == 400


def test_a_port_in_use_is_named(serve):
    port = urlsplit(serve()[0].url).port
    with pytest.raises(ProblemError, match=f"--port: {port}"):
        Server(port)


def test_a_new_job_cancels_the_one_at_work(warm_worker, folder):
    reports = queue.SimpleQueue()
    worker = warm_worker(lambda job, report: reports.put((job, report)))
    long = SolveRequest(load(folder / "contest" / "lot.toml", {"effort": "thorough"}))
    short = SolveRequest(load(folder / "parallel.toml"))
    worker.submit(long)
    while reports.get(timeout=300)[0] is not long:
        pass
    worker.submit(short)
    answers = []
    while len(answers) < 2:
        answers += [r.value for _, r in [reports.get(timeout=300)] if r.kind != "stage"]
    assert [answer.cut_short for answer in answers] == [True, False]
    assert answers[1].status == "verified"


def test_a_file_that_is_not_toml_is_refused_with_a_remedy(cli):
    outcome = cli("edit", "case.csv")
    assert outcome.status == 2
    assert 'include = "case.csv"' in outcome.err
