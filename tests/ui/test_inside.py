import re
import string
from pathlib import Path

import numpy as np
import pytest
from driving import NO_BUTTON, click, draw, mouse, settle, show_tab, train
from PySide6.QtCore import QEvent, QPointF
from samples import strokes_of
from scipy.spatial import KDTree
from textbook import by_hand

from nnapp.explain.breaking import changed
from nnapp.explain.fooling import fool
from nnapp.explain.inspecting import pixel_evidence
from nnapp.explain.tracing import INPUT, Neuron, Trace, pixels_seen
from nnapp.network.network import DIGITS
from nnapp.state.training import DataChoice
from nnapp.storage.networks.formats import save_model
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import mnist_part
from nnapp.training.building import new_network
from nnapp.training.examples import Examples
from nnapp.training.holdout import DataRecord
from nnapp.training.learner import Learner
from nnapp.training.scoring import score
from nnapp.training.settings import Settings
from nnapp.ui.tabs.inside import map_view


def click_neuron(tab, layer, number):
    view = tab.views.currentWidget()
    click(view.diagram, view.diagram.grids()[layer].centre(number))
    view.catch_up()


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
    panel = tab.step
    tab.views.setCurrentIndex(1)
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
        panel.catch_up()
    assert panel.title.text() == "The input"

    panel.check.click()
    nudged, calculated = map(float, re.findall(r": (\S*\d)", panel.checked.text()))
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
    tab.views.setCurrentIndex(1)
    settle(window)
    panel, scene = tab.step, tab.step.diagram.scene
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
    tab.network.detail.choose("all")
    settle(window)
    click_neuron(tab, 3, 3)
    tab.network.panel.switch.click()
    settle(window)
    before, after = map(float, re.findall(r"([\d.]+)%", tab.network.panel.accuracy.text()))
    assert after < before - 9
    assert (tab.answer.text(), window.state.input.reading.text) == ("?", "3")
    tab.network.panel.restore.click()
    settle(window)
    assert tab.answer.text() == "3"


def test_the_heat_map_is_the_slope_of_the_digits_sum(classic, little):
    network, image = classic.copy(np.float64), little.test.image(3).astype(float)
    nudged = image.copy()
    nudged[14, 12] += 1e-6
    before, after = (network.run(x.reshape(1, -1)).last.z[6, 0] for x in (image, nudged))
    assert pixel_evidence(network, image, 6)[14, 12] == pytest.approx((after - before) / 1e-6, 1e-3)


def show_view(window, name):
    tab = show_tab(window, "Inside")
    tab.views.bar.choose(name)
    settle(window)
    return tab.views.currentWidget()


def ink_of(view):
    """The levels of ink in an ImageView, read back from what it paints."""
    image = view.image
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., 3]


def test_a_hidden_view_does_no_work(window, monkeypatch):
    tab, refreshed = show_tab(window, "Inside"), []
    for name in ("Network", "Learning step", "Break it", "Map"):
        view = show_view(window, name)
        monkeypatch.setattr(
            view, "refresh", lambda name=name, real=view.refresh: (refreshed.append(name), real())
        )
    tab.map.layer.choose(INPUT)
    tab.map.catch_up()
    assert window.state.busy
    canvas = show_tab(window, "Draw").canvas
    assert not window.state.busy
    refreshed.clear()
    draw(canvas, strokes_of("3"))
    window.picker.open("classic")
    settle(window)
    assert refreshed == []
    assert show_view(window, "Map").picture.map.is_settled
    assert set(refreshed) == {"Map"}


def test_it_opens_on_the_neurons_that_the_answer_rests_on(window):
    draw(window.draw.canvas, strokes_of("3"))
    view = show_view(window, "Network")
    trace, tiles = view.mattered.trace, view.mattered.tiles()
    assert (view.mattered.isVisible(), len(tiles)) == (True, 1 + 3 * 5 + 3)
    given = np.abs(trace.network.weights[-1][3] * trace.a[-2])
    assert Neuron(2, given.argmax()) in tiles

    deep = max(neuron for neuron in tiles if neuron.layer == 2)
    click(view.mattered, tiles[deep].center())
    settle(window)
    assert view.panel.title.text() == f"Neuron {deep.number} of hidden layer 3"
    examples = view.subject.sample.examples
    sums = trace.network.run(examples.pixels / 255).layers[2].z[deep.number]
    view.panel.favourites.chosen.emit(0)
    assert (window.state.input.content.image == examples.image(sums.argmax())).all()


