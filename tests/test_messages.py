import ast
import copy
import json
import pickle
import re
import string
from pathlib import Path

import numpy as np
import pytest

import trajopt
from tests.support.chinese import chinese, english
from tests.support.problem_data import BAY, PLAIN, box, build
from tests.support.scenes import shipped
from trajopt.errors import ProblemError, WriteError
from trajopt.files.examples import shipped_files
from trajopt.studies.engine.jobs import Outcome
from trajopt.studies.engine.store import Store
from trajopt.wording import LANGUAGES, Message, catalogue, join, known_as, worded
from trajopt.wording.entries import MESSAGE_TOPICS, topic
from trajopt.wording.message import with_data, with_messages

PACKAGE = Path(trajopt.__file__).parent
NODES = [
    node
    for file in PACKAGE.rglob("*.py")
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8")))
]
STRINGS = {n.value for n in NODES if isinstance(n, ast.Constant) and isinstance(n.value, str)}
KEY = re.compile(rf"({'|'.join(MESSAGE_TOPICS)})\.[\w. ]*\w")
COMMENT = re.compile(r"(?:^|  )# (?!\[|\w+ = )(.+)", re.MULTILINE)
OVERLAP = Message(
    "problem.in_slot",
    title=Message("problem.numbered_slot", name="7"),
    fault=join(
        [
            Message("problem.overlaps", name="wall", depth=np.float64(0.2)),
            Message("problem.move_one"),
        ]
    ),
)
OVERLAP_IN_CHINESE = "停在 7 号车位正中时，车辆与 wall 重叠 0.2 m；请移开其中之一"


def calls(*names):
    """Each call of these functions whose key or text is written out, with that argument."""
    for node in NODES:
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in names and node.args:
            first = node.args[1 if node.func.id in ("FieldError", "UnknownField") else 0]
            if isinstance(first, ast.Constant):
                yield first.value, node


def placeholders(*keys):
    fields = (field for key in keys for field in string.Formatter().parse(catalogue("en")[key]))
    return {name for _, name, _, _ in fields if name is not None}


def refused(base, fields):
    with pytest.raises(ProblemError) as caught:
        build(base, fields)
    return caught.value


def test_every_key_of_the_source_exists():
    assert {text for text in STRINGS if KEY.fullmatch(text)} - {*catalogue("en")} <= {
        *("problem.toml", "library.toml", "help.typer"),
    }


def test_every_message_is_given_the_values_of_its_entry():
    for key, call in calls(
        "Message", "bad_input", "bad_value", "FieldError", "UnknownField", "row"
    ):
        given = {keyword.arg for keyword in call.keywords}
        if call.func.id == "bad_input":
            given -= {"file", "shape"}
        is_row = call.func.id == "row"
        keys = [f"cli.row.{key}.label", f"cli.row.{key}.text"] if is_row else [key]
        assert given == placeholders(*keys), key


def test_every_entry_of_a_message_is_used():
    """A key that the source completes as it runs counts by its start, or by its last part."""
    starts = ("examples.", "library.", "joint.", "count.", "help.typer.", "cli.usage.")
    starts += ("problem.demand.", "cli.heading.", "cli.collision.", "cli.slot.", "word.vehicle.")
    used = STRINGS | {f"word.{text}" for text in STRINGS}
    used |= {f"cli.row.{name}.{part}" for name, _ in calls("row") for part in ("label", "text")}
    used |= {f"help.{n.name}.about" for n in NODES if isinstance(n, ast.FunctionDef)}
    keys = {key for name in MESSAGE_TOPICS for key in topic(name, "en")}
    assert {key for key in keys - used if not key.startswith(starts)} == {"help.trajopt.about"}


def test_no_error_for_the_user_is_written_as_plain_text():
    errors = "ProblemError", "WriteError", "NothingToDraw", "UnfitWorker", "NoPathFound"
    assert [text for text, _ in calls(*errors)] == []


def test_the_comments_of_the_examples_are_the_entries():
    texts = [file.read_text(encoding="utf-8") for file in shipped_files().values()]
    comments = {comment for text in texts for comment in COMMENT.findall(text)}
    worded_comments = {comment for comment in comments if re.search("[A-Za-z]{2}", comment)}
    entries = set(topic("examples", "en").values())
    assert worded_comments - entries == {"t, x, y, heading_deg"}
    assert entries <= comments | {line for text in STRINGS for line in COMMENT.findall(text)}


