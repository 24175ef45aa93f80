import numpy as np
import pytest
from driving import click, drag, settle, show_tab, wait, wait_until
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from nnapp.explain.playground.plane import Weight
from nnapp.ui.widgets.painted import wire


@pytest.fixture
def page(window):
    return show_tab(window, "Playground").plane


def test_it_opens_unsolved_learns_and_is_the_same_after_a_restart(open_window):
    window = open_window()
    page, plane = show_tab(window, "Playground").plane, window.state.playgrounds.plane
    assert plane.test.right < 45
    page.network.wiring.counters[0].more.click()
    page.network.features["xy"].trigger()
    page.boxes["noise"].setCurrentText("5%")
    page.player.step.click()
    page.player.play.click()
    wait_until(lambda: plane.test.right > 55)
    window.close()
    again = open_window()
    restored = again.state.playgrounds.plane
    assert (restored.settings, restored.curve, restored.playing) == (
        plane.settings,
        plane.curve,
        False,
    )
    assert [theta.shape for theta in restored.network.thetas] == [(6, 4), (3, 7), (1, 4)]
    assert all(map(np.array_equal, restored.network.thetas, plane.network.thetas))
    assert show_tab(again, "Playground").plane.points.score.text() == f"{plane.test.right} of 60"


def test_it_stops_when_it_is_hidden(window, page):
    page.player.play.click()
    wait_until(lambda: window.state.playgrounds.plane.steps)
    show_tab(window, "Draw")
    steps = window.state.playgrounds.plane.steps
    wait(0.1)
    assert window.state.playgrounds.plane.steps == steps


def test_a_wire_is_picked_by_pointer_or_key_and_set(window, page):
    wiring, plane = page.network.wiring, window.state.playgrounds.plane
    (ends,) = [ends for which, *ends in wiring.wires() if which == Weight(2, 0, 3)]
    click(wiring, wire(*ends).pointAtPercent(0.3))
    page.network.value.setValue(2.5)
    QTest.keyClick(wiring, Qt.Key.Key_Up)
    page.network.slider.setValue(0)
    assert plane.network.thetas[2][0, 2:].tolist() == [-30, 2.5]


def test_a_lone_neurons_line_follows_the_pointer(window, page):
    page.problem.choose("and")
    page.points.ready_made.click()
    settle(window)
    view, plane = page.points.view, window.state.playgrounds.plane
    assert page.points.score.text() == "4 of 4"
    drag(view, [view.at(0.75, 0.75).toTuple(), view.at(0.25, 0.25).toTuple()])  # AND becomes OR
    np.testing.assert_allclose(plane.network.thetas[0][0], [-5, 10, 10], atol=1e-6)
    held, other = view.handles()
    drag(view, [view.at(*held).toTuple(), view.at(-0.3, 1.4).toTuple()])
    for place in ([-0.3, 1.4], other):
        assert plane.network.thetas[0][0] @ [1, *place] == pytest.approx(0, abs=1e-6)


def test_own_points_by_pointer_key_and_file_are_never_lost(window, page, tmp_path):
    page.problem.choose("own")
    page.player.play.click()
    settle(window)
    view, playgrounds = page.points.view, window.state.playgrounds
    drag(view, [view.at(2, -1).toTuple()], Qt.MouseButton.RightButton)
    QTest.keyClick(view, Qt.Key.Key_Return)
    page.problem.choose("ring")
    page.problem.choose("own")
    np.testing.assert_allclose(playgrounds.plane.points.places, [[2, -1], [0, 0]], atol=1e-6)
    assert playgrounds.plane.points.targets.tolist() == [0, 1]

    (tmp_path / "pets.csv").write_text("height,weight,kind\n20,4,cat\n60,30,dog\n25,5,cat\n")
    window.files.open(tmp_path / "pets.csv")
    settle(window)
    assert "3 points. Blue is dog and orange is cat. They were scaled" in window.banner.text.text()
    page.points.adds.choose(-1)
    click(view, view.at(3.6, 3.6))
    assert playgrounds.plane.points.targets.tolist() == [0, 0]
    for _ in range(2):
        QTest.keySequence(window, "Ctrl+Z")
    assert playgrounds.plane.points.targets.tolist() == [0, 1]


def test_a_damaged_playground_is_reported_and_left_alone(open_window, home):
    home.mkdir()
    (home / "playground.json").write_text(text := '{"version": 1, "points": [[1]]}')
    window = open_window()
    show_tab(window, "Playground").plane.player.step.click()
    assert "playground.json: is damaged" in window.banner.text.text()
    window.close()
    assert (home / "playground.json").read_text() == text


def test_descent_starts_where_clicked_and_keeps_paths_to_compare(window):
    tab, hill = show_tab(window, "Playground"), window.state.playgrounds.hill
    tab.pages.bar.choose("Descent")
    page = tab.hill
    click(page.view, page.view.at(-2, 3))
    wait_until(lambda: hill.steps > 15)
    page.boxes["learning_rate"].setCurrentText("30")
    for _ in range(8):
        page.player.step.click()
    settle(window)
    gentle, wild = page.view.paths
    assert gentle.places[0] == wild.places[0] == pytest.approx((-2, 3))
    assert (gentle.rises, wild.rises > 0, wild.name_among(page.view.paths)) == (0, True, "rate 30")
