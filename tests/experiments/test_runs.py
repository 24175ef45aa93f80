import csv
import io
from dataclasses import replace

import numpy as np
import pen
import pytest

from nnapp.experiments import describing, naming, recording
from nnapp.experiments.evaluating import tally
from nnapp.experiments.sweeps import parse_values
from nnapp.experiments.teaching import new_to, samples_of, teach
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.networks.formats import load_model
from nnapp.storage.networks.recipe import Stage
from nnapp.storage.user import runs
from nnapp.storage.user.runs import Run
from nnapp.training.building import new_network
from nnapp.training.holdout import DataSet
from nnapp.training.presets import PRESETS
from nnapp.training.scoring import score
from nnapp.training.settings import SettingError, Settings
from nnapp.training.trainer import best


def trained(data, **settings):
    run = Run((Stage(Settings(**settings)),))
    for event in recording.record(run.snapshot(), run.stages[0], data):
        if isinstance(event, recording.Recorded):
            recording.add_epoch(run, event)
    runs.ProgressWriter().save(run)
    return run


def test_checkpoints_are_thinned_but_keep_the_first_best_and_last(little):
    run = trained(DataSet(little.train[:100], little.validation, little.test[:50]), epochs=131)
    (stored,), _ = runs.load_all()
    assert (stored.curve, stored.checkpoints) == (run.curve, run.checkpoints)
    assert len(run.checkpoints) <= recording.MOST_CHECKPOINTS + 3
    for epoch in (0, best(run.curve).epoch, 131):
        assert score(stored.network(epoch), little.validation).accuracy == (
            run.curve[epoch].validation_accuracy
        )


@pytest.mark.parametrize("hidden", [(30,), (800,), (5000, 2000)])
@pytest.mark.parametrize("epochs", [3, 400, 10_000])
def test_checkpoints_fit_the_budget(hidden, epochs):
    network = new_network(Settings(hidden=hidden, initial_weights="zero"))
    kept = len(recording.milestones(epochs, network)) - 1
    assert kept * sum(theta.nbytes for theta in network.thetas) <= recording.CHECKPOINT_BYTES


def test_runs_are_named_by_what_differs():
    plans = [Settings(), Settings(learning_rate=0.3), Settings(), Settings(l2=5.0),
             replace(PRESETS["quick"].settings, seed=2),
             replace(PRESETS["linear"].settings, hidden=(30, 30))]  # fmt: skip
    assert [*naming.names([Run((Stage(plan),)) for plan in plans]).values()] == [
        "Classic", "Rate 0.3", "Classic (2)", "L2 5", "Quick, seed 2", "30 and 30 neurons, rate 0.05",
    ]  # fmt: skip


def test_a_name_stays_text_in_a_spreadsheet(little):
    run = trained(little, epochs=1)
    rows = list(csv.DictReader(io.StringIO(describing.figures_csv([run], {run.id: "=1+1, x"}))))
    assert rows[1]["run"] == "'=1+1, x"
    assert float(rows[1]["test_accuracy"]) == run.curve[1].test_accuracy


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [("learning_rate", "0.3, 3 30", [0.3, 3, 30]), ("learning_rate", "0,3; 3", [0.3, 3]),
     ("hidden", "512, 1,024", [(512,), (1024,)]),
     ("batch_size", "1,10", [1, 10]), ("hidden", "none, 30, 30 30", [(), (30,), (30, 30)])],
)  # fmt: skip
def test_sweep_values(name, text, values):
    assert parse_values(name, text) == values


def test_a_sweep_needs_several_values():
    with pytest.raises(SettingError, match="2 to 20 values"):
        parse_values("epochs", "3")


@pytest.mark.parametrize(
    ("settings", "words", "cure"),
    [
        ({"learning_rate": 1000}, "lower the learning rate", {"learning_rate": 3}),
        ({"learning_rate": 0.0001}, "raise the learning rate", {"learning_rate": 3}),
        ({"learning_rate": 300, "cost": "cross-entropy"}, "diverging", {"learning_rate": 0.5}),
        ({"initial_weights": "normal", "hidden": (60,)}, "scaled", {"initial_weights": "scaled"}),
        ({"hidden": (100,)}, "cross-entropy", {"cost": "cross-entropy", "learning_rate": 0.5}),
        ({"l2": 200}, "lower L2", {"l2": 0.1}),
        ({"l2": 20}, "lower L2", {"l2": 0.1}),
        ({"l1": 5}, "lower L1", {"l1": 0.001}),
        ({"weight_decay": 0.05}, "lower the weight decay", {"weight_decay": 0.00001}),
        ({"hidden": (1,)}, "1 hidden neuron: use more", {"hidden": (30,)}),
        ({"hidden": (2,), "learning_rate": 1}, "neurons: use more", {"hidden": (30,)}),
        ({"batch_size": 2000}, "he batch size", {"batch_size": 10}),
        ({"activation": "relu"}, "ower the learning rate", {"learning_rate": 0.3}),
        ({"optimiser": "adam"}, "ower the learning rate", {"learning_rate": 0.003}),
    ],
    ids=str,
)  # fmt: skip
def test_a_diagnosis_names_the_trouble_and_its_advice_mends_it(little, settings, words, cure):
    assert words in trained(little, epochs=4, **settings).outcome
    cured = trained(little, epochs=4, **settings | cure)
    assert cured.curve[-1].validation_accuracy > 0.8
    assert words not in cured.outcome


def test_overfitting_is_named(little):
    assert "overfitting" in trained(little, train_size=200, epochs=60).outcome


def test_teaching_helps_with_new_drawings_and_forgets_little():
    rng, model = np.random.default_rng(0), load_model("classic")
    drawings = [Drawing(pen.digit(n % 10, rng), str(n % 10)) for n in range(330)]
    before, taught = model.network.copy(), teach(model, drawings[:30])
    unseen = samples_of(drawings[30:])
    mistakes = [1 - tally(network, unseen).accuracy for network in (before, taught.model.network)]
    assert mistakes[1] < 0.8 * mistakes[0]
    assert taught.mnist[1] > taught.mnist[0] - 0.002
    assert taught.unseen[0].count == 10
    assert (model.network.thetas[0] == before.thetas[0]).all()

    assert new_to(taught.model, drawings[:36]) == drawings[30:36]
    assert teach(taught.model, drawings[:36]).unseen[0].count == 2
