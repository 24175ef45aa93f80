import re

import numpy as np
import pytest
from driving import draw, settle, show_tab, wait_until
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from samples import strokes_of
from textbook import by_hand

from nnapp.explain.inspecting import pixel_evidence
from nnapp.storage.networks.model import Model
from nnapp.training.building import new_network
from nnapp.training.learner import Learner
from nnapp.training.settings import Settings


def click_neuron(tab, layer, number):
    place = tab.diagram.grids()[layer].centre(number).toPoint()
    QTest.mouseClick(tab.diagram, Qt.MouseButton.LeftButton, pos=place)
    tab.catch_up()


def shown(panel):
    """The subscripts of the quantity on show, and its value."""
    text = panel.numbers.text().replace("&minus;", "-")
    subscripts = re.search(r"<sub>([\d,]+)</sub>", text)
    value = float(re.search(r"<b>(.*)</b>", text)[1])
    return tuple(map(int, subscripts[1].split(","))) if subscripts else (), value


@pytest.mark.parametrize("cost", ["quadratic", "cross-entropy"])
def test_the_steppers_numbers_are_the_textbooks(window, cost):
    network = new_network(Settings(hidden=(12, 11)))
    untouched = network.copy()
    window.state.network.use(Model("deep", network), "deep")
    tab = show_tab(window, "Inside")
    draw(tab.canvas, strokes_of("3"))
    panel = tab.step_panel
    tab.modes.setCurrentIndex(2)
    panel.source.setCurrentIndex(1)
    settle(window)
    panel.cost.setCurrentText(cost)
    panel.label.setCurrentText("8")
    click_neuron(tab, 0, 5)

    image = window.state.input.character.image
    worked = by_hand(network, image, 8, cost)
    after = network.copy(np.float64)
    for layer in range(3):
        after.weights[layer] -= 0.5 * worked.gradients[layer]
        after.biases[layer] -= 0.5 * worked.delta[layer]
    expected = [
        worked.a[0], *(v for layer in range(3) for v in (worked.z[layer], worked.a[layer + 1])),
        np.array(worked.cost), *worked.delta[::-1], worked.gradients[0], after.weights[0],
        by_hand(after, image, 8, cost).a[-1],
    ]  # fmt: skip
    for values in expected:
        place, value = shown(panel)
        assert value == pytest.approx(values[place], rel=1e-3), panel.title.text()
        assert value != 0
        panel.next.click()
        tab.catch_up()
    assert panel.title.text() == "The input"

    panel.check.click()
    nudged, calculated = (float(line.split(": ")[1]) for line in panel.checked.text().split("\n"))
    assert nudged == pytest.approx(calculated, rel=1e-5)

    trainer = Learner(network, Settings(cost=cost, learning_rate=0.5, batch_size=1))
    trainer.step(image.reshape(1, -1), np.eye(10)[[8]])
    panel.take.click()
    assert all(map(np.array_equal, panel.stepper.network.thetas, trainer.network.thetas))
    panel.take.click()
    settle(window)
    assert "→" in panel.accuracy.text()
    panel.restore.click()
    assert all(map(np.array_equal, panel.stepper.network.thetas, untouched.thetas))


def test_the_step_opens_half_trained_on_an_inked_pixel(window):
    tab = show_tab(window, "Inside")
    tab.modes.setCurrentIndex(2)
    settle(window)
    panel, scene = tab.step_panel, tab.diagram.scene
    assert panel.stepper.network.shape == "784-15-10"
    assert scene.image.flat[scene.source] > 0.9
    panel.next.click()
    settle(window)
    assert "<i>b</i>" in panel.equation.text()
    panel.theta.click()
    settle(window)
    assert "&Theta;" in panel.equation.text()
    assert "<i>b</i>" not in panel.equation.text()


def test_switching_a_neuron_off_works_on_a_copy(window):
    tab = show_tab(window, "Inside")
    draw(tab.canvas, strokes_of("3"))
    settle(window)
    click_neuron(tab, 3, 3)
    tab.neuron_panel.switch.click()
    settle(window)
    before, after = map(float, re.findall(r"([\d.]+)%", tab.neuron_panel.accuracy.text()))
    assert after < before - 9
    assert (tab.answer.text(), window.state.input.reading.text) == ("?", "3")
    tab.neuron_panel.restore.click()
    settle(window)
    assert tab.answer.text() == "3"


def test_a_hidden_tab_does_no_work(window):
    tab = show_tab(window, "Inside")
    scene = tab.diagram.scene
    draw(show_tab(window, "Draw").canvas, strokes_of("3"))
    settle(window)
    assert tab.diagram.scene is scene
    assert show_tab(window, "Inside").diagram.scene is not scene


def test_the_heat_map_is_the_slope_of_the_digits_sum(classic, little):
    network, image = classic.copy(np.float64), little.test.image(3).astype(float)
    nudged = image.copy()
    nudged[14, 12] += 1e-6
    before, after = (network.run(x.reshape(1, -1)).last.z[6, 0] for x in (image, nudged))
    assert pixel_evidence(network, image, 6)[14, 12] == pytest.approx((after - before) / 1e-6, 1e-3)


def test_neurons_can_be_edited_and_learn_xor(window):
    tab = show_tab(window, "Playground")
    assert tab.status.text().startswith("4 of 4")
    tab.sliders.rows[0][1].setValue(-50)  # AND becomes OR
    settle(window)
    assert tab.table.text().count("✗") == 2
    tab.problem.setCurrentText("XOR")
    tab.design.setCurrentText("A hidden layer")
    tab.learn.click()
    wait_until(lambda: not tab.playground.learning)
    settle(window)
    assert (tab.table.text().count("✓"), tab.neurons.count) == (4, 6)
    QTest.mouseClick(
        tab.plane_view, Qt.MouseButton.RightButton, pos=tab.plane_view.at(0.5, 0.2).toPoint()
    )
    assert tab.playground.toy.points[-1] == pytest.approx([0.5, 0.2], abs=0.01)
    assert tab.playground.toy.targets[-1] == 0
