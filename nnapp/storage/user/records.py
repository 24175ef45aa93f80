"""The small JSON files in the user's folder: settings, the playground, and lessons done."""

import json
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np

from nnapp.storage import limits
from nnapp.storage.files import check_version, make_folder, read_text, reading, write_text
from nnapp.storage.user.home import home

T = TypeVar("T")
VERSION = 1


def load_record(name: str, understand: Callable[[dict[str, Any]], T]) -> T | None:
    path = home(f"{name}.json")
    if not path.exists():
        return None
    with reading(path, f"a {name} file", limits.POINTS_FILE_BYTES):
        record = json.loads(read_text(path))
        check_version(record["version"], VERSION)
        return understand(record)


def save_record(name: str, record: dict[str, Any]) -> None:
    text = json.dumps({"version": VERSION, **record}, indent=1, default=np.ndarray.tolist)
    write_text(make_folder(home()) / f"{name}.json", text)
