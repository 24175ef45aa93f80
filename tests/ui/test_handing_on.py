import csv
import time
from itertools import count
from pathlib import Path

import numpy as np
from driving import settle, show_tab, train, wait_until
from made_files import FOREIGN
from PySide6.QtGui import QFileOpenEvent

from nnapp import api
from nnapp.experiments.describing import commands
from nnapp.explain.tracing import Neuron, Trace
from nnapp.storage import files
from nnapp.storage.user import runs
from nnapp.ui.shell.guesses import GuessesDialog
from nnapp.ui.shell.instance import FinderRequests
from nnapp.ui.tabs.train import outcome
from nnapp.ui.widgets.controls import choose


def test_a_guess_is_told_and_can_be_overruled(window):
    assert not window.guesses.isEnabled()
    window.files.open(FOREIGN / "torch-strided.pth")
    settle(window)
    assert "ReLU" in window.banner.text.text()
    window.banner.change.click()
    dialog = window.findChild(GuessesDialog)
    assert dialog.boxes["activation"].currentText() == "Found: ReLU"
    choose(dialog.boxes["activation"], "tanh")
    settle(window)
    assert window.state.network.model.network.layers[0].activation == "tanh"
    assert "with tanh" in dialog.verdict.text()
    choose(dialog.boxes["pooling"], "none")
    settle(window)
    assert "7×7 maps" in dialog.verdict.text()
    dialog.accept()
    for source in ("classic", str(FOREIGN / "torch-strided.pth")):
        window.picker.open(source)
        settle(window)
    assert window.state.network.model.network.layers[0].activation == "tanh"


def test_inside_adds_up_at_a_padded_edge(window):
    window.files.open(FOREIGN / "torch-padded.onnx")
    window.state.input.show_test_digit()
    show_tab(window, "Inside")
    settle(window)
    network, image = window.state.network.model.network, window.state.input.character.image.ravel()
    trace, corner = Trace(network, image), Neuron(0, 0)
    wires = trace.wires(corner)
    total = trace.bias(corner) + wires.weights @ image[wires.sources]
    assert np.isclose(total, network.run(image[None]).weighted[0].z[0, 0], atol=1e-4)


def test_a_handed_in_network_opens_as_a_run_to_mark_and_repeat(open_window, tmp_path):
    model = api.train(epochs=2, train_size=500, hidden=(12,), seed=7)
    api.save(model, tmp_path / "ada.npz")
    window = open_window()
    for _ in range(2):
        window.files.open(tmp_path / "ada.npz")
        settle(window)
    assert "Train tab" in window.banner.text.text()
    window.close()
    window = open_window()
    (run,) = window.state.runs.all
    assert (run.name, run.curve, run.settings) == ("ada", model.curve, model.settings)
    assert "--seed 7" in commands(run)
    show_tab(window, "Train")
    window.train.export(tmp_path / "figures.csv")
    window.train.export(tmp_path / "plot.svg")
    window.state.training.train_more(run, 1)
    wait_until(lambda: len(run.curve) == 4)
    settle(window)
    rows = [*csv.DictReader((tmp_path / "figures.csv").read_text("utf-8-sig").splitlines())]
    assert (rows[-1]["hidden"], rows[-1]["seed"]) == ("12", "7")
    assert "seed 7" in (tmp_path / "plot.svg").read_text()


def test_open_with_takes_a_run_in_just_once(open_window, tmp_path, monkeypatch):
    load_all = runs.load_all
    monkeypatch.setattr(runs, "load_all", lambda report: (load_all(report), time.sleep(0.3))[0])
    api.save(api.train(epochs=1, train_size=99), tmp_path / "ada.npz")
    for _ in range(2):
        window = open_window(ready=False)
        FinderRequests(window, window.open_when_ready).eventFilter(
            window, QFileOpenEvent(str(tmp_path / "ada.npz"))
        )
        settle(window)
        assert (window.state.network.model.name, len(window.state.runs.all)) == ("ada", 1)
        window.close()


def test_a_clock_that_stands_still_and_a_held_file_lose_nothing_of_a_run(window, monkeypatch):
    monkeypatch.setattr(outcome, "perf_counter", lambda: 1.0)
    monkeypatch.setattr(files, "PATIENCE_SECONDS", ())
    replace, calls = Path.replace, count()

    def sometimes_held(source, target):
        if next(calls) in (1, 3, 4):
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", sometimes_held)
    run = train(window, epochs=12, train_size=20_000)
    settle(window)
    ((stored,), problems) = runs.load_all()
    assert (stored.curve, stored.checkpoints, problems) == (run.curve, run.checkpoints, [])
