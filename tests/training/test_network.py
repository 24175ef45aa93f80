from dataclasses import replace

import numpy as np
import pytest
from textbook import by_hand

from nnapp.network.activations import activate
from nnapp.network.network import Network, Pass, random_network, with_ones
from nnapp.storage.resources import mnist
from nnapp.training.examples import one_hot
from nnapp.training.learner import Learner
from nnapp.training.settings import Settings

COSTS = ["quadratic", "cross-entropy"]


def gradient_error(hidden, cost, l2=0.0, l1=0.0, activation="sigmoid", output="sigmoid"):
    """Compare the step that the trainer takes, at rate 1, with the measured slope of the cost."""
    rng, train_size = np.random.default_rng(len(hidden)), 50
    network = random_network((6, *hidden, 10), rng).copy(np.float64)
    network = replace(network, activation=activation, output=output)
    inputs, targets = rng.random((7, 6)), one_hot(rng.integers(10, size=7))
    learner = Learner(network, Settings(cost=cost, l2=l2, l1=l1, learning_rate=1.0), train_size)
    learner.step(inputs, targets.T)

    def total():
        penalty = sum(l2 / 2 * (w**2).sum() + l1 * np.abs(w).sum() for w in network.weights)
        return network.run(inputs).costs(targets, cost).mean() + penalty / train_size

    errors = []
    for theta, stepped in zip(network.thetas, learner.network.thetas, strict=True):
        measured = np.empty_like(theta)
        for place, value in np.ndenumerate(theta.copy()):
            theta[place] = value + 1e-5
            above = total()
            theta[place] = value - 1e-5
            measured[place], theta[place] = (above - total()) / 2e-5, value
        errors.append(np.linalg.norm(theta - stepped - measured) / np.linalg.norm(measured))
    return max(errors)


@pytest.mark.parametrize("l2", [0.0, 3.0])
@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("hidden", [(), (5,), (5, 4), (5, 4, 3)])
def test_gradients_match_finite_differences(hidden, cost, l2):
    assert gradient_error(hidden, cost, l2) < 1e-6


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
@pytest.mark.parametrize("activation", ["tanh", "relu"])
def test_gradients_with_other_functions_and_l1(activation, output, cost):
    assert gradient_error((5, 4), cost, l1=0.5, activation=activation, output=output) < 1e-6


def test_the_published_run_is_reproduced_exactly():
    data, rng = mnist(), np.random.RandomState(10)
    b1, b2, w1, w2 = rng.randn(30, 1), rng.randn(10, 1), rng.randn(30, 784), rng.randn(10, 30)
    learner = Learner(
        Network([np.hstack([b1, w1 / 28]), np.hstack([b2, w2 / 30**0.5])]), Settings()
    )
    order, targets, right = np.arange(50_000), np.eye(10)[data.train.labels], []
    for _ in range(3):
        rng.shuffle(order)
        for rows in order.reshape(-1, 10):
            learner.step(data.train.pixels[rows] / 256, targets[rows])
        answers = learner.network.outputs(data.validation.pixels / 256).argmax(axis=1)
        right.append((answers == data.validation.labels).sum())
    assert right == [9443, 9481, 9550]


@pytest.mark.parametrize(("hidden", "batch"), [((30,), 3), ((256, 32), 32), ((300,), 128)])
def test_every_way_of_multiplying_takes_the_textbook_step(hidden, batch, little):
    network = random_network((784, *hidden, 10), np.random.default_rng(0))
    inputs, labels = little.train.pixels[:batch] / 255, little.train.labels[:batch]
    learner = Learner(network, Settings())
    learner.step(inputs, np.eye(10)[labels])
    worked = [by_hand(network, x, y, "quadratic") for x, y in zip(inputs, labels, strict=True)]
    for layer, weights in enumerate(network.weights):
        expected = weights - 3 * np.mean([w.gradients[layer] for w in worked], axis=0)
        np.testing.assert_allclose(learner.network.weights[layer], expected, atol=1e-5)


def test_dropout_gradient_is_that_of_the_thinned_network():
    rng = np.random.default_rng(0)
    network = random_network((4, 6, 10), rng).copy(np.float64)
    x, keep = rng.random((1, 4)), [np.array([[1.0], [0], [1], [1], [0], [1]])]
    flow = Pass(network, 1)
    flow.forward(with_ones(x, float), keep)
    flow.backward(one_hot(np.array([3])), "quadratic", keep)
    network.weights[1][:, [1, 4]] = 0
    expected = by_hand(network, x, 3, "quadratic").gradients[0]
    np.testing.assert_allclose(flow.gradient(0, 1.0)[:, 1:], expected)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_sigmoid_never_overflows(dtype):
    with np.errstate(over="raise", invalid="raise"):
        a = activate("sigmoid", np.array([-1e30, -800, 0, 800, 1e30], dtype))
    assert a.tolist() == [0, 0, 0.5, 1, 1]
    assert a.dtype == dtype
