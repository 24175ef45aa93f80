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
# What is added to the cost of each kind, where people's numbers differ from composed lines.
_LEANINGS = {LETTER: 4.0, "/": -1.0, ".": -1.0, "=": 1.0, "-": 0.5}
_BIASES = np.array([_LEANINGS.get(kind, 0) for kind in KINDS]) - 0.5
# People often write one character by itself, and then a letter is as likely as any digit.
_WHEN_ALONE = np.array([{DIGIT: -1.0, LETTER: -5.0}.get(kind, 0) for kind in KINDS])
_WHEN_NARROW = -2.5  # and then too narrow for most pairs of digits
_WHEN_WIDE = 1.0  # for a letter, which two digits in one stroke can look like
UNLIKELY = 1e-4  # a kind with less chance than this is not tried
RUNS_AT_ONCE = 400
EVEN, MOST_BITS, FLAT = 0.5, 40, 3.0
JUST_AFTER = 1.3  # heights of the line, within which a digit must follow a point


@dataclass(frozen=True, eq=False)
class Glyph:
    """The ink of one character."""

    mark: Mark
    kind: str = DIGIT  # or a sign, or LETTER
    before: str = ""  # in the text: nothing, a space or a new line
    chance: float = 1.0  # that it is of that kind
    lead: float = np.inf  # of this reading over the best one without it, as a logarithm
    digit_shares: Floats | None = None  # how the splitter divides its belief among the digits


def split(marks: Sequence[Mark], splitter: Network, report: Report = silent) -> tuple[Glyph, ...]:
    """In reading order."""
    if len(marks) == 1 and marks[0].strokes and marks[0].box.width > FLAT * marks[0].box.height:
        return (
            Glyph(marks[0]),
        )  # the bar that begins a 7 need not be tried as a row of tiny digits
    glyphs: list[Glyph] = []
    for line in reported(lines_of(marks), report):
        found = _without_strays(_glyphs_in(line, splitter), line)
        if all(glyph.kind in SIGNS for glyph in found):  # by itself, a slash is more likely a 1
            found = [Glyph(combined([glyph.mark for glyph in found] or line.marks))]
        befores = ["\n" * bool(glyphs), *_spaces(found, line)]
        glyphs += [
            replace(glyph, before=before) for glyph, before in zip(found, befores, strict=True)
        ]
    is_poor = len(glyphs) > 1 and np.mean([glyph.chance for glyph in glyphs]) < EVEN
    return tuple((is_poor and _as_one_broken_digit(marks, splitter)) or glyphs)


def _as_one_broken_digit(marks: Sequence[Mark], splitter: Network) -> list[Glyph]:
    """Faint pencil can fall into so many bits that they pass for lines of small writing."""
    box = combined(marks).box
    if len(marks) > MOST_BITS or not 0 < box.width < 1.3 * box.height:
        return []
    line = Line(box.height, np.array([[box.left, box.right], [box.centre[1]] * 2]), [*marks])
    found = _without_strays(_glyphs_in(line, splitter), line)
    return found if [glyph.kind for glyph in found] == [DIGIT] and found[0].chance > EVEN else []


def _glyphs_in(line: Line, splitter: Network) -> list[Glyph]:
    pieces = pieces_of(line)
    runs = runs_among(pieces)
    outputs = _outputs(pieces, runs, splitter)
    digits, others = outputs[:, : len(DIGITS)] + 1e-12, outputs[:, len(DIGITS) : -1]
    chances = np.column_stack([digits.sum(axis=1), others])  # for each run, of each of the KINDS
    is_tried = chances > UNLIKELY
    alone = np.flatnonzero(runs[:, 1] - runs[:, 0] == 1)  # so that there is always a way through
    is_tried[alone, chances[alone].argmax(axis=1)] = True
    costs = -np.log(chances + 1e-12) + _BIASES
    whole, box = runs[:, 1] - runs[:, 0] == len(pieces), combined(line.marks).box
    costs[whole] += _WHEN_ALONE
    costs[whole, KINDS.index(DIGIT)] += _WHEN_NARROW * (box.width < 0.9 * box.height)
    costs[whole, KINDS.index(LETTER)] += _WHEN_WIDE * (box.width > 1.3 * box.height)
    steps = [
        Step(int(runs[run, 0]), int(runs[run, 1]), KINDS[kind], float(costs[run, kind]))
        for run, kind in np.argwhere(is_tried).tolist()
    ]
    rows = {(start, stop): row for row, (start, stop) in enumerate(runs.tolist())}
    # In pictures it names digits less surely than the readers do, so there it gets no say.
    glyphs, is_drawn = [], any(mark.strokes for mark in line.marks)
    for step, lead in best_path(steps, len(pieces)):
        row, mark = rows[step.start, step.stop], joined(pieces[step.start : step.stop])
        chance, shares = float(chances[row, KINDS.index(step.kind)]), digits[row] / chances[row, 0]
        glyphs.append(Glyph(mark, step.kind, "", chance, lead, shares if is_drawn else None))
    return glyphs


def _outputs(pieces: list[Piece], runs: Integers, splitter: Network) -> Floats:
    some = np.array_split(runs, -(-len(runs) // RUNS_AT_ONCE))
    return np.concatenate(
        [splitter.outputs(views_of(pieces, part) / np.float32(255)) for part in some]
    )


def _without_strays(glyphs: list[Glyph], line: Line) -> list[Glyph]:
    """A dot or a comma with no digit just after it is stray too, as is a dot under a digit."""
    kept: list[Glyph] = []
    for glyph in reversed(glyphs):
        gap = (
            kept[-1].mark.box.left - glyph.mark.box.right
            if kept and kept[-1].kind == DIGIT
            else np.inf
        )
        if glyph.kind != STRAY and (glyph.kind not in ".," or gap < JUST_AFTER * line.height):
            kept.append(glyph)
    kept.reverse()
    return [
        glyph
        for before, glyph in zip([None, *kept], kept, strict=False)
        if not (
            glyph.kind == "."
            and before
            and glyph.mark.box.left < before.mark.box.centre[0] + 0.1 * line.height
            and before.kind == DIGIT
        )
    ]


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
