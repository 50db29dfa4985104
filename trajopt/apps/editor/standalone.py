"""The editor's player as one HTML file, which needs no server and no network."""

import base64
import html
import json
import re
from pathlib import Path

from trajopt.apps.editor import messages
from trajopt.apps.editor.inspection import Inspection, backdrop_of
from trajopt.files.outputs import add_to_output
from trajopt.result import Result
from trajopt.simulation.driving.teaching.lessons import Lesson
from trajopt.wording import bad_input

PAGE = Path(__file__).with_name("page")
_STYLES = ("style.css", "plan.css")
_IMPORT = re.compile(r'from "\./([\w-]+\.js)"')
_TEMPLATE = """\
<!doctype html>
<html lang="{lang}">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{style}</style>
<body class="alone">
<header><strong id="file">{title}</strong><span id="summary"></span></header>
<main><div id="stage"></div><div id="player"></div></main>
<script type="application/json" id="recording">{recording}</script>
<script type="importmap">{imports}</script>
<script type="module">import "replay.js";</script>
</html>
"""


def save_player(subject: object, folder: Path, lang: str) -> list[Path]:
    """Add the player to the output of a result or a lesson. Raises `ProblemError` for others."""
    if isinstance(subject, Lesson):
        answer = messages.lesson_message(subject, lang)
    elif isinstance(subject, Result) and subject.trajectory is not None:
        answer = messages.result_message(subject, lang)
    else:
        raise bad_input("output.nothing_to_play")
    data = subject.problem.to_data()
    scene = messages.scene_message(Inspection(data, backdrop=backdrop_of(data)), lang)
    recording = messages.encoded({"words": messages.words(lang), "scene": scene, "answer": answer})
    page = _TEMPLATE.format(
        lang=lang,
        title=html.escape(subject.problem.name),
        style="".join((PAGE / name).read_text(encoding="utf-8") for name in _STYLES),
        recording=recording.decode().replace("<", "\\u003c"),  # a name cannot end the script
        imports=json.dumps({"imports": _modules("replay.js", {})}),
    )
    contents = {"figures/animation.html": page.encode()}
    return add_to_output(folder, type(subject).__name__.lower(), contents, subject.provenance)


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """Add a module and all that it imports to `found`, each as a data URL."""
    if name not in found:
        source = (PAGE / name).read_text(encoding="utf-8")
        packed = base64.b64encode(_IMPORT.sub(r'from "\1"', source).encode()).decode()
        found[name] = f"data:text/javascript;charset=utf-8;base64,{packed}"
        for imported in _IMPORT.findall(source):
            _modules(imported, found)
    return found
