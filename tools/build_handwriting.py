"""Rebuild the built-in `handwriting` network.

    python tools/build_handwriting.py path/to/pendigits-orig.tra

A short trial fit holds back MNIST's validation digits and every fifth pendigits writer, and sets
the refusal threshold on them. The final fit then learns from all of them. No test digit has a say.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import reduce
from operator import add
from pathlib import Path

import numpy as np
import pen
import pendigits
from tqdm import tqdm

from nnapp.handwriting.framing import LINE_WIDTH, framed
from nnapp.handwriting.ink import combined, traced
from nnapp.handwriting.picture.thinning import centre_lines
from nnapp.network.kernels.cores import use_one_blas_thread
from nnapp.network.network import REFUSED
from nnapp.storage.files import writing
from nnapp.storage.networks import native
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import mnist, resource
from nnapp.training.examples import Examples
from nnapp.training.holdout import DataRecord, DataSet
from nnapp.training.scoring import score
from nnapp.training.settings import Settings
from nnapp.training.trainer import Epoch, train

RECIPE = Settings(
    hidden=(768, 512, 256), epochs=100, batch_size=256, learning_rate=0.005, cost="cross-entropy",
    optimiser="adam", schedule="one-cycle", weight_decay=0.02, distortion=0.9,
)  # fmt: skip
TRIAL_EPOCHS = 15
GENERATED_DIGITS, NON_DIGITS, PEN_COPIES = 50_000, 40_000, 5
MOST_REFUSED = 0.002  # of the held-back digits that would otherwise be read correctly


def as_digits(images, labels):
    return Examples.of_images(np.array(images), labels)


def inked(strokes, rng=None):
    width = LINE_WIDTH if rng is None else np.clip(rng.normal(LINE_WIDTH, 0.3), 1.5, 3.6)
    return framed(combined([traced(stroke) for stroke in strokes]), line_width=width)


def generated(digits, others, seed):
    rng = np.random.default_rng(seed)
    labels = [n % 10 for n in range(digits)] + [REFUSED] * others
    strokes = (pen.non_digit(rng) if n == REFUSED else pen.digit(n, rng) for n in labels)
    return as_digits([inked(drawing, rng) for drawing in strokes], labels)


def as_written(written):
    return as_digits([inked(d.strokes) for d in written], [d.label for d in written])


def in_other_hands(written, seed):
    rng = np.random.default_rng(seed)
    copies = written * PEN_COPIES
    images = [inked(pen.varied(digit.strokes, rng, 0.8), rng) for digit in copies]
    return as_written(written) + as_digits(images, [digit.label for digit in copies])


def as_pictures(digits):
    """MNIST digits as they come out when read from a picture: thinned, and inked again."""
    images = []
    for row in range(len(digits)):
        image = digits.image(row)
        y, x = np.nonzero(image > 0.1)
        images.append(framed(centre_lines(image[y.min() : y.max() + 1, x.min() : x.max() + 1])))
    return as_digits(images, digits.labels)


def material(pendigits_path):
    """Examples for both fits, digits that the trial holds back, and those as training material."""
    written, data = pendigits.load(pendigits_path), mnist()
    writers = sorted({digit.writer for digit in written})[::5]
    kept = [digit for digit in written if digit.writer not in writers]
    held = [digit for digit in written if digit.writer in writers]
    with ProcessPoolExecutor(2, initializer=use_one_blas_thread) as pool:
        jobs = [
            pool.submit(generated, GENERATED_DIGITS, NON_DIGITS, 1),
            pool.submit(in_other_hands, kept, 2),
            pool.submit(as_pictures, data.train[:25_000]),
            pool.submit(in_other_hands, held, 3),
        ]
        *shared, held_varied = (job.result() for job in jobs)
    held_back = {"MNIST validation": data.validation, "held-back writers": as_written(held)}
    return reduce(add, shared, data.train), held_back, data.validation + held_varied


def fit(settings, data):
    events = (event for event in train(settings, data) if isinstance(event, Epoch))
    curve = []
    for epoch in tqdm(events, total=settings.epochs + 1, unit="epoch"):
        curve.append(epoch.metrics)
    return Model("handwriting", epoch.network, settings, tuple(curve))


def refusal_threshold(network, digits):
    result = score(network, digits)
    confidence = result.outputs.max(axis=1)[result.answers == result.labels]
    return round(min(float(np.quantile(confidence, MOST_REFUSED)), 0.5), 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("pendigits", type=Path)
    parser.add_argument("--out", type=Path, default=resource("networks", "handwriting.npz"))
    arguments = parser.parse_args()

    shared, held_back, held_material = material(arguments.pendigits)
    unseen = generated(2000, 2000, 4)
    validation = reduce(add, held_back.values())
    trial = fit(replace(RECIPE, epochs=TRIAL_EPOCHS), DataSet(shared, validation, unseen))
    threshold = refusal_threshold(trial.network, validation)
    for name, digits in held_back.items():
        print(f"Trial on {name}: {score(trial.network, digits).accuracy:.2%}")
    print(f"Threshold: {threshold}", flush=True)

    final = fit(RECIPE, DataSet(shared + held_material, unseen, mnist().test))
    final.network.threshold = threshold
    final = replace(final, record=DataRecord(mnist_learnt=60_000))
    with writing(arguments.out) as file:  # save_model would not replace a built-in network
        native.write(final, file)


if __name__ == "__main__":
    main()
