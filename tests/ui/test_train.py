import json
import shlex
import sys
from xml.etree import ElementTree

import numpy as np
import pyqtgraph
import pytest
from driving import draw, settle, show_tab, train, type_settings, wait, wait_until
from PIL import Image, ImageQt
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox, QPushButton
from samples import strokes_of

from nnapp.experiments import describing
from nnapp.storage.networks.formats import load_model
from nnapp.ui.shell.crashes import report_crashes
from nnapp.ui.widgets import theme

SHORT = {"epochs": 3, "train_size": 1000}


def pixels_of(picture, run):
    colour = theme.run_colour(run.colour).getRgb()[:3]
    return (np.abs(np.asarray(picture.convert("RGB"), int) - colour).sum(axis=2) < 40).sum()


def test_the_window_draws_the_command_lines_curve(window, nnapp):
    run = train(window, epochs=4)
    settle(window)
    printed = [
        json.loads(line) for line in nnapp("train", "--epochs", 4, "--json").stdout.splitlines()
    ]
    plot = window.findChild(pyqtgraph.PlotWidget, "curve")
    drawn = [item.getData()[1].tolist() for item in plot.listDataItems()]
    for name in ("test_accuracy", "validation_accuracy"):
        assert [100 * epoch[name] for epoch in printed] in drawn

    picture = ImageQt.fromqpixmap(plot.grab())
    for epoch in printed:
        point = QPointF(epoch["epoch"], 100 * epoch["test_accuracy"])
        x, y = plot.mapFromScene(plot.getViewBox().mapViewToScene(point)).toTuple()
        assert pixels_of(picture.crop((x - 3, y - 3, x + 3, y + 3)), run)
    plot.scene().sigMouseMoved.emit(plot.getViewBox().mapViewToScene(QPointF(2.1, 94)))
    assert f"test {printed[1]['test_accuracy']:.2%}" in window.train.curves.readout.text()


def test_pause_resume_and_stop_while_drawing_goes_on(window):
    tab, lab = show_tab(window, "Train"), window.state.runs
    type_settings(tab, epochs=5000)
    window.findChild(QPushButton, "start").click()
    wait_until(lambda: len(lab.growing.curve) > 1 and "digits/s" in tab.transport.status.text())
    tab.transport.pause.click()
    wait(0.3)
    paused_at = len(lab.growing.curve)
    wait(0.6)
    assert len(lab.growing.curve) == paused_at
    tab.transport.pause.click()
    draw(show_tab(window, "Draw").canvas, strokes_of("3"))
    wait_until(lambda: len(lab.growing.curve) > paused_at)
    assert window.state.input.reading.text == "3"
    show_tab(window, "Train")
    window.findChild(QPushButton, "stop").click()
    settle(window)
    tab.run_list.draw.click()
    settle(window)
    assert (window.tabs.currentIndex(), window.picker.box.count()) == (0, 3)
    assert f"{lab.selected.curve[-1].test_accuracy:.2%}" in window.picker.facts.text()


def test_an_impossible_setting_is_refused_beside_its_field(window):
    assert train(window, learning_rate=5000, dropout="much") is None
    errors = window.train.form.errors
    assert errors["learning_rate"].isVisible()
    assert "from 0.0001 to 1,000" in errors["learning_rate"].text()
    assert not errors["epochs"].isVisible()


def test_divergence_is_explained_and_training_can_start_again(window):
    train(window, learning_rate=1000, l2=10000, **SHORT)
    assert "grew without limit" in window.banner.text.text()
    assert len(train(window, learning_rate=3, l2=0).curve) == 4


