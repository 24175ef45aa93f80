import json
import shlex
import sys
import time
from xml.etree import ElementTree

import numpy as np
import pyqtgraph
import pytest
from driving import draw, settle, show_tab, train, type_settings, wait, wait_until
from PIL import Image, ImageQt
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMessageBox, QPushButton
from samples import strokes_of

from nnapp.experiments import describing
from nnapp.experiments.watching import Speed
from nnapp.storage.networks.formats import load_model
from nnapp.ui.shell.crashes import report_crashes
from nnapp.ui.widgets import theme

SHORT = {"epochs": 3, "train_size": 1000}


def pixels_of(picture, token="accent"):
    colour = theme.colour(token).getRgb()[:3]
    return (np.abs(np.asarray(picture.convert("RGB"), int) - colour).sum(axis=2) < 40).sum()


def test_a_first_play_shows_the_climb_and_then_the_command_lines_curve(window, nnapp):
    tab = show_tab(window, "Train")
    type_settings(tab, epochs=3)
    began = time.monotonic()
    window.findChild(QPushButton, "start").click()
    run = window.state.runs.selected
    wait_until(lambda: run.early and "sample of 1,000" in tab.transport.measured_on.text())
    wait_until(lambda: len(run.curve) > 1)
    assert time.monotonic() - began > 3.5
    settle(window)
    printed = [
        json.loads(line) for line in nnapp("train", "--epochs", 3, "--json").stdout.splitlines()
    ]
    plot = window.findChild(pyqtgraph.PlotWidget, "curve")
    x, y = max((item.getData() for item in plot.listDataItems()), key=lambda line: len(line[0]))
    assert (x[0], y[0] < 20, ((x > 0) & (x < 1)).sum() >= 15) == (0, True, True)
    assert y[x >= 1].tolist() == [100 * epoch["test_accuracy"] for epoch in printed]
    picture = ImageQt.fromqpixmap(plot.grab())
    for epoch in printed:
        left, top = plot.place_of(epoch["epoch"], 100 * epoch["test_accuracy"]).toTuple()
        assert pixels_of(picture.crop((left - 3, top - 3, left + 3, top + 3)))
    plot.pointed.emit(2.1)
    assert f"test {printed[1]['test_accuracy']:.2%}" in tab.curves.readout.text()
    assert (
        tab.outcome.sentence.text()
        == f"Reads {100 * run.accuracy():.0f} in 100 digits that it has never seen."
    )
    assert tab.watching.examples.preview.right.sum() > 33
    tab.curves.accuracy.setFocus()
    QTest.keyClick(plot, Qt.Key.Key_Home)
    settle(window)
    assert tab.watching.examples.preview.right.sum() < 12
    assert (window.state.network.source, "not the network in use" in tab.outcome.detail.text()) == (
        "handwriting",
        True,
    )


def test_watching_never_changes_the_numbers(window):
    settings = {
        "epochs": 2,
        "train_size": 95,
        "distortion": 0.5,
        "dropout": 0.1,
        "schedule": "cosine",
    }
    full, tab = train(window, **settings), window.train
    for steps in range(1, 4):
        tab.transport.step.click()
        stepped = window.state.runs.selected
        wait_until(lambda steps=steps, run=stepped: len(run.early) == steps)
    wait(0.2)
    assert [moment.seen for moment in stepped.early] == [10, 20, 30]
    tab.transport.speed.setValue(Speed.BRISK)
    tab.transport.start.click()
    settle(window)
    for run in (stepped, train(window, Speed.SLOW)):
        assert (run.network(2).thetas[0] == full.network(2).thetas[0]).all()


def test_layers_are_edited_as_chips(window):
    tab = show_tab(window, "Train")
    tab.form.fields["hidden"].chips[0].more.click()
    menu = tab.setup.add_layer.menu()
    for words in ("Add hidden neurons", "Add a convolution"):
        menu.aboutToShow.emit()
        next(choice for choice in menu.actions() if choice.text() == words).trigger()
    QTest.keyClick(tab.form.fields["hidden"].chips[1].size_box, Qt.Key.Key_Down)
    assert (tab.form.plan()[0].filters, tab.form.plan()[0].hidden) == ((16,), (40, 30))
    tab.form.fields["hidden"].chips[0].size_box.setValue(0)
    assert tab.form.plan()[0].hidden == (30,)


