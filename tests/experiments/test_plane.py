import numpy as np
import pytest

from nnapp.explain import plane
from nnapp.explain.plane import Toy


def learns(design, problem, seed):
    toy = Toy.untrained(design, *plane.examples(problem), seed)
    learner = toy.learner()
    for _ in range(plane.MOST_STEPS // 60):
        toy.learn(learner, 60)
        if toy.is_sure():
            break
    return toy.correct() == len(toy.points)


@pytest.mark.parametrize("activation", ["sigmoid", "threshold"])
@pytest.mark.parametrize(
    ("gate", "table"),
    [("AND", "0001"), ("OR", "0111"), ("NOR", "1000"), ("NAND", "1110"), ("XNOR", "1001")],
)
def test_the_ready_made_gates(gate, table, activation):
    toy = Toy.ready_made(gate)
    toy.use(activation)
    np.testing.assert_allclose(toy.outputs(), [*map(int, table)], atol=0.01)


@pytest.mark.parametrize("problem", ["XOR", plane.RING])
def test_a_hidden_layer_or_extra_features_succeed_where_a_lone_neuron_cannot(problem):
    for design in (plane.HIDDEN, plane.FEATURES):
        assert sum(learns(design, problem, seed) for seed in range(1, 21)) >= 19
    assert not any(learns(plane.LONE, problem, seed) for seed in range(1, 21))


def test_a_hard_threshold_learns_nothing_by_gradient():
    toy = Toy.untrained(plane.LONE, *plane.examples("AND"), 1)
    toy.use("threshold")
    before = toy.network.copy()
    toy.learn(toy.learner(), 50)
    assert (toy.network.thetas[0] == before.thetas[0]).all()
