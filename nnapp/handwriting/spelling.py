"""From characters to text."""

from collections.abc import Sequence
from itertools import groupby

from nnapp.handwriting.paths import LETTER
from nnapp.handwriting.splitting import Glyph

UNKNOWN = "?"
LEAST_CHANCE = 0.02  # ink that the splitter gives less is no character that it knows
SURELY_A_LETTER = 0.9
LEAST_ODDS = 0.6  # below these, a digit is more often misread than not

Letter = tuple[str, int | None]  # and the number of the character that it is from


def is_unexplained(glyph: Glyph) -> bool:
    return glyph.chance < LEAST_CHANCE or (glyph.kind == LETTER and glyph.chance > SURELY_A_LETTER)


def is_disputed(glyph: Glyph, digit: int, output: float) -> bool:
    """The splitter sees a digit among its neighbours, so it is a second opinion. Odds multiply."""
    if glyph.digit_shares is None:
        return False
    share = glyph.digit_shares[digit]
    return bool(output * share < LEAST_ODDS * (1 - output) * (1 - share))


def spelt(characters: Sequence[tuple[str, str]]) -> list[Letter]:
    """From what comes before each character, and its name. A line with no number is left out."""
    lines: list[list[list[Letter]]] = [[[]]]
    for number, (before, name) in enumerate(characters):
        if before == "\n":
            lines.append([[]])
        elif before:
            lines[-1].append([])
        lines[-1][-1].append((name, number))
    text: list[Letter] = []
    for words in lines:
        line = [letter for word in words for letter in ((" ", None), *_unless_a_word(word))][1:]
        if any(name.isdigit() for name, _ in line):
            text += [("\n", None), *line]
    return text[1:]


def _unless_a_word(letters: list[Letter]) -> list[Letter]:
    """In a word, a letter or two will always pass for digits. The whole word is one unknown mark."""
    unknown = sum(name == UNKNOWN for name, _ in letters)
    if unknown < 2 or unknown < len(letters) / 2:
        return letters
    runs = [[*run] for _, run in groupby(letters, lambda letter: letter[0] == UNKNOWN)]
    is_number = sum(name.isdigit() for name, _ in runs[-1]) > 1  # as in No35
    return [next(letter for letter in letters if letter[0] == UNKNOWN), *runs[-1] * is_number]
