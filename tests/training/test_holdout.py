import numpy as np
import pytest
from made_files import table_text

from nnapp.errors import UserError
from nnapp.experiments.data import training_data
from nnapp.storage.networks.formats import built_in, load_model, save_model
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import mnist
from nnapp.training.settings import Settings
from nnapp.training.trainer import train

POOL = mnist().validation[:1500].at_side(8)


def images_in(*parts):
    return {row.tobytes() for part in parts for row in part.pixels}


def data_of(folder, examples, seed, start=None):
    np.savez(folder / "set.npz", x=examples.pixels, y=examples.labels)
    return training_data(folder / "set.npz", Settings(seed=seed), start, as_stored=True)


@pytest.mark.parametrize("seed", range(6))
def test_no_edit_or_seed_brings_a_learnt_digit_into_a_score(tmp_path, classic, seed):
    rng, learnt, model = np.random.default_rng(seed), set(), None
    for suffix in (".npz", ".json", ".mat", ".npz"):
        rows = rng.integers(len(POOL), size=rng.integers(300, 900))  # some twice, in any order
        data = data_of(tmp_path, POOL[rows], int(rng.integers(99)), model)
        learnt |= images_in(data.train)
        assert not learnt & images_in(data.validation, data.test)
        assert not images_in(data.validation) & images_in(data.test)
        assert len(data.train) + len(data.validation) + len(data.test) == len(rows)
        assert min(len(data.validation), len(data.test)) >= len(rows) // 20
        save_model(Model("", classic, record=data.record), tmp_path / f"n{suffix}")
        model = load_model(tmp_path / f"n{suffix}")


def test_the_same_file_divides_the_same_way_and_is_not_called_changed(tmp_path, classic):
    first = data_of(tmp_path, POOL, 7)
    again = data_of(tmp_path, POOL[::-1], 1, Model("", classic, record=first.record))
    assert (
        images_in(again.test) == images_in(first.test) != images_in(data_of(tmp_path, POOL, 1).test)
    )
    assert "changed" not in " ".join(again.notes)


def test_a_version_1_network_keeps_the_split_of_its_own_seed(tmp_path, classic):
    old = Model("", classic, Settings(seed=7))
    assert images_in(data_of(tmp_path, POOL, 1, old).test) == images_in(
        data_of(tmp_path, POOL, 7).test
    )


def test_a_built_in_network_is_not_scored_on_the_mnist_digits_it_learnt(tmp_path):
    (tmp_path / "set.csv").write_text(table_text(mnist().train[:200]))
    data = training_data(tmp_path / "set.csv", Settings(), built_in("classic"))
    assert not images_in(mnist().train[:200]) & images_in(data.validation, data.test)
    assert "MNIST's serve for testing" in " ".join(data.notes)

    data = training_data(None, Settings(), built_in("handwriting"))
    assert not images_in(mnist().validation) & images_in(data.validation)
    with pytest.raises(UserError, match="Early stopping needs validation digits"):
        next(train(Settings(early_stopping=2), data))


def test_mnist_test_digits_learnt_from_a_file_leave_the_test(tmp_path, classic):
    own = data_of(tmp_path, mnist().test[:1000], 1)
    assert len(training_data(None, Settings(), Model("", classic, record=own.record)).test) == 9200
