"""One run of the editor: the draft, what it means, and the answer to it."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from trajopt.apps.editor import messages
from trajopt.apps.editor.draft import Draft
from trajopt.apps.editor.edits import edited
from trajopt.apps.editor.inspection import Inspection, inspect
from trajopt.apps.editor.starters import BLANK, start_from
from trajopt.apps.editor.worker import BackgroundSolver, News, SolveRequest
from trajopt.errors import ProblemError
from trajopt.files.folders import output_folder, refuse_saved_input
from trajopt.files.results import save
from trajopt.result import Result
from trajopt.wording import Message, bad_input, worded

PATIENCE = 0.5  # s that a request waits for news, and so between looks at the file


class Session:
    """Any thread may call its methods. `version` counts the changes to what the page shows.

    The `answer` is that of an earlier problem for as long as `stage` is not empty, or the draft is
    invalid. With no file, the page offers the examples, and writes the chosen one into `folder`.
    """

    def __init__(self, file: Path | None, folder: Path, output: Path, lang: str | None) -> None:
        self.folder, self.output, self.first_lang = folder, output, lang
        self.lang = lang or "en"
        self.draft = Draft(file, BLANK) if file else None
        self.found, self.teaching = Inspection(), False
        self.answer: Any = None
        self.stage, self.failure = "", ""
        self.version = self._scene_version = self._answer_version = 0
        self._job: SolveRequest | None = None
        self._answered: SolveRequest | None = None
        self._inspected: object = None
        self._news = threading.Condition()
        self._worker = BackgroundSolver(self._take_report)
        with self._news:
            self._catch_up()

    def close(self) -> None:
        self._worker.close()

    def state(self, seen: int, wait: bool = False) -> messages.Json:
        """Give what has changed since the version `seen`. It may `wait` a moment for a change."""
        with self._news:
            if wait and not self._news.wait_for(lambda: self.version != seen, PATIENCE):
                self._look_at_files()
            state: messages.Json = {"version": self.version}
            if self.version == seen or (draft := self.draft) is None:
                return state
            if self._scene_version > seen:
                state["scene"] = messages.scene_message(self.found, self.lang)
            if self._answer_version > seen:
                state["answer"] = self._answer_message()
            state["status"] = {
                "file": draft.file.name,
                "revision": self._scene_version,
                "unsaved": draft.is_unsaved,
                "conflict": draft.conflict,
                "recovered": draft.recovered,
                "canUndo": bool(draft.past),
                "canRedo": bool(draft.future),
                "teaching": self.teaching,
                "stage": self.stage,
                "failure": worded(self.failure, self.lang),
                "stale": self._job is None or self._answered is not self._job,
            }
            return state

    def open(self, example: str) -> None:
        """Start from an example, if no problem is open yet."""
        with self._news:
            self.draft = self.draft or Draft(start_from(example, self.folder), BLANK)
            self._catch_up()

    def edit(self, fields: Mapping[str, Any], revision: int) -> None:
        """Set dotted fields of the scene that the page saw at `revision`."""
        with self.changing() as draft:
            if revision != self._scene_version:
                raise ProblemError(Message("editor.changed_meanwhile"))
            draft.change(edited(draft.file, draft.content, fields))

    def teach(self, teaching: bool) -> None:
        """Show the textbook's lesson in place of the optimum, or the other way round."""
        with self.changing():
            self.teaching = teaching
            self._submit()

    def save(self) -> Path:
        """Save the problem file, and give it."""
        with self.changing() as draft:
            if not draft.save():
                raise ProblemError(Message("editor.conflict"))
            return draft.file

    def save_result(self, all_figures: bool) -> Path:
        """Save the problem, and its result as `trajopt solve` would. Gives the result's folder."""
        from trajopt.figures.drawing import PlotOptions, save_figures, solve_figures
        from trajopt.files.documents import saved_provenance
        from trajopt.files.outputs import set_aside
        from trajopt.files.results import RESULT

        with self._news:
            file, result = self.save(), self.fresh_result()
        folder = output_folder(self.output, file)
        refuse_saved_input(file, folder)
        changed = saved_provenance(folder / RESULT) != result.provenance
        save(result, folder, solve_figures(result, self.lang))
        if changed:
            set_aside(folder / "report", "report")  # it describes the earlier result
        if all_figures:
            save_figures(result, folder, PlotOptions(lang=self.lang))
        return folder

    def fresh_result(self) -> Result:
        """Give the result of the draft as it is now. Raises `ProblemError` if there is none yet."""
        with self._news:
            if self._answered is self._job and isinstance(self.answer, Result):
                return self.answer
        raise ProblemError(Message("editor.no_result"))

    @contextmanager
    def changing(self) -> Iterator[Draft]:
        """Give the draft to change. Afterwards, it is validated and solved if need be."""
        with self._news:
            if self.draft is None:
                raise bad_input("output.no_problem_open")
            try:
                yield self.draft
            finally:
                self._catch_up()

    def _look_at_files(self) -> None:
        if draft := self.draft:
            before = draft.conflict, draft.is_unsaved
            draft.follow_file()
            if before != (draft.conflict, draft.is_unsaved) or self._inputs() != self._inspected:
                self._catch_up()

    def _inputs(self) -> object:
        """All that the inspection depends on."""
        times = []
        for source in self.found.sources:
            with suppress(OSError, ValueError):
                times.append(source.stat().st_mtime_ns)
        return self.draft and (self.draft.content, times)

    def _catch_up(self) -> None:
        self._announce()
        if self.draft and self._inputs() != self._inspected:
            before, self.found = (
                self.found,
                inspect(self.draft.file, self.draft.content, self.found),
            )
            self.found.sources = self.found.sources or before.sources
            self._inspected, self._scene_version = self._inputs(), self.version
            if self.found.problem is None or self.found.problem != before.problem:
                self._submit()

    def _submit(self) -> None:
        self._job = SolveRequest(self.found.problem, self.teaching) if self.found.problem else None
        self.stage, self.failure = "waiting" if self._job else "", ""
        self._worker.submit(self._job)

    def _take_report(self, job: SolveRequest, report: News) -> None:
        with self._news:
            if job is not self._job or report == ("stage", self.stage):
                return
            self._announce()
            self.stage = report.value if report.kind == "stage" else ""
            if report.kind == "error":
                self.failure = report.value
            elif report.kind == "answer":
                self.answer, self._answered, self._answer_version = report.value, job, self.version

    def _announce(self) -> None:
        self.version += 1
        self._news.notify_all()

    def _answer_message(self) -> messages.Json | None:
        if isinstance(self.answer, Result):
            return messages.result_message(self.answer, self.lang)
        return self.answer and messages.lesson_message(self.answer, self.lang)
