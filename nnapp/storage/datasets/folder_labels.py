"""Which of the folders above a picture is its label. Others may name a writer, or wrap the set."""

import re
from collections import Counter
from statistics import mode

from nnapp.errors import UserError
from nnapp.storage.datasets.parts import part_named
from nnapp.training.classes import LabelError, classify

Place = tuple[str, ...]  # the folders between the set and a picture
_is_digit = re.compile("[0-9]|none", re.IGNORECASE).fullmatch


class FolderLabels:
    def __init__(self, places: list[Place]) -> None:
        self.of = dict.fromkeys(places, "")  # "" where no folder labels the pictures
        self.notes: tuple[str, ...] = ()
        try:
            self.of = _labels(_ways(set(places)))
            self._drop_strays(places)
        except UserError as error:  # the pictures can still be read
            self.of, self.notes = dict.fromkeys(places, ""), (f"It {error}.",)

    def _drop_strays(self, places: list[Place]) -> None:
        """Such as "misc", with two pictures beside hundreds of each digit."""
        while labels := [self.of[place] for place in places if self.of[place]]:
            try:
                classify(labels)
                return
            except LabelError as error:
                stray = labels[error.row]
                self.of = {place: label * (label != stray) for place, label in self.of.items()}


def _ways(places: set[Place]) -> dict[Place, Place]:
    """Each place without the folders that name a part of the set, or only wrap it."""
    # Beside "bus" and "car", "train" is a class.
    with_words = {p[:-1] for p in places if p and not (part_named(p[-1]) or _is_digit(p[-1]))}
    with_words -= {p[:-1] for p in places if p and part_named(p[-1]) not in (None, "train")}
    ways = {
        place: tuple(
            name.strip()
            for depth, name in enumerate(place, 1)
            if not part_named(name) or (depth == len(place) and place[:-1] in with_words)
        )
        for place in places
    }
    while len(outer := {way[0] for way in ways.values() if way}) == 1:
        if _is_digit(outer.pop()) or max(map(len, ways.values())) == 1:
            break
        ways = {place: way[1:] for place, way in ways.items()}
    return ways


def _labels(ways: dict[Place, Place]) -> dict[Place, str]:
    """A digit's folder may lie inside a writer's, or hold one. Other labels are the outermost."""
    depths = [
        n
        for way in ways.values()
        for n, name in enumerate(way)
        if name.isdecimal() and _is_digit(name)
    ]
    inner = Counter(way[1] for way in {way[:2] for way in ways.values() if way[1:]})
    if not depths and (twice := sorted(name for name, count in inner.items() if count > 1)):
        way = min(way for way in ways.values() if way[1:2] == (twice[0],))
        raise _ambiguous(way, *way[:2])
    depth = mode(sorted(depths)) if depths else 0
    return {place: _label(way, depth) for place, way in ways.items()}


def _label(way: Place, usual_depth: int) -> str:
    digits = [*dict.fromkeys(name.lower() for name in way if _is_digit(name))]
    if len(digits) > 1:
        raise _ambiguous(way, *digits[:2])
    return "".join(digits or way[usual_depth : usual_depth + 1])


def _ambiguous(way: Place, *names: str) -> UserError:
    return UserError(
        f"has pictures in {'/'.join(way)}, which could be labelled {' or '.join(names)}: "
        "give each label one folder, with no other that could be a label above or below it"
    )
