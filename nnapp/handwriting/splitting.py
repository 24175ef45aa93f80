"""Splitting ink into characters, by asking a network which runs of pieces make one.

The splitter is built in, so the split never depends on the network that reads the digits.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from nnapp.handwriting.cutting import Piece, joined, pieces_of, runs_among
from nnapp.handwriting.ink import Mark, combined
from nnapp.handwriting.lines import Line, lines_of
from nnapp.handwriting.paths import DIGIT, FRAGMENT, LETTER, SIGNS, STRAY, Step, best_path
from nnapp.handwriting.views import views_of
from nnapp.network.arrays import Floats, Integers
from nnapp.network.network import DIGITS, Network
from nnapp.progress import Report, reported, silent

KINDS = (DIGIT, *SIGNS, LETTER, STRAY)
CLASSES = (*DIGITS, *KINDS[1:], FRAGMENT)  # of the splitter
# Composed lines have more letters and slashes, and fewer points, than people's numbers do.
_BIASES = (
    np.array([{LETTER: 3.0, "/": 1.5, ".": -1.0, STRAY: 1.0}.get(kind, 0) for kind in KINDS]) - 0.5
)
UNLIKELY = 1e-4  # a kind with less chance than this is not tried
RUNS_AT_ONCE = 400
JUST_AFTER = 1.3  # heights of the line, within which a digit must follow a point


@dataclass(frozen=True, eq=False)
class Glyph:
    """The ink of one character."""

    mark: Mark
    kind: str = DIGIT  # or a sign, or LETTER
    before: str = ""  # in the text: nothing, a space or a new line
    chance: float = 1.0  # that it is of that kind
    lead: float = np.inf  # of this reading over the best one without it, as a logarithm


def split(marks: Sequence[Mark], splitter: Network, report: Report = silent) -> tuple[Glyph, ...]:
    """In reading order."""
    glyphs: list[Glyph] = []
    for line in reported(lines_of(marks), report):
        found = _without_strays(_glyphs_in(line, splitter), line)
        if all(glyph.kind in SIGNS for glyph in found):  # by itself, a slash is more likely a 1
            found = [Glyph(combined([glyph.mark for glyph in found] or line.marks))]
        befores = ["\n" * bool(glyphs), *_spaces(found, line)]
        glyphs += [
            replace(glyph, before=before) for glyph, before in zip(found, befores, strict=True)
        ]
    return tuple(glyphs)


def _glyphs_in(line: Line, splitter: Network) -> list[Glyph]:
    pieces = pieces_of(line)
    runs = runs_among(pieces)
    chances = _chances(pieces, runs, splitter)
    is_tried = chances > UNLIKELY
    alone = np.flatnonzero(runs[:, 1] - runs[:, 0] == 1)  # so that there is always a way through
    is_tried[alone, chances[alone].argmax(axis=1)] = True
    costs = -np.log(chances + 1e-12) + _BIASES
    steps = [
        Step(int(runs[run, 0]), int(runs[run, 1]), KINDS[kind], float(costs[run, kind]))
        for run, kind in np.argwhere(is_tried).tolist()
    ]
    return [
        Glyph(
            joined(pieces[step.start : step.stop]),
            step.kind,
            chance=float(np.exp(_BIASES[KINDS.index(step.kind)] - step.cost)),
            lead=lead,
        )
        for step, lead in best_path(steps, len(pieces))
    ]


def _chances(pieces: list[Piece], runs: Integers, splitter: Network) -> Floats:
    """For each run, of each of the KINDS."""
    some = np.array_split(runs, -(-len(runs) // RUNS_AT_ONCE))
    outputs = np.concatenate(
        [splitter.outputs(views_of(pieces, part) / np.float32(255)) for part in some]
    )
    return np.column_stack([outputs[:, : len(DIGITS)].sum(axis=1), outputs[:, len(DIGITS) : -1]])


def _without_strays(glyphs: list[Glyph], line: Line) -> list[Glyph]:
    """A dot or a comma with no digit just after it is stray too."""
    kept: list[Glyph] = []
    for glyph in reversed(glyphs):
        gap = (
            kept[-1].mark.box.left - glyph.mark.box.right
            if kept and kept[-1].kind == DIGIT
            else np.inf
        )
        if glyph.kind != STRAY and (glyph.kind not in ".," or gap < JUST_AFTER * line.height):
            kept.append(glyph)
    return kept[::-1]


def _spaces(glyphs: list[Glyph], line: Line) -> list[str]:
    """A gap is a space if it is wide, and far more than the line's other gaps."""
    boxes, kinds = [glyph.mark.box for glyph in glyphs], [glyph.kind for glyph in glyphs]
    # A 1 is narrow, and is given the room of a wider digit.
    reaches = np.array([max(box.width / line.height, 0.45) / 2 for box in boxes])
    gaps = np.diff([box.centre[0] for box in boxes]) / line.height - reaches[1:] - reaches[:-1]
    usual = max(float(np.sort(gaps)[(len(gaps) - 1) // 2]), 0) if len(gaps) > 1 else 0.65
    least = min(max(0.62, 1.9 * usual + 0.36), 3.2)
    are_tight = ({*kinds[n : n + 2]} & {*".,:"} for n in range(len(gaps)))
    return [
        " " * bool(gap > least and not is_tight)
        for gap, is_tight in zip(gaps, are_tight, strict=True)
    ]
