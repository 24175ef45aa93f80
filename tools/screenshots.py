"""Take the manual's pictures from the real window.

python tools/screenshots.py docs/images [--size 1024x640] [--dark] [--large-text] [--presentation]
python tools/screenshots.py .github --animation --size 1024x640
"""

import argparse
import os
import tempfile
from pathlib import Path

import numpy as np
import pen
from driving import draw, settle, show_tab, train, type_settings, wait, wait_until
from PIL import Image, ImageQt
from samples import photographed, picture_of, strokes_of

from nnapp.experiments.watching import Speed
from nnapp.ui.shell.launch import make_application
from nnapp.ui.shell.window import Window
from nnapp.ui.widgets.controls import choose


def tour(window, scratch):
    """Yield a name whenever the window is ready to be pictured."""
    canvas, state = window.draw.canvas, window.state
    window.lessons.offer.hide()
    draw(canvas, strokes_of("2027"), 0.68, (0.42, 0.44))
    yield "draw"
    page = picture_of(strokes_of("3141 59\n2653 58\n9793 23", 0.06), 90, ink="navy")
    photographed(page).save(scratch / "page.jpg")
    window.files.open(scratch / "page.jpg")
    yield "picture"
    state.input.clear()
    draw(canvas, strokes_of("3"), 0.6)
    tab = show_tab(window, "Train")
    train(window, learning_rate=1, epochs=10)
    train(window, learning_rate=3, hidden=10)
    type_settings(tab, hidden=30, epochs=30)
    tab.transport.speed.setValue(Speed.SLOW_START)
    tab.transport.start.click()
    wait_until(lambda: len(state.runs.selected.early) > 24)
    tab.transport.pause.click()
    yield "learning"
    tab.transport.start.click()
    settle(window)
    yield "train"
    tab.views.setCurrentWidget(tab.results)
    yield "results"
    inside = show_tab(window, "Inside")
    yield "inside"
    inside.views.setCurrentWidget(inside.step)
    settle(window)
    for _ in range(7):
        inside.step.next.click()
    yield "step"
    inside.views.setCurrentWidget(inside.map)
    yield "map"
    inside.views.setCurrentWidget(inside.breaking)
    yield "break"
    inside.breaking.way.choose("fool")
    settle(window)
    choose(inside.breaking.fooling.target, 8)
    yield "fool"
    window.picker.open("convolution")
    inside.views.setCurrentWidget(inside.network)
    inside.network.detail.choose("weights")
    yield "filters"
    playground = show_tab(window, "Playground")
    play(state.playgrounds, state.playgrounds.plane, 900)
    yield "playground"
    playground.pages.setCurrentWidget(playground.hill)
    for rate in (0.1, 10.0, 3.0):
        choose(playground.hill.boxes["learning_rate"], rate)
        play(state.playgrounds, state.playgrounds.hill, 40)
    yield "descent"
    window.lessons.button.click()
    drawer = window.lessons.drawer
    drawer.contents.options[2].click()
    drawer.page.options[2].click()
    settle(window)
    drawer.page.next.click()
    wait_until(lambda: drawer.course.verdict)
    yield "lesson"
    window.lessons.close()
    rng = np.random.default_rng(0)
    for digit in [*range(10)] * 5 + [0, 1, 2, 3]:
        state.drawings.digits.add(pen.digit(digit, rng), str(digit))
    window.picker.open("classic")
    mine = show_tab(window, "My drawings")
    settle(window)
    draw(mine.pad.canvas, strokes_of("4"), 0.6)
    yield "my-drawings"


def play(playgrounds, model, steps):
    playgrounds.do(model.play, steps)
    wait_until(lambda: not model.playing)


def record(window, path):
    """The README's animation: draw, watch a network learn, look inside, and play."""
    window.lessons.offer.hide()
    frames, moves = [], iter(range(10**6))

    def frame(milliseconds=80):
        wait(0.04)
        frames.append((ImageQt.fromqpixmap(window.grab()).convert("RGB"), milliseconds))

    def sometimes():
        if next(moves) % 5 == 0:
            frame()

    draw(window.draw.canvas, strokes_of("2027"), 0.8, after_move=sometimes)
    frame(1400)
    show_tab(window, "Train").transport.start.click()
    while window.state.training.active:
        wait(0.12)
        frame(140)
    settle(window)
    frame(1200)
    window.state.input.clear()
    inside = show_tab(window, "Inside")
    draw(inside.canvas, strokes_of("3"), 0.75, after_move=sometimes)
    frame(1800)
    inside.views.setCurrentWidget(inside.map)
    while not (inside.map.picture.map and inside.map.picture.map.is_settled):
        frame(160)
    frame(1500)
    show_tab(window, "Playground").plane.player.play.click()
    while window.state.playgrounds.plane.steps < 900:
        wait(0.06)
        frame(110)
    frame(1500)
    images = [image.quantize(96, dither=Image.Dither.NONE) for image, _ in frames]
    images[0].save(path, save_all=True, append_images=images[1:], loop=0,
                   duration=[milliseconds for _, milliseconds in frames])  # fmt: skip


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", default="1280x720")
    for switch in ("--dark", "--large-text", "--presentation", "--animation"):
        parser.add_argument(switch, action="store_true")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NNAPP_HOME"] = scratch
        make_application()
        window = Window()
        window.looks.set_appearance("dark" if arguments.dark else "light")
        window.looks.set_text_scale(1.5 if arguments.large_text else 1)
        window.resize(*map(int, arguments.size.split("x")))
        window.show()
        window.looks.present(arguments.presentation)
        settle(window)
        if arguments.animation:
            record(window, arguments.folder / "tour.gif")
        else:
            for name in tour(window, Path(scratch)):
                if not window.state.training.paused:
                    settle(window)
                window.toast.hide()
                wait(0.3)
                picture = ImageQt.fromqpixmap(window.grab()).convert("RGB")
                picture.save(arguments.folder / f"{name}.png", optimize=True)
        window.close()


if __name__ == "__main__":
    main()
