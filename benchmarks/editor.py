"""How soon the editor shows a new path after a drag, and how smooth the drag is.

It runs `trajopt edit` on copies of the problems, and drives the system's Chromium by mouse.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from benchmarks.harness import (
    PROBLEMS,
    print_table,
    shared_file,
)
from benchmarks.maps import write_tiled
from tests.apps.editor.browsing import EditorPage, launched

LAYOUTS = ("parallel", "perpendicular", "angled")
DRAGS, STEPS = 6, 24
# Times are taken in the page. A new path counts as shown in the frame after it has come.
_WATCH = """async () => {
    const { state, watch } = await import("./store.js");
    const log = (window.log = { waits: [], frames: [] });
    let [released, before] = [0, 0];
    addEventListener("pointerup", () => (released = performance.now()), true);
    watch(["answer"], () => requestAnimationFrame(() => {
        const { status, seconds } = state.answer;
        if (status === "verified") log.waits.push([(performance.now() - released) / 1000, seconds]);
    }));
    const frame = (now) => {
        if (state.held && before) log.frames.push(now - before);
        before = state.held ? now : 0;
        requestAnimationFrame(frame);
    };
    requestAnimationFrame(frame);
}"""


@contextmanager
def editing(browser: Any, file: Path) -> Iterator[EditorPage]:
    command = [sys.executable, "-m", "trajopt", "edit", "--no-browser", str(file)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        page = browser.new_page(viewport={"width": 1366, "height": 680})
        try:
            user = EditorPage(page, process.stdout.readline().split()[-1])
            user.solved()
            page.evaluate(_WATCH)
            yield user
            user.press("Control+s")  # so that no draft is left behind
        finally:
            page.close()
            process.terminate()


def measure(user: EditorPage) -> tuple[list[list[float]], list[float]]:
    """Drag the start to and fro. Gives each wait and its solve's time (s), and frames (ms)."""
    step = max(0.4, 6 / (user.pixel((1, 0))[0] - user.pixel((0, 0))[0]))  # m, and at least 6 pixels
    for drag in range(DRAGS):
        x, y, _ = user.state("scene.backdrop.start[0]")
        user.drag((x, y), (x + step * (-1) ** drag, y), release=False)
        left, top = user.pixel((x + step * (-1) ** drag, y))
        user.page.mouse.move(left, top + 40, steps=STEPS // 2)
        user.page.mouse.move(left, top, steps=STEPS // 2)
        user.page.mouse.up()
        user.solved()
    user.page.wait_for_timeout(100)
    log = user.page.evaluate("log")
    return log["waits"], log["frames"]


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    rows = []
    with tempfile.TemporaryDirectory() as name, launched() as browser:
        folder = shutil.copytree(PROBLEMS, Path(name, "problems"))
        files = {name: folder / f"{name}.toml" for name in (*LAYOUTS, "contest/slot-31")}
        if warehouse := shared_file("maps/warehouse.yaml"):
            files["warehouse map"] = write_tiled(warehouse, folder, 1, 1)[0]
        for name, file in files.items():
            with editing(browser, file) as user:
                waits, frames = measure(user)
            extra = [wait - solve for wait, solve in waits]
            solves = statistics.median(solve for _, solve in waits)
            seconds = (f"{s:.2f}" for s in (solves, statistics.median(extra), max(extra)))
            slow = statistics.quantiles(frames, n=20)[-1]
            rows.append((name, *seconds, f"{slow:.0f}"))
    header = ("Problem", "Solve (s)", "Added, median (s)", "Added, most (s)", "Frame, 95% (ms)")
    print_table(header, rows)


if __name__ == "__main__":
    main()
