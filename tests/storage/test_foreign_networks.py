import json
import os
import pickle
import subprocess
import sys
import zipfile
from dataclasses import replace
from functools import partial

import h5py
import numpy as np
import onnx
import pytest
from made_files import FOREIGN
from numpy.lib.stride_tricks import sliding_window_view

from nnapp import api
from nnapp.errors import UserError
from nnapp.storage.networks.foreign.assembling import assembled
from nnapp.storage.networks.foreign.found import Activate, Flatten, Pool, Scale, Weigh
from nnapp.storage.resources import mnist_part

PIXELS = mnist_part("test").pixels[:50] / 255
MADE = sorted(path.name for path in FOREIGN.iterdir() if path.suffix not in (".npz", ".data"))
# fmt: off
LEARNERS = {
    "keras-dense.h5": 97.14, "keras-cnn.h5": 99.40, "keras-batchnorm.h5": 98.30,
    "keras-cnn-tanh.keras": 98.31, "keras-cnn.weights.h5": 96.60, "torch-dense.pth": 97.33,
    "torch-cnn.pth": 98.92, "torch-small.pth": 95.37, "zoo-cnn.onnx": 98.90,
    "tf2onnx-dense.onnx": 97.41, "dense.safetensors": 98.49, "numpy-relu.npz": 92.36,
    "numpy-sigmoid.npz": 96.81, "numpy-four-files": 93.75, "numpy-no-biases": 95.09,
    "theta-two-files": 91.3, "arrays.json": 87.81, "layer-list.json": 95.13,
}
# fmt: on


@pytest.mark.parametrize("name", LEARNERS)
def test_learners_networks_score_as_in_their_own_frameworks(shared, name):
    accuracy = api.evaluate(shared / "networks" / name).accuracy
    assert 100 * accuracy == pytest.approx(LEARNERS[name], abs=0.3)


@pytest.mark.parametrize(
    ("name", "advice"), [("torch-whole-model.pt", "state_dict"), ("numpy-objects.npz", "np.savez")]
)
def test_pickled_objects_are_refused_with_a_way_out(shared, name, advice):
    with pytest.raises(UserError, match=advice):
        api.load(shared / "networks" / name)


@pytest.mark.parametrize("name", MADE)
def test_outputs_are_those_of_pytorch_and_keras(name):
    theirs = np.load(FOREIGN / "outputs.npz")[name.split(".")[0]]
    assert api.load(FOREIGN / name).network.outputs(PIXELS) == pytest.approx(theirs, abs=1e-4)


@pytest.mark.parametrize("name", ["torch-padded.onnx", "torch-averaged.onnx", "keras-padded.keras"])
def test_a_foreign_network_is_handed_on_and_trained_further(tmp_path, name):
    model = api.load(FOREIGN / name)
    wanted = pytest.approx(model.network.outputs(PIXELS), abs=1e-5)
    for copy in ("copy.npz", "copy.onnx"):
        api.save(model, tmp_path / copy)
        assert api.load(tmp_path / copy).network.outputs(PIXELS) == wanted
    session = pytest.importorskip("onnxruntime").InferenceSession(tmp_path / "copy.onnx")
    assert session.run(None, {"pixels": PIXELS.astype(np.float32)})[0] == wanted
    before, after = api.train(model=model, epochs=1, train_size=1000).curve
    assert after.test_accuracy > before.test_accuracy - 0.01


@pytest.mark.parametrize("source", ["handwriting", "convolution", FOREIGN / "torch-padded.onnx",
                                    FOREIGN / "keras-averaged.keras"])  # fmt: skip
def test_an_exported_script_needs_only_numpy(nnapp, tmp_path, source):
    assert nnapp("convert", source, "net.py").returncode == 0
    np.save(tmp_path / "rows.npy", PIXELS)
    np.savetxt(tmp_path / "seven.txt", 255 * PIXELS[0].reshape(28, 28))
    alone = "import sys; sys.modules.update(dict.fromkeys(['nnapp', 'scipy', 'PIL'])); "
    use = "import net, numpy; numpy.save('out', [net.outputs(x) for x in numpy.load('rows.npy')])"
    subprocess.run([sys.executable, "-c", alone + use], cwd=tmp_path, check=True)
    ours = api.load(source).network.outputs(PIXELS)
    assert np.load(tmp_path / "out.npy") == pytest.approx(ours, abs=1e-5)
    assert (
        subprocess.check_output([sys.executable, "net.py", "seven.txt"], cwd=tmp_path).strip()
        == b"7"
    )


