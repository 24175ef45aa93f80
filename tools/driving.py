"""Working the real window from a script, as tests, benchmarks and screenshots all do."""

import time

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QPointF, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication

from nnapp.experiments.watching import Speed

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton


def wait(seconds):
    """Run the event loop. Unlike QTest.qWait, this lets worker threads run meanwhile."""
    loop = QEventLoop()
    QTimer.singleShot(int(seconds * 1000), loop.quit)
    loop.exec()


def wait_until(condition, seconds=30, step=0.005):
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the window never got there")
        wait(step)


def settle(window):
    """Wait until no worker is busy and nothing on show is out of date."""

    def quiet():
        wait(0.002)
        due = any(t.isActive() and t.isSingleShot() for t in window.findChildren(QTimer))
        return not (window.state.busy or due)

    wait_until(quiet, step=0.02)


def mouse(widget, kind, point, button=LEFT):
    position = QPointF(*point)
    held = NO_BUTTON if kind == QEvent.Type.MouseButtonRelease else button
    changed = NO_BUTTON if kind == QEvent.Type.MouseMove else button
    event = QMouseEvent(
        kind, position, widget.mapToGlobal(position), changed, held, Qt.KeyboardModifier.NoModifier
    )
    QApplication.sendEvent(widget, event)


def drag(widget, points, button=LEFT, after_move=None):
    mouse(widget, QEvent.Type.MouseButtonPress, points[0], button)
    for point in points[1:]:
        mouse(widget, QEvent.Type.MouseMove, point, button)
        if after_move:
            after_move()
    mouse(widget, QEvent.Type.MouseButtonRelease, points[-1], button)


def fitted(strokes, widget, fill=0.7, centre=(0.5, 0.5)):
    """The strokes in the widget's pixels, filling that share of it."""
    strokes = [np.array(stroke, float) for stroke in strokes]
    points, size = np.concatenate(strokes), np.array([widget.width(), widget.height()])
    scale = fill * (size / np.maximum(np.ptp(points, axis=0), 1e-9)).min()
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return [((stroke - middle) * scale + size * centre).tolist() for stroke in strokes]


def draw(canvas, strokes, fill=0.7, centre=(0.5, 0.5), after_move=None):
    for stroke in fitted(strokes, canvas, fill, centre):
        drag(canvas, stroke, after_move=after_move)


def show_tab(window, name):
    """Bring a tab forward, and return its contents."""
    window.tabs.setCurrentIndex([window.tabs.tabText(n) for n in range(5)].index(name))
    return window.draw if name == "Draw" else window.tabs.currentWidget().content()


def type_settings(train_tab, **settings):
    for name, value in settings.items():
        train_tab.form.fields[name].setText(str(value))


def train(window, speed=Speed.FULL, **settings):
    """Press Play, wait for the end, and return the last run."""
    tab = show_tab(window, "Train")
    type_settings(tab, **settings)
    tab.transport.speed.setValue(speed)
    tab.transport.start.click()
    wait_until(lambda: not window.state.training.active, 300, 0.02)
    return window.state.runs.selected


def click(widget, point):
    drag(widget, [point.toTuple()])
