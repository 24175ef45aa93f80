"""Kill a process at random moments while it saves, and look for losses. Run by test_safety.py."""

import multiprocessing
import random
import sys
import time

import numpy as np

from nnapp.experiments.recording import Recorded, add_epoch, record
from nnapp.storage.datasets.drawings import Drawing
from nnapp.storage.files import remove_abandoned_drafts
from nnapp.storage.networks.formats import load_model, save_model
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import mnist_part
from nnapp.storage.user import my_digits, runs
from nnapp.storage.user.home import drafts_at_home, home, new_name
from nnapp.training.holdout import DataSet
from nnapp.training.settings import Settings


def save_for_ever(digits, pipe):
    run, writer = runs.Run((runs.Stage(Settings(epochs=10_000)),)), runs.ProgressWriter()
    found, file = my_digits.load_all(), new_name()
    for event in record(run.snapshot(), run.stages[0], DataSet(digits, digits, digits)):
        if isinstance(event, Recorded):
            add_epoch(run, event)
            writer.save(run)
            save_model(Model("", event.network), home("network.npz"))
            name = new_name()
            found.drawings[name] = my_digits.StoredDrawing.of(
                Drawing([np.zeros((50, 2))], "1", id=name)
            )
            my_digits.save_all(found.drawings.values(), file, found)
            pipe.send((run.id, event.metrics.epoch, name))


def main(kills):
    import scipy.linalg  # noqa: F401  (once, so that each forked child starts at once)

    digits, rng, epochs, names = mnist_part("test")[:20], random.Random(0), {}, set()
    for _ in range(kills):
        receiver, sender = multiprocessing.Pipe(duplex=False)
        child = multiprocessing.Process(target=save_for_ever, args=(digits, sender))
        child.start()
        saved = [receiver.recv()]
        time.sleep(rng.uniform(0, 0.03))
        child.kill()
        child.join()
        while receiver.poll():
            saved.append(receiver.recv())
        epochs[saved[-1][0]] = saved[-1][1]
        names |= {name for _, _, name in saved}
        assert load_model(home("network.npz")).network.shape == "784-30-10"
    (found, problems), mine = runs.load_all(), my_digits.load_all()
    assert problems + mine.problems == []
    assert names <= mine.drawings.keys()
    remove_abandoned_drafts(drafts_at_home())
    assert not [*home().rglob("*.part")]
    assert {run.id for run in found} == epochs.keys()
    for run in found:
        assert run.checkpoints[-1] == len(run.curve) - 1 >= epochs[run.id]
        assert all(run.network(epoch).is_finite() for epoch in run.checkpoints)
    print(f"{kills} kills lost none of {len(found)} runs and {len(names)} drawings")


if __name__ == "__main__":
    main(int(sys.argv[1]))
