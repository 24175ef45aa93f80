import numpy as np
import pytest
from scipy.signal import correlate
from textbook import by_hand

from nnapp.network.activations import activate
from nnapp.network.backpropagation import Backpropagation
from nnapp.network.convolution import Convolution
from nnapp.network.costs import COSTS
from nnapp.network.dense import Dense
from nnapp.network.dropout import DropoutPass
from nnapp.network.network import Network, with_ones
from nnapp.network.pooling import Pooling
from nnapp.network.shapes import Shape
from nnapp.storage.resources import mnist
from nnapp.training.building import new_network
from nnapp.training.examples import one_hot
from nnapp.training.learner import Learner
from nnapp.training.settings import Settings


def built(plan, rng, output="sigmoid"):
    """A dense layer is (neurons, f), and a convolution (filters, f, size, stride, padding)."""
    shape, layers = Shape(2, 9, 9), []
    for layer in [*plan, (3, output)]:
        if not isinstance(layer, Pooling):
            count, function, *window = layer
            inputs = shape.maps * window[0] ** 2 if window else shape.size
            theta = rng.standard_normal((count, 1 + inputs)) / inputs**0.5
            layer = (Convolution if window else Dense)(theta, function, *window)
        layers.append(layer)
        shape = layer.shape_after(shape)
    return Network(tuple(layers), Shape(2, 9, 9), ("a", "b", "c"))


def slopes(values, total):
    measured = np.empty_like(values)
    for place, value in np.ndenumerate(values.copy()):
        values[place] = value + 1e-6
        above = total()
        values[place] = value - 1e-6
        measured[place], values[place] = (above - total()) / 2e-6, value
    return measured


def gradient_error(plan, cost, output="sigmoid", l2=0.0, l1=0.0):
    """Compare the trainer's step at rate 1, and the input's gradient, with the measured slopes."""
    rng, train_size = np.random.default_rng(len(plan)), 50
    network = built(plan, rng, output)
    inputs, targets = rng.random((2, network.sizes[0])), one_hot(rng.integers(3, size=2), 3)
    learner = Learner(network, Settings(cost=cost, l2=l2, l1=l1, learning_rate=1.0), train_size)
    learner.step(inputs, targets.T)
    flow = network.run(inputs)
    flow.backward(targets, COSTS[cost])
    found = [flow.input_gradient().T / len(inputs)]
    found += [old - new for old, new in zip(network.thetas, learner.network.thetas, strict=True)]

    def total():
        flow.forward(with_ones(inputs, float))
        penalty = sum(l2 / 2 * (w**2).sum() + l1 * np.abs(w).sum() for w in network.weights)
        return flow.costs(targets, COSTS[cost]).mean() + penalty / train_size

    measured = [slopes(values, total) for values in (inputs, *network.thetas)]
    pairs = zip(found, measured, strict=True)
    return max(np.linalg.norm(a - b) / np.linalg.norm(b) for a, b in pairs)


PLANS = {
    "no hidden layer": [],
    "sigmoid": [(5, "sigmoid"), (4, "sigmoid"), (3, "sigmoid")],
    "every activation": [(5, "relu"), (5, "tanh"), (4, "leaky-relu"), (4, "identity")],
    "convolution": [(3, "sigmoid", 3, 1, 0), (2, "relu", 2, 1, 0), (4, "tanh")],
    "stride and padding": [(3, "tanh", 4, 2, 1), (2, "leaky-relu", 3, 3, 2)],
    "max pooling": [(3, "relu", 3, 1, 0), Pooling("max"), (2, "tanh", 2, 1, 1), Pooling("max")],
    "average pooling": [(3, "sigmoid", 3, 1, 1), Pooling("average"), (4, "relu")],
    "overlapping pooling": [Pooling("max", 3, 1), (2, "tanh", 1, 1, 0), Pooling("average", 3, 2)],
}


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("plan", PLANS)
def test_gradients_match_finite_differences(plan, cost, output):
    assert gradient_error(PLANS[plan], cost, output) < 1e-6


