"""Lines of handwriting, put together from single characters, with the truth about each point."""

from typing import NamedTuple

import glyphs
import numpy as np
import pen

from nnapp.handwriting.ink import strokes_along
from nnapp.handwriting.paths import LETTER, SIGNS, STRAY
from nnapp.handwriting.picture.thinning import centre_lines

SCRIBBLE = "#"
_LETTERS = [*glyphs.LETTERS, *glyphs.LOOKALIKES, *"aaeeooiinrstl"]


class Written(NamedTuple):
    name: str  # a digit, a sign, LETTER or STRAY
    strokes: list


def any_text(rng):
    def digits(fewest=1, most=3):
        count = rng.integers(fewest, most + 1)
        return "".join(rng.choice([*"0123456789" * 2, *"00011"], count))

    def word():
        first = rng.choice([*glyphs.LETTERS])
        return first + "".join(
            name.lower() if name.lower() in _LETTERS else name
            for name in rng.choice(_LETTERS, rng.integers(1, 6))
        )

    def term(depth):
        if depth and rng.random() < 0.45:
            return f"({term(depth - 1)}{rng.choice([*'+-×/'])}{term(depth - 1)})"
        return digits(1, rng.integers(1, 4))

    kinds = [
        (22, lambda: digits(1, 1)),
        (4, lambda: SCRIBBLE),
        (18, lambda: digits(2, 3)),
        (9, lambda: digits(3, 7)),
        (5, lambda: digits(1, 2) + "0" * rng.integers(2, 5)),
        (12, lambda: "-" * (rng.random() < 0.15) + digits() + rng.choice([*"...,,"]) + digits()),
        (4, lambda: "-" + digits(1, 2)),
        (4, lambda: "/".join(digits(1, 2) for _ in range(rng.integers(2, 4)))),
        (3, lambda: f"{digits(1, 2)}:{digits(2, 2)}"),
        (6, lambda: f"{digits(2, 3)}-{digits(2, 4)}"),
        (
            5,
            lambda: (
                digits(1, 2)
                + rng.choice([*"++×=-"])
                + digits(1, 2)
                + f"={digits(1, 1)}" * (rng.random() < 0.4)
            ),
        ),
        (
            5,
            lambda: (
                term(2)
                + rng.choice([*"+-×/"])
                + term(1)
                + f"={'-' * (rng.random() < 0.3)}{digits()}"
            ),
        ),
        (1, lambda: "." + digits()),
        (2, lambda: digits(1, 2) + "." + digits(3, 3) + rng.choice(["-", "=", ".-", ""])),
        (1, lambda: term(1) + rng.choice([*"+-×"]) + digits(1, 1)),
        (1, lambda: f"{digits(1, 4)} {digits(1, 4)}"),
        (
            3,
            lambda: rng.choice(
                [f"{word()} {digits()}", f"{digits()} {word()}", f"{word()} {word()}"]
            ),
        ),
        (
            2,
            lambda: (
                digits(0, 2) + rng.choice([*SCRIBBLE * 6, *"AEFHKMNPRWYadehkmnp"]) + digits(1, 2)
            ),
        ),
    ]
    shares = np.array([share for share, _ in kinds])
    return str(kinds[rng.choice(len(kinds), p=shares / shares.sum())][1]())


def name_of(character):
    return character if character.isdigit() or character in SIGNS else LETTER


def thinned(image):
    """An MNIST digit, as it comes out when it is read from a picture."""
    y, x = np.nonzero(image > 0.1)
    return centre_lines(image[y.min() : y.max() + 1, x.min() : x.max() + 1])


