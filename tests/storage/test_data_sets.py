import json
import pickle
import zipfile

import numpy as np
import pytest
from made_files import data_files, drawings_text, idx_bytes, table_text
from samples import picture_of, strokes_of

from nnapp.errors import UserError
from nnapp.experiments.data import training_data
from nnapp.experiments.evaluating import Tally, evaluate
from nnapp.storage.datasets.loading import load_data
from nnapp.storage.networks.formats import built_in, save_model
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import mnist
from nnapp.training.settings import Settings

DIGITS = mnist().validation[:230]
NAMES = [f"pixel{n}" for n in range(784)]


def assert_holds_the_digits(found):
    assert (found.main.pixels == DIGITS.pixels).all()
    assert (found.main.labels == DIGITS.labels).all()


def table(header=None, row=lambda n, label, pixels: [label, *pixels], separator=",", end="\n"):
    rows = [row(n, DIGITS.labels[n], DIGITS.pixels[n].tolist()) for n in range(len(DIGITS))]
    return "".join(separator.join(map(str, r)) + end for r in [header] * bool(header) + rows)


def commas(pixels, quote=""):
    return [quote + f"{p / 255:.4f}".replace(".", ",") + quote for p in pixels]


TABLES = {
    "header": lambda: table(["label", *NAMES]),
    "label last": lambda: table(None, lambda n, y, x: [*x, y]),
    "label named in the middle": lambda: table(
        [*NAMES[:9], " Class ", *NAMES[9:]], lambda n, y, x: [*x[:9], y, *x[9:]]
    ),
    "pandas": lambda: table(["", *range(784), "target"], lambda n, y, x: [n, *x, float(y)]),
    "a padded title and no header": lambda: "My drawings" + "," * 784 + "\n" + table(),
    "single quotes": lambda: table(
        [*(f"'{n}'" for n in NAMES), "'class'"], lambda n, y, x: [*x, f"'{y}'"]
    ),
    "numbered columns": lambda: table([*range(785)]),
    "R": lambda: table(
        ['""', *(f'"V{n}"' for n in range(1, 786))], lambda n, y, x: [f'"{n}"', y, *x]
    ),
    "row numbers": lambda: table(None, lambda n, y, x: [n + 1, y, *x]),
    "tabs and old line ends": lambda: table(separator="\t", end="\r"),
    "spaces": lambda: table(separator="  "),
    "unit scale": lambda: table(None, lambda n, y, x: [y, *(f"{p / 255:.5e}" for p in x)]),
    "around zero": lambda: table(None, lambda n, y, x: [y, *(f"{p / 255 - 0.5:.4f}" for p in x)]),
    "standardised": lambda: table(None, lambda n, y, x: [y, *(f"{(p - 33) / 78:.3f}" for p in x)]),
    "a year for a title": lambda: "2027\n" + table(),
    "decimal commas": lambda: table(None, lambda n, y, x: [y, *commas(x)], ";", "\r\n"),
    "quoted commas": lambda: table(None, lambda n, y, x: [y, *commas(x, '"')]),
    "title and gaps": lambda: (
        "\ufeffDigits, année 2\n,,,\n\n" + table(["LABEL", *NAMES], end=",\n\n")
    ),
}


@pytest.mark.parametrize("kind", TABLES)
def test_tables_as_people_save_them(tmp_path, kind):
    (tmp_path / "données.CSV").write_bytes(TABLES[kind]().encode())
    assert_holds_the_digits(load_data(tmp_path / "données.CSV"))


def test_every_format_gives_the_same_digits(tmp_path):
    for path in data_files(tmp_path, DIGITS):
        assert_holds_the_digits(load_data(path))


def test_an_idx_folder_is_scored_on_its_test_part(tmp_path):
    for part, digits in (("train", DIGITS), ("t10k", mnist().test[:40])):
        (tmp_path / f"{part}-images.idx3-ubyte").write_bytes(idx_bytes(digits.pixels))
        (tmp_path / f"{part}-labels.idx1-ubyte").write_bytes(idx_bytes(digits.labels))
    assert evaluate(built_in("classic"), tmp_path).count == 40
    data = training_data(tmp_path, Settings())
    assert (len(data.train), len(data.validation), len(data.test)) == (207, 23, 40)


def test_a_picture_folder(tmp_path):
    for label, text in (("3", "3"), ("8", "8"), ("None", "K"), ("1", "7")):
        (tmp_path / label).mkdir()
        (tmp_path / label / "Thumbs.db").write_text("not a picture")
        picture_of(strokes_of(text)).save(tmp_path / label / "a.PNG")
    assert evaluate(built_in("handwriting"), tmp_path) == Tally(4, 3)


