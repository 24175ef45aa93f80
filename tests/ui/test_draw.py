import numpy as np
import pytest
from driving import click, drag, draw, fitted, mouse, settle, show_tab, wait_until
from made_files import SHAPES
from PIL import ImageQt
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QAccessible, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QWidget
from samples import picture_of, shape_strokes, strokes_of

from nnapp import api
from nnapp.network.network import Network
from nnapp.storage.networks.model import Model
from nnapp.storage.user import my_digits
from nnapp.ui.tabs.my_drawings.set_dialog import SetDialog


def answer(window):
    return window.findChild(QLabel, "answer").text()


def strongest(window):
    settle(window)
    outputs = window.draw.seeing.bars.outputs
    return max(outputs, key=outputs.get)


def stored(window):
    settle(window)
    return [found.drawing.label for _, found in sorted(my_digits.load_all().drawings.items())]


def test_strokes_replayed_on_the_canvas_are_read(window):
    canvas = window.findChild(QWidget, "canvas")
    assert (answer(window), window.draw.answer.doubt.text()[:4]) == ("", "Draw")
    for text, fill, centre in [*((d, 0.7, (0.5, 0.5)) for d in "0123456789"),
                               ("2027", 0.9, (0.5, 0.5)), ("3", 0.06, (0.1, 0.9))]:  # fmt: skip
        draw(canvas, strokes_of(text), fill, centre)
        assert answer(window) == text
        window.findChild(QPushButton, "clear").click()
        assert answer(window) == ""


def test_the_answer_comes_while_the_pen_is_still_down(window):
    canvas = window.draw.canvas
    (stroke,) = fitted(strokes_of("3"), canvas)
    mouse(canvas, QEvent.Type.MouseButtonPress, stroke[0])
    for point in stroke:
        mouse(canvas, QEvent.Type.MouseMove, point)
    wait_until(lambda: answer(window) == "3", 5)
    assert strongest(window) == "3"


def test_a_finger_draws_too(window):
    canvas, finger = window.draw.canvas, QTest.createTouchDevice()
    points = [canvas.mapTo(window, QPoint(200, y)) for y in range(40, 300, 20)]
    handle = window.windowHandle()
    QTest.touchEvent(handle, finger).press(0, points[0]).commit()
    for point in points[1:]:
        QTest.touchEvent(handle, finger).move(0, point).commit()
    QTest.touchEvent(handle, finger).release(0, points[-1]).commit()
    wait_until(lambda: answer(window) == "1", 5)


def test_a_tap_leaves_a_dot_that_is_not_a_digit(window):
    canvas = window.draw.canvas
    drag(canvas, [(100, 100), (101, 101)])
    assert canvas.grab().toImage().pixelColor(100, 100).lightness() < 100
    assert (answer(window), window.draw.answer.doubt.text()) == ("?", "Not a digit")


def test_erase_undo_redo_and_resize(window):
    canvas = window.draw.canvas
    draw(canvas, strokes_of("23"))
    drag(canvas, fitted(strokes_of("23"), canvas)[0][:2], Qt.MouseButton.RightButton)
    seen = [answer(window)]
    for keys in ("Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+L", "Ctrl+Z"):
        QTest.keySequence(window, keys)
        seen.append(answer(window))
    assert seen == ["3", "23", "2", "23", "", "23"]
    window.resize(1500, 700)
    settle(window)
    assert answer(window) == "23"


@pytest.mark.parametrize("on", ["chip", "ink"])
def test_a_click_selects_a_character_and_corrects_that_one(window, on):
    canvas, question = window.draw.canvas, window.draw.question
    draw(canvas, strokes_of("358"), 0.6)
    pieces = window.state.input.sketch.pieces
    click(canvas, (canvas.chips()[1] if on == "chip" else canvas.box(1)).center())
    assert (window.state.input.sketch.pieces, strongest(window), question.isVisible()) == (
        pieces,
        "5",
        True,
    )
    question.buttons["6"].click()
    assert (answer(window), stored(window), window.draw.answer.teach.isVisible()) == (
        "368",
        ["6"],
        True,
    )
    (saved,) = window.state.drawings.digits.all
    assert api.read_strokes("handwriting", saved.strokes).text == "5"
    QTest.keySequence(window, "Ctrl+C")
    assert QApplication.clipboard().text() == "368"
    QApplication.clipboard().clear()
    QTest.keySequence(window, "Ctrl+Z")
    assert (answer(window), stored(window)) == ("358", [])
    QTest.keyClick(window, Qt.Key.Key_Escape)
    assert answer(window) == ""


def test_a_sign_has_a_chip_and_is_corrected_without_being_saved(window):
    canvas = window.draw.canvas
    draw(canvas, strokes_of("3.14"), 0.6)
    assert answer(window) == "3.14"
    click(canvas, canvas.chips()[1].center())
    window.draw.question.buttons[","].click()
    assert (answer(window), stored(window)) == ("3,14", [])


def test_a_stroke_that_begins_on_a_chip_is_still_a_stroke(window):
    canvas = window.draw.canvas
    draw(canvas, strokes_of("3"), 0.3, (0.5, 0.2))
    x, y = canvas.chips()[0].center().toTuple()
    drag(canvas, [(x, y + n) for n in range(0, 90, 3)])
    assert len(window.state.input.sketch.pieces) == 2


