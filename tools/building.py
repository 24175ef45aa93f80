"""What the scripts that rebuild the built-in networks share."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from nnapp.network.kernels.cores import use_one_blas_thread
from nnapp.storage.files import writing
from nnapp.storage.networks import native
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import resource
from nnapp.training.trainer import Epoch, train


def arguments(about, *names):
    parser = argparse.ArgumentParser(description=about.splitlines()[0])
    if names[1:]:
        parser.add_argument("name", choices=names)
    parser.add_argument("pendigits", type=Path)
    parser.add_argument("--out", type=Path)
    found = parser.parse_args()
    found.out = found.out or resource("networks", f"{getattr(found, 'name', names[0])}.npz")
    return found


def in_processes(jobs):
    with ProcessPoolExecutor(initializer=use_one_blas_thread) as pool:
        started = [pool.submit(job) for job in jobs]
        return [job.result() for job in tqdm(started, unit="part")]


def together(sets):
    pixels, labels = (
        np.concatenate([getattr(s, name) for s in sets]) for name in ("pixels", "labels")
    )
    return replace(sets[0], pixels=pixels, labels=labels)


def fit(settings, data, start=None):
    """The last epoch's network."""
    curve = []
    for epoch in tqdm(
        (e for e in train(settings, data, start) if isinstance(e, Epoch)),
        total=settings.epochs + 1,
        unit="epoch",
    ):
        curve.append(epoch.metrics)
    print(f"Validation: {curve[-1].validation_accuracy:.2%}", flush=True)
    return Model("", epoch.network, settings, tuple(curve))


def save(model, path):
    """In 16 bits, which halves the download. `save_model` would not replace a built-in network."""
    with writing(path) as file:
        native.write(replace(model, network=model.network.copy(np.float16)), file)
