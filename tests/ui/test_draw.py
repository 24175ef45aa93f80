import numpy as np
import pytest
from driving import drag, draw, fitted, mouse, settle, show_tab, wait_until
from PIL import ImageQt
from PySide6.QtCore import QEvent, QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QPushButton, QWidget
from samples import picture_of, strokes_of

from nnapp.storage.user import my_digits


def answer(window):
    return window.findChild(QLabel, "answer").text()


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
    assert max(window.draw.answer.bars.rows, key=lambda row: row[1])[0] == "3"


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


def test_thumbnails_pick_whose_bars_are_shown(window):
    draw(window.draw.canvas, strokes_of("586"))
    settle(window)
    thumbnails = window.draw.thumbnails
    place = thumbnails.visualRect(thumbnails.model().index(1)).center()
    QTest.mouseClick(thumbnails.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert max(window.draw.answer.bars.rows, key=lambda row: row[1])[0] == "8"


def test_switching_scaling_off_changes_what_the_network_sees(window):
    draw(window.draw.canvas, strokes_of("3"), 0.2)
    full = window.state.input.character.image.sum()
    next(w for w in window.findChildren(QWidget) if w.accessibleName() == "Scale").click()
    assert window.state.input.character.image.sum() < full / 2


def test_a_test_digit_reaches_the_network_untouched(window):
    QTest.keySequence(window, "Ctrl+T")
    assert (window.state.input.character.image == window.state.input.content.image).all()
    assert "labelled" in window.draw.answer.doubt.text()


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

    def stored():
        settle(window)
        return [found.drawing.label for _, found in sorted(my_digits.load_all().drawings.items())]

    for digit in "3725":
        window.state.input.clear()
        draw(window.draw.canvas, strokes_of(digit))
        QTest.keyClick(window, "9")
        QTest.keyClick(window, digit)
    assert stored() == [*"3725"]
    tab = show_tab(window, "My digits")
    tab.gallery.select(0)
    QTest.keyClick(window, "8")
    settle(window)
    assert (stored(), "3 of 4 right" in tab.summary.text()) == ([*"8725"], True)
    tab.delete.click()
    assert stored() == [*"725"]
    for _ in range(2):
        QTest.keySequence(window, "Ctrl+Z")
    assert stored() == [*"3725"]

    window.picker.box.setCurrentText("classic")
    settle(window)
    tab.learn.click()
    settle(window)
    assert "MNIST test digits: 95." in tab.report.text()
    assert "has learnt all of these" in tab.summary.text()
    learnt = window.state.network.model.network
    window.close()
    again = open_window()
    assert again.picker.box.currentText() == "classic + my digits"
    assert np.array_equal(again.state.network.model.network.thetas[0], learnt.thetas[0])
