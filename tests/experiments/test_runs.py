import csv
import io
from dataclasses import replace

import numpy as np
import pen
import pytest

from nnapp.experiments import describing, recording
from nnapp.experiments.diagnoses import hint
from nnapp.experiments.evaluating import tally
from nnapp.experiments.lessons import parse_values
from nnapp.experiments.teaching import samples_of, teach
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.user import runs
from nnapp.storage.user.runs import Run, Stage
from nnapp.training.examples import DataSet
from nnapp.training.presets import PRESETS
from nnapp.training.scoring import score
from nnapp.training.settings import SettingError, Settings
from nnapp.training.trainer import best, new_network


def trained(data, **settings):
    run = Run([Stage(Settings(**settings))])
    runs.save_description(run)
    for event in recording.record(run, data):
        if isinstance(event, recording.Recorded):
            event.apply(run)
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
             replace(PRESETS["quick"].settings, seed=2)]  # fmt: skip
    assert [*describing.names([Run([Stage(plan)]) for plan in plans]).values()] == [
        "classic", "learning rate 0.3", "classic (2)", "L2 5", "quick, seed 2",
    ]  # fmt: skip


def test_a_name_stays_text_in_a_spreadsheet(little):
    run = trained(little, epochs=1)
    rows = list(csv.DictReader(io.StringIO(describing.figures_csv([run], {run.id: "=1+1, x"}))))
    assert rows[1]["run"] == "'=1+1, x"
    assert float(rows[1]["test_accuracy"]) == run.curve[1].test_accuracy


@pytest.mark.parametrize(
    ("name", "text", "values"),
    [("learning_rate", "0.3, 3 30", [0.3, 3, 30]), ("learning_rate", "0,3; 3", [0.3, 3]),
     ("batch_size", "1,10", [1, 10]), ("hidden", "none, 30, 30 30", [(), (30,), (30, 30)])],
)  # fmt: skip
def test_sweep_values(name, text, values):
    assert parse_values(name, text) == values


def test_a_sweep_needs_several_values():
    with pytest.raises(SettingError, match="2 to 20 values"):
        parse_values("epochs", "3")


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"learning_rate": 1000.0}, "lower the learning rate"),
        ({"learning_rate": 0.0001}, "raise the learning rate"),
        ({"train_size": 200, "epochs": 60}, "overfitting"),
        ({"learning_rate": 300.0, "cost": "cross-entropy"}, "diverging"),
        ({"initial_weights": "normal", "hidden": (100,)}, "never fires"),
    ],
)
def test_hints_name_the_trouble(little, settings, words):
    run = trained(little, **{"epochs": 4, **settings})
    assert words in hint(
        run.settings, run.curve, score(run.network(run.checkpoints[-1]), little.test)
    )


def test_a_healthy_run_gets_no_hint(little):
    run = trained(little, epochs=2)
    assert hint(run.settings, run.curve) == ""


def test_teaching_helps_with_new_drawings_and_forgets_little(classic):
    rng = np.random.default_rng(0)
    drawings = [Drawing(pen.digit(n % 10, rng), str(n % 10)) for n in range(330)]
    before = classic.copy()
    taught = teach(classic, drawings[:30])
    unseen = samples_of(drawings[30:])
    assert tally(taught.network, unseen).accuracy > tally(classic, unseen).accuracy + 0.05
    assert taught.mnist[1].accuracy > taught.mnist[0].accuracy - 0.002
    assert taught.unseen[0].count == 10
    assert (classic.thetas[0] == before.thetas[0]).all()
