"""The user's own sets of symbols. Each has a folder, with its description beside its drawings."""

import json
from dataclasses import dataclass
from pathlib import Path

from nnapp.errors import UserError
from nnapp.network.network import DIGITS
from nnapp.storage.files import check_version, make_folder, read_text, reading, write_text
from nnapp.storage.user import my_digits
from nnapp.storage.user.home import home
from nnapp.training.classes import are_classes

VERSION = 1


@dataclass(frozen=True)
class SymbolSet:
    id: str
    name: str
    classes: tuple[str, ...]
    deleted: bool = False  # its drawings stay on disk

    @property
    def folder(self) -> Path:
        return home("sets", self.id) if self.id else my_digits.folder()


DIGIT_SET = SymbolSet("", "Digits", DIGITS)


def save(symbols: SymbolSet) -> None:
    record = {
        "version": VERSION,
        "name": symbols.name,
        "classes": symbols.classes,
        "deleted": symbols.deleted,
    }
    write_text(make_folder(symbols.folder) / "set.json", json.dumps(record))


def load_all() -> tuple[list[SymbolSet], list[str]]:
    """The sets, oldest first, and a line about each that would not open."""
    sets, problems = [], []
    for path in sorted(home("sets").glob("*/set.json")):
        try:
            with reading(path, "a set of symbols", 1_000_000):
                record = json.loads(read_text(path))
                check_version(record["version"], VERSION)
                if not are_classes(record["classes"]):
                    raise ValueError("its classes are not a list of names")
                if not record["deleted"]:
                    sets.append(
                        SymbolSet(path.parent.name, str(record["name"]), tuple(record["classes"]))
                    )
        except UserError as error:
            problems.append(str(error))
    return sets, problems
