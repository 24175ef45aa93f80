"""The drawer: the list of lessons, or one step of one."""

from functools import partial
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QSizePolicy, QVBoxLayout

from nnapp.experiments.lessons.lesson import Step, built_in_lessons
from nnapp.state.course import Course, Stage
from nnapp.training.settings import format_setting
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import (
    Button,
    Handler,
    Label,
    Line,
    caption,
    note,
    restyle,
    say,
    warning,
)
from nnapp.ui.widgets.dialogs import ask_to_open
from nnapp.ui.widgets.layout import GAP, PADDING, STRETCH, WIDE_GAP, Panel, column, holder, row
from nnapp.ui.widgets.painted import Dashes
from nnapp.ui.widgets.segments import Segments
from nnapp.ui.widgets.view import View


class Option(Button):
    """A button whose words wrap, with a mark before them."""

    def __init__(self, mark: str, text: str, tip: str, pressed: Handler) -> None:
        super().__init__("", tip, pressed)
        self.setAccessibleName(text)
        self.mark, words = Label(mark, "strong", "accent"), Label(text, "control", wrap=True)
        self.mark.setMinimumWidth(theme.px(24))
        words.setMinimumWidth(1)
        layout = row(self.mark, words, grow=words, gap=4)
        layout.setContentsMargins(WIDE_GAP, GAP, GAP, GAP)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)


class Drawer(QFrame):
    dismissed = Signal()
    _changed = Signal()

    def __init__(self, state: State, stage: Stage) -> None:
        super().__init__()
        course = self.course = Course(stage, state.workers, state.writes, self._changed.emit)
        self.contents, self.page = Contents(course), StepPage(course)
        self._place = Line(role="strong", tone="accent")
        self.to_contents = Button(
            "All lessons",
            "Leave this lesson, and keep your place in it.",
            course.leave,
            "small",
            "back",
        )
        close = Button(
            "Close lessons",
            "Close the drawer, and get your own work back.",
            self.dismissed.emit,
            "small",
            "close",
        )
        top = row(self.to_contents, self._place, close, grow=self._place, gap=4)
        pages = row(self.contents, self.page)
        self.setLayout(column(top, pages, grow=pages, gap=4))
        self.setContentsMargins(PADDING, WIDE_GAP, PADDING, WIDE_GAP)
        self._waiting = QTimer(self, interval=40)
        self._waiting.timeout.connect(course.carry_on)
        self._changed.connect(self._show)
        self._show()

    def _show(self) -> None:
        lesson, built_in = self.course.lesson, built_in_lessons()
        number = f" {built_in.index(lesson) + 1}" if lesson in built_in else ""
        self._place.setText(f"Lesson{number}" if lesson else "Lessons")
        self.to_contents.setVisible(bool(lesson))
        shown, hidden = (self.page, self.contents) if lesson else (self.contents, self.page)
        hidden.hide()
        shown.invalidate()
        shown.show()
        (self._waiting.start if self.course.is_running else self._waiting.stop)()


class Contents(View):
    def __init__(self, course: Course) -> None:
        super().__init__()
        self._course, self._list = course, column(gap=4)
        self.options: list[Option] = []
        kinds = ["Lessons (*.toml)", "Any file (*)"]
        own = Button(
            "Open a lesson…",
            "Open a lesson file of your own.",
            partial(ask_to_open, self, "Open a lesson", kinds, course.open),
            "link",
        )
        about = note("A few minutes each. Your own work is set aside, and comes back.")
        self.setLayout(
            column(
                panel := Panel(column(about, self._list, STRETCH)),
                row(own, STRETCH),
                grow=panel,
                gap=4,
            )
        )

    def refresh(self) -> None:
        course, options = self._course, []
        entries = [
            (lesson.key, lesson.title, str(n), partial(course.begin, lesson))
            for n, lesson in enumerate(built_in_lessons(), 1)
        ]
        entries += [
            (path, title, "•", partial(course.open, Path(path)))
            for path, title in course.files.items()
        ]
        for key, title, mark, begin in entries:
            step, is_done = course.progress(key)
            tip = (
                f"Go on from step {step + 1}."
                if step
                else "Done. Take it again."
                if is_done
                else "Start this lesson."
            )
            options.append(
                Option(
                    "✓" if is_done else mark, title + f" (step {step + 1})" * bool(step), tip, begin
                )
            )
        _replace(self._list, self.options, options)


