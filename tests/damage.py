"""Cut short and corrupt a file of each format, with memory capped. Run by test_safety.py."""

import sys
from collections import Counter
from pathlib import Path
from unittest.mock import patch

import numpy as np
from made_files import (
    data_files,
    foreign_data_files,
    foreign_files,
    handwriting_files,
    network_files,
)

from nnapp.errors import UserError
from nnapp.experiments.evaluating import predict
from nnapp.experiments.lessons.lesson import read_lesson
from nnapp.storage.datasets.points import read_points
from nnapp.storage.kinds import kind_of
from nnapp.storage.networks.foreign import guessing
from nnapp.storage.networks.formats import load_model
from nnapp.storage.networks.model import Model
from nnapp.storage.resources import mnist_part
from nnapp.storage.resources import resource as resource_at
from nnapp.storage.user import my_digits, preferences, records, runs
from nnapp.storage.user.home import home


def damaged(content, rng):
    content, place = bytearray(content), int(len(content) * rng.random() ** 3)
    way = rng.integers(4)
    if way == 0:
        return content[:place]
    if way == 1:
        return content[:place] + content[place + rng.integers(1, 20) :]
    for _ in range(rng.integers(1, 4)):
        byte = rng.integers(256) if way == 2 else rng.choice(list(b'09-,"[}e\n\xff'))
        content[int(len(content) * rng.random() ** 3)] = byte
    return content


def read_all(network, path):
    for item in predict(Model("", network), path):
        if isinstance(item, UserError):
            raise item


def open_without_trials(path):
    """They take long, and see only a network that has been checked."""
    with patch.object(guessing._Trials, "best", lambda trials: (trials._candidates.usual, 0)):
        load_model(path)


def main(folder, cases):
    network, rng, outcomes = load_model("classic").network, np.random.default_rng(0), Counter()
    others = data_files(folder, mnist_part("test")[:5]) + handwriting_files(folder)
    others += foreign_data_files(folder, mnist_part("test")[:5])
    readers = {path: lambda path: read_all(network, path) for path in others}
    readers |= dict.fromkeys(network_files(folder), load_model)
    lesson, points = folder / "lesson.toml", folder / "points.csv"
    lesson.write_bytes(resource_at("lessons", "05-descent.toml").read_bytes())
    points.write_text("x,y,label\n" + "0.5,1,a\n2,-3,b\n" * 4)
    readers |= {lesson: read_lesson, points: read_points}
    readers |= dict.fromkeys(foreign_files(folder), open_without_trials)
    for path in sorted(home().rglob("*.json*")):
        readers[path] = lambda _: (
            runs.load_all(),
            my_digits.load_all(),
            records.load_record("settings", preferences.Preferences.of),
        )
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30, 3 * 2**30))
    for path, reader in readers.items():
        whole = path.read_bytes()
        reader(path)
        for _ in range(cases):
            path.write_bytes(damaged(whole, rng))
            try:
                kind_of(path)
                reader(path)
                outcomes["read"] += 1
            except UserError as error:
                assert "\n" not in str(error)
                assert str(folder) in str(error)
                outcomes["refused"] += 1
        path.write_bytes(whole)
    print(outcomes["read"], outcomes["refused"])


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
