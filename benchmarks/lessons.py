"""Whether each lesson shows what it claims, for three seeds, and how long it takes."""

import time
from itertools import pairwise

from measuring import show

from nnapp.experiments.lessons import LESSONS
from nnapp.storage.resources import mnist
from nnapp.training.trainer import Epoch, train


def final(curve):
    return curve[-1].validation_accuracy


def jumpiness(curve):
    return sum(abs(a.validation_accuracy - b.validation_accuracy) for a, b in pairwise(curve[3:]))


def overfits(curve):
    lowest = min(figures.validation_cost for figures in curve)
    return curve[-1].train_accuracy >= 0.999 and curve[-1].validation_cost > 1.15 * lowest


def fading(curve):
    return curve[0].gradient_sizes[0] / curve[0].gradient_sizes[-1]


CLAIMS = {
    "Batch size": lambda one, ten, thousand, whole: (
        jumpiness(one) > jumpiness(ten) and final(ten) > final(thousand) > final(whole)
    ),
    "Hidden neurons": lambda *runs: all(final(a) < final(b) for a, b in pairwise(runs)),
    "Learning rate": lambda low, right, high: (
        final(right) > final(low) + 0.03 and final(high) < 0.3
    ),
    "Cost function": lambda quadratic, entropy: (
        entropy[1].validation_accuracy > quadratic[1].validation_accuracy + 0.05
        and final(entropy) > final(quadratic)
    ),
    "Overfitting": lambda free, held: overfits(free) and final(held) > final(free) + 0.01,
    "Initial weights": lambda scaled, *others: all(
        scaled[1].validation_accuracy > other[1].validation_accuracy + 0.03
        and final(scaled) > final(other)
        for other in others
    ),
    "Vanishing gradients": lambda *runs: all(fading(a) > 2 * fading(b) for a, b in pairwise(runs)),
}

if __name__ == "__main__":
    for name, lesson in LESSONS.items():
        for seed in (1, 2, 3):
            began = time.perf_counter()
            curves = [
                [event.metrics for event in train(settings, mnist()) if isinstance(event, Epoch)]
                for settings in lesson.runs(seed)
            ]
            took, ends = time.perf_counter() - began, " ".join(f"{final(c):.1%}" for c in curves)
            verdict = "shown" if CLAIMS[name](*curves) else "NOT SHOWN"
            show(f"{name}, seed {seed}", f"{verdict} in {took:.0f} s: {ends}")