class StepPage(View):
    def __init__(self, course: Course) -> None:
        super().__init__()
        self._course, self._guesses = course, column(gap=6)
        self._on_show: Step | None = None
        self.options: list[Option] = []
        self._title, self._progress, self._count = (
            Label(role="title", wrap=True),
            Dashes(),
            caption(),
        )
        self.words, self.question = Label(role="lesson", wrap=True), Label(role="title", wrap=True)
        self.headline, self.verdict = (
            Label(role="strong", tone="notice", wrap=True),
            Label(wrap=True),
        )
        self.trouble = warning()
        self.runs = Segments("Run on show", {}, lambda: course.review(self.runs.value))
        self._runs_row = holder(row(caption("See run"), self.runs, STRETCH))
        for label in (self._title, self.words, self.question, self.headline, self.verdict):
            label.setMinimumWidth(1)  # or one very long word would widen the drawer
        self.back = Button(
            "Back", "Go back one step.", lambda: course.go_to(course.number - 1), "outline"
        )
        self.next = Button("Next", "Run it, or go on to the next step.", self._go_on, "primary")
        self.skip = Button(
            "Skip",
            "Go on without running this step.",
            lambda: course.go_to(course.number + 1),
            "link",
        )
        self._panel = Panel(
            column(
                self.words,
                self.question,
                self._guesses,
                self.headline,
                self.verdict,
                self._runs_row,
                self.trouble,
                STRETCH,
                gap=WIDE_GAP,
            )
        )
        head = column(self._title, row(self._progress, self._count, grow=self._progress), gap=2)
        buttons = row(self.back, self.next, self.skip, grow=self.next)
        self.setLayout(column(head, self._panel, buttons, grow=self._panel))
        # These are the keys that a presenter's clicker sends.
        QShortcut(QKeySequence("PgDown"), self).activated.connect(self._go_on)
        QShortcut(QKeySequence("PgUp"), self).activated.connect(self.back.click)

    def refresh(self) -> None:
        course = self._course
        if not ((lesson := course.lesson) and (step := course.step)):
            return
        if step is not self._on_show:
            self._on_show = step
            tip = "Pick this as your guess."
            _replace(
                self._guesses,
                self.options,
                [Option("", g, tip, partial(course.choose, g)) for g in step.guesses],
            )
            self._panel.verticalScrollBar().setValue(0)
            for earlier, later in pairwise([*self.options, self.back, self.next, self.skip]):
                self.setTabOrder(earlier, later)
        verdict, is_last = course.verdict, course.number == len(lesson.steps) - 1
        self._title.setText(lesson.title)
        self._progress.show_progress(course.number + 1, len(lesson.steps))
        self._count.setText(f"{course.number + 1} of {len(lesson.steps)}")
        say(self.words, "" if verdict else step.say)  # the verdict needs its room
        say(self.question, step.ask)
        for option, guess in zip(self.options, step.guesses, strict=True):
            option.setCheckable(True)
            is_wrong = bool(verdict and verdict.is_as_claimed and guess != step.answer)
            option.setChecked(guess == course.guess and not is_wrong)
            option.mark.setText("✕" if is_wrong else "●" if guess == course.guess else "○")
            restyle(option.mark, tone="wrong" if is_wrong else "accent")
            option.setVisible(not verdict or guess == course.guess)
        say(self.headline, verdict.headline if verdict else "")
        say(self.verdict, verdict.text if verdict else "")
        say(self.trouble, course.trouble)
        self._runs_row.setVisible(bool(verdict and step.varies))
        if verdict and step.varies:
            values = (format_setting(getattr(run, step.varies)) or "none" for run in step.runs)
            self.runs.refill({n: (str(n + 1), f"With {value}.") for n, value in enumerate(values)})
            self.runs.show_value(course.reviewed)
        is_due = bool(step.ask and not verdict)
        if course.is_running:
            self.next.setText("Stop")
        elif is_due:
            self.next.setText("Try it" if course.guess else "Pick a guess")
        else:
            self.next.setText("Finish" if is_last else "Next")
        self.next.setEnabled(course.is_running or not is_due or bool(course.guess))
        self.back.setEnabled(course.number > 0)
        self.skip.setVisible(is_due)

    def _go_on(self) -> None:
        course = self._course
        if course.is_running:
            course.stop()
        elif course.step and course.step.ask and not course.verdict:
            course.run()
        else:
            course.go_to(course.number + 1)


def _replace(layout: QVBoxLayout, old: list[Option], new: list[Option]) -> None:
    for option in old:
        option.hide()
        option.deleteLater()
    old[:] = new
    for option in new:
        layout.addWidget(option)
