"""A simulated hand that writes the outlines in glyphs.py, differently every time."""

import glyphs
import numpy as np


def digit(value, rng):
    """Strokes for a digit, about 1 high."""
    width = rng.uniform(0.45, 1.0) if value == 1 else 0.66 * np.exp(rng.normal(0, 0.27))
    width *= rng.uniform(0.4, 1) if value == 1 and rng.random() < 0.4 else 1
    width = max(width, 0.52) if value == 7 else width  # or it would be a 1
    width *= rng.uniform(1.3, 2.3) if value in (2, 5) and rng.random() < 0.04 else 1
    return _written(rng.choice(glyphs.DIGITS[value]), width, rng)


def non_digit(rng, in_a_line=False):
    """In a line, what would be read as a sign is left out."""
    signs = ("dash", "plus", "equals", *"Xxt") * in_a_line
    kind = rng.random()
    if kind < 0.62:
        name = rng.choice(
            [name for name, ways in glyphs.LETTERS.items() for _ in ways if name not in signs]
        )
        width = (1.15 if name in "MWmw" else 0.8) * np.exp(rng.normal(0, 0.22))
        return _written(rng.choice(glyphs.LETTERS[name]), width, rng)
    if kind < 0.76:
        name = rng.choice([name for name in glyphs.SHAPES if name not in signs])
        width = rng.uniform(1.5, 4) if name == "dash" else np.exp(rng.normal(0.1, 0.2))
        return _written(rng.choice(glyphs.SHAPES[name]), width, rng)
    return varied(rng.choice([_tangle, _tangle, _zigzag, _spiral])(rng), rng)


def bare_one(rng):
    return _written(rng.choice(glyphs.DIGITS[1][:3]), rng.uniform(0.4, 0.9), rng)


def letter(name, rng):
    ways = glyphs.LETTERS.get(name) or glyphs.LOOKALIKES[name]
    return _written(
        rng.choice(ways), (1.15 if name in "MWmw" else 0.75) * np.exp(rng.normal(0, 0.15)), rng
    )


def sign(name, rng):
    """Strokes for a sign, in a line whose digits run from 0 at the top to 1 at the bottom."""
    between, level = rng.uniform, np.clip(rng.normal(0.57, 0.13), 0.25, 0.9)

    def bar(length, angle, y):
        way = np.array([np.cos(angle), np.sin(angle)]) * length / 2
        centre = np.array([0, y])
        middle = centre + rng.normal(0, 0.03 * length, 2)
        return _smooth(np.array([centre - way, middle, centre + way]))

    if name == ".":
        return [dot(rng, 0, rng.normal(0.93, 0.09) if rng.random() < 0.8 else between(0.45, 0.85))]
    if name == ":":
        return [
            dot(rng, rng.normal(0, 0.05), level - between(0.15, 0.3)),
            dot(rng, 0, level + between(0.15, 0.33)),
        ]
    if name == ",":
        length, top = between(0.24, 0.75), between(0.7, 1.25)
        lean, bow = between(-0.1, 0.8) * length, between(0, 0.22) * length
        strokes = [
            _smooth(np.array([(0, top), (bow - lean / 2, top + length / 2), (-lean, top + length)]))
        ]
    elif name == "-":
        length = np.clip(0.46 * np.exp(rng.normal(0, 0.48)), 0.15, 1.6)
        y = (
            between(0.75, 0.98)
            if length > 0.35 and rng.random() < 0.1
            else min(level, 0.55 + length / 2)
        )
        strokes = [bar(length, rng.normal(-0.05, 0.12), y)]
    elif name == "=":
        length, gap, tilt = (
            0.6 * np.exp(rng.normal(0, 0.42)),
            between(0.06, 0.22),
            rng.normal(-0.03, 0.07),
        )
        strokes = [
            bar(length * between(0.75, 1.2), tilt + rng.normal(0, 0.07), level + y)
            + np.array([rng.normal(0, 0.13 * length), 0])
            for y in (-gap, gap)
        ]
    elif name in "+×":
        size = between(0.3, 1.1) if name == "+" else between(0.4, 1.1)
        angles = (
            (0, np.pi / 2)
            if name == "+"
            else (np.pi / 2 - (open_by := between(0.5, 0.85)), np.pi / 2 + open_by)
        )
        strokes = [
            bar(size * np.exp(rng.normal(0, 0.24)), a + rng.normal(0, 0.11), level)
            + rng.normal(0, 0.08 * size, 2)
            for a in angles
        ]
    elif name == "/":
        strokes = [
            bar(
                between(1.2, rng.choice([1.8, 2.7])),
                np.pi / 2 + between(0.05, 0.6),
                rng.normal(0.5, 0.14),
            )
        ]
    else:
        half, bow = (
            between(0.48, rng.choice([0.8, 1.15])),
            between(0.1, 0.42) * (1 if name == ")" else -1),
        )
        y = np.linspace(-1, 1, 15)
        strokes = [
            np.column_stack(
                [
                    bow * (1 - np.abs(y) ** between(1.6, 3)) + rng.normal(0, 0.07) * y,
                    rng.normal(0.52, 0.08) + half * y,
                ]
            )
        ]
    if len(strokes) > 1 and rng.random() < 0.05:
        return [np.concatenate(strokes)]
    return [
        np.vstack([s, s[-1] + rng.normal(0, 0.04, 2)]) if rng.random() < 0.25 else s
        for s in strokes
    ]