@pytest.mark.parametrize("plan", ["sigmoid", "max pooling"])
def test_penalties_match_finite_differences(plan):
    assert gradient_error(PLANS[plan], "quadratic", l2=3.0, l1=0.5) < 1e-6


@pytest.mark.parametrize("seed", range(12))
def test_a_convolution_is_scipys_correlation(seed):
    rng = np.random.default_rng(seed)
    size, stride = rng.integers(1, 6), rng.integers(1, 4)
    padding = rng.integers(size)
    network = built([(3, "identity", size, stride, padding)], rng)
    image = rng.random((2, 9, 9))
    padded = np.pad(image, [(0, 0), (padding, padding), (padding, padding)])
    expected = [
        correlate(padded, weights, "valid")[0, ::stride, ::stride] + bias
        for weights, bias in zip(network.weights[0], network.biases[0], strict=True)
    ]
    np.testing.assert_allclose(
        network.run(image.reshape(1, -1)).layers[0].a[:, 0], np.ravel(expected)
    )


def test_the_published_run_is_reproduced_exactly():
    data, rng = mnist(), np.random.RandomState(10)
    b1, b2, w1, w2 = rng.randn(30, 1), rng.randn(10, 1), rng.randn(30, 784), rng.randn(10, 30)
    learner = Learner(
        Network.dense([np.hstack([b1, w1 / 28]), np.hstack([b2, w2 / 30**0.5])]), Settings()
    )
    order, targets, right = np.arange(50_000), np.eye(10)[data.train.labels], []
    for _ in range(3):
        rng.shuffle(order)
        for rows in order.reshape(-1, 10):
            learner.step(data.train.pixels[rows] / 256, targets[rows])
        answers = learner.network.outputs(data.validation.pixels / 256).argmax(axis=1)
        right.append((answers == data.validation.labels).sum())
    assert right == [9443, 9481, 9550]


@pytest.mark.parametrize(
    ("hidden", "batch"), [((30,), 3), ((256, 32), 32), ((300,), 128), ((400,), 256)]
)
def test_every_way_of_multiplying_takes_the_textbook_step(hidden, batch, little):
    network = new_network(Settings(hidden=hidden))
    inputs, labels = little.train.pixels[:batch] / 255, little.train.labels[:batch]
    learner = Learner(network, Settings())
    learner.step(inputs, np.eye(10)[labels])
    worked = [by_hand(network, x, y, "quadratic") for x, y in zip(inputs, labels, strict=True)]
    for layer, weights in enumerate(network.weights):
        expected = weights - 3 * np.mean([w.gradients[layer] for w in worked], axis=0)
        np.testing.assert_allclose(learner.network.weights[layer], expected, atol=1e-5)


def test_dropout_gradient_is_that_of_the_thinned_network():
    rng = np.random.default_rng(0)
    network = new_network(Settings(hidden=(6,), image_size=4)).copy(np.float64)
    x, (hidden, last) = rng.random((1, 16)), network.new_flow(1).layers
    dropout = DropoutPass(hidden, 0.5, rng)
    flow = Backpropagation([hidden, dropout, last])
    flow.forward(with_ones(x, float))
    flow.backward(one_hot(np.array([3]), 10), COSTS["quadratic"])
    assert set(dropout.factors.ravel()) == {0, 2}
    found = np.zeros_like(hidden.theta)
    hidden.add_gradient(found, 1.0)
    network.weights[1][:] *= dropout.factors.T
    np.testing.assert_allclose(found[:, 1:], by_hand(network, x, 3, "quadratic").gradients[0])


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_sigmoid_never_overflows(dtype):
    with np.errstate(over="raise", invalid="raise"):
        a = activate("sigmoid", np.array([-1e30, -800, 0, 800, 1e30], dtype))
    assert a.tolist() == [0, 0, 0.5, 1, 1]
    assert a.dtype == dtype
