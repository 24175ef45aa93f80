"""Reading the UCI pen digits (pendigits-orig.tra, uncompressed), which are UNIPEN text."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np


class PenDigit(NamedTuple):
    label: int
    writer: int
    strokes: list


def load(path):
    digits = []
    for segment in Path(path).read_text(encoding="ascii").split(".SEGMENT")[1:]:
        label, writer = re.search(r"\.COMMENT\s+(\d)\s+(\d+)", segment).groups()
        strokes = [
            np.array(numbers.split(), float).reshape(-1, 2) * (1, -1)  # its y grows upward
            for numbers in re.findall(r"\.PEN_DOWN([-\d\s]+)", segment)
        ]
        digits.append(PenDigit(int(label), int(writer), [s for s in strokes if len(s)]))
    return digits
