"""A short run of the editor in Firefox, which Playwright cannot drive as users install it."""

import os
import re
import shutil
import tomllib

import numpy as np
import pytest


@pytest.fixture
def firefox(tmp_path):
    driver = pytest.importorskip("marionette_driver.marionette")
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("there is no Firefox on the PATH")
    started = driver.Marionette(
        bin=os.path.realpath(program),
        headless=True,
        port=0,
        gecko_log=str(tmp_path / "log"),
        workspace=tmp_path,
    )
    started.start_session()
    started.timeout.implicit = 180  # s; the first solve may have to compile
    started.set_window_rect(width=1366, height=740)
    yield started
    started.quit(in_app=False, clean=True)
    started.cleanup()


def test_dragging_typing_solving_and_saving(firefox, serve, folder):
    server, session = serve("new.toml")
    firefox.navigate(server.url)

    def find(selector):
        return firefox.find_element("css selector", selector)

    def mouse():
        return firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})

    def point_at(pixel):
        mouse().pointer_move(*pixel).perform()
        return np.array(re.findall(r"-?[\d.]+", find("#coordinates").text), float)

    def pixel(point):
        return (200 + 200 * (point - first) / (second - first)).round().astype(int).tolist()

    find("#outcome:not(.stale) #status.good")
    first, second = point_at((200, 200)), point_at((400, 400))
    drag = mouse().pointer_move(*pixel((1, 0))).pointer_down()
    drag.pointer_move(*pixel((1, -2))).pointer_up().perform()
    find("#undo:enabled")
    find("#table-vehicle summary").click()
    find("[name='vehicle.max_reverse_speed']").send_keys("3.6 km/h\ue007")
    find("[name='vehicle.max_reverse_speed_kmh']")
    find("#outcome:not(.stale) #status.good")
    find("#save").click()
    find("#save:not(.main)")
    saved = tomllib.loads((folder / "new.toml").read_text(encoding="utf-8"))
    assert (saved["start"]["y"], saved["vehicle"]["max_reverse_speed_kmh"]) == (-2, 3.6)
    assert session.fresh_result().trajectory.y[0] == -2
