import ezdxf
import numpy as np
import pytest
import shapely

import trajopt
from tests.support.maps import PLACINGS, write_problem
from trajopt.files.results import load_result


def lines(file, layer="*"):
    found = ezdxf.readfile(file).query("LWPOLYLINE" + f'[layer=="{layer}"]' * (layer != "*"))
    return [np.array(line.get_points("xy")) for line in found]


def test_an_export_passes_the_audit_and_lies_on_its_source(cli, tmp_path):
    placed = PLACINGS["survey"]
    file = write_problem(tmp_path, placed.dxf_in_mm(tmp_path), *placed.ends)
    assert cli("solve", file, "--no-figures").status == 0
    walls = shapely.union_all([shapely.Polygon(line) for line in lines("map.dxf")])
    (tmp_path / "map.dxf").unlink()
    assert cli("export", "results/site").status == 0

    export = "results/site/swept-path.dxf"
    drawing = ezdxf.readfile(export)
    audit = drawing.audit()
    assert (audit.errors, audit.fixes, drawing.units) == ([], [], 4)
    [swept] = map(shapely.Polygon, lines(export, "TRAJOPT-SWEPT-AREA"))
    car, rows = trajopt.load("results/site/problem.toml").scenario.car, load_result("results/site")
    least = 1000 * rows.verdict["clearance"].worst
    assert swept.distance(walls) == pytest.approx(least, abs=5)
    poses = rows.trajectory.poses
    between = np.linspace(poses[:-1], poses[1:], 8).reshape(-1, 3)
    bodies = shapely.polygons(1000 * car.outlines(between))
    assert shapely.covers(swept.buffer(2), bodies).all()
    assert shapely.union_all(bodies).buffer(10).covers(swept)
    [axle] = lines(export, "TRAJOPT-REAR-AXLE-PATH")
    assert axle[[0, -1]] == pytest.approx(1000 * np.array(placed.ends)[:, :2], rel=0, abs=1)
    for layer, ahead in (("REAR", 0), ("FRONT", 650)):
        left, right = lines(export, f"TRAJOPT-{layer}-WHEEL-TRACKS")
        assert np.hypot(*((left[0] + right[0]) / 2 - axle[0])) == pytest.approx(ahead, abs=0.01)
    assert len(lines(export, "TRAJOPT-VEHICLE-OUTLINES")) > 5

    assert cli("export", "results/site", "--units", "m", "--lang", "zh").status == 0
    assert lines(export, "TRAJOPT-后轴中心轨迹")[0] == pytest.approx(axle / 1000, rel=0, abs=1e-6)
