import numpy as np
import pytest
from driving import draw, settle, show_tab, train
from made_files import table_text
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QSlider,
    QTabBar,
    QTableView,
    QWidget,
)
from samples import strokes_of
from stress import stress

from nnapp.storage.networks.formats import save_model
from nnapp.storage.networks.model import Model
from nnapp.training.building import new_network
from nnapp.training.settings import Settings
from nnapp.ui.shell.data_preview import DataPreview
from nnapp.ui.widgets import theme

TABS = ["Draw", "Train", "Inside", "Playground", "My drawings"]


def test_public_names_are_unique_and_every_control_is_described(window):
    for name in TABS:
        show_tab(window, name)
    for name in ("tabs", "canvas", "answer", "clear", "start", "stop", "curve"):
        assert len(window.findChildren(QWidget, name)) == 1
    for kind in (QAbstractButton, QComboBox, QLineEdit, QSlider, QAbstractSpinBox):
        for control in window.tabs.findChildren(kind):
            if not isinstance(
                control.parent(), QTabBar | QAbstractSpinBox | QTableView | QComboBox
            ):
                assert control.toolTip()
                assert control.accessibleName()


@pytest.mark.parametrize(("scale", "size"), [(1, (1024, 640)), (1.5, (1280, 720))])
def test_every_tab_fits_a_small_screen(window, scale, size):
    window.looks.set_text_scale(scale)
    for name in TABS:
        page = show_tab(window, name)
        window.resize(*size)
        settle(window)
        needed = page.minimumSizeHint()
        assert needed.boundedTo(window.tabs.currentWidget().size()) == needed, name
        assert (
            min(
                label.font().pixelSize()
                for label in window.findChildren(QLabel)
                if label.isVisible()
            )
            >= 14
        )


def test_the_tab_key_reaches_every_control(window):
    for name in TABS:
        show_tab(window, name)
        settle(window)
        reached = set()
        for _ in range(80):
            QTest.keyClick(QApplication.focusWidget() or window, Qt.Key.Key_Tab)
            reached.add(QApplication.focusWidget())
        for kind in (QAbstractButton, QComboBox, QSlider, QAbstractSpinBox, QTabBar):
            for control in window.tabs.findChildren(kind):
                if (
                    control.isVisible()
                    and control.isEnabled()
                    and control.accessibleName() not in ("Fewer", "More", "")
                ):
                    assert control in reached, control.accessibleName()


@pytest.mark.parametrize("dark", [False, True])
def test_text_stands_out_from_whatever_it_is_on(dark):
    def light(token):
        levels = np.array(QColor(theme.COLOURS[token][dark]).getRgbF()[:3])
        return (
            np.where(levels > 0.04045, ((levels + 0.055) / 1.055) ** 2.4, levels / 12.92)
            @ (0.2126, 0.7152, 0.0722)
            + 0.05
        )

    for text in ("text", "muted", "accent", "wrong"):
        for ground in ("ground", "card", "well", "tint", "wrong_tint"):
            assert max(light(text), light(ground)) / min(light(text), light(ground)) >= 4.5


def test_it_remembers_its_size_text_and_network_and_opens_on_draw(open_window):
    window = open_window()
    window.picker.box.setCurrentText("Classic")
    QTest.keySequence(window, "Ctrl+=")
    window.looks.set_appearance("dark")
    show_tab(window, "Playground")
    settle(window)
    window.close()
    again = open_window()
    assert (again.state.network.model.name, again.tabs.currentIndex()) == ("classic", 0)
    assert (again.font().pixelSize(), theme.look.dark) == (17, True)
    assert again._preferences.width == window.width()


def test_damaged_settings_are_reported_and_left_alone(open_window, home):
    home.mkdir()
    (home / "settings.json").write_text('{"version": 7}')
    window = open_window()
    assert "settings.json: was saved by a newer" in window.banner.text.text()
    window.close()
    assert (home / "settings.json").read_text() == '{"version": 7}'


def test_a_20x20_course_network_reads_trains_further_and_is_saved(window, tmp_path):
    save_model(
        Model("", new_network(Settings(hidden=(25,), image_size=20))), tmp_path / "&amp;.mat"
    )
    window.files.open(tmp_path / "&amp;.mat")
    settle(window)
    assert "&amp;.mat reads" in window.banner.text.text()
    assert "near chance" in window.banner.text.text()
    show_tab(window, "Train").setup.from_current.click()
    settle(window)
    train(window, epochs=2)
    settle(window)
    window.train.outcome.draw.click()
    settle(window)
    draw(window.draw.canvas, strokes_of("3"))
    assert (window.state.input.reading.text, window.state.input.character.image.shape) == (
        "3",
        (20, 20),
    )
    assert show_tab(window, "Inside").network.mattered.trace.image.shape == (20, 20)
    window.state.network.save(window.network_on_show, tmp_path / "better.npz")
    settle(window)
    window.files.open(tmp_path / "better.npz")
    settle(window)
    assert window.picker.facts(window.picker.box.currentIndex()).startswith("400-25-10 · 9")


def test_a_data_set_is_previewed_scored_and_trained_on(window, tmp_path, little):
    (tmp_path / "set.csv").write_text(table_text(little.validation))
    window.files.open(tmp_path / "set.csv")
    settle(window)
    preview = window.findChild(DataPreview)
    assert (preview.summary.text(), preview.gallery.count) == ("set.csv: 500 images of 28×28.", 200)
    preview.score.click()
    settle(window)
    assert "of 500 right" in preview.verdict.text()
    preview.train.click()
    assert train(window, epochs=1).data == str((tmp_path / "set.csv").resolve())


def test_a_bad_file_gets_a_message_and_changes_nothing(window, tmp_path):
    draw(window.draw.canvas, strokes_of("3"))
    for name in ("bad.png", "bad.npz", "bad.json", "bad.csv", "bad.pkl"):
        (tmp_path / name).write_text("nonsense")
        window.files.open(tmp_path / name)
        settle(window)
        assert name in window.banner.text.text()
    assert (window.state.input.reading.text, window.state.network.model.name) == (
        "3",
        "handwriting",
    )


def test_random_actions(open_window, tmp_path):
    assert stress(open_window, tmp_path, actions=1000, seed=0) == 1000


def test_words_that_grew_while_out_of_sight_get_their_room(window):
    bar = show_tab(window, "Train").views.bar
    settle(window)
    show_tab(window, "Draw")
    window.looks.set_text_scale(1.3)
    settle(window)
    window.lessons.button.click()
    window.lessons.drawer.contents.options[3].click()
    window.lessons.drawer.course.go_to(2)
    settle(window)
    assert bar.tabRect(0).size() == bar.tabSizeHint(0)
