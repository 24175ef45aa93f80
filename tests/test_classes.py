"""Networks for letters, shapes and anything else."""

import json

import numpy as np
import pytest
from made_files import SHAPES, drawings_text, letters_table, shape_folder, table_text
from samples import picture_of, shape_strokes, strokes_of
from scipy.io import savemat

from nnapp import api
from nnapp.api import UserError
from nnapp.experiments.opening import as_pixel_set, open_data
from nnapp.storage.resources import mnist
from nnapp.training.classes import LabelError, classify

WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


def classes_in(path):
    return as_pixel_set(open_data(path)).main.classes


def test_a_folder_of_shapes_is_learnt_named_and_saved(nnapp, tmp_path):
    shape_folder(tmp_path / "shapes", 25)
    shape_folder(tmp_path / "new", 10, seed=1)
    trained = nnapp("train", "--data", "shapes", "--out", "s.npz")
    assert "3 classes: circle, square, triangle" in trained.stderr
    assert (
        json.loads(nnapp("evaluate", "--model", "s.npz", "--data", "new", "--json").stdout)[
            "accuracy"
        ]
        >= 0.9
    )
    (line,) = nnapp(
        "predict", "--model", "s.npz", "--json", "new/triangle/0.png"
    ).stdout.splitlines()
    assert json.loads(line)["text"] == "triangle"
    assert len(json.loads(line)["digits"][0]["outputs"]) == 3
    for name in ("s.npz", "s.json", "s.mat"):
        api.save(tmp_path / "s.npz", tmp_path / name)
        model, rng = api.load(tmp_path / name), np.random.default_rng(5)
        assert tuple(api.read_strokes(model, shape_strokes(s, rng)).text for s in SHAPES) == SHAPES
    for words in (["evaluate"], ["train", "--epochs", 1]):
        refused = nnapp(*words, "--model", "s.npz")
        assert (refused.returncode, refused.stdout) == (1, "")
        assert "not MNIST's digits" in refused.stderr


@pytest.mark.parametrize("look", [{"filled": True}, {"side": 28}, {"side": 28, "filled": True}])
def test_shapes_may_be_filled_or_small(tmp_path, look):
    model = api.train(data=shape_folder(tmp_path / "a", 25, **look))
    tally = api.evaluate(model, shape_folder(tmp_path / "b", 10, 1, **look))
    assert (tally.count, tally.accuracy >= 0.9) == (30, True)


def test_a_symbol_of_several_marks_is_read_as_one(tmp_path):
    rng, lines = np.random.default_rng(0), []

    def strokes(name):
        bar = {"=": [[(0, 0), (99, 0)], [(0, 40), (99, 40)]], "-": [[(0, 0), (99, 0)]],
               "÷": [[(0, 0), (99, 0)], [(50, -35)], [(50, 35)]],
               "||": [[(0, 0), (0, 99)], [(90, 0), (90, 99)]]}[name]  # fmt: skip
        return [(stroke + rng.normal(0, 2, np.shape(stroke))).tolist() for stroke in bar]

    names = ("-", "=", "||", "÷")
    lines = [json.dumps({"label": name, "strokes": strokes(name)}) for name in names * 15]
    (tmp_path / "signs.jsonl").write_text("\n".join(lines))
    model = api.train(data=tmp_path / "signs.jsonl")
    assert tuple(api.read_strokes(model, strokes(name)).text for name in names) == names


def test_26_classes_train_from_a_table(tmp_path):
    model = api.train(
        data=letters_table(tmp_path / "a.csv"),
        image_size=8,
        cost="cross-entropy",
        learning_rate=0.5,
    )
    assert "".join(model.network.classes) == "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
    assert model.curve[-1].test_accuracy > 0.9


@pytest.mark.parametrize("form", ["first", "last", "semicolons", "npz", "bytes"])
def test_words_as_labels_give_the_same_set_in_any_form(tmp_path, form):
    digits, path = mnist().validation[:40], tmp_path / "a.csv"
    words = [WORDS[n] for n in digits.labels]
    rows = [[word, *map(str, row)] for word, row in zip(words, digits.pixels, strict=True)]
    if form in ("npz", "bytes"):
        np.savez(
            path := tmp_path / "a.npz",
            x=digits.images,
            y=np.array(words, "U" if form == "npz" else "S"),
        )
    elif form == "semicolons":
        rows[3][0] = f'" {rows[3][0].upper()}"'
        path.write_text("My words\n\n" + "\r\n".join(map(";".join, rows)))
    else:
        path.write_text("\n".join(",".join(r if form == "first" else [*r[1:], r[0]]) for r in rows))
    found = open_data(path).main
    assert [found.name(row).lower() for row in range(40)] == words
    assert (found.pixels == digits.pixels).all()


