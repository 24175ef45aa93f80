"""Tidy handwriting and pictures of it, made from the project's own outlines."""

import glyphs
import numpy as np
import pen
from PIL import Image, ImageDraw

# For each digit, its plainest outline in glyphs.py.
PLAIN = {"0": 0, "1": 3, "2": 0, "3": 0, "4": 2, "5": 1, "6": 0, "7": 1, "8": 0, "9": 1}


OTHERS = glyphs.LETTERS | {
    ".": ["49"], ",": ["58 49"], "-": ["15 85"], "+": ["05 95 | 52 58"], "=": ["04 94 | 06 96"],
    "×": ["13 88 | 83 18"], ":": ["43 | 48"],
}  # fmt: skip
OTHERS |= {"/": ["80 19"], "(": ["70 32 25 37 79"], ")": ["20 62 75 67 29"]}
# Signs that reach beyond the digits: how much taller they are, and how far they are then raised.
REACH = {"/": (1.5, 0), "(": (1.35, 0), ")": (1.35, 0), ",": (3.4, 0.95)}


def strokes_of(text, slope=0.0, pitch=0.9, leading=1.7):
    """Strokes for lines of digits, each digit 100 high. Letters, signs and spaces are allowed."""
    strokes = []
    for row, line in enumerate(text.split("\n")):
        for column, character in enumerate(line.replace(" ", "  ")):
            if character != " ":
                ways = glyphs.DIGITS[int(character)] if character in PLAIN else OTHERS[character]
                taller, raised = REACH.get(character, (1, 0))
                place = np.array([column * pitch, row * leading + column * pitch * slope])
                strokes += [
                    ((s - (0, 0.5)) * (1, taller) + (0, 0.5 - raised) + place) * 100
                    for s in pen.traced(ways[PLAIN.get(character, 0)], 0.62)
                ]
    return strokes


def picture_of(strokes, height=60, width=None, ink="black", paper="white", size=None, mode="RGB"):
    """Digits `height` pixels high, in the middle of the picture."""
    points = np.concatenate(strokes) * height / 100
    low, extent = points.min(axis=0), np.ptp(points, axis=0)
    size = size or tuple((extent + 1.5 * height).astype(int))
    picture = Image.new(mode, size, paper)
    pencil, width = ImageDraw.Draw(picture), width or max(height // 14, 1)
    for stroke in strokes:
        line = [*map(tuple, stroke * height / 100 - low + (size - extent) / 2)]
        pencil.line(line, ink, width)
        for point in line if width > 2 else ():  # a round tip
            pencil.circle(point, (width - 1) / 2, ink)
    return picture


def photographed(picture, seed=0):
    """With a shadow across it, and a camera's noise."""
    x = np.linspace(-1, 1, picture.width, dtype=np.float32)
    y = np.linspace(-1, 1, picture.height, dtype=np.float32)[:, None]
    light = 0.68 - 0.22 * np.tanh(6 * (x + 0.5 * y))
    noise = np.random.default_rng(seed).standard_normal((*light.shape, 1), np.float32) * 3
    return Image.fromarray(
        (np.asarray(picture) * light[..., None] + noise).clip(0, 255).astype("u1")
    )


def shape_strokes(name, rng):
    """A circle, square or triangle about 100 across, drawn by an unsteady hand."""
    corners = {"circle": 40, "square": 4, "triangle": 3}[name]
    start = np.pi / 4 if name == "square" else -np.pi / 2
    angles = start + rng.normal(0, 0.1) + np.linspace(0, 2 * np.pi, corners + 1)
    outline = np.column_stack([np.cos(angles), np.sin(angles)]) * 50 * rng.uniform(0.85, 1.15, 2)
    along = np.linspace(0, corners, 61)
    points = np.column_stack([np.interp(along, range(corners + 1), axis) for axis in outline.T])
    return [points + np.cumsum(rng.normal(0, 0.5, points.shape), axis=0)]


def shape_picture(name, rng, side=96, filled=False):
    picture = Image.new("RGB", (side, side), "white")
    (stroke,) = shape_strokes(name, rng)
    points = [
        *map(tuple, stroke * side / rng.uniform(135, 220) + side * rng.uniform(0.46, 0.54, 2))
    ]
    if filled:
        ImageDraw.Draw(picture).polygon(points, "black")
    else:
        ImageDraw.Draw(picture).line(points, "black", max(side // 24, 1), "curve")
    return picture
