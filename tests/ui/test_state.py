"""Each piece of state has one owner, so the window neither loses work nor tells untruths."""

import os
import shlex
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from driving import drag, draw, settle, show_tab, train, type_settings, wait_until
from made_files import table_text
from PIL import ImageQt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLabel, QWidget
from samples import picture_of, strokes_of
from scipy.io import loadmat

from nnapp import api
from nnapp.errors import UserError
from nnapp.experiments import describing
from nnapp.explain.explaining import Explainer, Place
from nnapp.explain.inspecting import Neuron
from nnapp.explain.stepping import Step
from nnapp.state.input import ReadyPixels
from nnapp.state.training import DataChoice
from nnapp.storage.networks.formats import load_model, save_model
from nnapp.storage.networks.model import Model
from nnapp.storage.user import my_digits, runs
from nnapp.ui.shell.data_preview import DataPreview

TESTS = Path(__file__).parent.parent
SHORT = {"epochs": 2, "train_size": 500}


def test_a_picture_outlasts_a_click_and_redo_and_undo_brings_it_back(window):
    QApplication.clipboard().setImage(ImageQt.ImageQt(picture_of(strokes_of("58"))).copy())
    QTest.keySequence(window, "Ctrl+V")
    settle(window)
    QApplication.clipboard().clear()
    canvas, answer = window.findChild(QWidget, "canvas"), window.findChild(QLabel, "answer")
    drag(canvas, [(8, 8), (9, 9)])
    QTest.keySequence(window, "Ctrl+Shift+Z")
    assert answer.text() == "58"
    drag(canvas, [(20, y) for y in range(10, 200, 10)])
    assert answer.text() == "1"
    QTest.keySequence(window, "Ctrl+Z")
    assert answer.text() == "58"


def test_each_page_of_a_scan_can_be_read(window, tmp_path):
    first, second = (picture_of(strokes_of(digit)) for digit in "35")
    first.save(tmp_path / "scan.tif", save_all=True, append_images=[second])
    window.files.open(tmp_path / "scan.tif")
    settle(window)
    assert (window.draw.page.text(), window.state.input.reading.text) == ("Page 1 of 2", "3")
    window.draw.page.stepUp()
    settle(window)
    assert window.state.input.reading.text == "5"


def test_a_failure_in_any_job_is_shown_until_its_cause_has_gone(window, monkeypatch):
    def fail(*_, **__):
        raise UserError("no luck")

    with monkeypatch.context() as patch:
        patch.setattr("nnapp.state.networks.score", fail)
        window.picker.box.setCurrentText("Classic")
        settle(window)
        assert window.banner.text.text() == "no luck"
    window.picker.box.setCurrentText("Handwriting")
    settle(window)
    assert not window.banner.isVisible()


def test_messages_go_with_their_cause(window, tmp_path):
    picture_of(strokes_of("3")).save(tmp_path / "good.png")
    for name, shown in (("missing.png", True), ("good.png", False)):
        window.files.open(tmp_path / name)
        settle(window)
        assert (window.banner.isVisible(), window.toast.text()) == (shown, "")
    train(window, learning_rate=1000, l2=10000, **SHORT)
    assert window.banner.isVisible()
    train(window, learning_rate=3, l2=0)
    assert not window.banner.isVisible()


def test_a_preview_credits_the_network_that_was_scored(window, tmp_path, little):
    np.savez(tmp_path / "set.npz", x=~little.test.pixels, y=little.test.labels)
    window.files.open(tmp_path / "set.npz")
    settle(window)
    preview = window.findChild(DataPreview)
    assert "swapped dark and light" in preview.notes.text()
    preview.score.click()
    window.state.network.use(load_model("classic"), "classic")
    settle(window)
    assert preview.verdict.text().startswith("handwriting gets 49")
    preview.as_stored.click()
    settle(window)
    assert preview.notes.text() == preview.verdict.text() == ""
    preview.train.click()
    assert train(window, epochs=1).as_stored


