from dataclasses import replace

import numpy as np
import pytest

from nnapp.errors import UserError
from nnapp.explain.playground import hill, problems
from nnapp.explain.playground.hill import Hill, HillSettings
from nnapp.explain.playground.plane import Plane, PlaneSettings
from nnapp.storage.datasets.points import read_points


def played(steps, **settings):
    plane = Plane(PlaneSettings(**settings))
    plane.play(steps)
    while plane.playing:
        plane.advance()
    return plane


@pytest.mark.parametrize("activation", ["sigmoid", "threshold"])
@pytest.mark.parametrize(
    ("gate", "table"),
    [
        ("and", "0001"),
        ("or", "0111"),
        ("nor", "1000"),
        ("nand", "1110"),
        ("xnor", "1001"),
        ("xor", "0110"),
    ],
)
def test_the_ready_made_gates(gate, table, activation):
    plane = Plane(PlaneSettings(gate, weights="ready-made", activation=activation))
    np.testing.assert_allclose(
        plane.activations(problems.CORNERS)[-1][0], [*map(int, table)], atol=0.01
    )


@pytest.mark.parametrize(("gate", "learnt"), [("and", 20), ("or", 20), ("nor", 20), ("xor", 0)])
def test_the_perceptron_learns_what_a_line_can_part(gate, learnt):
    planes = [
        played(600, problem=gate, hidden=(), activation="threshold", seed=s) for s in range(20)
    ]
    assert sum(plane.training.right == 4 for plane in planes) == learnt


def test_a_perceptrons_step_is_the_perceptron_rule():
    plane = Plane(PlaneSettings("xor", hidden=(), activation="threshold", learning_rate=0.5))
    inputs, changes = np.column_stack([np.ones(4), problems.CORNERS]), 0
    for _ in range(40):
        before = plane.network.thetas[0][0].copy()
        allowed = 0.5 * (plane.points.targets - (inputs @ before > 0))[:, None] * inputs
        plane.step()
        change = plane.network.thetas[0][0] - before
        assert np.isclose(change, allowed).all(axis=1).any()
        changes += change.any()
    assert changes > 10


def test_the_documented_setting_solves_the_spiral():
    planes = [
        played(
            6000,
            problem="spiral",
            hidden=(8, 8, 8),
            features=("x", "y", "sin x", "sin y"),
            batch_size=30,
            learning_rate=0.1,
            seed=s,
        )
        for s in range(20)
    ]
    assert sum(p.training.right == 180 and p.test.right >= 57 for p in planes) >= 18


def test_a_lone_neuron_solves_the_ring_only_with_squares():
    for seed in range(5):
        plane = played(1000, hidden=(), features=("xx", "yy"), seed=seed)
        assert (plane.training.right, plane.test.right) == (180, 60)
        assert played(1000, hidden=(), seed=seed).training.right < 140


def test_held_out_points_have_no_say_in_the_weights():
    points = problems.points_of("ring", 0)
    flipped = replace(
        points, targets=np.where(points.held_out(0.25), 1 - points.targets, points.targets)
    )
    first, second = (Plane(PlaneSettings("own"), own) for own in (points, flipped))
    for plane in (first, second):
        plane.learn(200)
    assert all(map(np.array_equal, first.network.thetas, second.network.thetas))
    assert first.test.right + second.test.right == 60


def test_l2_pulls_each_weight_and_no_bias():
    free, held = (Plane(PlaneSettings(learning_rate=0.1, l2=l2)) for l2 in (0, 0.5))
    pull = 0.1 * 0.5 * free.network.thetas[1] * [0, 1, 1, 1, 1, 1]
    for plane in (free, held):
        plane.step()
    np.testing.assert_allclose(free.network.thetas[1] - held.network.thetas[1], pull, atol=1e-12)


def test_weights_that_blow_up_are_taken_back():
    plane = played(5000, activation="identity", learning_rate=100, l2=10)
    assert plane.has_blown_up
    assert np.isfinite(plane.curve).all()


@pytest.mark.parametrize("cost", ["quadratic", "cross-entropy"])
def test_a_step_of_descent_follows_the_surfaces_slope(cost):
    def by_hand(weight, bias):
        a, y = 1 / (1 + np.exp(-weight * hill.INPUTS - bias)), hill.TARGETS
        return np.mean((a - y) ** 2 / 2 if cost == "quadratic" else -np.log(np.where(y, a, 1 - a)))

    for start in np.random.default_rng(0).uniform(-3, 3, (10, 2)):
        walker = Hill(HillSettings(cost, 0.7, weight=start[0], bias=start[1]))
        walker.step()
        slope = [
            (by_hand(*start + nudge) - by_hand(*start - nudge)) / 2e-6 for nudge in np.eye(2) * 1e-6
        ]
        np.testing.assert_allclose(walker.path.places[1], start - 0.7 * np.array(slope), atol=1e-6)
        assert walker.path.costs[0] == pytest.approx(by_hand(*start))
    assert hill.surface(cost, 2)[0, 1] == pytest.approx(by_hand(4.5, 3))


@pytest.mark.parametrize("text", [
    "0.5,1,0\n2,-3.5,1\n4,1.5,1",
    "\ufeffMy points\n\nX;Y;Label\r\n0,5;1;0\r\n;;\r\n2;-3,5;1\r\n4;1,5;1\r\n",
    "class\ty\tx\ncat\t1\t0.5\nDog\t-3.5\t2\ndog\t1.5\t4\n",
    ",x1,x2,y\n0,0.5,1,-1\n1,2,-3.5,1\n2,4,1.5,1.0\n",
    ",0,1,2\n0,0.5,1,0\n1,2,-3.5,1\n2,4,1.5,1\n",
    '# noted\n0.5  1 orange\n2 -3.5 blue\n4 1.5 blue',
    '"0,5","1","no",\n"2","-3,5","yes",\n"4","1,5","yes",\n',
])  # fmt: skip
def test_points_as_people_save_them(tmp_path, text):
    (tmp_path / "points.csv").write_bytes(text.encode())
    places, targets, _ = read_points(tmp_path / "points.csv")
    assert (places.tolist(), targets.tolist()) == ([[0.5, 1], [2, -3.5], [4, 1.5]], [0, 1, 1])


@pytest.mark.parametrize(("text", "cause"), [
    ("1,2\n3,4", "each row needs x, y and a label"),
    ("1,2,a\n3,4,b\n5,6,c", "two kinds of label, and has a, b, c"),
    ("1,2,0\n3,oops,1\n5,6,1", "line 2 has 'oops' in column 2"),
    ("x,y,label\nNaN,2,0\n3,4,1\n5,6,0", "line 2 has 'NaN' in column 1"),
    ("1,2,0\n3,4\n5,6,1", "line 2"),
    ("1,2,a\n3,4,\n5,6,a", "line 2"),
    ("1,2,7,0\n3,4,5,1", "has 4 columns"),
    ("1,2,0\n" * 5001, "the limit is 5,000"),
], ids=lambda value: value[:12])  # fmt: skip
def test_a_bad_table_of_points_says_why(tmp_path, text, cause):
    (tmp_path / "points.csv").write_text(text)
    with pytest.raises(UserError, match=cause):
        read_points(tmp_path / "points.csv")
