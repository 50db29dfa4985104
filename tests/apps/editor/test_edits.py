import codecs
import difflib
import random
import tomllib

import pytest

from trajopt.apps.editor.draft import Draft
from trajopt.apps.editor.edits import edited
from trajopt.apps.editor.forms import forms
from trajopt.apps.editor.inspection import inspect
from trajopt.apps.editor.starters import BLANK, EMPTY, start_from
from trajopt.errors import ProblemError
from trajopt.files.examples import examples
from trajopt.files.problems import load
from trajopt.wording import catalogue

POST = {"kind": "circle", "x": 1, "y": 2, "radius": 0.5}
each_example = pytest.mark.parametrize("name", examples())


def changed_lines(old, new):
    lines = difflib.ndiff(old.decode().splitlines(), new.decode().splitlines())
    return [line for line in lines if line[0] in "+-" and line[1:].strip()]


@each_example
def test_opening_and_saving_leaves_the_bytes(name, folder):
    file = folder / f"{name}.toml"
    assert Draft(file, BLANK).save()
    assert file.read_bytes() == examples()[name].read_bytes()


@each_example
def test_moving_the_start_changes_only_its_lines(name, folder):
    file = folder / f"{name}.toml"
    old = file.read_bytes()
    new = edited(file, old, {"start.x": 101.25, "start.y": -7.5})
    assert tomllib.loads(new.decode())["start"].items() >= {"x": 101.25, "y": -7.5}.items()
    assert all(line[2:].startswith(("x =", "y =", "[start]")) for line in changed_lines(old, new))
    assert new.count(b"#") == old.count(b"#")


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.encode("gbk"),
    ],
)
def test_line_ends_and_encodings_are_kept(saved_as, folder):
    file, text = folder / "a.toml", "# 车库\n" + BLANK.decode()
    fields = {"start.x": 3, "obstacles.new": POST}
    clean = edited(file, text.encode(), fields).decode()
    assert edited(file, saved_as(text), fields) == saved_as(clean)


def test_removing_a_table_keeps_the_comment_about_the_next(folder):
    post = '[[obstacles]]\nkind = "circle"\nx = {}\ny = 0\nradius = 1\n'
    old = f"{post.format(1)}\n# The second post\n{post.format(2)}"
    new = edited(folder / "a.toml", old.encode(), {"obstacles.0": None})
    assert new.decode() == f"# The second post\n{post.format(2)}"


def test_added_tables_are_set_apart_by_one_empty_line(folder):
    content = BLANK
    for name in ("obstacles", "waypoints", "obstacles"):
        content = edited(folder / "a.toml", content, {f"{name}.new": {"x": 1}})
    assert content == BLANK + 2 * b"\n[[obstacles]]\nx = 1\n" + b"\n[[waypoints]]\nx = 1\n"


@pytest.mark.parametrize("seed", range(5))
def test_any_run_of_edits_gives_the_data_that_was_meant(seed, folder):
    chance, file = random.Random(seed), folder / "obstacle-course.toml"
    content = file.read_bytes()
    wanted = tomllib.loads(content.decode())["obstacles"]
    for _ in range(25):
        index, way = chance.randrange(len(wanted) or 1), chance.choice("+-=") if wanted else "+"
        points = [[chance.randrange(3), 0.5] for _ in range(chance.randrange(2, 7))]
        if way == "+":
            fields = {"obstacles.new": {"points": points}}
            wanted.append({"points": points})
        elif way == "-":
            fields = {f"obstacles.{index}": None}
            del wanted[index]
        else:
            fields = {f"obstacles.{index}.points": points}
            wanted[index]["points"] = points
        content = edited(file, content, fields)
        assert tomllib.loads(content.decode()).get("obstacles", []) == wanted


def test_an_include_stays_and_its_entries_cannot_be_changed(folder):
    file = folder / "contest" / "slot-10.toml"
    inherited = len(load(file).obstacles)
    content = edited(file, file.read_bytes(), {"obstacles.new": POST, "vehicle.width": "1.7"})
    content = edited(file, content, {f"obstacles.{inherited}.x": 9})
    own = tomllib.loads(content.decode())
    assert (own["include"], own["vehicle"]) == ("lot.toml", {"width": 1.7})
    assert own["obstacles"] == [POST | {"x": 9}]
    assert inspect(file, content).editable == ["boundary", f"obstacles.{inherited}"]
    for fields in ({"zones.0.radius": 1}, {"vehicle.max_jerk": ""}):
        with pytest.raises(ProblemError, match="included file"):
            edited(file, content, fields)


@pytest.mark.parametrize(
    "fields",
    [
        {"include": "parallel.toml"},
        {"map.file": "plan.png"},
        {"obstacles.new": {"motion": "other.csv"}},
    ],
)
def test_the_page_cannot_name_other_files(fields, folder):
    with pytest.raises(ProblemError, match="other files"):
        edited(folder / "a.toml", BLANK, fields)


def test_a_faulty_scene_has_a_backdrop_and_a_place_for_its_fault(folder):
    file = folder / "a.toml"
    found = inspect(file, edited(file, BLANK, {"obstacles.new": POST | {"y": 0}}))
    assert found.problem is None
    assert found.errors[0].startswith("start:")
    assert [fault.kind for fault in found.faults] == ["overlap"]
    no_car = inspect(file, edited(file, BLANK, {"vehicle.wheelbase": "long", "start.x": 5}))
    assert no_car.errors[0].startswith("vehicle.wheelbase:")
    assert no_car.backdrop.start.x == 5


def test_starting_from_an_example_replaces_no_file(tmp_path):
    (tmp_path / "slot-10.toml").write_text("mine")
    assert load(start_from("contest/slot-10", tmp_path)).name == "slot-10-2"
    assert (tmp_path / "slot-10.toml").read_text() == "mine"
    assert load(start_from(EMPTY, tmp_path)).vehicle.wheelbase == 2.7


def test_the_forms_have_a_label_for_every_field():
    names = {field["name"] for form in forms().keys() - {"cost"} for field in forms()[form]}
    assert {f"editor.field.{name}" for name in names} <= catalogue("en").keys()


def test_a_drag_keeps_a_formula_or_is_refused(tmp_path):
    file, content = tmp_path / "a.toml", examples()["u-turn/turn-2"].read_bytes()
    content = content.replace(b'include = "turn-1.toml"', b"")
    corners = [[-12, -1.5], [20, -1.5], [20, 10.5], [-12, 10.5]]
    assert b'[20, "road - 1.5"], [-12, "road - 1.5"]' in edited(
        file, content, {"boundary": corners}
    )
    with pytest.raises(ProblemError, match=r"boundary.2.1: it is the formula 'road - 1.5'"):
        edited(file, content, {"boundary": [*corners[:2], [20, 11], corners[3]]})
    assert b"[27, 11]" in edited(file, content, {"boundary.2.1": "11"})
