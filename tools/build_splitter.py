"""Rebuild the built-in network that tells where one character ends and the next begins.

    python tools/build_splitter.py path/to/pendigits-orig.tra

It learns from lines that the project composes.
"""

from functools import partial

import building
import numpy as np
from labelling import labelled_runs

from nnapp.handwriting import views
from nnapp.handwriting.paths import FRAGMENT
from nnapp.handwriting.splitting import CLASSES
from nnapp.training.examples import Examples
from nnapp.training.holdout import DataSet
from nnapp.training.settings import Settings

RECIPE = Settings(
    hidden=(640, 256), activation="relu", output="softmax", initial_weights="he", epochs=7,
    batch_size=256, learning_rate=0.002, cost="cross-entropy", optimiser="adam", schedule="one-cycle",
    weight_decay=0.08, image_size=views.SIDE,
)  # fmt: skip
BATCHES = 120  # of a thousand lines
FRAGMENTS_KEPT = 0.25  # most runs are fragments, and most of those are easy


def examples(pendigits_path, seed):
    rng, pixels, numbers = np.random.default_rng(seed), [], []
    for pieces, runs, labels in labelled_runs(pendigits_path, seed):
        # A run that is only one piece more or less than a character is a hard one.
        whole = {
            (start, stop)
            for (start, stop), label in zip(runs.tolist(), labels, strict=True)
            if label not in (None, FRAGMENT)
        }
        kept = []
        for number, (start, stop) in enumerate(runs.tolist()):
            near = {(start - 1, stop), (start + 1, stop), (start, stop - 1), (start, stop + 1)}
            share = 1 if (start, stop) in whole else FRAGMENTS_KEPT * (2.4 if near & whole else 1)
            kept += [number] * bool(labels[number] and rng.random() < share)
        if kept:
            pixels.append(views.views_of(pieces, runs[kept]))
            numbers += [CLASSES.index(labels[n]) for n in kept]
    return Examples(np.concatenate(pixels), np.array(numbers, np.int8), CLASSES)


def main():
    arguments = building.arguments(__doc__, "splitter")
    validation, test, *rest = building.in_processes(
        partial(examples, arguments.pendigits, seed) for seed in range(BATCHES + 2)
    )
    model = building.fit(
        RECIPE, DataSet(building.together(rest), validation, test, of_digits=False)
    )
    building.save(model, arguments.out)


if __name__ == "__main__":
    main()