def dot(rng, x, y):
    """A touch, a tick or a tiny ring."""
    manner = rng.random()
    if manner < 0.25:
        return np.array([[x, y]], float)
    if manner < 0.4:
        return np.array(
            [[x, y], [x + rng.uniform(0.05, 0.12 + 0.14 * (y > 0.75)), y + rng.normal(0, 0.03)]]
        )
    if manner < 0.85:
        return np.array([x, y]) + np.cumsum(
            rng.normal(0, rng.uniform(0.008, 0.06), (rng.integers(2, 6), 2)), axis=0
        )
    angles = rng.uniform(0, 7) + np.linspace(0, rng.uniform(5, 13), 14)
    return np.array([x, y]) + np.column_stack([np.cos(angles), np.sin(angles)]) * rng.uniform(
        0.025, 0.13, 2
    )


def varied(strokes, rng, strength=1.0):
    """The same strokes in another hand: new proportions, slant and tilt, and perhaps a mouse."""
    points = np.concatenate(strokes)
    centre, size = points.mean(axis=0), np.ptp(points, axis=0).max() or 1
    turn, slant, stretch = rng.normal([0, -0.06, 0], [0.07, 0.16, 0.16]) * strength
    matrix = np.array([[np.exp(stretch), turn], [slant - turn, 1]])
    strokes = [(stroke - centre) / size @ matrix for stroke in strokes]
    if len(strokes) > 1:
        strokes = [stroke + rng.normal(0, 0.02 * strength, 2) for stroke in strokes]
    if rng.random() < 0.05:  # it set off for the next character before it was lifted
        strokes[-1] = np.vstack(
            [
                strokes[-1],
                strokes[-1][-1]
                + np.array([rng.uniform(0.3, 1), -rng.uniform(0.2, 1)]) * rng.uniform(0.1, 0.3),
            ]
        )
    manner = rng.random()
    if manner < 0.12:
        return [_angular(stroke, rng) for stroke in strokes]
    if manner < 0.27:
        return [_shaky(stroke, rng) for stroke in strokes]
    if manner < 0.40:
        return [_hooked(stroke, rng) for stroke in strokes]
    if manner < 0.46 and len(strokes) > 1:  # the pen was never lifted
        return [np.concatenate(strokes)]
    if manner < 0.52 and len(strokes) > 1:  # it dragged part of the way from one stroke to the next
        first, second, *rest = strokes
        way = (second[0] - first[-1]) * rng.uniform(0.15, 0.6)
        if rng.random() < 0.5:
            return [np.vstack([first, first[-1] + way]), second, *rest]
        return [first, np.vstack([second[0] - way, second]), *rest]
    return strokes


