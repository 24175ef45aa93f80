import json

import numpy as np
import pytest
from scipy.io import loadmat

from nnapp.errors import UserError
from nnapp.experiments.evaluating import evaluate
from nnapp.network.network import Network
from nnapp.storage.networks.formats import built_in, load_model, open_model, save_model
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import mnist, resource
from nnapp.training.building import new_network
from nnapp.training.settings import Settings


def inputs_for(network):
    return mnist().test[:1000].at_side(network.side).pixels / np.float32(255)


def test_the_built_in_networks(handwriting):
    assert evaluate(built_in("handwriting")).accuracy >= 0.994
    assert {layer.activation for layer in handwriting.layers} == {"sigmoid"}
    assert resource("networks", "handwriting.npz").stat().st_size <= 5_000_000
    assert (
        evaluate(built_in("classic")).accuracy
        == load_model("classic").curve[-1].test_accuracy
        >= 0.95
    )


@pytest.mark.parametrize("suffix", [".npz", ".json", ".MAT"])
@pytest.mark.parametrize(("hidden", "side"), [((), 28), ((25,), 20), ((12, 11), 28)])
def test_a_round_trip_keeps_the_outputs(tmp_path, suffix, hidden, side):
    network, path = new_network(Settings(hidden=hidden, image_size=side)), tmp_path / f"é{suffix}"
    save_model(Model("", network), path)
    inputs = inputs_for(network)
    assert np.abs(load_model(path).network.outputs(inputs) - network.outputs(inputs)).max() < 1e-5


def test_our_own_format_keeps_settings_curve_and_threshold(tmp_path):
    model = load_model("handwriting")
    save_model(model, tmp_path / "copy.npz")
    copy = load_model(tmp_path / "copy.npz")
    assert (copy.settings, copy.curve) == (model.settings, model.curve)
    assert copy.network.threshold == model.network.threshold > 0


@pytest.mark.parametrize("functions", [None, ("relu", "softmax"), ("tanh", "sigmoid")])
def test_onnxruntime_agrees(tmp_path, handwriting, functions):
    network = handwriting
    if functions:
        network = new_network(Settings(activation=functions[0], output=functions[1]))
    save_model(Model("", network), tmp_path / "n.onnx")
    inputs = inputs_for(network)
    (outputs,) = (
        pytest.importorskip("onnxruntime")
        .InferenceSession(tmp_path / "n.onnx")
        .run(None, {"pixels": inputs})
    )
    assert np.abs(outputs - network.outputs(inputs)).max() < 1e-5


def test_mat_files_follow_the_course_conventions(tmp_path, classic):
    save_model(Model("", classic), tmp_path / "n.mat")
    thetas, digits = loadmat(tmp_path / "n.mat"), mnist().test[:300]
    a = np.array([digits.image(n).ravel(order="F") for n in range(300)])
    for name in ("Theta1", "Theta2"):
        a = 1 / (1 + np.exp(-np.insert(a, 0, 1, axis=1) @ thetas[name].T))
    assert ((a.argmax(axis=1) + 1) % 10 == digits.labels).mean() > 0.9

    text = "# Created by Octave\n"
    for name in ("Theta1", "Theta2"):
        rows, columns = thetas[name].shape
        text += f"# name: {name}\n# type: matrix\n# rows: {rows}\n# columns: {columns}\n"
        text += "".join(f" {' '.join(map(str, row))}\n" for row in thetas[name]) + "\n\n"
    (tmp_path / "text.mat").write_text(text)
    assert (load_model(tmp_path / "text.mat").network.thetas[0] == classic.thetas[0]).all()


