"""Retake the picture of the editor. Run it as `python -m docs.screenshot`; it needs Chromium."""

import shutil
import tempfile
from pathlib import Path

from benchmarks.editor import editing
from tests.apps.editor.browsing import launched

DOCS = Path(__file__).parent

if __name__ == "__main__":
    picture = DOCS / "images" / "editor.png"
    with tempfile.TemporaryDirectory() as folder, launched() as browser:
        file = Path(shutil.copy(DOCS.parent / "problems" / "parallel.toml", folder))
        with editing(browser, file) as user:
            user.page.click("#seat")
            user.page.click("#table-layout summary")
            user.page.click("#signal-v", position={"x": 100, "y": 40})
            user.page.mouse.move(0, 0)
            user.page.screenshot(path=picture)