def test_a_fault_in_the_worker_is_shown_and_logged(window, home, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_crashes(window)
    with monkeypatch.context() as patch:
        patch.setattr("nnapp.state.training.record", lambda *_: 1 / 0)
        train(window, **SHORT)
    settle(window)
    assert "ZeroDivisionError" in window.findChild(QMessageBox, "crash").detailedText()
    assert "ZeroDivisionError" in (home / "errors.log").read_text()
    assert len(train(window).curve) == 4


def test_a_fault_while_a_tab_is_being_shown_is_survived(window, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    report_crashes(window)
    monkeypatch.setattr("nnapp.ui.tabs.train.curves.Curves.refresh", lambda self: 1 / 0)
    show_tab(window, "Train")
    settle(window)
    assert "ZeroDivisionError" in window.findChild(QMessageBox, "crash").detailedText()


def test_closing_in_mid_run_keeps_the_finished_epochs(open_window):
    window = open_window()
    type_settings(show_tab(window, "Train"), epochs=5000)
    window.train.transport.start.click()
    wait_until(lambda: len(window.state.runs.growing.curve) > 2)
    seen = list(window.state.runs.growing.curve)
    window.close()
    (run,) = open_window().state.runs.all
    assert run.curve[: len(seen)] == tuple(seen)


def test_with_nowhere_to_store_a_run_it_is_still_usable(window, home):
    home.write_text("a file where the folder should be")
    run = train(window, **SHORT)
    settle(window)
    window.train.run_list.draw.click()
    settle(window)
    assert window.banner.isVisible()
    assert window.state.network.model.curve[-1] == run.curve[3]


def test_a_sweep_then_rewind_rename_hide_delete_and_restart(open_window):
    window = open_window()
    tab, lab = show_tab(window, "Train"), window.state.runs
    tab.form.varied.setCurrentText("Learning rate")
    tab.form.values.setText("0.3, 1, 10")
    train(window, **SHORT)
    settle(window)
    assert [name.split(" (")[0] for name in lab.names.values()] == [
        "learning rate 0.3", "learning rate 1", "learning rate 10",
    ]  # fmt: skip
    assert len({run.curve[0].test_cost for run in lab.all}) == 1

    QTest.keyClick(tab.run_list.slider, Qt.Key.Key_Home)
    settle(window)
    assert (window.state.network.model.network.thetas[0] == lab.all[0].network(0).thetas[0]).all()

    table = tab.run_list.table
    rows = table.model()
    rows.setData(rows.index(0, 0), "<b>slow</b>")
    tick = table.visualRect(rows.index(1, 0))
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(9, tick.center().y()))
    settle(window)
    picture = ImageQt.fromqpixmap(tab.curves.accuracy.grab())
    assert [pixels_of(picture, run) > 20 for run in lab.all] == [True, False, True]
    table.setFocus()
    QTest.keyClick(table, Qt.Key.Key_Delete)
    assert len(lab.all) == 2
    QTest.keySequence(window, "Ctrl+Z")
    window.close()
    kept = [(run.name, run.visible) for run in open_window().state.runs.all]
    assert kept == [("<b>slow</b>", True), ("", False), ("", True)]


def test_the_copied_commands_repeat_a_run_that_was_trained_further(window, nnapp, tmp_path):
    first = train(window, optimiser="momentum", schedule="cosine", **SHORT)
    window.state.runs.rewind(None)
    window.state.training.train_more(first, 2)
    settle(window)
    (run,) = window.state.runs.all
    assert window.state.network.model.curve == tuple(run.curve)
    assert run.checkpoints == (*range(6),)
    for line in describing.commands(run).splitlines():
        assert nnapp(*shlex.split(line)[1:]).returncode == 0
    assert (load_model(tmp_path / "run.npz").network.thetas[0] == run.network(5).thetas[0]).all()


def test_a_confusion_cell_opens_its_digits_and_one_goes_to_the_draw_tab(window):
    run, results = train(window, **SHORT), window.train.results
    window.train.views.setCurrentWidget(results)
    settle(window)
    counts = results.confusion.counts
    assert np.trace(counts) == round(run.curve[-1].test_accuracy * 10_000)
    place = results.confusion.area(4, 9).center().toPoint()
    QTest.mouseClick(results.confusion, Qt.MouseButton.LeftButton, pos=place)
    assert results.gallery.count == counts[4, 9] > 0
    results.gallery.select(0)
    QTest.keyClick(results.gallery, Qt.Key.Key_Return)
    settle(window)
    assert (window.tabs.currentIndex(), window.state.input.reading.text) == (0, "9")
    assert "labelled 4" in window.draw.answer.doubt.text()
    inside = show_tab(window, "Inside")
    inside.modes.setCurrentIndex(2)
    settle(window)
    assert (inside.step_panel.label.currentText(), inside.step_panel.step.label) == ("4", 4)


@pytest.mark.parametrize("view", [0, 1])
def test_exports(window, tmp_path, view):
    run, tab = train(window, **SHORT), window.train
    tab.views.setCurrentIndex(view)
    tab.curves.measure.setCurrentIndex(1)
    tab.curves.across.setCurrentIndex(1)
    settle(window)
    for suffix in ("png", "svg", "csv"):
        tab.export(tmp_path / f"figure.{suffix}")
    settle(window)
    assert pixels_of(Image.open(tmp_path / "figure.png"), run) > 200
    assert ElementTree.parse(tmp_path / "figure.svg").findall(".//{*}path")
    assert len((tmp_path / "figure.csv").read_text().splitlines()) == 5