@pytest.mark.parametrize("name", ["n.json", "n.mat"])
def test_a_format_that_cannot_hold_a_network_refuses(tmp_path, classic, name):
    with pytest.raises(UserError, match="sigmoid neurons, and the network uses relu"):
        save_model(Model("", Network.dense(classic.thetas, "relu")), tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_built_in_networks_are_never_overwritten():
    with pytest.raises(UserError, match="never overwritten"):
        save_model(load_model("classic"), resource("networks", "classic.npz"))


def test_a_network2_file_that_counts_down_the_columns_is_understood(tmp_path, classic):
    turned = classic.copy()
    turned.weights[0][:] = turned.weights[0].reshape(30, 28, 28).transpose(0, 2, 1).reshape(30, -1)
    arrays = {name: [a.tolist() for a in getattr(turned, name)] for name in ("weights", "biases")}
    (tmp_path / "turned.json").write_text(json.dumps(arrays))
    assert "pixels by columns" in open_model(tmp_path / "turned.json")[1]


def test_a_mat_file_that_would_crash_scipy_is_refused(tmp_path, classic):
    save_model(Model("", classic), tmp_path / "n.mat")
    content = bytearray((tmp_path / "n.mat").read_bytes())
    content[content.index(b"Theta1") + 8] = 200  # the type of its numbers
    (tmp_path / "n.mat").write_bytes(content)
    with pytest.raises(UserError, match="is damaged"):
        load_model(tmp_path / "n.mat")


def test_a_newer_version_is_refused_by_name(tmp_path):
    np.savez(
        tmp_path / "later.npz", header=np.frombuffer(json.dumps({"version": 3}).encode(), "u1")
    )
    with pytest.raises(UserError, match=r"later\.npz: was saved by a newer Digit Lab"):
        load_model(tmp_path / "later.npz")


def test_a_pickle_inside_an_npz_is_not_loaded(tmp_path):
    np.savez(tmp_path / "objects.npz", header=np.array([{"a": 1}], object))
    with pytest.raises(UserError, match="is a pickle and"):
        load_model(tmp_path / "objects.npz")


@pytest.mark.parametrize(
    ("name", "least", "most"),
    [("nielsen_network2.json", 9081, 9081), ("ex3weights.mat", 9262, 9344),
     ("octave_text_weights.mat", 9100, 9400)],
)  # fmt: skip
def test_other_peoples_networks(shared, name, least, most):
    assert least <= evaluate(load_model(shared / "files" / name)).correct <= most


@pytest.mark.parametrize("pooling", ["max", "average", "stride", "none"])
def test_convolutions_survive_saving_and_onnx(tmp_path, little, pooling):
    from onnx.reference import ReferenceEvaluator

    settings = Settings(filters=(3, 2), filter_size=4, pooling=pooling, padding="same",
                        activation="leaky-relu", output="softmax", image_size=10)  # fmt: skip
    network = new_network(settings, ("cat", "dog"))
    pixels = little.test[:2].at_side(10).pixels / np.float32(255)
    for name in ("n.npz", "n.onnx"):
        save_model(Model("", network, settings), tmp_path / name)
    opened = load_model(tmp_path / "n.npz").network
    assert opened.classes == ("cat", "dog")
    assert (opened.outputs(pixels) == network.outputs(pixels)).all()
    (outputs,) = ReferenceEvaluator(str(tmp_path / "n.onnx")).run(None, {"pixels": pixels})
    np.testing.assert_allclose(outputs, network.outputs(pixels), atol=1e-5)
    with pytest.raises(UserError, match="convolution"):
        save_model(Model("", network), tmp_path / "n.json")


def test_a_mat_file_with_other_variables_is_not_saved_over(tmp_path, classic):
    from scipy.io import savemat

    savemat(tmp_path / "n.mat", {"Theta1": np.ones((10, 17)), "results": np.eye(3)})
    with pytest.raises(UserError, match="also holds results"):
        save_model(Model("", classic), tmp_path / "n.mat")


@pytest.mark.parametrize(
    "said", [{"config": {"activation": "ReLU"}}, {"layers": [{"activation": "relu"}]}]
)
def test_an_activation_is_found_wherever_a_json_file_states_it(tmp_path, classic, said):
    save_model(Model("", classic), tmp_path / "n.json")
    (tmp_path / "n.json").write_text(
        json.dumps(json.loads((tmp_path / "n.json").read_text()) | said)
    )
    assert load_model(tmp_path / "n.json").network.layers[0].activation == "relu"