@pytest.mark.parametrize("presenting", [False, True])
def test_the_curve_keeps_its_room_with_six_runs_and_a_diagnosis(window, presenting):
    tab = show_tab(window, "Train")
    tab.form.varied.setCurrentText("Learning rate")
    tab.form.values.setText("0.1, 0.3, 1, 3, 10, 500")
    train(window, **SHORT)
    window.looks.present(presenting)
    window.showNormal()
    window.resize(1280, 720)
    settle(window)
    assert "learning rate" in tab.outcome.detail.text()
    assert tab.curves.accuracy.height() >= 280
    assert tab.watching.isVisible() != presenting
    tab.views.setCurrentWidget(tab.sweep)
    assert tab.sweep.plot.listDataItems()[0].getData()[1].tolist() == [
        100 * run.curve[-1].validation_accuracy for run in window.state.runs.all
    ]


def test_pause_resume_and_stop_while_drawing_goes_on(window):
    tab, lab = show_tab(window, "Train"), window.state.runs
    type_settings(tab, epochs=5000)
    tab.transport.speed.setValue(Speed.FULL)
    window.findChild(QPushButton, "start").click()
    wait_until(lambda: len(lab.growing.curve) > 1 and "a second" in tab.outcome.detail.text())
    tab.transport.pause.click()
    wait(0.3)
    paused_at = len(lab.growing.curve)
    wait(0.6)
    assert len(lab.growing.curve) == paused_at
    tab.transport.start.click()
    draw(show_tab(window, "Draw").canvas, strokes_of("3"))
    wait_until(lambda: len(lab.growing.curve) > paused_at)
    assert window.state.input.reading.text == "3"
    show_tab(window, "Train")
    window.findChild(QPushButton, "stop").click()
    settle(window)
    tab.outcome.draw.click()
    settle(window)
    assert (window.tabs.currentIndex(), window.picker.box.count()) == (0, 4)
    assert f"{lab.selected.curve[-1].test_accuracy:.2%}" in window.picker.facts(
        window.picker.box.currentIndex()
    )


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
    window.train.transport.speed.setValue(Speed.FULL)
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
    window.train.outcome.draw.click()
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
    assert [*lab.names.values()] == ["Rate 0.3", "Rate 1", "Rate 10"]
    assert len({run.curve[0].test_cost for run in lab.all}) == 1

    QTest.keyClick(tab.curves.accuracy, Qt.Key.Key_Home)
    tab.outcome.draw.click()
    settle(window)
    assert (window.state.network.model.network.thetas[0] == lab.all[0].network(0).thetas[0]).all()
    table = show_tab(window, "Train").run_list.cards
    table.rows.setData(table.rows.index(0), "<b>slow</b>")
    drawn, card = len(tab.curves.accuracy.listDataItems()), table.visualRect(table.rows.index(1))
    QTest.mouseClick(
        table.viewport(), Qt.MouseButton.LeftButton, pos=card.topLeft() + QPoint(15, 12)
    )
    settle(window)
    assert len(tab.curves.accuracy.listDataItems()) == drawn - 1
    table.setFocus()
    QTest.keyClick(table, Qt.Key.Key_Backspace)
    assert len(lab.all) == 2
    QTest.keySequence(window, "Ctrl+Z")
    window.close()
    kept = [(run.name, run.visible) for run in open_window().state.runs.all]
    assert kept == [("<b>slow</b>", True), ("", False), ("", True)]


def test_the_copied_commands_repeat_a_run_that_was_trained_further(window, nnapp, tmp_path):
    first = train(window, optimiser="momentum", schedule="cosine", **SHORT)
    window.state.training.train_more(first, 2)
    window.train.outcome.draw.click()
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
    assert (window.tabs.currentIndex(), window.state.network.source) == (0, "handwriting")
    assert window.draw.answer.detail.text() == "labelled 4; the run read 9"
    inside = show_tab(window, "Inside")
    inside.views.setCurrentIndex(1)
    settle(window)
    assert (inside.step.label.currentText(), inside.step.step.label) == ("4", 4)


@pytest.mark.parametrize("view", [0, 1, 2])
def test_exports(window, tmp_path, view):
    train(window, **SHORT)
    tab = window.train
    tab.views.setCurrentIndex(view)
    tab.options.log.setChecked(True)
    tab.options.by_time.setChecked(True)
    settle(window)
    for suffix in ("png", "svg", "csv"):
        tab.export(tmp_path / f"figure.{suffix}")
    settle(window)
    assert pixels_of(Image.open(tmp_path / "figure.png")) > 200
    assert ElementTree.parse(tmp_path / "figure.svg").findall(".//{*}path")
    assert len((tmp_path / "figure.csv").read_text().splitlines()) == 5
