"""Every tab, with convolutions and with classes that are not digits."""

import re

import numpy as np
import pytest
from driving import draw, settle, show_tab, train
from made_files import letters_table, shape_folder
from samples import shape_strokes, strokes_of

from nnapp.explain.tracing import INPUT, Neuron, Trace
from nnapp.state.training import DataChoice
from nnapp.training.building import new_network
from nnapp.training.settings import Settings


def use_selected_run(window):
    window.train.outcome.draw.click()
    settle(window)


def read_every_page(window):
    inside = show_tab(window, "Inside")
    inside.views.setCurrentIndex(1)
    panel, titles = inside.step, []
    panel.source.setCurrentIndex(1)
    settle(window)
    while not titles or titles[-1] != "The new output":
        titles.append(panel.title.text())
        panel.next.click()
        settle(window)
    return inside, titles


@pytest.mark.parametrize("pooling", ["max", "stride"])
def test_every_tab_works_with_convolutions(window, pooling):
    train(window, filters="4 6", pooling=pooling, padding="same", activation="relu", epochs=2,
          train_size=3000, learning_rate=0.01, cost="cross-entropy", optimiser="adam",
          initial_weights="he")  # fmt: skip
    for view in (window.train.gradients, window.train.results):
        window.train.views.setCurrentWidget(view)
        settle(window)
    assert window.train.results.confusion.counts.sum() == 10_000
    use_selected_run(window)
    draw(window.draw.canvas, strokes_of("3"))
    assert window.draw.answer.text.text() == "3"
    inside, titles = read_every_page(window)
    assert ("Pooling 2" in titles) == (pooling == "max")
    network = window.state.network.model.network
    for layer in range(INPUT, len(network.layers)):
        inside.step.diagram.picked.emit(Neuron(layer, network.sizes[layer + 1] * 5 // 9))
        settle(window)
        inside.step.check.click()
        nudged, carried = map(float, re.findall(r": (\S*\d)", inside.step.checked.text()))
        assert nudged == pytest.approx(carried, rel=1e-3, abs=1e-7)
    inside.views.setCurrentIndex(0)
    for layer in range(len(network.layers)):
        inside.network.diagram.picked.emit(Neuron(layer, 5))
        settle(window)
        inside.network.panel.switch.click()
    settle(window)
    assert "→" in inside.network.panel.accuracy.text()


@pytest.mark.parametrize("pooling", ["max", "average", "stride"])
def test_the_wires_on_show_give_the_networks_own_sums_and_errors(pooling, little):
    settings = Settings(filters=(3, 4), filter_size=3, pooling=pooling, padding="same", hidden=(5,))
    network, rng = new_network(settings).copy(float), np.random.default_rng(0)
    trace = Trace(network, little.test.image(0))
    trace.carry_back(np.eye(10)[:, :1], "quadratic")
    for layer in range(trace.last):
        back = trace.flow.layers[layer + 1].input_error()[:, 0]
        for number in [0, *rng.integers(len(trace.a[layer]), size=20)]:
            neuron = Neuron(layer, number)
            sources, weights, _ = trace.wires(neuron)
            z = weights @ trace.inputs_to(layer)[sources] + trace.bias(neuron)
            assert z == pytest.approx(trace.z[layer][number])
            assert trace.weights_from(neuron) @ trace.delta[layer + 1] == pytest.approx(
                back[number]
            )
        trace.carry_back(np.eye(10)[:, :1], "quadratic")


def test_shapes_are_answered_by_name(window, tmp_path):
    window.train.setup.use_data(DataChoice(str(shape_folder(tmp_path / "shapes", 20))))
    train(window)
    use_selected_run(window)
    draw(window.draw.canvas, shape_strokes("triangle", np.random.default_rng(9)))
    assert window.draw.answer.text.text() == "triangle"
    assert [*window.draw.seeing.bars.outputs] == ["circle", "square", "triangle"]
    assert window.state.network.accuracy is None
    inside, _ = read_every_page(window)
    assert inside.answer.text() == inside.step.label.currentText() == "triangle"


def test_a_confusion_matrix_of_26_has_room_for_its_text(window, tmp_path):
    window.train.setup.use_data(DataChoice(str(letters_table(tmp_path / "letters.csv"))))
    train(window, epochs=3)
    window.train.views.setCurrentWidget(window.train.results)
    settle(window)
    confusion = window.train.results.confusion
    assert confusion.classes[25] == "Z"
    assert min(confusion.area(25, 25).size().toTuple()) >= confusion.fontMetrics().height() - 0.1
