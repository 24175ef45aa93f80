"""Seeded random actions on the real window, checking now and then that nothing is stale.

For a long run that also prints memory, with the project and tools/ on PYTHONPATH:

    python tests/stress.py MINUTES [SEED]
"""

import gc
import os
import random
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pen
from driving import drag, draw, settle, show_tab, type_settings, wait
from made_files import data_files, handwriting_files, network_files
from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QSlider,
    QWidget,
)

from nnapp.experiments.lessons.lesson import built_in_lessons
from nnapp.experiments.watching import Speed
from nnapp.handwriting.reading import read
from nnapp.storage.resources import mnist_part
from nnapp.storage.user import runs
from nnapp.ui.shell.launch import make_application
from nnapp.ui.shell.window import Window
from nnapp.ui.widgets.painted import Painted
from nnapp.ui.widgets.plot import Plot
from nnapp.ui.widgets.segments import Segments

TABS = ["Draw", "Train", "Train", "Inside", "Inside", "Playground", "My drawings"]
KEYS = [
    "Ctrl+Z",
    "Ctrl+Shift+Z",
    "Ctrl+L",
    "Ctrl+T",
    "Ctrl+V",
    "7",
    "N",
    "Del",
    "Down",
    "Tab",
    "Esc",
    "Return",
]


class User:
    def __init__(self, open_window, folder, seed):
        self.open_window, self.window = open_window, open_window()
        self.random, self.rng = random.Random(seed), np.random.default_rng(seed)
        self.files = data_files(folder, mnist_part("test")[:60]) + network_files(folder)
        self.files += [*handwriting_files(folder), folder / "missing.png"]
        self.habits = {
            self.switch_tab: 10, self.write: 10, self.press: 20, self.choose: 10, self.slide: 6,
            self.poke: 10, self.key: 10, self.start: 4, self.run_action: 4, self.open: 2,
            self.segment: 8, self.lesson: 2,
            self.resize: 1, self.idle: 5, self.check: 0.6, self.restart: 0.15,
        }  # fmt: skip

    def act(self):
        self.random.choices([*self.habits], self.habits.values())[0]()
        wait(0)
        for dialog in self.window.findChildren(QFileDialog):
            dialog.reject()  # random keys in it would ask to delete real files

    def any(self, kind, allowed=lambda widget: True):
        found = [w for w in self.window.findChildren(kind) if w.isVisible() and w.isEnabled()]
        return self.random.sample(found := [*filter(allowed, found)], min(len(found), 1))

    def switch_tab(self):
        show_tab(self.window, self.random.choice(TABS))

    def write(self):
        centre = (self.random.random(), self.random.random())
        for canvas in self.any(QWidget, lambda w: w.accessibleName() == "Drawing canvas"):
            draw(
                canvas, pen.digit(self.random.randrange(10), self.rng), self.random.random(), centre
            )

    def press(self):
        def plain(button):  # Start has its own habit, which keeps runs short
            return (
                button.objectName() not in ("start", "step") and not getattr(button, "menu", bool)()
            )

        for button in self.any(QAbstractButton, plain):
            button.click()

    def choose(self):
        for box in self.any(QComboBox, lambda box: box.count()):
            box.setCurrentIndex(self.random.randrange(box.count()))

    def segment(self):
        for bar in self.any(Segments, lambda bar: bar.count()):
            bar.setCurrentIndex(
                self.random.choice([n for n in range(bar.count()) if bar.isTabVisible(n)])
            )

    def lesson(self):
        course = self.window.lessons.drawer.course
        self.window.lessons.button.setChecked(True)
        course.begin(self.random.choice(built_in_lessons()))
        course.go_to(self.random.randrange(len(course.lesson.steps)))
        if course.step.ask:
            course.run()

    def slide(self):
        for slider in self.any(QSlider):
            slider.setValue(self.random.randint(slider.minimum(), slider.maximum()))

    def poke(self):
        for widget in (
            self.any(Painted)
            + [plot.viewport() for plot in self.any(Plot)]
            + [view.viewport() for view in self.any(QAbstractItemView)]
        ):
            point = (self.random.randrange(widget.width()), self.random.randrange(widget.height()))
            drag(widget, [point], self.random.choice([Qt.LeftButton, Qt.RightButton]))

    def key(self):
        leaving = QTimer(interval=30)  # a key may open a menu, which waits for the user
        leaving.timeout.connect(lambda: (menu := QApplication.activePopupWidget()) and menu.close())
        leaving.start()
        QTest.keySequence(self.window, self.random.choice(KEYS))
        leaving.stop()

    def start(self):
        tab = show_tab(self.window, "Train")
        tab.form.varied.setCurrentIndex(0)
        type_settings(tab, epochs=self.random.randint(1, 6), train_size=300,
                      hidden=self.random.choice(["", "8", "40 9"]))  # fmt: skip
        self.random.choice([tab.transport.start, tab.transport.step]).click()

    def run_action(self):
        lab = self.window.state.runs
        if lab.all:
            run = self.random.choice(lab.all)
            lab.select(run)
            if self.random.random() < 0.5 or len(lab.all) > 12:
                lab.delete(run)
            else:
                self.window.state.training.train_more(run, 2)

    def open(self):
        self.window.files.open(self.random.choice(self.files))

    def resize(self):
        self.window.resize(self.random.randint(900, 1500), self.random.randint(560, 1000))

    def idle(self):
        wait(self.random.random() / 20)

    def check(self):
        window, state, lab = self.window, self.window.state, self.window.state.runs
        window.lessons.drawer.course.stop()
        window.train.transport.speed.setValue(Speed.FULL)
        window.state.training.pause(False)
        settle(window)
        for dialog in window.findChildren(QDialog):
            dialog.reject()
        if state.input.writing.marks and not any(
            c.corrected for c in state.input.reading.characters
        ):
            assert (
                state.input.reading.text
                == read(state.network.model.network, state.input.writing, state.input.steps).text
            )
        assert window.draw.answer.text.text().strip("?") == (state.input.reading.text or "").strip(
            "?"
        )
        assert window.picker.sources[window.picker.box.currentIndex()] == state.network.source
        stored, problems = runs.load_all()
        assert not problems
        assert {r.id: (r.curve, r.checkpoints) for r in stored} == {
            r.id: (r.curve, r.checkpoints) for r in lab.all
        }

    def restart(self):
        self.window.close()
        assert not [
            thread
            for thread in threading.enumerate()
            if thread.name.startswith(("worker", "writer"))
        ]
        self.window = self.open_window()


def stress(open_window, folder, actions, seed):
    user, done = User(open_window, folder, seed), 0
    while done < actions:
        user.act()
        done += 1
    user.check()
    return done


def main(minutes, seed=1):
    import psutil

    failures, windows = [], []
    sys.excepthook = lambda *error: (failures.append(error[1]), sys.__excepthook__(*error))

    def open_window():
        for closed in windows:
            closed.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        windows.clear()
        gc.unfreeze()  # a real restart would begin a new process
        gc.collect()
        windows.append(Window())
        windows[0].show()
        settle(windows[0])
        return windows[0]

    with tempfile.TemporaryDirectory() as folder:
        os.environ["NNAPP_HOME"] = os.path.join(folder, "home")
        make_application()
        user, done = User(open_window, Path(folder), seed), 0
        try:
            for minute in range(1, minutes + 1):
                end = time.monotonic() + 60
                while time.monotonic() < end:
                    user.act()
                    done += 1
                memory = psutil.Process().memory_info().rss / 1e6
                print(f"{minute} min, {done} actions, {len(failures)} exceptions, {memory:.0f} MB")
        finally:
            user.window.close()
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