def test_train_and_test_folders_are_kept_apart(tmp_path):
    for part, count in (("Training", 4), ("testing", 2)):
        (tmp_path / part / "3").mkdir(parents=True)
        for number in range(count):
            picture_of(strokes_of("3"), 40 + 5 * count + number).save(
                tmp_path / part / "3" / f"{number}.png"
            )
    assert evaluate(built_in("handwriting"), tmp_path) == Tally(2, 2)
    assert len(training_data(tmp_path, Settings()).test) == 2


def test_sixteen_grey_levels(tmp_path):
    np.savez(tmp_path / "dim.npz", x=(DIGITS.pixels / 16).round(), y=DIGITS.labels)
    assert evaluate(built_in("classic"), tmp_path / "dim.npz").accuracy > 0.9


def test_a_network_is_never_saved_over_a_data_set(tmp_path, classic):
    for path in data_files(tmp_path, DIGITS)[1:3]:
        with pytest.raises(UserError, match="is a data set"):
            save_model(Model("", classic), path)
        assert_holds_the_digits(load_data(path))


def test_drawings_however_they_are_laid_out(tmp_path):
    text = drawings_text(["7", "42"])
    as_list = json.dumps([json.loads(line) for line in text.splitlines()], indent=2)
    for form in (text, "\ufeff" + text.upper().replace("\n", "\r\n\r\n"), as_list):
        (tmp_path / "d.jsonl").write_bytes(form.encode())
        assert evaluate(built_in("handwriting"), tmp_path / "d.jsonl") == Tally(2, 2)


ROWS = table_text(DIGITS[:3])
BAD = [
    ("a.csv", ROWS + "11" + ",0" * 784, "line 4 has the label '11'"),
    ("a.csv", ROWS + "1" + ",0" * 500, "line 4 has 501 values, and 785 are needed"),
    ("a.csv", ROWS + "1" + ",0" * 785, "line 4 does not have the same columns"),
    ("a.csv", ROWS + "1,x" + ",0" * 783, "line 4 has 'x' in column 2"),
    ("a.csv", ROWS + "1" + ",300" * 784, "must be 0..1 or 0..255"),
    ("a.csv", "1" + ",0" * 699, "700 columns"),
    ("a.csv", "0" + ",0" * 783, "has no labels"),
    ("a.csv", "", "is empty"),
    ("a.jsonl", '{"strokes": []}\n{"label": "x", "strokes": []}', "line 2 has the class 'x'"),
    ("a.jsonl", '{"strokes": [[[0, NaN]]]}', "not a list of"),
    ("a.jsonl", '{"version": 9, "strokes": []}', "newer Digit Lab"),
    ("a.jsonl", json.dumps({"strokes": [[[0, 0]] * 200_001]}), "more than 200,000 points"),
    ("mnist.pkl.gz", pickle.dumps([1]), "never loaded.*MNIST.*built in"),
    ("x-images-idx3-ubyte", idx_bytes(DIGITS.pixels), "has no labels"),
    ("a.csv", ROWS + "#N/A" + ",0" * 784, "line 4 has the label '#N/A'"),
    ("a.csv", "1" + ",-3,0,0,0,0,0,0,2.82" * 98, "normalised"),
    ("a.csv", "5,0,0,3\n" + ROWS, "line 1 has 4 values, and 785 are needed"),
    ("a.csv", "5" + ",0" * 400 + "\n" + ROWS, "line 1 has 401 values"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD, ids=[case[2] for case in BAD])
def test_bad_input_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(UserError, match=f"{name}: .*{message}"):
        evaluate(built_in("classic"), tmp_path / name)


def test_sizes_past_the_limits_are_refused_unread(tmp_path):
    header = bytes([0, 0, 8, 3]) + np.array([10**6, 64, 64], ">u4").tobytes()
    for kind in ("images", "labels"):
        (tmp_path / f"x-{kind}-ubyte").write_bytes(header)
    with pytest.raises(UserError, match="unpacks to 4,096 MB"):
        load_data(tmp_path)
    with zipfile.ZipFile(tmp_path / "big.npz", "w") as archive:
        archive.writestr("x_train.npy", b"")
        archive.infolist()[0].file_size = 3 * 10**9
    with pytest.raises(UserError, match="unpacks to 3,000 MB"):
        load_data(tmp_path / "big.npz")


@pytest.mark.parametrize("name", ["kaggle_sample.csv", "mnist_train_100.csv"])
def test_other_peoples_tables(shared, name):
    assert evaluate(built_in("handwriting"), shared / "files" / name).correct >= 98
