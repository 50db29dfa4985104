import json

import pytest

from tests.files.test_results import contents
from tests.support.jobs import quick
from trajopt import ProblemError
from trajopt.files.outputs import add_to_output
from trajopt.studies import Study, load_study, save_study

ROWS = [
    {"cost": "=1+1", "status": "verified", "time": 0.1 + 0.2, "x": -4484378811.24645},
    {"cost": '车位, "甲"', "status": "no_path", "time": None, "x": -1},
]


@pytest.fixture
def saved(tmp_path):
    save_study(Study("costs", (quick(),), ("cost",), ROWS, ROWS[:1], provenance="abc"), tmp_path)
    return tmp_path


def test_the_table_opens_in_a_spreadsheet_and_text_stays_text(saved):
    assert (saved / "table.csv").read_bytes().decode() == (
        "\ufeffcost,status,time,x\r\n"
        "'=1+1,verified,0.3,-4484378811.24645\r\n"
        '"车位, ""甲""",no_path,,-1\r\n'
    )


def test_a_study_reads_back_exactly(saved):
    study = load_study(saved)
    assert (study.rows, study.summary, study.provenance) == (ROWS, ROWS[:1], "abc")
    assert (study.problem, study.fields) == (quick(), ("cost",))


def test_a_new_study_sets_aside_all_of_the_old_and_nothing_else(saved):
    add_to_output(saved, "study", {"figures/paths.pdf": b""}, "abc")
    (saved / "figures/steering.png").touch()
    save_study(Study("costs", (quick(),), ("cost",), ROWS, provenance="abc"), saved)
    here = {name for name in contents(saved) if not name.startswith("outdated/")}
    assert here == {"table.csv", "study.json", "figures/steering.png"}
    assert "figures/paths.pdf" in contents(saved / "outdated")


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format_version": 4}, "Upgrade"),
        ({"kind": "odd"}, "damaged"),
        ({"rows": []}, "damaged"),
        ({"rows": [{"cost": "a"}]}, "lacks a column"),
        ({"summary": 3}, "damaged.*summary"),
    ],
)
def test_a_study_that_cannot_be_read_says_why(saved, change, cause):
    file = saved / "study.json"
    file.write_text(json.dumps(json.loads(file.read_bytes()) | change))
    with pytest.raises(ProblemError, match=cause):
        load_study(saved)