def test_a_script_that_was_changed_is_not_saved_over(tmp_path):
    for _ in range(2):
        api.save("classic", tmp_path / "net.py")
    (tmp_path / "net.py").write_text((tmp_path / "net.py").read_text() + "# mine")
    with pytest.raises(UserError, match="never saved over"):
        api.save("classic", tmp_path / "net.py")


def arrays_of(classic, scale=1.0):
    (first, last), (b1, b2) = classic.weights, classic.biases
    return {"out_b": b2[:, None], "out": last.T, "hidden": first.T / scale, "hidden_b": b1[None]}


@pytest.mark.parametrize("form", ["npz", "npy", "txt", "csv", "json", "zip"])
def test_arrays_under_any_names_and_in_any_order(tmp_path, classic, form):
    arrays, path = (
        arrays_of(classic, 255) | {"losses": np.linspace(1, 0, 30)},
        tmp_path / f"n.{form}",
    )
    if form in ("npz", "zip"):  # an .npz is a zip of .npy files
        with path.open("wb") as file:
            np.savez(file, **arrays)
    elif form == "json":
        path.write_text(json.dumps({"net": {name: a.tolist() for name, a in arrays.items()}}))
    else:
        (path := tmp_path / "folder").mkdir()
        (path / "README.txt").write_text("My first network")
        for name, array in arrays.items():
            save = np.save if form == "npy" else partial(np.savetxt, delimiter=" ,"[form == "csv"])
            save(path / f"{name}.{form}", array)
    model = api.load(path)
    assert model.network.outputs(PIXELS) == pytest.approx(classic.outputs(PIXELS), abs=1e-4)
    assert "sigmoid, sigmoid outputs, pixels from 0 to 255" in model.guesses.verdict


def test_flags_overrule_guesses_but_never_the_file(nnapp, tmp_path, classic):
    np.savez(tmp_path / "n.npz", **arrays_of(classic))
    found = nnapp("evaluate", "--model", "n.npz", "--json")
    assert json.loads(found.stdout) == json.loads(
        nnapp("evaluate", "--model", "classic", "--json").stdout
    )
    assert 0 < json.loads(found.stdout)["cost"] < 0.1
    told = nnapp("evaluate", "--model", "n.npz", "--transposed", "yes", "--json")
    assert json.loads(told.stdout)["accuracy"] < 0.4
    assert "near chance" in told.stderr
    trained = nnapp(
        "train", "--model", "n.npz", "--activation", "tanh", "--stop-after", 0, "--out", "t.npz"
    )
    assert api.load(tmp_path / "t.npz").network.layers[0].activation == "tanh", trained.stderr
    stated = nnapp("evaluate", "--model", FOREIGN / "keras-strided.h5", "--activation", "tanh")
    assert (stated.returncode, "leaves no choice of activation" in stated.stderr) == (1, True)


def test_an_untrained_network_is_called_one(tmp_path):
    rng = np.random.default_rng(0)
    np.savez(tmp_path / "n.npz", rng.normal(size=(784, 20)), rng.normal(size=(20, 10)))
    assert "near chance" in api.load(tmp_path / "n.npz").guesses.verdict


@pytest.mark.parametrize(("old", "new", "named"), [
    ('"tanh"', '"gelu"', "gelu"), ("AveragePooling2D", "LayerNormalization", "LayerNormalization"),
])  # fmt: skip
def test_what_we_lack_is_refused_by_name(tmp_path, old, new, named):
    with (
        zipfile.ZipFile(FOREIGN / "keras-averaged.keras") as source,
        zipfile.ZipFile(tmp_path / "n.keras", "w") as copy,
    ):
        copy.writestr("config.json", source.read("config.json").decode().replace(old, new))
        copy.writestr("model.weights.h5", source.read("model.weights.h5"))
    with pytest.raises(UserError, match=named):
        api.load(tmp_path / "n.keras")


def test_a_skip_connection_is_not_run_as_a_chain(tmp_path):
    model = onnx.load(FOREIGN / "torch-strided.onnx")
    first, second = model.graph.node[:2]
    second.CopyFrom(onnx.helper.make_node("Add", [first.output[0]] * 2, second.output))
    onnx.save(model, tmp_path / "n.onnx")
    with pytest.raises(UserError, match="a branch"):
        api.load(tmp_path / "n.onnx")


