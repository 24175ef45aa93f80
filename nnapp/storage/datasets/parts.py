"""Which part of a data set a file or folder is named for."""

import re
from typing import Literal

Part = Literal["train", "validation", "test"]

_WORDS: dict[Part, str] = {
    "test": "test(s|ing)?|t10k",
    "validation": "val|valid|validate|validation|dev",
    "train": "train(ing)?",
}


def part_named(name: str) -> Part | None:
    """As in test, test_set, TestImages or mnist-test, but not in contest or train_test."""
    words = re.split(r"[\W_]+|(?<=[a-z])(?=[A-Z])", name)
    found = [
        part
        for part, pattern in _WORDS.items()
        if any(re.fullmatch(rf"({pattern})(set|data|images)?\d*", word.lower()) for word in words)
    ]
    return found[0] if len(found) == 1 else None