def traced(outline, width, jitter=None):
    """The strokes of an outline, 1 high. `jitter` moves each point of the grid."""
    jitter = np.zeros((10, 10, 2)) if jitter is None else jitter
    strokes = []
    for stroke in outline.split("|"):
        curves = []
        for run in stroke.split(","):
            cells = [(int(x), int(y)) for x, y in run.split()]
            points = [(np.array(cell) / 9 + jitter[cell]) * (width, 1) for cell in cells]
            curves.append(_smooth(np.array(([curves[-1][-1]] if curves else []) + points)))
        strokes.append(np.concatenate(curves))
    return strokes


def _written(outline, width, rng):
    strokes = traced(outline, width, rng.normal(0, rng.uniform(0.015, 0.045), (10, 10, 2)))
    return varied([_rounded(s) if rng.random() < 0.3 else s for s in strokes], rng)


def _smooth(points):
    """A Catmull-Rom curve through the points."""
    if len(points) < 2:
        return points
    padded = np.vstack([2 * points[0] - points[1], points, 2 * points[-1] - points[-2]])
    a, b, c, d = (padded[i : len(padded) - 3 + i, None] for i in range(4))
    t = np.linspace(0, 1, 8, endpoint=False)[:, None]
    curve = b + t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a))) / 2
    return np.vstack([curve.reshape(-1, 2), points[-1]])


def _rounded(points):
    return np.vstack([points[0], (points[:-2] + points[1:-1] + points[2:]) / 3, points[-1]])


def evenly(stroke, step):
    along = np.concatenate([[0], np.hypot(*np.diff(stroke, axis=0).T).cumsum()])
    steps = np.linspace(0, along[-1], max(int(along[-1] / step), 1) + 1)
    return np.stack([np.interp(steps, along, axis) for axis in stroke.T], axis=1)


def _angular(stroke, rng):
    corners = evenly(stroke, rng.uniform(0.1, 0.22))
    return corners + rng.normal(0, 0.012, corners.shape)


def _shaky(stroke, rng):
    points = evenly(stroke, 0.06)
    return points + rng.normal(0, rng.uniform(0.006, 0.018), points.shape)


def _hooked(stroke, rng):
    """The pen touches down early, or lifts late."""
    hook = rng.normal(0, rng.choice([0.05, 0.07, 0.11]), 2)
    ends = [stroke[0] + hook, stroke] if rng.random() < 0.5 else [stroke, stroke[-1] + hook]
    return np.vstack(ends)


def _tangle(rng):
    count = rng.integers(1, 4)
    strokes = [rng.random((rng.integers(9, 22) // count + 1, 2)) for _ in range(count)]
    return [_smooth(stroke) for stroke in strokes] if rng.random() < 0.7 else strokes


def _zigzag(rng):
    upright = rng.random() < 0.3  # a short upright zigzag would be a 3
    turns = rng.integers(8, 16) if upright else rng.integers(5, 14)
    points = np.stack([np.linspace(0, rng.uniform(0.8, 3), turns), np.arange(turns) % 2], axis=1)
    points = points + rng.normal(0, 0.06, points.shape)
    points = _smooth(points) if rng.random() < 0.4 else points
    return [points[:, ::-1] if upright else points]


def _spiral(rng):
    angle = np.linspace(0, rng.uniform(2.3, 5) * 2 * np.pi, 120)
    coil = rng.random() < 0.5
    radius = 0.5 if coil else angle / angle[-1] / 2
    drift = angle * rng.uniform(0.06, 0.15) * coil
    angle = angle * rng.choice([-1, 1]) + rng.uniform(0, 7)
    return [np.stack([radius * np.cos(angle) + drift, radius * np.sin(angle)], axis=1)]
