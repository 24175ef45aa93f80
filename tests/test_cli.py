import json
import os
import sys
from pathlib import Path

import pytest
from made_files import drawings_text, table_text
from samples import picture_of, strokes_of

from nnapp.storage.networks.formats import load_model

APP = Path(__file__).parent.parent / "app.py"


def lines(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_the_classic_preset_reaches_95_percent_and_is_saved(nnapp):
    epochs = lines(nnapp("train", "--preset", "classic", "--json", "--out", "n.npz"))
    assert [epoch["epoch"] for epoch in epochs] == [*range(1, 31)]
    assert {"elapsed", "train_seconds", "train_cost", "validation_accuracy"} < epochs[0].keys()
    assert epochs[-1]["test_accuracy"] >= 0.95
    (scored,) = lines(nnapp("evaluate", "--model", "n.npz", "--json"))
    assert scored["accuracy"] == scored["correct"] / 10_000 == epochs[-1]["test_accuracy"]


def test_predict_reads_each_kind_of_file_and_carries_on_after_a_bad_one(nnapp, tmp_path, little):
    (tmp_path / "d.jsonl").write_text(drawings_text(["7", "2027"]) + '{"strokes": []}')
    (tmp_path / "rows.csv").write_text(",".join(map(str, little.test.pixels[1])))
    picture_of(strokes_of("58")).save(tmp_path / "p.png")
    result = nnapp("predict", "d.jsonl", "missing.png", "p.png", "rows.csv", "--json")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    assert [reading["text"] for reading in found] == ["7", "2027", None, "58", "2"]
    assert [len(digit["outputs"]) for digit in found[3]["digits"]] == [10, 10]
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "missing.png" in result.stderr


def test_convert_and_train_further_on_ones_own_data(nnapp, tmp_path, little):
    (tmp_path / "set.csv").write_text(table_text(little.validation))
    assert nnapp("convert", "classic", "n.mat").returncode == 0
    result = nnapp("train", "--model", "n.mat", "--data", "set.csv", "--epochs", 1, "--json")
    assert lines(result)[0]["test_accuracy"] > 0.85
    assert "set aside 50 for validation and 50 for testing" in result.stderr


def test_no_hidden_layer(nnapp, tmp_path):
    lines(
        nnapp("train", "--hidden", "--epochs", 1, "--train-size", 100, "--json", "--out", "n.npz")
    )
    assert load_model(tmp_path / "n.npz").network.shape == "784-10"


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("train --learning-rate 0", "--learning-rate"), ("train --hidden 9000 9000", "--hidden"),
        ("train --out nowhere/n.npz", "n.npz: cannot be written"), ("train --out n.txt", "n.txt"),
        ("train --model classic --hidden 5", "--hidden"), ("evaluate --model fancy", "fancy"),
        ("train --l2 10000 --learning-rate 1000", "Lower the learning rate"),
    ],
)  # fmt: skip
def test_a_failure_is_one_line(nnapp, words, cause):
    result = nnapp(*words.split())
    assert (bool(result.returncode), result.stdout, result.stderr.count("\n")) == (True, "", 1)
    assert cause in result.stderr


def test_commands_never_import_qt_and_help_not_even_numpy(nnapp):
    env = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}
    imported = nnapp("evaluate", "--model", "classic", env=env).stderr
    assert ("numpy" in imported, "PySide6" in imported) == (True, False)
    assert "numpy" not in nnapp("--help", env=env).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_what_to_do(nnapp):
    env = {k: v for k, v in os.environ.items() if "DISPLAY" not in k and k != "QT_QPA_PLATFORM"}
    result = nnapp(env=env)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "no display" in result.stderr


def test_a_missing_system_library_is_named(nnapp, tmp_path):
    (tmp_path / "PySide6.py").write_text(
        'raise ImportError("libEGL.so.1: cannot open shared object")'
    )
    result = nnapp(env={**os.environ, "PYTHONPATH": str(tmp_path)})
    assert (result.returncode, "sudo apt install libegl1" in result.stderr) == (1, True)
