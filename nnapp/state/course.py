"""Which lesson and step are open, the learner's guess, and how far they have come."""

from collections.abc import Callable, Generator
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from nnapp.errors import UserError
from nnapp.experiments.lessons.activities import Figures
from nnapp.experiments.lessons.lesson import Lesson, Step, Verdict, read_lesson
from nnapp.state.jobs import Workers
from nnapp.state.messages import Topic
from nnapp.state.remembered import Remembered
from nnapp.state.writes import WriteQueue

Performance = Generator[None, None, list[Figures]]  # it yields for as long as it has to wait


class Stage(Protocol):
    """The real tabs, as a lesson works them."""

    def set_scene(self, step: Step) -> None: ...

    def perform(self, step: Step) -> Performance: ...

    def review(self, number: int) -> None:
        """Show again one of the runs that were last performed."""

    def clear(self) -> None:
        """Put back whatever of the user's was set aside."""


class Progress(NamedTuple):
    step: int = 0
    is_done: bool = False


class Course:
    def __init__(
        self, stage: Stage, workers: Workers, writes: WriteQueue, changed: Callable[[], object]
    ) -> None:
        self._stage, self._changed = stage, changed
        self._messages, self._opening = workers.messages, workers.job(Topic.OPENING)
        self._file = Remembered("lessons", writes, workers.messages)
        self._progress, self.files = self._file.load(_understood) or ({}, {})
        self.lesson: Lesson | None = None
        self.number, self.guess, self.trouble = 0, "", ""
        self.verdict: Verdict | None = None
        self.reviewed = 0  # the run that is on show beside the verdict
        self._performance: Performance | None = None

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.number] if self.lesson else None

    @property
    def is_running(self) -> bool:
        return self._performance is not None

    def progress(self, key: str) -> Progress:
        return self._progress.get(key, Progress())

    def begin(self, lesson: Lesson) -> None:
        """From where it was left."""
        self.stop()
        self.lesson, self.number = lesson, 0
        self.go_to(min(self.progress(lesson.key).step, len(lesson.steps) - 1))

    def open(self, path: Path) -> None:
        """A teacher's own lesson. It is read afresh each time, so her edits show."""

        def opened(lesson: Lesson) -> None:
            self.files = self.files | {lesson.key: lesson.title}
            self.begin(lesson)

        def failed(message: str) -> None:
            if not path.exists() and str(path) in self.files:
                del self.files[str(path)]
                self._store()

        self._messages.withdraw(Topic.OPENING)
        self._opening.start(lambda handle: read_lesson(path), opened, failed=failed)

    def go_to(self, number: int) -> None:
        """Past the last step, the lesson is done."""
        if not (lesson := self.lesson):
            return
        self.stop()
        is_over = number >= len(lesson.steps)
        self.number, self.guess, self.verdict = 0 if is_over else max(number, 0), "", None
        self._progress[lesson.key] = Progress(
            self.number, is_over or self.progress(lesson.key).is_done
        )
        if is_over:
            self.leave()
        else:
            self._stage.set_scene(lesson.steps[self.number])
        self._store()

    def choose(self, guess: str) -> None:
        if not (self.verdict or self.is_running):
            self.guess = guess
        self._changed()

    def run(self) -> None:
        if self.step and not self.is_running:
            self._performance, self.trouble = self._stage.perform(self.step), ""
            self._changed()
            self.carry_on()

    def carry_on(self) -> None:
        """Call this often while it `is_running`."""
        if not (self._performance and self.step):
            return
        try:
            next(self._performance)
            return
        except StopIteration as ended:
            self.verdict = self.step.verdict(ended.value, self.guess)
            self.review(self.step.focus)
        except UserError as error:
            self.trouble = str(error)
        self._performance = None
        self._changed()

    def review(self, number: int) -> None:
        if self.verdict and self.step and self.step.varies:
            self.reviewed = number
            self._stage.review(number)

    def stop(self) -> None:
        if self._performance:
            self._performance.close()
        self._performance, self.trouble = None, ""
        self._changed()

    def leave(self) -> None:
        self._opening.cancel()
        if self.lesson:
            self.lesson = None
            self.stop()
            self._stage.clear()

    def _store(self) -> None:
        self._file.save({"progress": dict(self._progress), "files": dict(self.files)})
        self._changed()


def _understood(record: dict[str, Any]) -> tuple[dict[str, Progress], dict[str, str]]:
    progress = {
        key: Progress(abs(int(step)), bool(done))
        for key, (step, done) in record["progress"].items()
    }
    return progress, {path: str(title) for path, title in record["files"].items()}