@pytest.mark.parametrize("stray", ["seven", "l", "3.5", "-1", "", "nan", "77"])
def test_a_stray_label_among_digits_is_refused_by_its_line(tmp_path, stray):
    lines = table_text(mnist().validation[:60]).splitlines()
    lines[41] = stray + lines[41][1:]
    (tmp_path / "a.csv").write_text("\n".join(lines))
    with pytest.raises(UserError, match=r"a\.csv: line 42 "):
        api.train(data=tmp_path / "a.csv")


@pytest.mark.parametrize("texts", [[*"0123456789" * 2], ["12", "7", "358", "7", "7", "7"]])
def test_a_stray_word_among_drawings_is_refused_by_its_line(tmp_path, texts):
    (tmp_path / "a.jsonl").write_text(
        drawings_text([*texts, "1"])
        .replace('"1"', '"one"')
        .replace('"one"', '"1"', texts.count("1"))
    )
    with pytest.raises(UserError, match=f"a.jsonl: line {len(texts) + 1} .*'one'"):
        api.train(data=tmp_path / "a.jsonl")


def test_the_limits_on_classes(tmp_path):
    assert len(classify([f"c{n}" for n in range(100)])[0]) == 100
    assert classify(["b10", "b9", "none", "B9", "b9"])[0] == ("b9", "b10")
    with pytest.raises(UserError, match="101 different labels"):
        classify([f"c{n}" for n in range(101)])
    with pytest.raises(LabelError, match="missing"):
        classify(["cat", "dog", "#N/A"])
    np.savez(tmp_path / "a.npz", x=mnist().test.images[:20], y=["cat"] * 20)
    with pytest.raises(UserError, match="only one class"):
        api.train(data=tmp_path / "a.npz")


@pytest.mark.parametrize(
    ("folders", "classes"),
    [
        (["set/train/cat", "set/train/dog", "set/test/cat"], ("cat", "dog")),
        (["bus", "car", "train"], ("bus", "car", "train")),
        (["cat/monday", "dog/tuesday"], ("cat", "dog")),
        (["ann/1", "ann/plus", "bob/1", "bob/plus"], ("1", "plus")),
        (["9", "10", "11"], ("9", "10", "11")),
    ],
)
def test_classes_from_folder_names(tmp_path, folders, classes):
    for folder in folders:
        (tmp_path / "a" / folder).mkdir(parents=True)
        for number in range(2):
            picture_of(strokes_of("7"), 24).save(tmp_path / "a" / folder / f"{number}.png")
    assert classes_in(tmp_path / "a") == classes


def test_folders_that_could_be_labelled_two_ways_are_not_guessed_at(tmp_path):
    for folder in ("ann/cat", "ann/dog", "bob/cat", "bob/dog"):
        (tmp_path / "a" / folder).mkdir(parents=True)
        picture_of(strokes_of("7"), 24).save(tmp_path / "a" / folder / "1.png")
    with pytest.raises(UserError, match="could be labelled ann or cat"):
        api.train(data=tmp_path / "a")


def test_other_things_numbered_0_to_9_are_not_taken_for_digits(tmp_path):
    rng = np.random.default_rng(0)
    labels = np.arange(200) % 10
    images = np.kron(rng.random((10, 4, 4)), np.ones((7, 7)))[labels] * rng.uniform(
        0.8, 1, (200, 1, 1)
    )
    np.savez(tmp_path / "cloth.npz", x=images, y=labels)
    api.save(api.train(data=tmp_path / "cloth.npz", epochs=1), tmp_path / "cloth.mat")
    with pytest.raises(UserError, match="not MNIST's digits"):
        api.evaluate(tmp_path / "cloth.mat")
    savemat(tmp_path / "letters.mat", {"X": images.reshape(200, -1), "y": np.arange(200) % 20 + 1})
    assert classes_in(tmp_path / "letters.mat") == tuple(map(str, range(1, 21)))


def test_a_class_that_the_network_lacks_is_named(tmp_path):
    with pytest.raises(UserError, match="has the class 'A', which the network lacks"):
        api.evaluate("classic", letters_table(tmp_path / "a.csv", 2))


def test_pen_digits_renamed_to_words(shared, tmp_path):
    (source,) = (shared / "drawings").glob("pendigits-train*")
    records = [json.loads(line) for line in source.read_text().splitlines()][::4]
    writers = sorted({record["writer"] for record in records})
    for name, is_held in (("learn", False), ("new", True)):
        chosen = (r for r in records if (writers.index(r["writer"]) % 5 == 0) == is_held)
        (tmp_path / f"{name}.jsonl").write_text(
            "\n".join(json.dumps(r | {"label": WORDS[r["label"]]}) for r in chosen)
        )
    model = api.train(data=tmp_path / "learn.jsonl")
    assert api.evaluate(model, tmp_path / "new.jsonl").accuracy > 0.85
    assert api.read_strokes(model, strokes_of("3")).text == "three"
