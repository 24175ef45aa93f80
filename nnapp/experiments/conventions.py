"""Bringing a set of digits to MNIST's conventions: light, upright, with a margin, labelled 0 to 9.

A set in other conventions trains to a fine score, but its network cannot read a drawing. The
built-in network is the judge: a change is made only if it then clearly reads the set as digits.
"""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from nnapp.handwriting.framing import FIT, SIDE, centred
from nnapp.network.arrays import Floats, Integers
from nnapp.network.network import DIGITS, REFUSED
from nnapp.progress import Report, silent
from nnapp.storage.datasets.pixel_sets import PixelSet, unlabelled_set
from nnapp.storage.networks.formats import built_in
from nnapp.training.examples import Examples, resized, scaled
from nnapp.training.scoring import score
from nnapp.wording import listed

SAMPLE = 200
FEWEST_TO_TURN = 10  # with fewer digits, one orientation may read best by luck
CLEAR = 0.7  # the share that must be read for a set to count as digits
CLEAR_GAIN = 0.2  # by which a change of meaning must beat leaving the set alone
RECOGNISED = 0.3  # the share of one class that is read, above what luck would give
SURE = 0.9  # without labels, an output this high counts as a digit that was read
USUAL_EXTENT = (0.55, 0.82)  # of the frame; an MNIST digit takes 20 pixels of 28

_TURNS = {
    (False, 0): "",
    (True, 0): "swapped rows and columns",
    (True, 1): "flipped the images upright",
    (True, 2): "swapped rows and columns, and turned the images upright",
    (True, 3): "mirrored the images",
    **{(False, quarters): "turned the images upright" for quarters in (1, 2, 3)},
}


@dataclass(frozen=True)
class Correction:
    levels: tuple[int, int] = (0, 255)  # of paper and of full ink
    turn: tuple[bool, int] = (False, 0)  # whether to transpose, then how many quarter turns
    extent: float = 0.0  # the share of its frame that a digit takes, if that is to change
    label_shift: int = 0

    def images(self, examples: Examples) -> Floats:
        (paper, ink), (transposed, quarters) = self.levels, self.turn
        images = ((examples.images - np.float32(paper)) / (ink - paper)).clip(0, 1)
        images = np.rot90(images.transpose(0, 2, 1) if transposed else images, quarters, (1, 2))
        return centred(scaled(images, round(FIT / self.extent))) if self.extent else images

    def labels(self, examples: Examples) -> Integers:
        return np.where(
            examples.labels == REFUSED, REFUSED, (examples.labels + self.label_shift) % 10
        ).astype(np.int8)

    def apply(self, examples: Examples, report: Report) -> Examples:
        pixels = np.empty((len(examples), SIDE**2 if self.extent else examples.side**2), np.uint8)
        for start in range(0, len(examples), 500):
            report(start / len(examples))
            rows = slice(start, start + 500)
            pixels[rows] = Examples.of_images(self.images(examples[rows])).pixels
        # Levels and margin are judged afresh when a file is edited, so no fingerprint rests on them.
        exact = Correction((255, 0) if self.levels[0] > self.levels[1] else (0, 255), self.turn)
        is_exact = exact == replace(self, label_shift=0)
        known_as = None if is_exact else exact.apply(examples, report).fingerprints
        return Examples(pixels, self.labels(examples), DIGITS, known_as)

    def __str__(self) -> str:
        paper, ink = self.levels
        changes = (
            "swapped dark and light" if paper > ink else "cleared the grey paper" * bool(paper),
            _TURNS[self.turn],
            "gave each digit MNIST's margin" * bool(self.extent),
            "took 1 from each label" * bool(self.label_shift),
        )
        return listed([change for change in changes if change])


