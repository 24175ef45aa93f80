"""Rebuild the built-in `handwriting` or `convolution` network. Both learn the same material.

    python tools/build_reader.py handwriting path/to/pendigits-orig.tra

The last epoch is kept, so no test digit has a say.
"""

from dataclasses import replace
from functools import partial

import building
import numpy as np
import pen
import pendigits
import printing
from composing import thinned
from labelling import labelled_runs
from PIL import Image, ImageFilter

from nnapp.handwriting.cutting import joined
from nnapp.handwriting.framing import LINE_WIDTH, framed
from nnapp.handwriting.ink import combined, traced
from nnapp.handwriting.picture.finding import marks_in
from nnapp.network.network import DIGITS, REFUSED
from nnapp.storage.resources import mnist_part
from nnapp.training.examples import Examples
from nnapp.training.holdout import DataRecord, DataSet
from nnapp.training.settings import Settings

_SHARED = Settings(
    batch_size=256, cost="cross-entropy", optimiser="adam", schedule="one-cycle", distortion=0.85
)
RECIPES = {
    "handwriting": replace(
        _SHARED, hidden=(768, 512, 256), epochs=115, learning_rate=0.005, weight_decay=0.02
    ),
    "convolution": replace(
        _SHARED,
        filters=(32, 64),
        filter_size=6,
        pooling="stride",
        hidden=(384,),
        activation="relu",
        initial_weights="he",
        epochs=14,
        learning_rate=0.004,
        weight_decay=0.05,
    ),
}
MNIST_COPIES, MNIST_THINNED, MNIST_COARSE = 3, 30_000, 30_000
GENERATED, PENNED, PRINTED, NON_DIGITS = 56_000, 16_000, 6_000, 44_000
PEN_COPIES, THOUSAND_LINES = 7, 9
PART = 2000
THRESHOLD = 0.15


def inked(strokes, rng=None):
    width = LINE_WIDTH if rng is None else np.clip(rng.normal(LINE_WIDTH, 0.3), 1.5, 3.6)
    return framed(combined([traced(stroke) for stroke in strokes]), line_width=width)


def generated(labels, seed):
    rng = np.random.default_rng(seed)
    strokes = (pen.non_digit(rng) if n == REFUSED else pen.digit(n, rng) for n in labels)
    return Examples.of_images(np.array([inked(drawing, rng) for drawing in strokes]), labels)


def pictured(labels, is_printed, seed):
    """Digits, and a few other marks, as they come out when they are read from a picture."""
    rng, images = np.random.default_rng(seed), []
    for label in labels:
        marks = []
        while not marks:
            if is_printed:
                marks = marks_in(*printing.typeset(str(label), rng)[:2])
            else:
                strokes = pen.non_digit(rng) if label == REFUSED else pen.digit(label, rng)
                marks = marks_in(printing.penned(strokes, rng)[0])
        size = max(mark.box.size for mark in marks)
        images.append(framed(combined([mark for mark in marks if mark.box.size >= size / 5])))
    return Examples.of_images(np.array(images), labels)


def cut_from_lines(pendigits_path, seed):
    """Digits as the splitter hands them on: touching, joined up, or with a neighbour's crumbs."""
    images, labels = [], []
    for pieces, runs, names in labelled_runs(pendigits_path, 1000 + seed):
        for (start, stop), name in zip(runs, names, strict=True):
            if name in DIGITS:
                images.append(framed(joined(pieces[start:stop])))
                labels.append(int(name))
    return Examples.of_images(np.array(images), labels)


def as_written(written):
    return Examples.of_images(
        np.array([inked(d.strokes) for d in written]), [d.label for d in written]
    )


def in_other_hands(written, seed):
    rng = np.random.default_rng(seed)
    images = [inked(pen.varied(digit.strokes, rng, 0.8), rng) for digit in written]
    return Examples.of_images(np.array(images), [digit.label for digit in written])


def as_pictures(digits):
    images = [framed(thinned(digits.image(row))) for row in range(len(digits))]
    return Examples.of_images(np.array(images), digits.labels)


def material(pendigits_path):
    written, digits, labels = (
        pendigits.load(pendigits_path),
        mnist_part("train"),
        np.arange(PART) % 10,
    )
    jobs = [
        *[partial(generated, labels)] * (GENERATED // PART),
        *[partial(generated, np.full(PART, REFUSED))] * (NON_DIGITS // PART),
        *[partial(pictured, np.arange(PART) % 11 - 1, False)] * (PENNED // PART),
        *[partial(pictured, labels, True)] * (PRINTED // PART),
        *[partial(in_other_hands, written)] * PEN_COPIES,
        *[partial(cut_from_lines, pendigits_path)] * THOUSAND_LINES,
    ]
    jobs = [partial(job, seed + 1) for seed, job in enumerate(jobs)] + [
        partial(as_written, written)
    ] * 2
    jobs += [
        partial(as_pictures, digits[start : start + PART])
        for start in range(0, MNIST_THINNED, PART)
    ]
    return building.together([*building.in_processes(jobs), *[digits] * MNIST_COPIES])


def coarse(digits, seed):
    """As low-resolution sets have them: bold, stretched to fill the frame, and blurred."""
    rng, images = np.random.default_rng(seed), []
    for row in range(len(digits)):
        ink = Image.fromarray(digits.images[row])
        ink = ink.filter(ImageFilter.MaxFilter(3)) if rng.random() < 0.6 else ink
        ink, side = ink.crop(ink.getbbox()), int(rng.integers(7, 14))
        width = min(max(round(side * ink.width / ink.height * rng.uniform(1, 1.4)), 3), side)
        small = Image.new("L", (side, side))
        small.paste(ink.resize((width, side), Image.Resampling.BOX), ((side - width) // 2, 0))
        page = Image.new("L", (28, 28))
        page.paste(small.resize((20, 20), Image.Resampling.BILINEAR), (4, 4))
        images.append(np.asarray(page) / 255)
    return Examples.of_images(np.array(images), digits.labels)


def settled(name, model, learnt, validation):
    """A gentler second stage."""
    gently = replace(model.settings, epochs=10, learning_rate=0.001, distortion=0.6)
    if name == "convolution":
        others = len(learnt) - MNIST_COPIES * len(mnist_part("train"))
        learnt, gently = learnt[:others:3] + learnt[others:], replace(gently, dropout=0.2)
    else:
        learnt += coarse(mnist_part("train")[:MNIST_COARSE], 1)
    return building.fit(gently, DataSet(learnt, validation, mnist_part("test")), model.network)


def build(name, learnt):
    """All real handwriting is learnt from, so fresh generated marks serve for validation."""
    validation = generated(np.arange(2 * PART) % 11 - 1, 0)
    model = building.fit(RECIPES[name], DataSet(learnt, validation, mnist_part("test")))
    model = settled(name, model, learnt, validation)
    network = replace(model.network, threshold=THRESHOLD)
    return replace(model, network=network, record=DataRecord(mnist_learnt=len(mnist_part("train"))))


if __name__ == "__main__":
    arguments = building.arguments(__doc__, *RECIPES)
    building.save(build(arguments.name, material(arguments.pendigits)), arguments.out)
