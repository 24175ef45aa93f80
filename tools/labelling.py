"""Composed lines, cut into pieces just as reading cuts them, with the truth about each run."""

import numpy as np
import pendigits
import printing
from composing import Scribe, any_text, name_of
from scipy.spatial import KDTree

from nnapp.handwriting.cutting import pieces_of, runs_among
from nnapp.handwriting.ink import traced
from nnapp.handwriting.lines import lines_of
from nnapp.handwriting.paths import FRAGMENT, STRAY
from nnapp.handwriting.picture.finding import marks_in
from nnapp.storage.resources import mnist

LINES = 1000
PRINTED, PENNED = 0.1, 0.28  # the shares of lines that go by way of a picture
# A run's fit is the lesser of its share of a character's ink, and that character's share of its own.
POOREST_FIT, NEAR_BEST, FAR_FROM_BEST = 0.75, 0.06, 0.17


def composed(scribe, rng):
    """A line's marks, each character's name, and the places of each one's ink."""
    text, way = any_text(rng), rng.random()
    if way < PRINTED:
        contrast, zoom, places = printing.typeset(text, rng)
        return marks_in(contrast, zoom), [name_of(c) for c in text if c != " "], places
    written = scribe.write(text, way < PRINTED + PENNED)
    strokes = [stroke for character in written for stroke in character.strokes]
    places = [
        np.concatenate([traced(s).points[::3] for s in character.strokes]) for character in written
    ]
    names = [character.name for character in written]
    if way < PRINTED + PENNED:
        contrast, scale, shift = printing.penned(strokes, rng)
        return marks_in(contrast), names, [points * scale + shift for points in places]
    unlifted = strokes[:1]
    for stroke in strokes[1:]:
        if (stroke[0] == unlifted[-1][-1]).all():
            unlifted[-1] = np.vstack([unlifted[-1], stroke])
        else:
            unlifted.append(stroke)
    return [traced(stroke) for stroke in unlifted], names, places


def labels_of(pieces, runs, owners, names):
    """For each run, the class of the one character that it is, or FRAGMENT, or None if unclear."""
    ink = np.array([np.bincount(own, minlength=len(names)) for own in owners], float)
    totals, sums = (
        np.maximum(ink.sum(axis=0), 1),
        np.vstack([np.zeros(len(names)), ink.cumsum(axis=0)]),
    )
    is_stray, main = np.array(names) == STRAY, ink.argmax(axis=1)
    inside = sums[runs[:, 1]] - sums[runs[:, 0]]
    owns, most = inside.argmax(axis=1), inside.max(axis=1)
    fits = np.minimum(most / totals[owns], most / inside.sum(axis=1))
    fits[((inside / totals > 0.5) & ~is_stray).sum(axis=1) > 1] = 0  # it has another character too
    labels = []
    for (start, stop), own, fit in zip(runs.tolist(), owns, fits, strict=True):
        marks = {piece.mark for piece in pieces[start:stop]}
        lacks_a_mark = any(
            main[n] == own and piece.mark not in marks and ink[n, own] > 0.06 * totals[own]
            for n, piece in enumerate(pieces)
        )
        has_a_stray = pieces[start].mark.strokes and is_stray[main[start:stop]].any()
        best = max(fits[owns == own].max(), POOREST_FIT)
        if is_stray[main[start:stop]].all():
            labels.append(STRAY)
        elif lacks_a_mark or has_a_stray or fit < best - FAR_FROM_BEST or is_stray[own]:
            labels.append(FRAGMENT)
        else:
            labels.append(names[own] if fit >= best - NEAR_BEST else None)
    return labels


def labelled_runs(pendigits_path, seed):
    """For each of some lines: its pieces, their runs, and the label of each run."""
    rng = np.random.default_rng(seed)
    scribe = Scribe(pendigits.load(pendigits_path), mnist().train, rng)
    for _ in range(LINES):
        marks, names, places = composed(scribe, rng)
        tree, owner = (
            KDTree(np.concatenate(places)),
            np.repeat(range(len(names)), [*map(len, places)]),
        )
        for line in lines_of(marks):
            pieces, owners = pieces_of(line), []
            for piece in pieces:
                points = piece.mark.points if piece.part is None else piece.mark.points[piece.part]
                distances, nearest = tree.query(points[::3])
                is_dirt = distances > 0.12 * line.height + piece.mark.pen_width / 2
                owners.append(np.where(is_dirt, len(names), owner[nearest]))
            runs = runs_among(pieces)
            yield pieces, runs, labels_of(pieces, runs, owners, [*names, STRAY])
