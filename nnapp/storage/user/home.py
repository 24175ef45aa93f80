"""Where the user's own files live."""

import os
import time
import uuid
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

_names = count()  # keeps in order those made within one tick of the clock: 16 ms on Windows


def home(*parts: str) -> Path:
    chosen = os.environ.get("NNAPP_HOME")
    root = Path(chosen).expanduser() if chosen else user_data_path("DigitLab", appauthor=False)
    return root.joinpath(*parts)


def new_name() -> str:
    """A name that sorts by age, and that no other window will pick."""
    return f"{time.time_ns() + next(_names):020}-{uuid.uuid4().hex[:6]}"


def drafts_at_home() -> Iterator[Path]:
    for folders in ("", "networks/", "my-digits/", "runs/", "runs/*/", "sets/*/"):
        yield from home().glob(f"{folders}.*.part")