@pytest.mark.parametrize("seed", range(20))
def test_scalings_anywhere_are_folded_in_exactly(seed):
    """Against the same steps, each done by itself."""
    rng = np.random.default_rng(seed)
    x = rng.random((3, 1, 8, 8))
    a, steps = x, []
    for kind in [
        "convolution",
        *rng.choice(["scale", "scale", "tanh", "convolution"], 4),
        "pool",
        "scale",
        "tanh",
    ][seed % 2 :]:
        maps = a.shape[1]
        if kind == "scale":
            steps.append(Scale(*rng.normal(size=(2, maps))))
            a = a * steps[-1].times[:, None, None] + steps[-1].plus[:, None, None]
        elif kind == "convolution":
            steps.append(Weigh(rng.normal(size=(2, maps, 2, 2)) / 2, rng.normal(size=2), pads=None))
            windows = sliding_window_view(
                np.pad(a, [(0, 0), (0, 0), (0, 1), (0, 1)]), (2, 2), (2, 3)
            )
            a = (
                np.einsum("nmyxij,fmij->nfyx", windows, steps[-1].weights)
                + steps[-1].biases[:, None, None]
            )
        elif kind == "pool":
            steps.append(Pool("max", 2, 2))
            a = a.reshape(3, maps, 4, 2, 4, 2).max(axis=(3, 5))
        else:
            steps.append(Activate("tanh"))
            a = np.tanh(a)
    last = rng.normal(size=(10, a[0].size))
    network = assembled([*steps, Flatten(maps_last=True), Weigh(last)], 8)
    wanted = a.transpose(0, 2, 3, 1).reshape(3, -1) @ last.T
    assert network.outputs(x.reshape(3, -1)) == pytest.approx(wanted, abs=1e-3)


class _Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


@pytest.mark.parametrize("protocol", [0, 2, 5])
def test_a_pickle_that_would_make_a_file_makes_none(tmp_path, protocol):
    content = pickle.dumps({"weight": _Trap(tmp_path / "made")}, protocol)
    (tmp_path / "old.pth").write_bytes(content)
    with zipfile.ZipFile(tmp_path / "new.pth", "w") as archive:
        archive.writestr("new/data.pkl", content)
    for name in ("old.pth", "new.pth"):
        with pytest.raises(UserError, match=r"mkdir.*never run.*state_dict"):
            api.load(tmp_path / name)
    assert not (tmp_path / "made").exists()


def test_nothing_is_read_from_elsewhere(tmp_path):
    (tmp_path / "inner").mkdir()
    np.ones(7840, np.float32).tofile(tmp_path / "private")
    with h5py.File(tmp_path / "inner/linked.h5", "w") as file:
        file["weights"] = h5py.ExternalLink(str(FOREIGN / "keras-averaged.weights.h5"), "/")
    with h5py.File(tmp_path / "inner/outside.h5", "w") as file:
        file.create_dataset("w", (10, 784), "f4", external=[(str(tmp_path / "private"), 0, 31360)])
    model = onnx.load(FOREIGN / "torch-padded.onnx", load_external_data=False)
    for entry in (e for tensor in model.graph.initializer for e in tensor.external_data):
        entry.value = "../private" if entry.key == "location" else entry.value
    (tmp_path / "inner/n.onnx").write_bytes(model.SerializeToString())
    for name, why in {
        "linked.h5": "no weights",
        "outside.h5": "another file",
        "n.onnx": "not beside",
    }.items():
        with pytest.raises(UserError, match=why):
            api.load(tmp_path / "inner" / name)


def test_a_vast_array_is_refused_before_it_is_read(tmp_path):
    with h5py.File(tmp_path / "n.h5", "w") as file:
        file.create_dataset("first", (1_000_000, 784), "f4", chunks=True)
        file.create_dataset("last", (1_000_000, 1000), "f4", chunks=True)
    with pytest.raises(UserError, match="the limit is 170 MB"):
        api.load(tmp_path / "n.h5")


def test_a_handed_in_file_names_no_folder(tmp_path):
    digits = mnist_part("train")[:300]
    np.savez(tmp_path / "set.npz", x=digits.pixels, y=digits.labels)
    model = api.train(data=tmp_path / "set.npz", epochs=1)
    api.save(model, tmp_path / "n.npz")
    assert api.load(tmp_path / "n.npz").recipe == replace(model.recipe, data="set.npz")


def test_a_text_heap_that_would_hang_hdf5_is_refused(nnapp, tmp_path):
    content = bytearray((FOREIGN / "keras-strided.h5").read_bytes())
    first = content.index(b"GCOL") + 16
    content[first : first + 16] = bytes(16)
    (tmp_path / "n.h5").write_bytes(content)
    assert "is damaged" in nnapp("evaluate", "--model", "n.h5").stderr