def test_pointing_at_a_cell_shows_the_patch_and_sum_that_made_it(window):
    window.picker.open("convolution")
    view = show_view(window, "Network")
    view.detail.choose("weights")
    settle(window)
    mouse(
        view.maps,
        QEvent.Type.MouseMove,
        (view.maps.maps()[5].center() + QPointF(1, -3)).toTuple(),
        NO_BUTTON,
    )
    settle(window)
    trace, cell = view.maps.trace, view.maps.cell
    top, left, side = pixels_seen(trace.network, cell)
    layer = trace.network.layers[0]
    total = (
        trace.image[top : top + side, left : left + side] * layer.weights[5, 0]
    ).sum() + layer.theta[5, 0]
    assert f"= {total:.2f}".replace("-", "−") in view.panel.sums.text()

    deeper = Neuron(1, int(trace.z[1].argmax()))
    top, left, side = pixels_seen(trace.network, deeper)
    cropped = np.zeros_like(trace.image)
    cropped[top : top + side, left : left + side] = trace.image[
        top : top + side, left : left + side
    ]
    assert Trace(trace.network, cropped).z[1][deeper.number] == pytest.approx(
        trace.z[1][deeper.number]
    )


def test_the_error_travels_back_and_then_rests(window):
    view = show_view(window, "Learning step")
    while "carried back" not in view.title.text():
        view.next.click()
        settle(window)
    assert view.diagram.scene.flow == -1
    frames = []
    for milliseconds in (200, 800):
        view.diagram.travel.setCurrentTime(milliseconds)
        frames.append(view.diagram.grab().toImage())
    assert frames[0] != frames[1]
    show_tab(window, "Draw")
    assert view.diagram.travel.state() == view.diagram.travel.State.Stopped


def test_the_map_puts_a_drawing_among_its_own_kind(window):
    view = show_view(window, "Map")
    found = view.picture.map
    assert (len(found.places), found.layer, found.is_settled) == (1000, 2, True)
    nearest = KDTree(found.places).query(found.places, 2)[1][:, 1]
    labels = found.examples.labels
    assert found.agreement == pytest.approx((labels[nearest] == labels).mean(), abs=0.002)
    assert found.agreement >= 0.95
    shares = (found.places - found.places.min(axis=0)) / np.ptp(found.places, axis=0)
    for digit in (3, 0):
        window.state.input.clear()
        draw(show_tab(window, "Inside").canvas, strokes_of(str(digit)))
        settle(window)
        assert labels[KDTree(shares).query(view.picture.marker.toTuple())[1]] == digit
    view.neighbours.chosen.emit(5)
    assert window.state.input.content.label == "0"


def test_the_maps_playhead_shows_a_runs_groups_forming(window, monkeypatch):
    monkeypatch.setattr(map_view, "MOST_STOPS", 3)
    train(window, epochs=2, train_size=10_000)
    window.train.outcome.draw.click()
    view, in_use = show_view(window, "Map"), window.state.network.model
    view.play.click()
    settle(window)  # which waits for it to play to the end
    assert view.stop.text() == "Epoch 2"
    trained = view.picture.map.agreement
    view.playhead.setValue(0)
    settle(window)
    assert view.stop.text() == "Untrained"
    assert view.picture.map.agreement < trained - 0.1
    assert window.state.network.model is in_use


def test_break_it_scores_two_networks_on_what_it_shows(window, classic, handwriting):
    window.state.input.show_test_digit()
    view = show_view(window, "Break it")
    view.changing.amount.setValue(4)
    settle(window)
    digit = np.rint(window.state.input.content.image * 255)
    assert (ink_of(view.changing.changed.view)[:, 4:] == digit[:, :-4]).all()
    examples = view.subject.sample.examples
    moved = np.zeros_like(examples.images)
    moved[:, :, 4:] = examples.images[:, :, :-4]
    for network, curve in zip((handwriting, classic), view.changing.curves.value, strict=True):
        answers = network.outputs(moved.reshape(1000, -1) / 255).argmax(axis=1)
        assert curve[4] == pytest.approx((answers == examples.labels).mean(), abs=0.002)
    for way in ("turn", "thicken", "noise"):
        view.way.choose(way)
        settle(window)
        assert (view.changing.curves.value[:, 0] > 0.94).all()
        assert (view.changing.curves.value[:, -1] < view.changing.curves.value[:, 0] - 0.1).all()