def test_a_picture_is_corrected_by_keyboard_and_can_be_learnt(window, tmp_path):
    picture_of(strokes_of("472")).save(tmp_path / "p.png")
    window.files.open(tmp_path / "p.png")
    settle(window)
    window.draw.canvas.setFocus()
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Return, Qt.Key.Key_Tab, Qt.Key.Key_Return):
        QTest.keyClick(QApplication.focusWidget(), key)
    spoken = QAccessible.queryAccessibleInterface(window.findChild(QLabel, "answer"))
    assert spoken.text(QAccessible.Text.Name) == "482"
    (saved,) = window.state.drawings.digits.all
    assert (saved.label, api.read_strokes("handwriting", saved.strokes).text) == ("8", "7")


def test_doubt_is_shown_and_the_path_lights_up(window):
    window.state.network.use(Model("unsure", Network.dense([np.zeros((10, 785), "f4")])), "unsure")
    draw(window.draw.canvas, strokes_of("3"))
    assert (answer(window), window.draw.answer.doubt.text()) == ("0", "Not sure")
    window.picker.open("handwriting")
    settle(window)
    *hidden, outputs = window.draw.seeing.pathway.columns
    assert (len(hidden), outputs.neurons[outputs.glow.argmax()]) == (3, 3)


def test_switching_scaling_off_changes_what_the_network_sees(window):
    draw(window.draw.canvas, strokes_of("3"), 0.2)
    full = window.state.input.character.image.sum()
    next(w for w in window.findChildren(QWidget) if w.accessibleName() == "Scale").click()
    assert window.state.input.character.image.sum() < full / 2


def test_a_test_digit_reaches_the_network_untouched(window):
    QTest.keySequence(window, "Ctrl+T")
    assert (window.state.input.character.image == window.state.input.content.image).all()
    assert "labelled" in window.draw.answer.detail.text()


@pytest.mark.parametrize("way", ["paste", "drop"])
def test_pictures_arrive_by_paste_and_drop(window, tmp_path, way):
    picture = picture_of(strokes_of("94\n60"))
    if way == "paste":
        QApplication.clipboard().setImage(ImageQt.ImageQt(picture).copy())
        QTest.keySequence(window, "Ctrl+V")
    else:
        picture.save(tmp_path / "p.png")
        offer = QMimeData()
        offer.setUrls([QUrl.fromLocalFile(tmp_path / "p.png")])
        window.dropEvent(
            QDropEvent(
                QPointF(),
                Qt.DropAction.CopyAction,
                offer,
                Qt.MouseButton.LeftButton,
                Qt.KeyboardModifier.NoModifier,
            )
        )
    settle(window)
    QApplication.clipboard().clear()
    assert answer(window) == "94\n60"


def test_my_digits_are_saved_corrected_and_learnt(open_window):
    window = open_window()
    for digit in "3725":
        window.state.input.clear()
        draw(window.draw.canvas, strokes_of(digit))
        QTest.keyClick(window, "9")
        QTest.keyClick(window, digit)
    assert stored(window) == [*"3725"]
    tab = show_tab(window, "My drawings")
    tab.shelves.setCurrentIndex(tab.shelves.model().index(3, 0))
    QTest.keyClick(window, "8")
    assert (stored(window), "3 of 4 right" in tab.summary.text()) == ([*"8725"], True)
    assert [*map(window.state.review.is_misread, window.state.drawings.digits.all)] == [
        True,
        False,
        False,
        False,
    ]
    tab.shelves.setCurrentIndex(tab.shelves.model().index(8, 0))
    tab.delete.click()
    assert stored(window) == [*"725"]
    for _ in range(2):
        QTest.keySequence(window, "Ctrl+Z")
    assert (stored(window), tab.pad.request.text()) == ([*"3725"], "Draw a 0")
    window.picker.box.setCurrentText("Classic")
    settle(window)
    tab.pad.learn.click()
    settle(window)
    assert "MNIST test digits: 95." in tab.pad.report.text()
    assert "has learnt all of these" in tab.summary.text()
    learnt = window.state.network.model.network
    window.close()
    again = open_window()
    assert again.picker.box.currentText() == "classic + my digits"
    assert np.array_equal(again.state.network.model.network.thetas[0], learnt.thetas[0])


def test_a_set_of_symbols_is_drawn_learnt_exported_and_kept(open_window, tmp_path):
    window, rng = open_window(), np.random.default_rng(0)
    tab = show_tab(window, "My drawings")
    tab.new.click()
    dialog = window.findChild(SetDialog)
    for text, problem in (
        ("sun, Sun", "twice"),
        ("sun", "2 to 100"),
        ("circle, square, triangle", ""),
    ):
        dialog.symbols.setText(text)
        dialog.accept()
        assert problem in dialog.problem.text()
    window.activateWindow()
    for name in SHAPES * 8:
        settle(window)
        assert name in tab.pad.request.text()
        draw(tab.pad.canvas, shape_strokes(name, rng))
        QTest.keyClick(window, Qt.Key.Key_Return)
    settle(window)
    tab.pad.learn.click()
    settle(window)
    assert "and 6 after" in tab.pad.report.text()
    model = window.state.network.model
    assert (
        np.mean([api.read_strokes(model, shape_strokes(n, rng)).text == n for n in SHAPES * 30])
        >= 0.9
    )
    window.state.drawings.shown.export(tmp_path / "shapes.jsonl")
    tab.pad.draw.click()
    draw(window.draw.canvas, shape_strokes("square", rng))
    assert answer(window) == "square"
    window.close()
    assert api.evaluate(model, tmp_path / "shapes.jsonl").count == 24
    digits, shapes = open_window().state.drawings.all
    assert (len(digits.all), len(shapes.all), shapes.symbols.classes) == (0, 24, SHAPES)
