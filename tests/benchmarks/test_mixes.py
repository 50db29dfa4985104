"""Features work together: an independent check finds no fault in what is verified."""

import copy

import trajopt
from benchmarks.mix_check import violations
from benchmarks.mix_scenes import FEATURES, mixes
from benchmarks.mixes import run

MIXES = list(mixes(16, seed=1))


def test_the_mixes_have_every_feature():
    assert {feature for mix in MIXES for feature in mix.features} == set(FEATURES)


def test_no_mix_breaks_a_rule_and_nearly_all_are_verified():
    outcomes = {mix.name: run(mix) for mix in MIXES}
    assert not {name: one.violations for name, one in outcomes.items() if one.violations}
    assert sum(one.status == "verified" for one in outcomes.values()) >= len(MIXES) - 1


def test_the_check_notices_each_kind_of_fault():
    mix = next(m for m in mixes(4, 1, ("trailers", "waypoints", "zones")) if len(m.features) == 3)
    columns = vars(trajopt.solve(trajopt.Problem(**mix.data)).trajectory)
    data = copy.deepcopy(mix.data)
    x, y, t = (float(columns[name][200]) for name in ("x", "y", "t"))
    data["obstacles"][0] |= {"x": x, "y": y}
    data["obstacles"][1] |= {"motion": [[t, x, y], [t + 1, x, y]], "vanishes": True}
    data["zones"][0] |= {"radius": data["zones"][0]["radius"] + 9}
    data["waypoints"][0]["x"] += 99
    data["goal"] |= {"x": 999, "earliest": 999}
    data["boundary"] = [(x + 20, y) for x, y in data["boundary"]]
    folded = columns | {"hitch_1": columns["hitch_1"] + 2.5}
    expected = {"boundary", "goal", "mover", "post", "units", "waypoint", "window", "zone"}
    assert set(violations(data, folded)) == expected
