"""Each feature through the command line and through Python, on a small and a large input."""

import subprocess
import sys

import inputs
from measuring import ROOT, nnapp, seconds, show

from nnapp import api
from nnapp.storage.user.home import home

LOAD = """
import sys, pathlib, measuring
from nnapp.storage.datasets.loading import load_data
took = measuring.seconds(lambda: load_data(pathlib.Path(sys.argv[1])))
print(f"{took:.2f} s, peak {measuring.peak_megabytes():.0f} MB")
"""


def compare(name, words, call, repeats=3):
    command, python = seconds(lambda: nnapp(*words), repeats), seconds(call, repeats)
    show(name, f"{command:6.2f} s {python:8.3f} s")


def main():
    folder, model = inputs.make(home("inputs")), api.load()
    show("nnapp --help", f"{seconds(lambda: nnapp('--help'), 7):6.2f} s")
    show("", " command   Python")
    for name in ("digit.png", "photo.jpg", "page.jpg"):
        path = folder / name
        compare(f"predict {name}", ["predict", path], lambda p=path: api.read_picture(model, p), 5)
    compare("evaluate, MNIST", ["evaluate"], lambda: api.evaluate(model))
    for name in ("1.jsonl", "5000.jsonl", "100.csv", "60000.csv"):
        path = folder / name
        compare(
            f"evaluate {name}", ["evaluate", "--data", path], lambda p=path: api.evaluate(model, p)
        )
    for epochs in (1, 30):
        words = ["train", "--epochs", epochs]
        compare(f"train classic, {epochs} epochs", words, lambda n=epochs: api.train(epochs=n))
    for name in ("classic", "handwriting"):
        for suffix in ("json", "mat"):
            path = folder / f"{name}.{suffix}"
            words = ["convert", name, path]
            compare(
                f"convert to {path.name}", words, lambda n=name, p=path: api.save(api.load(n), p)
            )

    for path in sorted((ROOT.parent / "shared" / "data" / "networks").glob("*-cnn*")):
        compare(
            f"evaluate {path.name}", ["evaluate", "--model", path], lambda p=path: api.evaluate(p)
        )

    (folder / "600000.csv").write_text((folder / "60000.csv").read_text() * 10)
    for name in ("60000.csv", "600000.csv"):
        command = [sys.executable, "-c", LOAD, folder / name]
        printed = subprocess.check_output(command, cwd=ROOT / "benchmarks", text=True)
        show(f"load {name}", printed.strip())


if __name__ == "__main__":
    main()