class Scribe:
    def __init__(self, pen_digits, mnist_digits, rng):
        self._rng, self._mnist = rng, mnist_digits
        self._pen = [[d.strokes for d in pen_digits if d.label == n] for n in range(10)]
        self._rows = [np.flatnonzero(mnist_digits.labels == n) for n in range(10)]

    def write(self, text, for_a_picture):
        """Each character's strokes, about 1 high, in one hand."""
        rng = self._rng
        width, slant = np.exp(rng.normal(-0.03, 0.2)), rng.normal(0.05, 0.17)
        gap = (
            rng.uniform(-0.12, 0.12)
            if rng.random() < (0.4 if for_a_picture else 0.22)
            else np.exp(rng.normal(-1.4, 0.6))
        )
        unevenness, slope = rng.uniform(0.03, 0.17), rng.normal(0, 0.05)
        joins = rng.uniform(0.2, 0.9) * (rng.random() < 0.14)
        written, edge = [], None
        for character in text:
            if character == " ":
                edge = edge + rng.uniform(0.6, 1.4)
                continue
            strokes = self._character(character, for_a_picture, unevenness)
            strokes = [stroke * (width if character not in ".:" else 1, 1) for stroke in strokes]
            near, far = _profiles(np.concatenate([pen.evenly(stroke, 0.06) for stroke in strokes]))
            space = gap + rng.normal(0, 0.04 + 0.25 * abs(gap))
            if written and not (character.isdigit() and written[-1].name.isdigit()):
                space = max(space, -0.02) + rng.exponential(0.25) * (rng.random() < 0.6)
            elif written and "1" in (character, written[-1].name):
                space = max(space, 0.1)
            shift = 0 if edge is None else _kerned(edge, near, rng) + space
            edge = far + shift if edge is None else np.maximum(edge, far + shift)
            strokes = [stroke + np.array([shift, 0]) for stroke in strokes]
            if (
                written
                and rng.random() < joins * (1.5 if character == "0" else 0.6)
                and character.isdigit()
            ):
                strokes = _led_into(strokes, written[-1])
            written.append(Written(name_of(character), strokes))
        if rng.random() < 0.1:
            written.append(
                Written(STRAY, [pen.dot(rng, 0, 0) * 0.5 + _stray_place(float(edge.max()), rng)])
            )
        lean = np.array([[1, slope], [-slant, 1]])
        return [Written(name, [stroke @ lean for stroke in strokes]) for name, strokes in written]

    def _character(self, character, for_a_picture, unevenness):
        rng = self._rng
        if character in SIGNS:
            return pen.sign(character, rng)
        top, height = rng.normal(0, 0.45 * unevenness), np.exp(rng.normal(0, unevenness))
        if character == SCRIBBLE:
            strokes = pen.non_digit(rng, True)
        elif not character.isdigit():
            strokes = pen.letter(character, rng)
            if character in "acemnorsuvwx":
                top, height = top + 0.2, height * 0.6
        else:
            strokes = self._digit(int(character), for_a_picture)
            if character == "1" and rng.random() < 0.3:
                lean = np.array([[1, 0], [-rng.uniform(0, 0.35), 1]])
                strokes = [stroke @ lean for stroke in strokes]
            height *= rng.uniform(0.62, 1) if character == "0" and rng.random() < 0.3 else 1
        points = np.concatenate(strokes)
        extent = np.ptp(points, axis=0)
        middle = points.min(axis=0) + extent / 2
        return [
            (s - middle) * height / max(extent[1], extent[0] / 1.6) + (0, 0.5 + top)
            for s in strokes
        ]

    def _digit(self, value, for_a_picture):
        rng, source = self._rng, self._rng.random()
        if value == 1 and rng.random() < 0.3:
            return pen.bare_one(rng)
        if source < (0.4 if for_a_picture else 0.1):
            image = self._mnist.image(rng.choice(self._rows[value]))
            return [
                stroke[::2] if len(stroke) > 8 else stroke
                for stroke in strokes_along(thinned(image))
            ]
        if source < (0.6 if for_a_picture else 0.45):
            return pen.varied(self._pen[value][rng.integers(len(self._pen[value]))], rng, 0.6)
        return pen.digit(value, rng)


def _profiles(points):
    """How far left and how far right the ink reaches, in each of some bands down the line."""
    bands = ((points[:, 1] + 0.5) * 5).clip(0, 9).astype(int)
    near, far = np.full(10, np.inf), np.full(10, -np.inf)
    np.minimum.at(near, bands, points[:, 0])
    np.maximum.at(far, bands, points[:, 0])
    return near, far


def _kerned(edge, near, rng):
    """A character may tuck in under its neighbour, though never far."""
    boxed = edge.max() - near.min()
    tucked = max(
        (np.maximum.reduce([edge, np.roll(edge, 1), np.roll(edge, -1)]) - near).max(), boxed - 0.22
    )
    return tucked if rng.random() < 0.45 else boxed


def _led_into(strokes, before):
    """The pen comes straight from the last digit, if that ended near where this one begins."""
    last, first = before.strokes[-1][-1], strokes[0][0]
    if not before.name.isdigit() or np.hypot(*(first - last)) > 1.15:
        return strokes
    before.strokes[-1] = np.vstack([before.strokes[-1], (first + last) / 2])
    return [np.vstack([(first + last) / 2, strokes[0]]), *strokes[1:]]


def _stray_place(end, rng):
    if rng.random() < 0.5:
        return rng.uniform(-0.5, end + 0.5), rng.choice(
            [rng.uniform(-0.8, 0.1), rng.uniform(1.3, 1.8)]
        )
    return rng.choice([rng.uniform(-2, -0.55), end + rng.uniform(0.15, 1.5)]), rng.uniform(
        -0.3, 0.7
    )
