"""How long each action holds the window, and closing takes, with 500 runs and 5,000 drawings."""

import subprocess
import sys
import time
from dataclasses import replace

import inputs
import numpy as np
import pen
from driving import draw, settle, show_tab, type_settings, wait
from measuring import seconds, show
from PIL import Image
from PySide6.QtWidgets import QApplication, QDialog
from samples import picture_of, strokes_of
from window import Delays, opened

from nnapp.experiments.recording import Recorded, add_epoch, record
from nnapp.experiments.watching import Speed
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.resources import mnist
from nnapp.storage.user import my_digits, runs
from nnapp.storage.user.home import home, new_name
from nnapp.training.settings import Settings
from nnapp.ui.shell.help import Help

FOLDER = home("inputs")


def fill_home():
    """Copies of one real run, each with noise of its own and its first and last checkpoints."""
    rng, run = np.random.default_rng(0), runs.Run((runs.Stage(Settings(train_size=2000)),))
    for event in record(run.snapshot(), run.stages[0], mnist()):
        if isinstance(event, Recorded):
            add_epoch(run, event)
    for number in range(500):
        curve = [replace(m, test_accuracy=m.test_accuracy + rng.normal(0, 0.01)) for m in run.curve]
        kept = {epoch: run.in_memory[epoch] for epoch in (0, 30)}
        runs.ProgressWriter().save(replace(
            run, id=new_name(), stages=(runs.Stage(Settings(seed=number)),), colour=number,
            curve=tuple(curve), checkpoints=(0, 30), in_memory=kept,
        ))  # fmt: skip
    drawings = (Drawing(pen.digit(n % 10, rng), str(n % 10), id=new_name()) for n in range(5000))
    my_digits.save_all(map(my_digits.StoredDrawing.of, drawings), new_name(), my_digits.Found())
    inputs.make(FOLDER)
    mark = np.asarray(picture_of(strokes_of("7"), 12, size=(21, 21)))
    Image.fromarray(np.tile(mark, (98, 100, 1))).save(FOLDER / "9800 marks.png")


def actions(window):
    state, tab = window.state, window.train
    library, inside = state.runs, show_tab(window, "Inside")
    mine = show_tab(window, "My drawings")

    def timed(name, action):
        settle(window)
        with Delays() as delays:
            took = seconds(lambda: (action(), settle(window)))
        show(name, f"holds the window {max(delays.ms):3.0f} ms, done in {took:.2f} s")
        for dialog in window.findChildren(QDialog):
            dialog.reject()

    def save(name):
        state.network.save(state.network.choice, FOLDER / name)

    for name in ("Draw", "Inside", "Playground", "My drawings", "Train"):
        timed(f"Show {name}", lambda name=name: show_tab(window, name))
    timed("Show only one run", lambda: library.show_only([library.selected]))
    timed("Show all runs", lambda: library.show_only(library.all))
    timed("Select another run", lambda: library.select(library.all[-2]))
    timed("Hide a run", lambda: library.set_visible(library.all[3], False))
    timed("Rename a run", lambda: library.rename(library.selected, "mine"))
    timed("Rewind", lambda: library.rewind(0))
    timed("Error on a log scale", lambda: tab.options.log.setChecked(True))
    for suffix in ("png", "svg", "csv"):
        timed(f"Export {suffix}", lambda suffix=suffix: tab.export(FOLDER / f"figure.{suffix}"))
    timed("Train", tab.transport.start.click)
    timed("Delete a run", lambda: library.delete(library.selected))
    timed("  undo", state.run_history.undo)
    timed("Results", lambda: tab.views.setCurrentWidget(tab.results))
    timed("Open the list of networks", window.picker.box.showPopup)
    window.picker.box.hidePopup()
    for name in ("digit.png", "photo.jpg", "9800 marks.png", "page.jpg", "100.csv", "60000.csv",
                 "5000.jsonl"):  # fmt: skip
        timed(f"Open {name}", lambda name=name: window.files.open(FOLDER / name))
    timed("Choose handwriting, with 400 digits on show", lambda: window.picker.open("handwriting"))
    timed("Undo, back to 9,800 marks", state.input_history.undo)
    timed("  choose classic", lambda: window.picker.open("classic"))
    timed("Test digit", state.input.show_test_digit)
    window.picker.open("handwriting")
    for name in ("network.npz", "network.mat", "network.json"):
        timed(f"Save {name} twice", lambda name=name: (save(name), save(f"second {name}")))
        timed(f"Open {name}", lambda name=name: window.files.open(FOLDER / name))
    draw(show_tab(window, "Draw").canvas, strokes_of("3"))
    timed("Correct a drawing", lambda: state.correct(3))
    show_tab(window, "Inside")
    timed("Switch a neuron off", inside.network.panel.switch.click)
    timed("Weights gallery", lambda: inside.network.detail.choose("weights"))
    timed("Learning step", lambda: inside.views.setCurrentIndex(1))
    timed("  on the built-in network", lambda: inside.step.source.setCurrentIndex(1))
    timed("  take it", inside.step.take.click)
    timed("  check a gradient", inside.step.check.click)
    timed("Map", lambda: inside.views.setCurrentWidget(inside.map))
    timed("Break it", lambda: inside.views.setCurrentWidget(inside.breaking))
    timed("Fool it", lambda: inside.breaking.way.choose("fool"))
    playground = show_tab(window, "Playground")
    (FOLDER / "points.csv").write_text(
        "".join(
            f"{x},{y},{int(x > y)}\n" for x, y in np.random.default_rng(0).normal(size=(5000, 2))
        )
    )
    timed("Open 5,000 points", lambda: window.files.open(FOLDER / "points.csv"))
    timed("  a step on them", playground.plane.player.step.click)
    timed("Descent", lambda: playground.pages.setCurrentWidget(playground.hill))
    timed("Open the lessons", window.lessons.button.click)
    timed("  begin the last", window.lessons.drawer.contents.options[10].click)
    timed("  close them", window.lessons.button.click)
    timed("The manual", lambda: Help(window, "manual.md").show())
    show_tab(window, "My drawings")
    timed("Select all drawings", mine.shelves.selectAll)
    timed("  relabel them", lambda: state.drawings.digits.relabel(mine.shelves.selected(), "3"))
    timed("  undo", state.drawing_history.undo)
    timed("  delete them", lambda: (mine.shelves.selectAll(), mine.delete.click()))
    timed("  undo", state.drawing_history.undo)
    timed("Learn my digits", mine.pad.learn.click)
    show_tab(window, "Train")
    timed("Larger text", lambda: window.looks.set_text_scale(1.3))
    window.looks.set_text_scale(1)
    timed("Dark", lambda: window.looks.set_appearance("dark"))
    window.looks.set_appearance("system")


