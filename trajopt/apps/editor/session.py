"""One run of the editor: the draft, what it means, and the answer to it."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from trajopt.apps.editor import messages
from trajopt.apps.editor.draft import Draft
from trajopt.apps.editor.edits import edited
from trajopt.apps.editor.inspection import Inspection, inspect
from trajopt.apps.editor.jobs import TASKS, Job, Order
from trajopt.apps.editor.starters import BLANK, file_to_edit
from trajopt.apps.editor.worker import BackgroundSolver, News, SolveRequest
from trajopt.errors import ProblemError
from trajopt.files.folders import output_folder, refuse_saved_input
from trajopt.problem.named_vehicles import LIKE
from trajopt.result import Result
from trajopt.wording import Message, bad_input, worded

TAB_LANGUAGE = ContextVar("tab_language", default="")
PATIENCE = 0.5  # s that a request waits for news, and so between looks at the file


class Session:
    """Any thread may call its methods. `version` counts the changes to what the page shows.

    The `answer` is that of an earlier problem for as long as `stage` is not empty, or the draft is
    invalid. The page may also open what is in `folder`, or write an example there.
    """

    def __init__(self, file: Path | None, folder: Path, output: Path, lang: str | None) -> None:
        self.folder, self.output, self.first_lang = folder, output, lang
        self.draft = Draft(file, BLANK) if file else None
        self.found, self.teaching = Inspection(), False
        self.answer: Any = None
        self.stage, self.failure = "", ""
        self.slots: tuple[int, int] | None = None
        self.task: Job | None = None
        self._tasks_begun, self._typed = 0, set[str]()
        self._browsed: tuple[bytes | None, bytes | None] = None, None
        self.version = self._scene_version = self._answer_version = 0
        self._job: SolveRequest | None = None
        self._answered: SolveRequest | None = None
        self._inspected: object = None
        self._news = threading.Condition()
        self._worker = BackgroundSolver(self._take_report)
        with self._news:
            self._catch_up()

    @property
    def lang(self) -> str:
        """The language of the tab whose request is being answered."""
        return TAB_LANGUAGE.get() or self.first_lang or "en"

    def close(self) -> None:
        self.cancel()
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
                "file": _from(self.folder, draft.file),
                "revision": self._scene_version,
                "unsaved": draft.is_unsaved,
                "missing": draft.is_missing,
                "conflict": draft.conflict,
                "recovered": draft.recovered,
                "canUndo": bool(draft.past),
                "canRedo": bool(draft.future),
                "teaching": self.teaching,
                "stage": self.stage,
                "slots": self.slots,
                "task": self._task_message(),
                "failure": worded(self.failure, self.lang),
                "stale": self._job is None or self._answered is not self._job,
            }
            return state

    def open(self, kind: str, name: str) -> None:
        """Turn to an example, a problem file or a map. Unsaved edits stay in their backup."""
        with self._news:
            self.draft = Draft(file_to_edit(kind, name, self.folder, self.lang), BLANK)
            self.found, self.answer, self.teaching, self._inspected = (
                Inspection(),
                None,
                False,
                None,
            )
            self._typed.clear()
            self._catch_up()
            self._answer_version = self.version

    def edit(self, fields: Mapping[str, Any], revision: int) -> None:
        """Set dotted fields of the scene that the page saw at `revision`.

        A field replaces its other forms only if its table is valid that way.
        """
        with self.changing() as draft:
            if revision != self._scene_version:
                raise ProblemError(Message("editor.changed_meanwhile"))
            content = edited(draft.file, draft.content, fields, self._typed)
            if typed := [field for field, value in fields.items() if isinstance(value, str)]:
                plain = edited(draft.file, draft.content, fields, replacing=False)
                tables = tuple(f"{field.partition('.')[0]}." for field in typed)
                issues = inspect(draft.file, content).issues if plain != content else []
                if any(issue.field.startswith(tables) for issue in issues):
                    content = plain
            if f"vehicle.{LIKE}" in fields:
                content = self._with_own_vehicle_kept(draft, content, fields[f"vehicle.{LIKE}"])
            draft.change(content)
            self._typed.update(typed)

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

    def begin(self, name: str) -> None:
        """Begin one of the long `TASKS`. All but a comparison save the problem first."""
        with self.changing() as draft:
            if self.task and self.task.is_running:
                raise ProblemError(Message("editor.busy"))
            if name not in TASKS or (problem := self.found.problem) is None:
                raise ProblemError(Message("editor.no_result"))
            result = None if name == "compare" else self.fresh_result()
            folder = output_folder(self.output, self.save() if result else draft.file)
            if result:
                refuse_saved_input(draft.file, folder)
            order = Order(name, problem, result, folder, self.lang)
            self.task, self._tasks_begun = Job(order, self._hear), self._tasks_begun + 1

    def cancel(self) -> None:
        """Stop the long task, if one runs."""
        if self.task and self.task.is_running:
            self.task.cancel()

    def comparison(self) -> object:
        """Give the rows of the last comparison of costs, unless it was cancelled.

        Raises:
            ProblemError: The problem has changed since.
        """
        if not (task := self.task) or task.order.name != "compare":
            return None
        if task.value and task.order.problem != self.found.problem:
            raise ProblemError(Message("editor.compared_earlier"))
        return task.value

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

    def _with_own_vehicle_kept(self, draft: Draft, content: bytes, name: object) -> bytes:
        """Going through the shipped vehicles, and back to none, brings the user's own back."""
        own, chosen = self._browsed
        if draft.content != chosen:
            own = None if LIKE in self.found.written.get("vehicle", ()) else draft.content
        self._browsed = own, content
        return content if name or own is None else own

    def _look_at_files(self) -> None:
        if draft := self.draft:
            before = draft.conflict, draft.is_unsaved, draft.is_missing
            draft.follow_file()
            if (
                before != (draft.conflict, draft.is_unsaved, draft.is_missing)
                or self._inputs() != self._inspected
            ):
                self._catch_up()

    def _inputs(self) -> object:
        """All that the inspection depends on."""
        times: list[object] = []
        for source in self.found.sources:
            try:
                times.append((source, (stat := source.stat()).st_mtime_ns, stat.st_size))
            except (OSError, ValueError):
                times.append(source)
        return self.draft and (self.draft.content, times)

    def _catch_up(self) -> None:
        self._announce()
        if self.draft and self._inputs() != self._inspected:
            before, self.found = (
                self.found,
                inspect(self.draft.file, self.draft.content, self.found),
            )
            self._inspected, self._scene_version = self._inputs(), self.version
            if self.found.problem is None or self.found.problem != before.problem:
                self._submit()

    def _submit(self) -> None:
        self._job = SolveRequest(self.found.problem, self.teaching) if self.found.problem else None
        self.stage, self.failure = "waiting" if self._job else "", ""
        self.slots = None
        self._worker.submit(self._job)

    def _take_report(self, job: SolveRequest, report: News) -> None:
        with self._news:
            if job is not self._job or report == ("stage", (self.stage, self.slots)):
                return
            self._announce()
            self.stage, self.slots = report.value if report.kind == "stage" else ("", None)
            if report.kind == "error":
                self.failure = report.value
            elif report.kind == "answer":
                self.answer, self._answered, self._answer_version = report.value, job, self.version

    def _hear(self) -> None:
        with self._news:
            self._announce()

    def _task_message(self) -> messages.Json | None:
        if (task := self.task) is None:
            return None
        step, done, total = task.progress
        return {
            "number": self._tasks_begun,
            "name": task.order.name,
            "running": task.is_running,
            "step": worded(step, self.lang),
            "done": done,
            "total": total,
            "path": str(task.value) if isinstance(task.value, Path) else "",
            "error": worded(task.error, self.lang),
        }

    def _announce(self) -> None:
        self.version += 1
        self._news.notify_all()

    def _answer_message(self) -> messages.Json | None:
        if isinstance(self.answer, Result):
            return messages.result_message(self.answer, self.lang)
        return self.answer and messages.lesson_message(self.answer, self.lang)


def _from(folder: Path, file: Path) -> str:
    """Name a file as one would in the folder."""
    file, folder = file.absolute(), folder.absolute()
    return file.relative_to(folder).as_posix() if file.is_relative_to(folder) else file.name
