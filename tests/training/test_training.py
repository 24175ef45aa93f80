from dataclasses import replace

import numpy as np
import pytest

from nnapp import api
from nnapp.storage.resources import mnist
from nnapp.training.building import new_network
from nnapp.training.distortion import distorted
from nnapp.training.holdout import DataSet
from nnapp.training.learner import Learner
from nnapp.training.presets import CLASSIC, PRESETS, published
from nnapp.training.settings import SPECS, SettingError, Settings, format_setting, parse_setting
from nnapp.training.trainer import DivergedError, Epoch, best, train


def epochs(data, **changes):
    events = train(Settings(**{"epochs": 3, **changes}), data)
    return [event for event in events if isinstance(event, Epoch)]


def test_the_three_sets_are_kept_apart():
    data = mnist()
    assert (len(data.train), len(data.validation), len(data.test)) == (50_000, 10_000, 10_000)
    assert not np.shares_memory(data.train.pixels, data.validation.pixels)


def test_a_seed_fixes_the_run_and_the_test_set_has_no_say(little):
    settings = {"distortion": 0.5, "dropout": 0.2, "hidden": (200,), "batch_size": 150}
    first = epochs(little, **settings)[-1].network.thetas[0]
    other_test = DataSet(little.train, little.validation, mnist().test[500:900])
    assert (epochs(other_test, **settings)[-1].network.thetas[0] == first).all()
    assert (epochs(little, **settings, seed=2)[-1].network.thetas[0] != first).any()


@pytest.mark.parametrize(
    "changes",
    [
        {"hidden": (), "cost": "cross-entropy", "learning_rate": 0.3},
        {
            "optimiser": "momentum",
            "learning_rate": 0.1,
            "cost": "cross-entropy",
            "schedule": "cosine",
        },
        {"optimiser": "adam", "learning_rate": 0.01, "schedule": "one-cycle", "weight_decay": 0.01},
        {"activation": "relu", "output": "softmax", "cost": "cross-entropy", "learning_rate": 0.1},
        {"activation": "tanh", "learning_rate": 0.3, "l1": 0.01, "l2": 0.01},
        {"dropout": 0.3, "hidden": (80,), "cost": "cross-entropy", "learning_rate": 0.5},
        {"distortion": 0.5, "image_size": 20, "batch_size": 7},
    ],
)
def test_each_kind_of_run_learns(little, changes):
    run = epochs(little, **changes)
    assert run[0].metrics.test_accuracy < 0.3
    assert run[-1].metrics.test_accuracy > 0.75


@pytest.mark.parametrize("batch", [7, 64, 2500, 10**6])
def test_an_epoch_is_one_step_for_each_batch_with_the_short_one_too(batch):
    digits, settings = mnist().train[:5003], Settings(batch_size=batch, learning_rate=0.5)
    whole, stepwise = (Learner(new_network(settings).copy(np.float64), settings) for _ in range(2))
    assert list(whole.epoch(digits, 1))[-1] == len(digits)
    order = np.random.default_rng([settings.seed, 1]).permutation(len(digits))
    for start in range(0, len(digits), batch):
        some = digits[order[start : start + batch]]
        stepwise.step(some.pixels / 255, np.eye(10)[some.labels])
    np.testing.assert_allclose(whole.network.thetas[0], stepwise.network.thetas[0], atol=1e-5)


def test_adams_first_step_moves_each_weight_by_the_rate():
    network = new_network(Settings(hidden=(), image_size=4))
    learner = Learner(network, Settings(optimiser="adam", learning_rate=0.01, cost="cross-entropy"))
    learner.step(np.full((1, 16), 0.5), np.eye(10)[:1])
    np.testing.assert_allclose(
        np.abs(learner.network.thetas[0] - network.thetas[0]), 0.01, rtol=1e-3
    )


def test_early_stopping_ends_with_the_best_by_validation():
    seen = []
    model = api.train(epochs=200, early_stopping=2, train_size=300, each_epoch=seen.append)
    assert len(seen) == best(seen).epoch + 2 < 200
    assert model.curve[-1] == best(seen)


def test_divergence_is_explained(little):
    with pytest.raises(DivergedError, match="Lower the learning rate"):
        epochs(little, learning_rate=1000.0, l2=10_000.0)


def test_distortion_is_fresh_and_keeps_the_digit(little, handwriting):
    rng, digits = np.random.default_rng(0), little.train[:301]
    once, twice = distorted(digits, 0.7, rng), distorted(digits, 0.7, rng)
    assert (once.pixels != twice.pixels).any(axis=1).all()
    assert (handwriting.outputs(once.pixels / 255).argmax(axis=1) == digits.labels).mean() > 0.97


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [("learning_rate", " 0,003", 0.003), ("hidden", "100, 30", (100, 30)), ("hidden", "", ()),
     ("hidden", "1,024", (1024,)), ("hidden", "2,048, 30,100", (2048, 30, 100)),
     ("batch_size", "1,000", 1000), ("cost", "Cross-Entropy", "cross-entropy")],
)  # fmt: skip
def test_settings_as_people_type_them(name, text, value):
    assert parse_setting(name, text) == value


@pytest.mark.parametrize(
    ("name", "text"),
    [("learning_rate", "nan"), ("learning_rate", "1001"), ("l2", "1,000"), ("epochs", "0"),
     ("epochs", "2.5"), ("hidden", "30 0"), ("hidden", "1,500"), ("cost", "hinge")],
)  # fmt: skip
def test_impossible_or_ambiguous_settings_are_refused(name, text):
    with pytest.raises(SettingError, match=SPECS[name].label):
        parse_setting(name, text)


def test_presets_survive_being_written_and_read():
    for preset in PRESETS.values():
        for name, value in vars(preset.settings).items():
            assert parse_setting(name, format_setting(value)) == value


def test_published_figures_belong_to_their_recipe_alone():
    assert published(replace(CLASSIC, seed=9)).source == "Nielsen, ch. 1"
    assert published(replace(CLASSIC, learning_rate=1.0)) is None