def training(window, **settings):
    type_settings(show_tab(window, "Train"), **settings)
    window.train.transport.speed.setValue(Speed.FULL)
    window.train.transport.start.click()
    wait(2)


BUSY = {
    "reading 9,800 marks": lambda w: (w.files.open(FOLDER / "9800 marks.png"), wait(2)),
    "opening 60,000 rows": lambda w: (w.files.open(FOLDER / "60000.csv"), wait(0.5)),
    "opening a JSON network": lambda w: (w.files.open(FOLDER / "network.json"), wait(0.05)),
    "training 17 million weights": lambda w: training(w, hidden="5000 2600"),
    "training quick epochs": lambda w: training(w, epochs=10_000, train_size=10),
    "learning my digits": lambda w: (w.state.teaching.start(w.state.drawings.digits), wait(2)),
    "saving JSON": lambda w: w.state.network.save(w.state.network.choice, FOLDER / "network.json"),
    "storing 5,000 new labels": lambda w: w.state.drawings.digits.relabel(
        [drawing.id for drawing in w.state.drawings.digits.all], "4"
    ),
    "showing all runs": lambda w: w.state.runs.show_only(w.state.runs.all),
}


def close_while(name):
    """In a process of its own, launched as the app is, to time the process's end as well."""
    from nnapp.ui.shell import launch

    def act():
        (window,) = [w for w in QApplication.topLevelWidgets() if hasattr(w, "state")]
        if name in BUSY:
            settle(window)
            window.picker.open("handwriting")
            settle(window)
            BUSY[name](window)
        print(time.time(), flush=True)
        window.close()

    from PySide6.QtCore import QTimer

    QTimer.singleShot(300, launch.make_application(), act)
    launch.launch(lambda handler: None)


if __name__ == "__main__":
    if sys.argv[1:]:
        close_while(sys.argv[1])
    else:
        fill_home()
        shown = opened()
        show("Event loop while loading and warming up", shown.warming)
        try:
            actions(shown)
        finally:
            shown.close()
        for busy in ["loading", *BUSY]:
            closed = float(subprocess.check_output([sys.executable, __file__, busy]))
            show(f"Close to exit, while {busy}", f"{time.time() - closed:.2f} s")
