"""Finding a data set's classes among its labels."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median
from unicodedata import normalize

import numpy as np

from nnapp.errors import UserError
from nnapp.network.arrays import Integers
from nnapp.network.network import DIGITS, REFUSED, Network

MOST_CLASSES = 100
LONGEST_NAME = 60
NONE = "none"  # the label of something that belongs to no class
_MISSING = re.compile(r"|n/?a|nan|-?inf(inity)?|null|#.+", re.IGNORECASE)


class LabelError(UserError):
    """`row` counts from 0. Whoever read the labels knows which line or file that is."""

    def __init__(self, row: int, problem: str) -> None:
        super().__init__(problem)
        self.row = row


def classify(labels: Sequence[str]) -> tuple[tuple[str, ...], Integers]:
    """The classes, and the number of each label's. Any few of 0 to 9 are classed as the digits."""
    counts, spellings = Counter(labels), dict[str, str]()
    names = {
        label: spellings.setdefault(class_key(label), _tidied(label))
        for label, _ in counts.most_common()
    }
    sizes = Counter[str]()
    for label, count in counts.items():
        sizes[names[label]] += count
    sizes.pop(spellings.get(NONE, NONE), None)
    for label in counts:
        if names[label] in sizes and (problem := _problem(names[label], sizes)):
            raise LabelError(labels.index(label), f"the label {label[:20]!r}, {problem}")
    classes = DIGITS if sizes.keys() <= set(DIGITS) else tuple(sorted(sizes, key=natural_order))
    if len(classes) > MOST_CLASSES:
        raise UserError(f"has {len(classes):,} different labels, and the limit is {MOST_CLASSES}")
    places = {name: number for number, name in enumerate(classes)}
    numbers = {label: places.get(name, REFUSED) for label, name in names.items()}
    return classes, np.fromiter(map(numbers.__getitem__, labels), np.int8, len(labels))


def class_number(label: str, classes: Sequence[str]) -> int:
    for number, name in enumerate(classes):
        if same_class(label, name):
            return number
    raise UserError(
        f"has the class {label[:20]!r}, which the network lacks: it knows {some_of(classes)}"
    )


def some_of(classes: Sequence[str]) -> str:
    return ", ".join(classes[:10]) + f" and {len(classes) - 10} more" * (len(classes) > 10)


def same_class(label: str, name: str) -> bool:
    return class_key(label) == class_key(name)


def natural_order(name: str) -> list[int | str]:
    """So that 2 comes before 10."""
    return [int(part) if n % 2 else part for n, part in enumerate(re.split(r"([0-9]+)", name))]


def are_classes(names: object) -> bool:
    return (
        isinstance(names, list | tuple)
        and all(isinstance(name, str) and 0 < len(name) <= LONGEST_NAME for name in names)
        and 2 <= len(set(names)) == len(names) <= MOST_CLASSES
    )


def _tidied(label: str) -> str:
    """A spreadsheet may write 7 as 7.0, or as 7.00e+00."""
    name = normalize("NFC", " ".join(label.split()))
    if re.fullmatch(r"[-+]?[0-9]{1,9}([.,][0-9]*)?(e[-+]?[0-9]{1,2})?", name, re.IGNORECASE):
        number = float(name.replace(",", "."))
        return str(int(number)) if number.is_integer() else name
    return name


def class_key(label: str) -> str:
    """A and a may be two classes, but Cat and cat are one."""
    name = _tidied(label)
    return name.casefold() if len(name) > 1 else name


def _problem(name: str, sizes: Counter[str]) -> str:
    if len(name) > LONGEST_NAME:
        return f"which is longer than {LONGEST_NAME} letters"
    digits = [size for other in DIGITS if (size := sizes.get(other))]
    among_digits = name not in DIGITS and sum(digits) > sizes.total() / 2
    if among_digits and (sizes[name] == 1 or sizes[name] < median(digits) / 5):
        return "which is too rare among these digits to be a class"
    if not name or (_MISSING.fullmatch(name) and (among_digits or name[0] == "#" or name == "nan")):
        return "which marks a missing value"
    return ""


def refusal(network: Network) -> str:
    """What a network says of something that belongs to none of its classes."""
    return "not a digit" if network.for_digits else "none of these"


def typed_classes(text: str) -> tuple[str, ...]:
    """Names with commas or new lines between them or, if there are none, spaces."""
    parts = re.split(r"[,;\n]", text) if re.search(r"[,;\n]", text.strip()) else text.split()
    names = tuple(_tidied(part) for part in parts if part.strip())
    keys = [*map(class_key, names)]
    if twice := [name for name, key in zip(names, keys, strict=True) if keys.count(key) > 1]:
        raise UserError(f"“{twice[0]}” is there twice.")
    if NONE in keys:
        raise UserError(f"“{NONE}” is kept for drawings that are none of the symbols.")
    if not are_classes(names):
        raise UserError(f"Name 2 to {MOST_CLASSES} symbols, each in up to {LONGEST_NAME} letters.")
    return names
