"""How the real window responds. Give it a display, such as Xvfb's, for true painting times."""

import subprocess
import sys
import time
from dataclasses import replace
from itertools import count

import numpy as np
import pen
from driving import drag, fitted, settle, show_tab, train, type_settings, wait, wait_until
from made_files import SHAPES
from measuring import nnapp_json, resident_megabytes, seconds, show
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication
from samples import shape_strokes, strokes_of

from nnapp import api
from nnapp.storage.user.home import new_name
from nnapp.ui.shell.launch import make_application
from nnapp.ui.shell.window import Window

FIRST_PAINT = """
import os, time
from nnapp.cli.main import main
from nnapp.ui.tabs.draw.chips import ChipCanvas
ChipCanvas.draw = lambda self, painter: (print(time.time(), flush=True), os._exit(0))
main([])
"""
CLASSIC_RUN = """
import measuring, driving, window
shown = window.opened()
driving.train(shown)
shown.close()
print(f"{measuring.peak_megabytes():.0f} MB")
"""


class Delays:
    """While in use, notes by how much a 2 ms timer is kept waiting."""

    def __enter__(self):
        self.ms, self._last = [0.0], time.perf_counter()
        self._timer = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        self._timer.start()
        return self

    def __exit__(self, *error):
        self._tick()
        self._timer.stop()

    def __str__(self):
        return f"99% under {np.percentile(self.ms, 99):.1f} ms, worst {max(self.ms):.0f} ms"

    def _tick(self):
        now = time.perf_counter()
        self.ms.append(max(1000 * (now - self._last) - 2, 0))
        self._last = now


def opened():
    make_application()
    window = Window()
    window.show()
    with Delays() as window.warming:
        wait(0.2)
        window.warming.ms.clear()  # the first paint is timed as start-up
        wait_until(lambda: window.warm_up.finished, step=0.05)
    return window


def start_up():
    def once():
        began = time.time()
        return float(subprocess.check_output([sys.executable, "-c", FIRST_PAINT])) - began

    show("Start to first paint of the canvas", f"{np.median([once() for _ in range(7)]):.2f} s")
    code = f"import sys; sys.path.append({sys.path[0]!r})" + CLASSIC_RUN
    show(
        "Peak memory with a classic run",
        subprocess.check_output([sys.executable, "-c", code], text=True).strip(),
    )


def pen_times(canvas, strokes, also=lambda: None, skip=0):
    """From each movement being sent until it has been read and painted, but for the first `skip`."""
    times, last, moves = [], [0.0], count()

    def moved():
        if next(moves) < skip:
            last[0] = time.perf_counter()
            return
        QApplication.processEvents()
        also()
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - last[0]))
        wait(0.004)
        last[0] = time.perf_counter()

    for stroke in strokes:
        last[0] = time.perf_counter()
        drag(canvas, stroke, after_move=moved)
    return times


def drawing(window):
    rng, canvas = np.random.default_rng(0), window.draw.canvas

    def writing(canvas, drawings, also=lambda: None):
        times = []
        for strokes in drawings:
            window.state.input.clear()
            wait(0.05)
            times += pen_times(canvas, fitted(strokes, canvas), also)
        return times

    def report(name, times, share=99):
        show(name, f"{share}% under {np.percentile(times, share):.1f} ms")

    digits = [pen.digit(n % 10, rng) for n in range(20)]
    report("Pen to painted answer, one digit", writing(canvas, digits))
    report(
        "  ten characters", writing(canvas, [strokes_of(n) for n in ("2027.85396", "48+59=107,")])
    )
    for parts in (1, 120):  # a minute of movements, at 120 a second
        window.state.input.clear()
        turns = np.cumsum(rng.normal(0, 0.3, 7500))
        walk = np.cumsum([np.cos(turns), np.sin(turns)], axis=1).T * 8
        path = np.abs(walk % 800 - 400) + 30
        strokes = np.array_split(path[:7200], parts)
        for stroke in strokes[:-1]:
            drag(canvas, stroke.tolist())
        last = np.vstack([strokes[-1], path[7200:]]).tolist()
        times = pen_times(canvas, [last], skip=len(strokes[-1]))
        report(f"  after a minute's scribbling in {parts} strokes", times)
    inside = show_tab(window, "Inside")
    settle(window)
    report(
        "Pen to repainted Inside tab",
        writing(inside.canvas, digits[:10], inside.network.catch_up),
        95,
    )


def training(window):
    lab, tab = window.state.runs, show_tab(window, "Train")
    train(window, epochs=1)
    ratios = []
    for _ in range(3):
        printed = nnapp_json("train")
        took = seconds(
            lambda: train(window, epochs=30)
        )  # from Play until the window has the result
        ratios.append(printed[-1]["elapsed"] / took)
    show("Training speed in the window, against the command line", f"{np.median(ratios):.0%}")

    rng = np.random.default_rng(0)
    shapes = window.state.drawings.begin("Shapes", SHAPES)
    for name in SHAPES * 8:
        shapes.add(shape_strokes(name, rng), name)
    took = seconds(lambda: (window.state.teaching.start(shapes), settle(window)))
    model = window.state.network.model
    right = np.mean(
        [api.read_strokes(model, shape_strokes(n, rng)).text == n for n in SHAPES * 100]
    )
    show("Three symbols, eight drawings of each", f"{took:.2f} s, reads {right:.1%} of new ones")

    for preset in ("classic", "accurate"):
        tab.setup.recipe.setCurrentText(preset.capitalize())
        stops = []
        with Delays() as delays:
            for pause in (0.9, 1.3, 1.7):
                tab.transport.start.click()
                wait(pause)
                tab.transport.stop.click()
                stops.append(
                    seconds(
                        lambda: wait_until(lambda: not window.state.training.active, step=0.001)
                    )
                )
        show(
            f"Event loop while training {preset}",
            f"{delays}; Stop within {1000 * max(stops):.0f} ms",
        )

    tab.setup.recipe.setCurrentText("Classic")
    sizes = []
    for _ in range(50):
        train(window, epochs=2)
        sizes.append(resident_megabytes())
    show("Memory after 1, 10 and 50 more runs", ", ".join(f"{sizes[n]:.0f} MB" for n in (0, 9, 49)))

    long_run, rng = train(window, epochs=400, train_size=500), np.random.default_rng(0)
    lab.show_only([])
    for colour in range(20):  # copies with noise of their own stand in for twenty long runs
        noisy = [replace(f, test_accuracy=f.test_accuracy + rng.normal(colour / 200, 0.002))
                 for f in long_run.curve]  # fmt: skip
        copy = replace(long_run, id=new_name(), curve=tuple(noisy), checkpoints=())
        lab.begin(copy)
    settle(window)
    type_settings(tab, epochs=60, train_size=0)
    with Delays() as delays:
        train(window)
    show("Event loop while training, with twenty 400-epoch runs shown", delays)


if __name__ == "__main__":
    if not sys.argv[1:]:
        start_up()
    shown = opened()
    show("Event loop while warming up", shown.warming)
    try:
        for part in sys.argv[1:] or ("drawing", "training"):
            globals()[part](shown)
    finally:
        shown.close()
