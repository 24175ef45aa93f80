"""The examples on which a network is looked into."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nnapp.errors import UserError
from nnapp.experiments.data import FEWEST_SCORED, unseen_mnist_test
from nnapp.experiments.recording import data_of
from nnapp.handwriting.framing import framed
from nnapp.handwriting.ink import combined, traced
from nnapp.network.network import REFUSED
from nnapp.progress import Report, reported, silent
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.networks.model import Model
from nnapp.storage.user.runs import Run
from nnapp.training.examples import Examples

SIZE = 1000


@dataclass(frozen=True, eq=False)
class Sample:
    examples: Examples | None
    noun: str = "test digits"
    why_none: str = ""


def sample_for(
    model: Model, run: Run | None = None, drawings: Sequence[Drawing] = (), report: Report = silent
) -> Sample:
    """The test part of its run's data; or MNIST's; or else the user's drawings of its classes."""
    network, why = model.network, "this network did not come with any"
    noun = "test digits" if network.for_digits else "test examples"
    if run and run.data:
        try:
            test = data_of(run, run.settings, model, report).test.in_classes(network.classes)
            test = test[np.flatnonzero(test.labels != REFUSED)]
            if len(test) >= FEWEST_SCORED:
                return Sample(test.sample(SIZE), noun)
            why = "its data set has too few"
        except UserError:
            why = "its data set can no longer be opened"
    if network.for_digits and len(test := unseen_mnist_test(model.record)) >= FEWEST_SCORED:
        return Sample(test.sample(SIZE))
    own = [d for d in drawings if d.label in network.classes and any(map(len, d.strokes))][-SIZE:]
    if len(own) >= FEWEST_SCORED:
        images = [
            framed(combined([traced(s) for s in d.strokes if len(s)]))
            for d in reported(own, report)
        ]
        labels = [network.classes.index(str(d.label)) for d in own]
        examples = replace(Examples.of_images(np.array(images), labels), classes=network.classes)
        return Sample(examples, "drawings of yours")
    return Sample(None, noun, f"This needs {noun}, and {why}.")