def test_draw_and_inside_give_the_same_answer(window):
    inside = show_tab(window, "Inside")
    smudge = ReadyPixels(np.full((28, 28), 0.1, np.float32), None, "")
    for act in (lambda: window.state.input.show(smudge), lambda: drag(inside.canvas, [(9, 9), (40, 40)]),
                window.state.input.clear, lambda: drag(inside.canvas, [(50, 50)])):  # fmt: skip
        act()
        settle(window)
        assert window.draw.answer.text.text() in (inside.answer.text(), "")
    window.state.input.show(smudge)
    assert window.state.input.character.outputs.max() < window.state.network.model.network.threshold


def test_the_name_given_to_a_drawing_is_its_right_answer(window):
    draw(window.draw.canvas, strokes_of("3"))
    QTest.keyClick(window, "8")
    inside = show_tab(window, "Inside")
    inside.views.setCurrentWidget(inside.step)
    settle(window)
    assert inside.step.label.currentText() == "8"


def test_the_window_writes_nothing_on_its_own_thread(window, tmp_path, monkeypatch):
    threads, fsync = set(), os.fsync
    monkeypatch.setattr(
        os, "fsync", lambda f: (threads.add(threading.current_thread().name), fsync(f))
    )
    state, run = window.state, train(window, **SHORT)
    state.runs.rename(run, "mine")
    state.runs.show_only([])
    state.drawings.digits.add(strokes_of("3"), "3")
    for name in ("a.npz", "b.json"):
        state.network.save(window.network_on_show, tmp_path / name)
    window.close()
    assert {name.partition("_")[0] for name in threads} == {"writer"}
    assert {path.name for path in tmp_path.glob("?.*")} == {"a.npz", "b.json"}
    assert [(run.name, run.visible) for run in runs.load_all()[0]] == [("mine", False)]


def test_save_takes_the_run_on_show_and_names_it(window, tmp_path):
    run = train(window, **SHORT)
    QTest.keySequence(window, "Ctrl+S")
    dialog = window.findChild(QFileDialog)
    assert "500 examples" in dialog.windowTitle()
    assert "epoch 2" in dialog.windowTitle()
    dialog.fileSelected.emit(str(tmp_path / "mine.npz"))
    dialog.reject()
    settle(window)
    assert load_model(tmp_path / "mine.npz").curve == run.curve
    assert "epoch 2” as mine.npz" in window.banner.text.text()


def test_asking_for_many_more_epochs_and_closing_loses_nothing(open_window):
    window = open_window()
    run = train(window, epochs=30, train_size=200)
    window.state.training.train_more(run, 1000)
    wait_until(lambda: len(run.curve) > 31, step=0.001)
    window.close()
    (kept,) = open_window().state.runs.all
    assert set(kept.checkpoints) >= set(range(32))
    assert kept.network(30).is_finite()


def test_results_and_train_more_keep_the_held_out_digits_of_an_edited_file(
    window, tmp_path, little
):
    (tmp_path / "set.csv").write_text(table_text(little.train[:600]))
    window.train.setup.use_data(DataChoice(str(tmp_path / "set.csv")))
    run = train(window, epochs=10)
    (tmp_path / "set.csv").write_text(table_text(little.test[:10] + little.train[:600]))
    window.train.views.setCurrentWidget(window.train.results)
    settle(window)
    title = window.train.results.title.text()
    assert f"{run.curve[-1].test_accuracy:.2%} of 60 test images" in title
    assert "set.csv has changed" in title
    held = run.record().test
    window.state.training.train_more(run, 1)
    settle(window)
    assert np.array_equal(run.record().test, held)
    assert "10 digits are new" in window.banner.text.text()


def test_commands_of_a_run_that_began_from_a_deleted_run_still_repeat_it(window, nnapp, tmp_path):
    first = train(window, activation="tanh", learning_rate=0.3, **SHORT)
    window.state.runs.rewind(1)
    window.state.runs.put_to_use()
    settle(window)
    type_settings(window.train, learning_rate=9)
    window.train.setup.from_current.click()
    second = train(window)
    assert second.settings.learning_rate == 0.3
    window.state.runs.delete(first)
    settle(window)
    commands, wanted = describing.commands(second), second.network(2)
    shutil.rmtree(first.folder.parent)
    for line in commands.splitlines():
        assert nnapp(*shlex.split(line)[1:]).returncode == 0
    assert (load_model(tmp_path / "run.npz").network.thetas[0] == wanted.thetas[0]).all()


