"""Remake the small PyTorch and Keras networks in tests/foreign, with those frameworks' own outputs.

    KERAS_BACKEND=torch python tools/make_foreign_networks.py tests/foreign

It needs torch, onnxscript and keras.
"""

import sys
from functools import partial
from pathlib import Path

import keras
import numpy as np
import torch
from keras import layers
from safetensors.torch import save_file
from torch import nn

from nnapp.storage.resources import mnist_part

KEPT = 50  # test digits whose outputs are kept
IMAGES = {
    part: (mnist_part(part).images[:count, None] / 255).astype(np.float32)
    for part, count in (("train", 20_000), ("test", KEPT))
}
LABELS = mnist_part("train").labels[:20_000].astype(np.int64)


def torch_networks():
    """Each with how its pixels are scaled."""
    yield "padded", lambda x: (x - 0.1307) / 0.3081, nn.Sequential(
        nn.Conv2d(1, 4, 3, padding=1), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2),
        nn.Conv2d(4, 6, 3, padding=1, bias=False), nn.BatchNorm2d(6), nn.ReLU(), nn.MaxPool2d(2),
        nn.Flatten(), nn.Dropout(0.1), nn.Linear(294, 10),
    )  # fmt: skip
    yield "strided", lambda x: x, nn.Sequential(
        nn.Conv2d(1, 4, 3, 2, 1), nn.ReLU(), nn.Conv2d(4, 8, 3, 2, 1), nn.ReLU(),
        nn.Flatten(), nn.Linear(392, 10),
    )  # fmt: skip
    yield "averaged", lambda x: 2 * x - 1, nn.Sequential(
        nn.Conv2d(1, 4, 5, padding=2), nn.Tanh(), nn.AvgPool2d(2),
        nn.Conv2d(4, 6, 5), nn.Tanh(), nn.AvgPool2d(2),
        nn.Flatten(), nn.Linear(150, 20), nn.BatchNorm1d(20), nn.Tanh(), nn.Linear(20, 10),
    )  # fmt: skip


def keras_networks():
    image, normalising = keras.Input((28, 28, 1)), partial(layers.BatchNormalization, momentum=0.9)
    yield "padded", [
        image, layers.Conv2D(4, 3, padding="same", activation="relu"), normalising(),
        layers.MaxPooling2D(), layers.Conv2D(6, 3, padding="same", activation="relu"),
        normalising(), layers.MaxPooling2D(), layers.Flatten(), layers.Dropout(0.1),
        layers.Dense(10, activation="softmax"),
    ]  # fmt: skip
    yield "strided", [
        image, layers.Conv2D(4, 3, 2, "same"), normalising(), layers.ReLU(),
        layers.Conv2D(8, 3, 2, "same"), normalising(), layers.ReLU(), layers.Flatten(),
        layers.Dense(10, activation="softmax"),
    ]  # fmt: skip
    yield "averaged", [
        image, layers.Conv2D(4, 5, activation="tanh"), layers.AveragePooling2D(2),
        layers.Conv2D(6, 5, activation="tanh"), layers.AveragePooling2D(2), layers.Flatten(),
        layers.Dense(20, activation="tanh"), layers.Dense(10, activation="softmax"),
    ]  # fmt: skip


def make_with_torch(folder):
    for name, scaled, network in torch_networks():
        images, test = (torch.tensor(scaled(IMAGES[part])) for part in ("train", "test"))
        optimiser = torch.optim.Adam(network.parameters(), 0.01)
        for rows in torch.randperm(len(images)).split(100):
            optimiser.zero_grad()
            nn.functional.cross_entropy(
                network(images[rows]), torch.tensor(LABELS[rows])
            ).backward()
            optimiser.step()
        stem, state = folder / f"torch-{name}", network.eval().state_dict()
        if name == "strided":
            torch.save(state, f"{stem}.pth", _use_new_zipfile_serialization=False)
            save_file(state, f"{stem}.safetensors")
        else:
            checkpoint = {"epoch": 1, "accuracy": np.float64(0.9), "model": state}
            torch.save(checkpoint | {"optimizer": optimiser.state_dict()}, f"{stem}.pth")
        exported = torch.onnx.export(network, (test[:1],), dynamo=True, verbose=False)
        for node in exported.model.graph:
            node.metadata_props.clear()  # they hold the paths of PyTorch's own files
        exported.save(f"{stem}.onnx", external_data=name == "padded")
        yield stem.name, network(test).softmax(1).detach().numpy()


def make_with_keras(folder):
    images, test = (IMAGES[part].transpose(0, 2, 3, 1) for part in ("train", "test"))
    for name, stack in keras_networks():
        model, stem = keras.Sequential(stack), folder / f"keras-{name}"
        model.compile(keras.optimizers.Adam(0.01), "sparse_categorical_crossentropy")
        model.fit(images, LABELS, 100, verbose=0)
        model.save(f"{stem}.h5" if name == "strided" else f"{stem}.keras")
        model.save_weights(f"{stem}.weights.h5")
        yield stem.name, model.predict(test, verbose=0)


if __name__ == "__main__":
    keras.utils.set_random_seed(1)
    out = Path(sys.argv[1])
    out.mkdir(exist_ok=True)
    np.savez(out / "outputs.npz", **dict(make_with_torch(out)), **dict(make_with_keras(out)))
