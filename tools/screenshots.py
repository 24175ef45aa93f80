"""Take the manual's pictures from the real window.

python tools/screenshots.py docs/images [--size 1024x640] [--dark] [--large-text]
"""

import argparse
import os
import tempfile
from pathlib import Path

import driving
import numpy as np
import pen
from driving import draw, settle, show_tab, train, wait, wait_until
from PIL import Image, ImageQt
from PySide6.QtGui import QColor, QPalette
from samples import photographed, picture_of, strokes_of

from nnapp.ui.shell.launch import make_application
from nnapp.ui.shell.window import Window


def dark_palette():
    palette = QPalette(QColor("#3a3d42"), QColor("#2b2d31"))
    palette.setColor(QPalette.ColorRole.Base, QColor("#1c1d20"))
    palette.setColor(QPalette.ColorRole.PlaceholderText, QColor("#8b8f98"))
    palette.setColor(QPalette.ColorRole.Highlight, QColor("#2f6fbf"))
    return palette


def tour(window, scratch):
    """Yield a name whenever the window is ready to be pictured."""
    draw(window.draw.canvas, strokes_of("2027"), 0.8)
    yield "draw"
    page = picture_of(strokes_of("3141 59\n2653 58\n9793 23", 0.06), 90, ink="navy")
    photographed(page).save(scratch / "page.jpg")
    window.files.open(scratch / "page.jpg")
    yield "picture"
    window.state.input.clear()
    draw(window.draw.canvas, strokes_of("3"), 0.6)

    tab = show_tab(window, "Train")
    train(window, learning_rate=0.3)
    train(window, learning_rate=3)
    yield "train"
    tab.views.setCurrentWidget(tab.results)
    yield "results"
    inside = show_tab(window, "Inside")
    yield "inside"
    inside.modes.setCurrentIndex(2)
    settle(window)
    for _ in range(7):
        inside.step_panel.next.click()
    yield "step"

    neurons = show_tab(window, "Neurons")
    neurons.problem.setCurrentText("Ring")
    neurons.design.setCurrentIndex(1)
    neurons.learn.click()
    wait_until(lambda: not neurons.playground.learning)
    yield "neurons"
    rng = np.random.default_rng(0)
    for digit in [*range(10)] * 3:
        window.state.drawings.add(pen.digit(digit, rng), str(digit))
    mine = show_tab(window, "My digits")
    settle(window)
    mine.learn.click()
    yield "my-digits"


def record(window, path):
    """The README's animation: draw, train, look inside."""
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
        wait(0.15)
        frame(150)
    settle(window)
    frame(1200)
    window.state.input.clear()
    driving.draw(show_tab(window, "Inside").canvas, strokes_of("3"), 0.75, after_move=sometimes)
    frame(2000)
    images = [image.quantize(96, dither=Image.Dither.NONE) for image, _ in frames]
    images[0].save(path, save_all=True, append_images=images[1:], loop=0,
                   duration=[milliseconds for _, milliseconds in frames])  # fmt: skip


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--size", default="1180x720")
    for switch in ("--dark", "--large-text", "--animation"):
        parser.add_argument(switch, action="store_true")
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["NNAPP_HOME"] = scratch
        application = make_application()
        if arguments.dark:
            application.setPalette(dark_palette())
        window = Window()
        if arguments.large_text:
            window.set_text_scale(1.5)
        window.resize(*map(int, arguments.size.split("x")))
        window.show()
        settle(window)
        if arguments.animation:
            record(window, arguments.folder / "tour.gif")
        else:
            for name in tour(window, Path(scratch)):
                settle(window)
                window.statusBar().clearMessage()
                wait(0.3)
                window.grab().save(str(arguments.folder / f"{name}.png"))
        window.close()


if __name__ == "__main__":
    main()
