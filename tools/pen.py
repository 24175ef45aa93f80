"""A simulated hand that writes the outlines in glyphs.py, differently every time."""

import glyphs
import numpy as np


def digit(value, rng):
    """Strokes for a digit, about 1 high."""
    width = rng.uniform(0.45, 1.0) if value == 1 else 0.68 * np.exp(rng.normal(0, 0.24))
    return _written(rng.choice(glyphs.DIGITS[value]), width, rng)


def non_digit(rng):
    kind = rng.random()
    if kind < 0.62:
        name = rng.choice([name for name, ways in glyphs.LETTERS.items() for _ in ways])
        width = (1.15 if name in "MWmw" else 0.8) * np.exp(rng.normal(0, 0.22))
        return _written(rng.choice(glyphs.LETTERS[name]), width, rng)
    if kind < 0.76:
        name = rng.choice(list(glyphs.SHAPES))
        width = rng.uniform(1.5, 4) if name == "dash" else np.exp(rng.normal(0.1, 0.2))
        return _written(rng.choice(glyphs.SHAPES[name]), width, rng)
    return varied(rng.choice([_tangle, _tangle, _zigzag, _spiral])(rng), rng)


def varied(strokes, rng, strength=1.0):
    """The same strokes in another hand: new proportions, slant and tilt, and perhaps a mouse."""
    points = np.concatenate(strokes)
    centre, size = points.mean(axis=0), np.ptp(points, axis=0).max() or 1
    turn, slant, stretch = rng.normal([0, -0.06, 0], [0.07, 0.16, 0.16]) * strength
    matrix = np.array([[np.exp(stretch), turn], [slant - turn, 1]])
    strokes = [(stroke - centre) / size @ matrix for stroke in strokes]
    if len(strokes) > 1:
        strokes = [stroke + rng.normal(0, 0.02 * strength, 2) for stroke in strokes]
    manner = rng.random()
    if manner < 0.12:
        return [_angular(stroke, rng) for stroke in strokes]
    if manner < 0.27:
        return [_shaky(stroke, rng) for stroke in strokes]
    if manner < 0.40:
        return [_hooked(stroke, rng) for stroke in strokes]
    if manner < 0.44 and len(strokes) > 1:  # the pen was never lifted
        return [np.concatenate(strokes)]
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


def _evenly(stroke, step):
    along = np.concatenate([[0], np.hypot(*np.diff(stroke, axis=0).T).cumsum()])
    steps = np.linspace(0, along[-1], max(int(along[-1] / step), 1) + 1)
    return np.stack([np.interp(steps, along, axis) for axis in stroke.T], axis=1)


def _angular(stroke, rng):
    corners = _evenly(stroke, rng.uniform(0.1, 0.22))
    return corners + rng.normal(0, 0.012, corners.shape)


def _shaky(stroke, rng):
    points = _evenly(stroke, 0.06)
    return points + rng.normal(0, rng.uniform(0.006, 0.018), points.shape)


def _hooked(stroke, rng):
    """The pen touches down early, or lifts late."""
    hook = rng.normal(0, 0.07, 2)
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
