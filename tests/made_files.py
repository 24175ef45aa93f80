"""Small files of each kind that the app reads."""

import gzip
import json
import shutil
import zipfile
from pathlib import Path

import h5py
import numpy as np
from samples import picture_of, shape_picture, strokes_of
from scipy.io import savemat

from nnapp.storage.networks.formats import save_model
from nnapp.storage.networks.model import Model
from nnapp.training.building import new_network
from nnapp.training.settings import Settings

FOREIGN = Path(__file__).with_name("foreign")  # made by tools/make_foreign_networks.py


def idx_bytes(array):
    return bytes([0, 0, 8, array.ndim]) + np.array(array.shape, ">u4").tobytes() + array.tobytes()


def table_text(digits, separator=","):
    rows = np.column_stack([digits.labels, digits.pixels])
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def drawings_text(texts):
    records = ({"label": t, "strokes": [s.round().tolist() for s in strokes_of(t)]} for t in texts)
    return "".join(json.dumps(record) + "\n" for record in records)


def data_files(folder, digits):
    images = digits.pixels.reshape(-1, 28, 28)
    (folder / "set.csv").write_text(table_text(digits))
    np.savez_compressed(folder / "set.npz", x_train=images / 255, y_train=np.eye(10)[digits.labels])
    columns = images.transpose(0, 2, 1).reshape(len(images), -1) / 255
    savemat(
        folder / "set.mat", {"X": columns, "y": np.where(digits.labels, digits.labels, 10)[:, None]}
    )
    for name, pack, end in (("a", bytes, ""), ("b", gzip.compress, ".gz")):
        (folder / f"{name}-images-idx3-ubyte{end}").write_bytes(pack(idx_bytes(images)))
        (folder / f"{name}-labels-idx1-ubyte{end}").write_bytes(pack(idx_bytes(digits.labels)))
    names = ["set.csv", "set.npz", "set.mat", "a-images-idx3-ubyte", "b-images-idx3-ubyte.gz"]
    return [folder / name for name in names]


def network_files(folder):
    paths = [folder / f"network{suffix}" for suffix in (".npz", ".json", ".mat")]
    for path in paths:
        save_model(Model("", new_network(Settings(hidden=(3,), image_size=4)), Settings()), path)
    text = "# name: Theta1\n# type: matrix\n# rows: 10\n# columns: 17\n" + (" 0.5" * 17 + "\n") * 10
    (folder / "text.mat").write_text(text)
    return [*paths, folder / "text.mat"]


def foreign_files(folder):
    """Copies of a network in each foreign format."""
    names = ("keras-strided.h5", "keras-averaged.keras", "keras-padded.weights.h5", "torch-padded.pth",
             "torch-strided.pth", "torch-averaged.onnx", "torch-strided.safetensors")  # fmt: skip
    return [Path(shutil.copy(FOREIGN / name, folder)) for name in names]


def foreign_data_files(folder, digits):
    with h5py.File(folder / "set.h5", "w") as file:
        file["x"], file["y"] = digits.images, digits.labels
    np.save(folder / "images.npy", digits.images)
    with zipfile.ZipFile(folder / "set.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("digits.csv", table_text(digits))
    return [folder / name for name in ("set.h5", "images.npy", "set.zip")]


def handwriting_files(folder):
    (folder / "drawings.jsonl").write_text(drawings_text(["7", "42"]))
    pictures = [folder / f"seven.{end}" for end in ("png", "jpg", "gif", "bmp", "webp", "tiff")]
    for path in pictures:
        picture_of(strokes_of("7"), 24).save(path)
    return [folder / "drawings.jsonl", *pictures]


SHAPES = ("circle", "square", "triangle")


def shape_folder(folder, count, seed=0, **look):
    rng = np.random.default_rng(seed)
    for name in SHAPES:
        (folder / name).mkdir(parents=True)
        for number in range(count):
            shape_picture(name, rng, **look).save(folder / name / f"{number}.png")
    return folder


def letters_table(path, each=20):
    """26 classes, each a fixed pattern of 8x8 pixels under noise."""
    rng = np.random.default_rng(0)
    patterns, labels = rng.random((26, 64)) < 0.4, np.arange(26 * each) % 26
    pixels = 255 * (patterns[labels] ^ (rng.random((len(labels), 64)) < 0.1))
    header = ",".join(["letter", *(f"pixel{n}" for n in range(64))])
    rows = (
        f"{chr(65 + n)},{','.join(map(str, row))}" for n, row in zip(labels, pixels, strict=True)
    )
    path.write_text("\n".join([header, *rows]))
    return path
