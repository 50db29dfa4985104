import csv
import io
import math

import numpy as np
import openpyxl
import pytest

import trajopt
from tests.support.motions import CAR, driven
from tests.support.scenes import shipped, solved
from trajopt.errors import ProblemError
from trajopt.markup.table import Column, Table
from trajopt.markup.text import Number
from trajopt.markup.workbook import to_xlsx
from trajopt.tables import to_csv
from trajopt.tables.motion import phases_table, round_step, sample, trajectory_table

STEERING = math.radians(20)
CIRCLE = driven([(0, 1, STEERING), (2.33, 1, STEERING)])


def records(table):
    return list(csv.DictReader(io.StringIO(to_csv(table))))


def test_between_rows_the_pose_follows_the_circle():
    times, radius = np.linspace(0, 2.33, 101), CAR.wheelbase / math.tan(STEERING)
    values = sample(CAR, CIRCLE, times)
    assert values["x"] == pytest.approx(radius * np.sin(times / radius), abs=1e-6)
    assert values["y"] == pytest.approx(radius * (1 - np.cos(times / radius)), abs=1e-6)
    assert values["s"] == pytest.approx(times)


def test_rows_are_a_step_apart_then_at_the_end_and_in_degrees():
    rows = records(trajectory_table(CAR, CIRCLE, "en", 0.5))
    assert [float(row["t (s)"]) for row in rows] == [0, 0.5, 1, 1.5, 2, 2.33]
    assert {row["δ (°)"] for row in rows} == {"20.00"}
    turned = math.degrees(2 * math.tan(STEERING) / CAR.wheelbase)
    assert float(rows[4]["θ (°)"]) == pytest.approx(turned, abs=0.005)
    assert "j (m/s³)" not in rows[0]


def test_an_end_on_a_step_is_listed_once_and_a_control_holds_from_its_row():
    rows = records(trajectory_table(CAR, driven([(0, 0, 0), (1, 1, 0), (2, 0, 0)]), "en", 0.5))
    assert [float(row["a (m/s²)"]) for row in rows] == [1, 1, -1, -1, 0]


@pytest.mark.parametrize("step", [0, -1, 1e-5, math.nan, math.inf])
def test_an_absurd_step_is_refused(step):
    with pytest.raises(ProblemError, match="step: must be at least"):
        trajectory_table(CAR, CIRCLE, "en", step)


def test_phases_split_at_the_gear_change():
    shunt = driven([(0, 0, 0), (1, 1, 0), (2, 0, 0), (4, -1, 0), (6, 0, 0)])
    rows = records(phases_table(CAR, shunt, "en"))
    found = [(row["Gear"], row["To (s)"], row["Path length (m)"], row["x (m)"]) for row in rows]
    assert found == [("Forward", "2.00", "1.000", "1.000"), ("Reverse", "6.00", "2.000", "-1.000")]


def test_steps_are_round():
    assert [round_step(duration, 20) for duration in (1, 6.8, 39, 41)] == [0.1, 0.5, 2, 5]


def test_the_wheels_of_a_steady_turn_keep_their_radii_and_reach_excel(tmp_path):
    result = solved(shipped("steady-turn", {"name": "=1+1"}))
    trajopt.save(result, tmp_path)
    trajopt.save_tables(result, tmp_path)
    book = openpyxl.load_workbook(tmp_path / "tables/tables.xlsx")
    assert set(book.sheetnames) == {file.stem for file in tmp_path.glob("tables/*.csv")}
    heading, *rows = book["wheels"].values
    assert heading[:4] == ("t (s)", "Centre x (m)", "Centre y (m)", "Front left x (m)")
    assert rows[10][:3] == pytest.approx((1, -3.3554, 4.2072), abs=1e-4)
    points = np.array(rows)[:, 3:].reshape(-1, 4, 2) - (-6.19615, -1.5)
    radii = 6, np.hypot(7.19615, 3), 5.19615, 7.19615
    assert np.abs(np.linalg.norm(points, axis=-1) - radii).max() < 2e-4
    assert [row[4:7] for row in book["curvature"].values][5] == (0.1614, 0, 0)


def test_a_name_in_a_workbook_is_text():
    table = Table("a" * 40, "en", "", (Column("=A1"),), (("=1+1",), ("1-2",), (Number("1.50"),)))
    cells = openpyxl.load_workbook(io.BytesIO(to_xlsx([table]))).active["A"]
    found = [(cell.value, cell.data_type) for cell in cells]
    assert found == [("=A1", "s"), ("=1+1", "s"), ("1-2", "s"), (1.5, "n")]