def test_turning_is_clockwise():
    top = np.zeros((1, 28, 28))
    top[0, 4, 14] = 1
    assert np.argwhere(changed(Examples.of_images(top), "turn", 9).images[0]).tolist() == [[14, 23]]


def test_no_curve_is_on_digits_that_either_network_has_learnt(window, classic, tmp_path):
    test = mnist_part("test")
    for name, learnt in (("rival", test[:5000]), ("own", test[7000:])):
        save_model(
            Model(name, classic, record=DataRecord(learnt.fingerprints)), tmp_path / f"{name}.npz"
        )
        window.files.open(tmp_path / f"{name}.npz")
        settle(window)
    view = show_view(window, "Break it")
    view.other.setCurrentText("rival")
    settle(window)
    sample = view.subject.sample.examples
    assert np.isin(sample.fingerprints, test[:7000].fingerprints).all()
    fair = sample.without(test[:5000].fingerprints)
    assert view.changing.curves.value[:, 0].tolist() == [score(classic, fair).accuracy] * 2


def test_the_picture_shown_is_the_one_that_fooled_it(window, handwriting):
    draw(window.draw.canvas, strokes_of("3"))
    view = show_view(window, "Break it")
    view.way.choose("fool")
    settle(window)
    page = view.fooling
    page.target.setCurrentText("8")
    settle(window)
    before, after = ink_of(page.before.view) / 255, ink_of(page.after.view) / 255
    assert handwriting.outputs([before.ravel(), after.ravel()]).argmax(axis=1).tolist() == [3, 8]
    assert f"{np.abs(after - before).max():.0%}" in page.nudge.verdicts[0].text()
    page.keep.click()
    assert window.state.input.reading.text == "8"


def test_it_fools_95_of_100_test_digits(handwriting):
    test, rng = mnist_part("test"), np.random.default_rng(0)
    targets = (test.labels[:100] + rng.integers(1, 10, 100)) % 10
    after = [
        fool(handwriting, test.image(n), target).after.ravel() / 255
        for n, target in enumerate(targets)
    ]
    assert (handwriting.answers(handwriting.outputs(after)) == targets).sum() >= 95


def letters(window, folder):
    digits = mnist_part("train")[:1300]
    rows = (
        ",".join([chr(65 + n % 26), *map(str, pixels)]) for n, pixels in enumerate(digits.pixels)
    )
    (folder / "letters.csv").write_text("\n".join(rows))
    window.train.setup.use_data(DataChoice(str(folder / "letters.csv")))
    train(window, epochs=1)
    window.train.outcome.draw.click()


def using(classes=DIGITS, **settings):
    model = Model("odd", new_network(Settings(**settings), classes))
    return lambda window, folder: window.state.network.use(model, "odd")


NETWORKS = {
    "no hidden layer": using(hidden=()),
    "five hidden layers": using(hidden=(9, 40, 9, 1, 9)),
    "20x20": using(image_size=20),
    "zero weights": using(initial_weights="zero"),
    "26 classes": letters,
    "26 classes and no data": using(tuple(string.ascii_uppercase)),
    "convolution": lambda window, _: window.files.open(
        Path(__file__).parents[1] / "foreign/torch-padded.onnx"
    ),
}


@pytest.mark.parametrize("kind", NETWORKS)
def test_every_view_works_or_says_why_not(window, tmp_path, kind):
    NETWORKS[kind](window, tmp_path)
    settle(window)
    tab, has_examples = show_tab(window, "Inside"), "no data" not in kind
    draw(tab.canvas, strokes_of("3"))
    for detail in ("few", "all", "weights"):
        tab.network.detail.choose(detail)
        settle(window)
        window.grab()
    assert tab.network.panel.favourites.count == 6 * has_examples
    step = show_view(window, "Learning step")
    step.source.setCurrentIndex(1)
    settle(window)
    assert step.step.network is window.state.network.model.network
    picture, breaking = show_view(window, "Map").picture, tab.breaking
    window.grab()
    assert bool(picture.map and np.isfinite(picture.map.places).all()) == has_examples
    show_view(window, "Break it")
    assert (breaking.changing.curves.value is not None) == has_examples
    for words in (tab.network.panel.likes.text(), picture.words, breaking.changing.about.text()):
        assert ("This needs test examples" in words) != has_examples
    breaking.way.choose("fool")
    settle(window)
    assert breaking.fooling.search.value.succeeded != ("No nudge" in breaking.fooling.about.text())
