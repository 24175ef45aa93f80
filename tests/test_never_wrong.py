"""Through the command line and `nnapp.api`: one step off the main path is still right."""

import json
import os
import signal
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from made_files import drawings_text, table_text
from PIL import Image, PngImagePlugin
from samples import picture_of, strokes_of
from scipy.io import loadmat, savemat

from nnapp import api

ROOT = Path(__file__).parent.parent
with np.load(ROOT / "resources" / "mnist.npz") as _arrays:
    IMAGES, LABELS = _arrays["x_train"][50_000:], _arrays["y_train"][50_000:]
posix = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and devices")


def lines(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def save_picture(path, digit, height=60, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    picture_of(strokes_of(digit), height).save(path, **options)


def test_training_further_is_scored_on_the_same_unlearnt_digits(nnapp, tmp_path, little):
    (tmp_path / "set.csv").write_text(table_text(little.train))
    train = ("train", "--data", "set.csv", "--json")
    first = lines(nnapp(*train, "--seed", 7, "--out", "s.npz"))[-1]["test_accuracy"]
    more = (*train, "--model", "s.npz", "--epochs", 1, "--seed", 2, "--learning-rate", 0.0001)
    assert lines(nnapp(*more))[0]["test_accuracy"] == first
    (tmp_path / "set.csv").write_text(table_text(little.validation[:10] + little.train))
    result = nnapp(*more)
    assert lines(result)[0]["test_accuracy"] == first
    assert "set.csv has changed since this network learnt from it: 10 digits" in result.stderr
    assert "has learnt 1,600" in nnapp("evaluate", "--model", "s.npz", "--data", "set.csv").stderr


def test_training_further_starts_from_the_settings_in_the_file(nnapp, tmp_path):
    relu = ("--activation", "relu", "--learning-rate", 0.1)
    before = lines(nnapp("train", *relu, "--epochs", 2, "--out", "r.npz", "--json"))[-1]
    more = ("train", "--epochs", 1, "--json", "--model")
    assert lines(nnapp(*more, "r.npz"))[0]["test_accuracy"] > before["test_accuracy"]

    network = api.load(tmp_path / "r.npz").network
    weights, biases = ([a.tolist() for a in arrays] for arrays in (network.weights, network.biases))
    foreign = {"weights": weights, "biases": biases, "activation": "ReLU"}
    (tmp_path / "r.json").write_text(json.dumps(foreign))
    assert api.evaluate(api.load(tmp_path / "r.json")).accuracy == before["test_accuracy"]
    result = nnapp(*more, "r.json")
    assert lines(result)[0]["test_accuracy"] > before["test_accuracy"] - 0.005
    assert "chose the learning rate" in result.stderr


def test_a_further_stage_gets_a_fresh_shuffle(monkeypatch):
    orders, make = [], np.random.default_rng

    class Watched(np.random.Generator):
        def permutation(self, count):
            orders.append(tuple(order := super().permutation(count)))
            return order

    monkeypatch.setattr(np.random, "default_rng", lambda seed: Watched(make(seed).bit_generator))
    model = None
    for _ in range(3):
        model = api.train(model=model, epochs=1, train_size=50)
    assert len(set(orders)) == len(orders) == 3


def test_a_schedule_moves_within_a_small_epoch():
    small = {"train_size": 400, "epochs": 1, "distortion": 0.01, "schedule": "one-cycle"}
    assert api.train(cost="cross-entropy", learning_rate=1, **small).curve[-1].test_accuracy > 0.5


@posix
@pytest.mark.parametrize("way", ["SIGINT", "SIGTERM", "SIGHUP", "pipe"])
def test_an_interrupted_run_is_saved_and_replaces_nothing(tmp_path, way):
    api.save(api.load("classic"), tmp_path / "n.npz")
    taken = [tmp_path / "n.npz", *(tmp_path / f"n-epoch-{n}.npz" for n in range(1, 40))]
    earlier = taken[0].read_bytes()
    for path in taken:
        path.write_bytes(earlier)
    with subprocess.Popen(
        [sys.executable, ROOT / "app.py", "train", "--epochs", "1000", "--out", "n.npz"], cwd=tmp_path,
        stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True,
        preexec_fn=lambda: [signal.signal(n, signal.SIG_DFL) for n in (signal.SIGINT, signal.SIGHUP)],
    ) as process:  # fmt: skip
        process.stdout.readline()
        process.stdout.close() if way == "pipe" else process.send_signal(getattr(signal, way))
        assert "Traceback" not in process.stderr.read()
    assert process.returncode == (1 if way == "pipe" else 128 + getattr(signal, way))
    assert all(path.read_bytes() == earlier for path in taken)
    (saved,) = set(tmp_path.glob("*.npz")) - set(taken)
    assert api.load(saved).curve[-1].test_accuracy > 0.9


@pytest.mark.parametrize("name", ["package.json", "notes.npz", "results.mat", "notes.onnx"])
def test_a_file_that_is_no_network_is_never_replaced(nnapp, tmp_path, name):
    (tmp_path / name).write_text('{"name": "mine"}')
    result = nnapp("convert", "classic", name)
    assert (result.returncode, (tmp_path / name).read_text()) == (1, '{"name": "mine"}')
    (tmp_path / name).unlink()
    for _ in range(2):
        api.save(api.load("classic"), tmp_path / name)


@posix
def test_what_a_killed_save_left_is_tidied_away_but_not_a_live_one(tmp_path):
    with subprocess.Popen([sys.executable, "-c", ""]) as ended:
        pass
    dead, live = (tmp_path / f".{pid}-{'a' * 32}.part" for pid in (ended.pid, os.getpid()))
    for path in (dead, live, tmp_path / ".download.part"):
        path.touch()
    api.save(api.load("classic"), tmp_path / "n.npz")
    assert {path.name for path in tmp_path.glob(".*")} == {live.name, ".download.part"}


@pytest.mark.parametrize(
    ("places", "scored"),
    [
        (["train/3", "valid/3", "Train/8"], 3), (["train/3", "test_set/3", "test_set/8"], 2),
        (["3/ann", "3/bob", "8"], 3), (["ann/3", "bob/3", "bob/8"], 3),
        (["download/digits/3", "download/digits/8"], 2), (["trainingSet/trainingSet/3", "testSet"], 1),
    ],
    ids=str,
)  # fmt: skip
def test_every_picture_in_a_folder_is_found(nnapp, tmp_path, places, scored):
    for place in places:
        save_picture(tmp_path / "set" / place / "a.png", "8" if "8" in place else "3")
    assert len(lines(nnapp("predict", "set", "--json"))) == len(places)
    tally = api.evaluate(api.load(), tmp_path / "set")
    assert (tally.count, tally.correct) == (scored, scored)


def test_what_a_folder_cannot_use_is_counted(nnapp, tmp_path):
    for path in ("3/a.png", "3/c.png", "loose.png"):
        save_picture(tmp_path / "set" / path, "3")
    (tmp_path / "set" / "3" / "b.png").touch()
    (tmp_path / "set" / "more.jsonl").write_text(drawings_text("7"))
    (tmp_path / "set" / "scan.pdf").write_text("%PDF")
    result = nnapp("predict", "set")
    assert (result.stdout.count("\n"), result.returncode) == (4, 1)
    assert "b.png: is empty" in result.stderr
    result = nnapp("evaluate", "--data", "set", "--json")
    assert lines(result)[0]["count"] == 3
    for words in ("1 file that cannot be read", "1 with no label", "scan.pdf"):
        assert words in result.stderr


def test_pictures_as_scanners_cameras_and_editors_leave_them(nnapp, tmp_path):
    first, *rest = (picture_of(strokes_of(digit)) for digit in "358")
    first.save(tmp_path / "pages.tiff", save_all=True, append_images=rest)
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", "x" * 3_000_000, zip=True)
    odd = {
        "sample_idx3.png": {}, "scan.pt.png": {}, "long.png": {"pnginfo": text},
        "exif.png": {"exif": b"Exif\0\0nonsense"}, "exif.webp": {"exif": b"nonsense"},
    }  # fmt: skip
    for name, options in odd.items():
        save_picture(tmp_path / name, "7", **options)
    photo = Image.new("L", (12_000, 9_000), 255)
    photo.paste(picture_of(strokes_of("7"), 1500).convert("L"), (4000, 3000))
    photo.save(tmp_path / "108.jpg")
    found = lines(nnapp("predict", "pages.tiff", *odd, "108.jpg", "--json"))
    assert "".join(reading["text"] for reading in found) == "358777777"
    assert api.read_picture(api.load(), tmp_path / "pages.tiff").text == "3\n5\n8"


@pytest.mark.parametrize(
    ("name", "is_label"), [("fold", False), ("writer", False), ("Ziffer", True)]
)
def test_a_lone_column_is_the_label_only_if_it_names_the_digits(tmp_path, name, is_label):
    column = LABELS[:60] if is_label else np.arange(60) % (5 if name == "fold" else 30)
    header = ",".join([name, *(f"pixel{n}" for n in range(784))])
    rows = np.column_stack([column, IMAGES[:60].reshape(60, -1)])
    np.savetxt(tmp_path / "set.csv", rows, "%d", ",", header=header, comments="")
    if is_label:
        assert api.evaluate(api.load(), tmp_path / "set.csv").accuracy > 0.95
    else:
        with pytest.raises(api.UserError, match=f"has no labels.*'{name}'"):
            api.evaluate(api.load(), tmp_path / "set.csv")


def test_a_mat_file_may_hold_other_things_too(tmp_path):
    model = api.load("classic")
    api.save(model, tmp_path / "n.mat")
    thetas = {k: v for k, v in loadmat(tmp_path / "n.mat").items() if k.startswith("Theta")}
    savemat(tmp_path / "all.mat", {"z": 1j, "title": "mine", **thetas, "s": {"a": [1, 2]}})
    # MATLAB's string objects are of class 17, and have no shape.
    opaque = struct.pack("<IIIIHH4sHH4s", 6, 8, 17, 0, 1, 4, b"name", 1, 4, b"MCOS")
    opaque += struct.pack("<II8sII", 1, 6, b"string", 14, 0)
    with (tmp_path / "all.mat").open("ab") as file:
        file.write(struct.pack("<II", 14, len(opaque)) + opaque)
    text = "# name: I\n# type: diagonal matrix\n# rows: 2\n# columns: 2\n1\n1\n\n"
    text += "# name: c\n# type: complex matrix\n# rows: 1\n# columns: 2\n (1,2) (3,4)\n\n"
    for name, theta in thetas.items():
        text += f"# name: {name}\n# type: matrix\n# rows: {len(theta)}\n# columns: {len(theta.T)}\n"
        text += "".join(f" {' '.join(map(str, row))}\n" for row in theta)
    (tmp_path / "text.mat").write_text(text)
    for name in ("all.mat", "text.mat"):
        assert (api.load(tmp_path / name).network.weights[0] == model.network.weights[0]).all()


def test_a_json_activation_that_we_lack_is_refused_by_name(tmp_path):
    api.save(api.load("classic"), tmp_path / "n.json")
    network = json.loads((tmp_path / "n.json").read_text())
    (tmp_path / "n.json").write_text(json.dumps(network | {"activations": ["gelu", "sigmoid"]}))
    with pytest.raises(api.UserError, match="gelu"):
        api.load(tmp_path / "n.json")


FORMS = {
    "swapped rows and columns": lambda x, y: (x.transpose(0, 2, 1), y),
    "swapped dark and light": lambda x, y: (255 - x, y),
    "took 1 from each label": lambda x, y: (x, y + 1),
    "took the label 10 for 0": lambda x, y: (x, np.where(y, y, 10)),
    "flipped the images upright": lambda x, y: (x[:, ::-1], y),
    "gave each digit MNIST's margin": lambda x, y: (x[:, 4:24, 4:24], y),
    "light, swapped rows and columns and took 1": lambda x, y: (200 - x.swapaxes(1, 2) // 2, y + 1),
}


@pytest.mark.parametrize("words", FORMS)
def test_digits_in_other_conventions_train_a_network_that_reads_ours(tmp_path, caplog, words):
    x, y = FORMS[words](IMAGES[:4000], LABELS[:4000])
    np.savez(tmp_path / "set.npz", x=x, y=y)
    assert api.evaluate(api.train(data=tmp_path / "set.npz", epochs=5)).accuracy > 0.85
    assert words in caplog.text


def test_as_stored_switches_the_correction_off(nnapp, tmp_path):
    savemat(tmp_path / "set.mat", {"X": IMAGES[:300].reshape(300, -1), "y": LABELS[:300]})
    words = ("evaluate", "--model", "classic", "--data", "set.mat", "--json")
    corrected, stored = nnapp(*words), nnapp(*words, "--as-stored")
    assert lines(corrected)[0]["accuracy"] > 0.9 > 0.4 > lines(stored)[0]["accuracy"]
    assert (corrected.stderr.count("\n"), "To match" in stored.stderr) == (1, False)


def test_plain_digits_and_sets_that_are_not_digits_stay_as_they_are(tmp_path, caplog):
    rng, kinds = np.random.default_rng(0), np.arange(200) % 2
    bars = np.zeros((200, 28, 28), np.uint8)
    bars[kinds == 1, 13:16, 4:24], bars[kinds == 0, 9:19, 9:19] = 255, 255
    noise = rng.integers(256, size=(200, 28, 28))
    for x, y in ((IMAGES[:200], LABELS[:200]), (bars, kinds), (noise, LABELS[:200])):
        np.savez(tmp_path / "set.npz", x=x, y=y)
        api.evaluate(api.load("classic"), tmp_path / "set.npz")
    assert "To match" not in caplog.text


@pytest.mark.parametrize("name", ["sklearn-digits.csv.gz", "rows-and-label.mat"])
def test_other_peoples_digits_with_no_margin(shared, name):
    assert api.evaluate(api.load(), shared / "sets" / name).accuracy >= 0.94


@pytest.mark.parametrize(
    ("words", "advice"), [("--l2 5000", "lower L2"), ("--hidden 1", "use more")]
)
def test_the_command_line_gives_the_diagnosis(nnapp, words, advice):
    assert advice in nnapp("train", "--epochs", 3, *words.split()).stderr


@posix
@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
def test_nowhere_to_print_is_one_line(redirection):
    command = f'"$0" "$1" evaluate --model classic {redirection}'
    result = subprocess.run(["sh", "-c", command, sys.executable, ROOT / "app.py"],
                            capture_output=True, text=True, check=False)  # fmt: skip
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "standard output" in result.stderr


def test_python_callers_get_plain_errors_and_may_use_numpy_numbers(tmp_path):
    for strokes in ([[(0, 0), (np.nan, 1)]], [(0, 0), (1, 1)], 7):
        with pytest.raises(api.UserError, match="The drawing"):
            api.read_strokes(api.load("classic"), strokes)
    with pytest.raises(api.UserError, match=r"no setting called 'epoch'\. Did you mean epochs"):
        api.train(epoch=1)
    model = api.train(epochs=np.int64(1), hidden=np.array([5]), l2=np.float32(1), train_size=99)
    api.save(model, tmp_path / "n.npz")
    assert api.load(tmp_path / "n.npz").settings.hidden == (5,)
