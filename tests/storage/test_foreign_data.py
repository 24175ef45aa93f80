import zipfile

import h5py
import numpy as np
import pytest
from made_files import table_text
from scipy.io import savemat

from nnapp import api
from nnapp.errors import UserError
from nnapp.storage.datasets.loading import load_data
from nnapp.storage.resources import mnist_part

TRAIN, TEST = mnist_part("train")[:60], mnist_part("test")[:40]
PARTS = {"train": TRAIN, "test": TEST}


def hdf5(folder):
    with h5py.File(folder / "set.h5", "w") as file:
        for part, some in PARTS.items():
            file[f"{part}/data"], file[f"{part}/target"] = some.pixels / 255, some.labels
    return folder / "set.h5"


def odd_names(folder):
    np.savez(folder / "set.npz", trainBilder=TRAIN.images[..., None], trainZiffern=TRAIN.labels,
             testBilder=TEST.images[..., None], testZiffern=np.eye(10)[TEST.labels])  # fmt: skip
    return folder / "set.npz"


def images_last(folder):
    arrays = {f"{part}Images": some.images.transpose(1, 2, 0) for part, some in PARTS.items()}
    savemat(
        folder / "set.mat",
        arrays | {f"{p}Labels": np.eye(10)[s.labels].T for p, s in PARTS.items()},
    )
    return folder / "set.mat"


def npy_folder(folder):
    for part, some in PARTS.items():
        np.save(folder / f"X_{part}.npy", some.pixels / 127.5 - 1)
        np.save(folder / f"y_{part}.npy", some.labels)
    return folder


def zipped_tables(folder):
    with zipfile.ZipFile(folder / "archive.zip", "w") as archive:
        archive.writestr("mnist/README.md", "Digits")
        archive.writestr("__MACOSX/._mnist_test.csv", b"\0\5")
        for part, some in PARTS.items():
            archive.writestr(f"mnist/mnist_{part}.csv", table_text(some))
    return folder / "archive.zip"


@pytest.mark.parametrize("make", [hdf5, odd_names, images_last, npy_folder, zipped_tables])
def test_a_set_in_any_wrapping_keeps_its_parts(tmp_path, make):
    parts = load_data(make(tmp_path)).parts
    assert parts.keys() == PARTS.keys()
    for part, some in PARTS.items():
        assert np.array_equal(parts[part].pixels, some.pixels)
        assert np.array_equal(parts[part].labels, some.labels)


@pytest.mark.parametrize("name", ["X_test.npy", "y_test.npy"])
def test_either_file_of_a_pair_opens_both(tmp_path, name):
    assert np.array_equal(load_data(npy_folder(tmp_path) / name).main.labels, TEST.labels)


@pytest.mark.parametrize("labels_first", [False, True])
def test_one_hot_columns_and_standardised_pixels(tmp_path, labels_first):
    blocks = [(TEST.pixels / 255 - 0.1307) / 0.3081, np.eye(10)[TEST.labels]]
    np.savetxt(tmp_path / "digits.data", np.hstack(blocks[:: -1 if labels_first else 1]), "%.4f")
    found = load_data(tmp_path / "digits.data").main
    assert np.array_equal(found.labels, TEST.labels)
    assert np.abs(found.pixels.astype(int) - TEST.pixels).max() <= 1


def test_two_arrays_that_could_be_the_labels_are_a_question(tmp_path):
    np.savez(tmp_path / "set.npz", a=TEST.pixels, b=TEST.labels, c=TEST.labels % 3)
    with pytest.raises(UserError, match="labels in b and c"):
        load_data(tmp_path / "set.npz")


def test_a_zip_writes_nothing_outside_and_is_named_in_messages(tmp_path):
    with zipfile.ZipFile(tmp_path / "set.zip", "w") as archive:
        archive.writestr(f"{'../' * 9}{tmp_path}/escaped.csv", "1")
        archive.writestr("digits.csv", table_text(TEST) + "\n1,2,3\n")
    with pytest.raises(UserError, match=r"set.zip: line \d+"):
        load_data(tmp_path / "set.zip")
    assert not (tmp_path / "escaped.csv").exists()


@pytest.mark.parametrize(("name", "count", "least"), [
    ("sklearn-digits.csv.gz", 1797, 0.945), ("rows-and-label.mat", 1797, 0.945),
    ("zip.test", 2000, 0.9), ("semeion.data", 1593, 0.966),
])  # fmt: skip
def test_public_sets(shared, name, count, least):
    tally = api.evaluate("handwriting", shared / "sets" / name)
    assert (tally.count, tally.accuracy >= least) == (count, True)


def test_a_git_lfs_pointer_is_named(shared):
    with pytest.raises(UserError, match="Git LFS pointer"):
        load_data(shared / "sets" / "lfs-pointer.csv")


def test_a_folder_of_tables_is_not_taken_for_weights(tmp_path):
    for name in ("ada.csv", "bob.csv"):
        np.savetxt(tmp_path / name, np.column_stack([TEST.labels, TEST.pixels]), "%d", ",")
    with pytest.raises(UserError, match="several tables"):
        load_data(tmp_path)