def conventional(found: PixelSet, as_stored: bool, report: Report = silent) -> PixelSet:
    """The set as it should be used. With `as_stored`, its pixels and labels are not changed."""
    numbered = _numbered_as_digits(found)
    correction = None
    if numbered and found.labelled and (found.doubtful_column or not as_stored):
        correction = _best_correction(numbered.main.sample(SAMPLE), True, report)
    if found.doubtful_column and not correction:
        note = f"Its column {found.doubtful_column!r} was left out: name it 'label' if it is one."
        found = numbered = replace(unlabelled_set(found.main.pixels), notes=(*found.notes, note))
    if not (found.labelled or as_stored):
        correction = _best_correction(found.main.sample(SAMPLE), False, report)
    from_one = found.main.classes != DIGITS
    if as_stored or not (numbered and correction) or not (from_one or correction != Correction()):
        return found
    tens = "took the label 10 for 0" * (from_one and not correction.label_shift)
    note = f"To match MNIST, Digit Lab {listed([*filter(None, (str(correction), tens))])}."
    corrected = numbered.changed(lambda part: correction.apply(part, report))
    return replace(corrected, notes=(*found.notes, note), corrected=True)


def are_digits(examples: Examples, report: Report = silent) -> bool:
    """The labels 0 to 9 may as well stand for shoes and shirts. A poor hand still counts."""
    if examples.classes != DIGITS:
        return False
    sample = examples[np.flatnonzero(examples.labels != REFUSED)].sample(SAMPLE)
    if not len(sample):
        return True
    counts = score(built_in("handwriting").network, sample).confusion()
    totals = counts.sum(axis=1)
    recognised = (counts.diagonal() >= RECOGNISED * totals)[totals > 0]
    return bool(recognised.mean() > 0.5 or _best_correction(sample, True, report))


def _numbered_as_digits(found: PixelSet) -> PixelSet | None:
    """With each label as the number that it spells, if they run from 0 to 9 or from 1 to 10."""
    classes = found.main.classes
    if classes == DIGITS:
        return found
    if not set(classes) <= {*DIGITS[1:], "10"}:
        return None
    numbers = np.array([*map(int, classes), REFUSED], np.int8)
    return found.changed(lambda part: Examples(part.pixels, numbers[part.labels]))


def _best_correction(sample: Examples, labelled: bool, report: Report) -> Correction | None:
    """None if these are not clearly digits, however they are looked at."""
    judge = built_in("handwriting").network

    def shares_read(correction: Correction) -> dict[Correction, float]:
        report(0)
        images = correction.images(sample)
        outputs = judge.outputs(resized(images.reshape(len(sample), -1), judge.side))
        if not labelled:
            return {correction: float((outputs.max(axis=1) > SURE).mean())}
        answers = judge.answers(outputs)
        shifted = (replace(correction, label_shift=shift) for shift in (0, -1))
        return {c: float((answers == c.labels(sample)).mean()) for c in shifted}

    plain = Correction(_levels(sample))
    extent = _extent(plain.images(sample))
    extents = [0.0] if USUAL_EXTENT[0] <= extent <= USUAL_EXTENT[1] else [extent, 0.0]
    shares: dict[Correction, float] = {}
    for turn, extent in product(_TURNS, extents):
        if turn != plain.turn and (len(sample) < FEWEST_TO_TURN or max(shares.values()) > SURE):
            break
        shares |= shares_read(replace(plain, turn=turn, extent=extent))
    # A lying stroke or a ring is a 1 or a 0 to the judge, so other digits must bear a change out.
    credible = {
        c: share
        for c, share in shares.items()
        if not labelled or replace(c, extent=0.0) == plain or len({*c.labels(sample)} - {0, 1}) > 1
    }

    def merit(c: Correction) -> float:
        changes_meaning = replace(c, extent=0.0) != plain
        return credible[c] - CLEAR_GAIN * changes_meaning + 0.02 * bool(c.extent)

    best = max(credible, key=merit)
    return best if credible[best] >= CLEAR else None


def _levels(sample: Examples) -> tuple[int, int]:
    paper = int(np.median(sample.images[:, [0, 0, -1, -1], [0, -1, 0, -1]]))
    darkest, lightest = int(sample.pixels.min()), int(sample.pixels.max())
    if paper - darkest > lightest - paper:
        return paper, darkest
    return (paper, lightest) if 25 < paper < lightest else (0, 255)


def _extent(images: Floats) -> float:
    """The share of its frame's width that the usual digit's longer side takes."""
    inked, side = images > 0.25 * images.max(axis=(1, 2), keepdims=True), images.shape[1]
    lines = (inked.any(axis=axis) for axis in (1, 2))
    spans = [side - line.argmax(axis=1) - line[:, ::-1].argmax(axis=1) for line in lines]
    return max(float(np.median(np.maximum(*spans))) / side, 0.2)