def test_a_sweep_of_layers_needs_new_networks_and_is_judged_on_validation(window):
    tab = show_tab(window, "Train")
    tab.setup.from_current.click()
    tab.form.varied.setCurrentText("Hidden layers")
    tab.form.values.setText("10, 20")
    assert train(window) is None
    tab.setup.from_current.click()
    train(window, **SHORT)
    assert len({run.network(2).sizes for run in window.state.runs.all}) == 2
    assert tab.options.chosen == ["validation"]


def test_two_costs_never_share_an_axis(window):
    form = show_tab(window, "Train").form
    form.varied.setCurrentText("Cost")
    form.values.setText("quadratic, cross-entropy")
    run, costs = train(window, **SHORT), window.train.costs
    window.train.views.setCurrentWidget(costs)
    settle(window)
    drawn = [item.getData()[1].tolist() for item in costs.plot.listDataItems()]
    assert drawn == [[metrics.validation_cost for metrics in run.curve]]


def test_an_exported_plot_names_every_run(window, tmp_path):
    tab = show_tab(window, "Train")
    tab.form.varied.setCurrentText("Seed")
    tab.form.values.setText("1, 2, 3, 4, 5, 6, 7")
    train(window, **SHORT)
    tab.export(tmp_path / "plot.svg")
    settle(window)
    texts = {text.text for text in ElementTree.parse(tmp_path / "plot.svg").findall(".//{*}text")}
    assert len(texts & set(window.state.runs.names.values())) == 7


def test_theta_indices_are_those_of_the_mat_file(tmp_path, classic, little):
    save_model(Model("", classic), tmp_path / "n.mat")
    explainer = Explainer(
        Step(classic, little.test.image(0), 7, "quadratic", 1), Neuron(0, 4), 203, True
    )
    row, column = (
        explainer.page(Place("update", -1)).numbers.split("<sub>")[1].split("<")[0].split(",")
    )
    theta = loadmat(tmp_path / "n.mat")["Theta1"]
    assert theta[int(row) - 1, int(column)] == classic.weights[0][4, 203]


def test_a_version_1_folder_can_be_worked_on_and_stays_whole(open_window, home):
    shutil.copytree(TESTS / "stored" / "version-1", home)
    window = open_window()
    (run,) = window.state.runs.all
    window.state.training.train_more(run, 1)
    window.state.drawings.digits.add(strokes_of("3"), "3")
    settle(window)
    window.close()
    again = open_window()
    assert not again.banner.isVisible()
    assert [(r.name, r.checkpoints) for r in again.state.runs.all] == [("tiny", (0, 1, 2))]
    assert [drawing.label for drawing in again.state.drawings.digits.all] == ["7", "3"]
    assert len([*my_digits.folder().iterdir()]) == 1


def test_one_damaged_line_costs_one_drawing(open_window):
    window = open_window()
    for digit in "358":
        window.state.drawings.digits.add(strokes_of(digit), digit)
    window.close()
    (path,) = my_digits.folder().iterdir()
    path.write_text(path.read_text().replace('"label": 5', '"label": }'))
    again = open_window()
    assert [drawing.label for drawing in again.state.drawings.digits.all] == ["3", "8"]
    assert "line 2" in again.banner.text.text()


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
def test_a_second_launch_raises_the_first_window_and_a_signal_closes_it_in_good_order(nnapp, home):
    api.save(api.train(epochs=1, train_size=99), home.parent / "mine.npz")
    with subprocess.Popen([sys.executable, TESTS.parent / "app.py"]) as first:
        try:
            wait_until((home / "window" / "lock").exists, 20)
            second = nnapp("mine.npz")
            assert (second.returncode, first.poll()) == (0, None)
            assert "already open" in second.stderr
            wait_until(lambda: runs.load_all()[0], 20)
        finally:
            first.terminate()
    assert (first.returncode, (home / "settings.json").exists()) == (0, True)