@pytest.mark.parametrize("lang", LANGUAGES)
def test_no_two_topics_define_a_key(lang):
    assert len(set(catalogue(lang))) == len(catalogue(lang))
    assert all(key in catalogue(lang) for key in catalogue(lang))


@pytest.mark.parametrize(
    "carried",
    [
        lambda message: message,
        copy.deepcopy,
        lambda message: pickle.loads(pickle.dumps(message)),
        lambda m: json.loads(json.dumps(with_data({"m": m})), object_hook=with_messages)["m"],
    ],
)
def test_a_message_is_english_and_keeps_its_parts(carried):
    message = carried(OVERLAP)
    assert message == "in the middle of slot 7, the car overlaps wall by 0.2 m; move one of them"
    assert message.key == "problem.in_slot"
    assert chinese(message) == OVERLAP_IN_CHINESE


def test_adding_and_repeating_keep_the_parts():
    wrote = Message("cli.wrote", picture="a b.txt")
    assert chinese("  " + wrote * True + wrote * False + "\n") == "  已写入 a b.txt\n"
    assert join(["", None]) == "" and join([wrote, ""]) is wrote


def test_the_users_text_is_never_translated():
    assert chinese("the boundary") == "the boundary"
    assert chinese(Message("problem.choose_from", known="cost, {jerk}")) == "可选：cost, {jerk}"


@pytest.mark.parametrize("key", ["problem.gone", "problem.overlaps"])
def test_a_message_of_another_release_is_shown_in_english(key):
    assert worded(known_as("as it was", key, name="wall"), "zh") == "as it was"


def test_an_error_has_an_issue_for_each_field():
    error = refused(PLAIN, {"clearance": -1, "vehicle.width": "wide"})
    assert [issue.field for issue in error.issues] == ["clearance", "vehicle.width"]
    assert str(error).splitlines() == [f"{one.field}: {one.message}" for one in error.issues]
    assert english(chinese(error)) == []


def test_an_issue_has_the_shape_of_its_fault():
    [overlap] = refused(PLAIN, {"obstacles": [box(23.4, 30, -5, 5)]}).issues
    assert (overlap.field, overlap.shape.kind) == ("goal", "overlap")
    assert overlap.shape.size == pytest.approx(0.3)
    assert overlap.shape.geometry.bounds == pytest.approx((23.4, -0.9, 23.7, 0.9))
    [short] = refused(BAY, {"layout.slot_length": 4.5, "goal.margin": 0}).issues
    assert (short.shape.kind, short.shape.size) == ("too_large", pytest.approx(0.4))


def test_an_error_keeps_its_issues_between_processes():
    error = pickle.loads(pickle.dumps(WriteError(OVERLAP, "goal", file=Path("a.toml"))))
    assert type(error) is WriteError and str(error) == f"a.toml: goal: {OVERLAP}"
    assert chinese(error) == f"a.toml：goal：{OVERLAP_IN_CHINESE}"


def test_a_saved_result_can_be_shown_in_chinese(tmp_path):
    problem = shipped("parallel", {"planner": "geometric", "layout.slot_length": 6})
    trajopt.save(result := trajopt.solve(problem), tmp_path)
    assert trajopt.load_result(tmp_path).message == result.message
    assert "车位太短" in chinese(trajopt.load_result(tmp_path).message)

    saved = json.loads((tmp_path / "result.json").read_text(encoding="utf-8"))
    del saved["message_data"]
    (tmp_path / "result.json").write_text(json.dumps(saved), encoding="utf-8")
    assert chinese(trajopt.load_result(tmp_path).message) == result.message


def test_a_saved_job_keeps_its_messages(tmp_path):
    Store(tmp_path).save("job", Outcome(row := {"cells": [{"message": OVERLAP}]}))
    assert Store(tmp_path).load("job").row == row
    assert chinese(Store(tmp_path).load("job").row["cells"][0]["message"]) == OVERLAP_IN_CHINESE
