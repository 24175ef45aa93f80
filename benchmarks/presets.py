"""The fast presets from launch to exit, against a small CNN; and training beside a busy core."""

import subprocess
import sys
from pathlib import Path
from statistics import median

import peers
from measuring import nnapp_json, seconds, show

from nnapp.storage.resources import mnist_part

GOALS = {"quick": 0.98, "accurate": 0.99, "convolution": 0.99}
FASHION = Path("/usr/share/datasets/fashion-mnist")


def timed(*words):
    epochs = []
    return seconds(lambda: epochs.extend(nnapp_json("train", *words))), epochs[-1]["test_accuracy"]


def beside_a_busy_core():
    for words in (["--epochs", 15], ["--preset", "quick"], ["--preset", "accurate", "--epochs", 4]):
        alone = timed(*words)[0]
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as neighbour:
            crowded = timed(*words)[0]
            neighbour.kill()
        show(f"Slowdown beside a busy core: {' '.join(map(str, words))}", f"{crowded / alone:.2f}x")


if __name__ == "__main__":
    results = {name: [timed("--preset", name, "--seed", n) for n in range(1, 6)] for name in GOALS}
    classic = nnapp_json("train")
    share = classic[-1]["elapsed"] / sum(epoch["train_seconds"] for epoch in classic)
    show("A classic run's elapsed time over its training time", f"{share:.3f}")
    beside_a_busy_core()
    if FASHION.is_dir():
        show("quick on Fashion-MNIST", f"{timed('--preset', 'quick', '--data', FASHION)[1]:.2%}")
    cnn = [
        peers.cnn_seconds(mnist_part("train"), mnist_part("test"), set(GOALS.values()), n)
        for n in (1, 2)
    ]
    for name, goal in GOALS.items():
        ours, theirs = median(took for took, _ in results[name]), [run[goal] for run in cnn]
        show(f"{name}, seeds 1 to 5", "  ".join(f"{a:.2%} in {t:.1f} s" for t, a in results[name]))
        show(f"  CNN to {goal:.0%}, two seeds", ", ".join(f"{took:.1f} s" for took in theirs))
        show("  our share of the CNN's time", f"1/{median(theirs) / ours:.1f}")
