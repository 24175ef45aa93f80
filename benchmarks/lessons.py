"""Whether each lesson's claims hold for three seeds, and the figures of Playground and Inside."""

import time
from dataclasses import replace

import numpy as np
from driving import settle, show_tab, wait, wait_until
from measuring import show
from window import Delays, opened

from nnapp.experiments.lessons.lesson import built_in_lessons
from nnapp.explain.fooling import fool
from nnapp.explain.playground.problems import FEATURES
from nnapp.storage.networks.formats import built_in
from nnapp.storage.resources import BUILT_IN_NETWORKS, mnist_part


def claims():
    for lesson in built_in_lessons():
        for number, step in enumerate(lesson.steps, 1):
            verdicts = [
                step.verdict(
                    [
                        step.activity.run(replace(run, seed=run.seed + more), step.steps)
                        for run in step.runs
                    ],
                    "",
                )
                for more in range(3 * bool(step.ask))
            ]
            if verdicts:
                held = sum(verdict.is_as_claimed for verdict in verdicts)
                worst = min(verdicts, key=lambda verdict: verdict.is_as_claimed)
                show(f"{lesson.title}, step {number}", f"{held} of 3: {worst.text.splitlines()[0]}")


def spiral(window):
    page, playgrounds = show_tab(window, "Playground").plane, window.state.playgrounds
    frames, times, rates, draw = [], [], [], page.points.view.draw
    page.points.view.draw = lambda painter: (frames.append(1), draw(painter))

    def is_solved():
        return playgrounds.plane.training.right == 180 and playgrounds.plane.test.right >= 57

    for seed in range(101, 121):
        playgrounds.do(
            playgrounds.plane.change,
            problem="spiral",
            hidden=(8, 8, 8),
            features=("x", "y", "sin x", "sin y"),
            batch_size=30,
            learning_rate=0.1,
            seed=seed,
        )
        frames.clear()
        began = time.perf_counter()
        page.player.play.click()
        wait_until(lambda began=began: is_solved() or time.perf_counter() > began + 10)
        times.append(time.perf_counter() - began)
        rates.append(len(frames) / times[-1])
    solved = [took for took in times if took < 10]
    show(
        "Spiral solved within 10 s",
        f"{len(solved)} of 20, in {min(solved):.1f} to {max(solved):.1f} s, {min(rates):.0f} frames/s",
    )
    playgrounds.do(playgrounds.plane.change, hidden=(8,) * 6, features=[*FEATURES])
    frames.clear()
    page.player.play.click()
    wait(5)
    show("The largest playground network", f"{len(frames) / 5:.0f} frames a second")


def time_map(window, name, layer):
    tab = show_tab(window, "Inside")
    tab.views.setCurrentWidget(tab.network)
    window.picker.open(name)
    settle(window)
    picture, before = tab.map.picture, tab.map.picture.map
    with Delays() as delays:
        began = time.perf_counter()
        tab.map.show_layer(layer, 1)
        tab.views.setCurrentWidget(tab.map)
        wait_until(lambda: picture.map is not before)
        first = time.perf_counter() - began
        wait_until(lambda: picture.map.is_settled)
        times = f"first {first:.2f} s, settled {time.perf_counter() - began:.2f} s"
    show(f"Map of {name}, layer {layer + 1}", f"{times}, {picture.map.agreement:.1%}; {delays}")


def fooling():
    test = mnist_part("test")[np.arange(5000, 5100)]
    targets = (test.labels + np.random.default_rng(1).integers(1, 10, 100)) % 10
    for name in BUILT_IN_NETWORKS:
        network, found, times = built_in(name).network, [], []
        for row, target in enumerate(targets):
            began = time.perf_counter()
            found.append(fool(network, test.image(row), target))
            times.append(time.perf_counter() - began)
        nudges = [f.largest for f in found if f.succeeded]
        show(
            f"Fool {name}",
            f"{len(nudges)} of 100, slowest {max(times):.2f} s, median nudge {np.median(nudges):.0%}",
        )


if __name__ == "__main__":
    fooling()
    shown = opened()
    for name, layer in (("handwriting", 2), ("handwriting", 0), ("convolution", 0)):
        time_map(shown, name, layer)
    spiral(shown)
    shown.close()
    claims()
