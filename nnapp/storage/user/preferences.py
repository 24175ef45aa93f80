"""What the window remembers from one start to the next."""

import json
from dataclasses import asdict, dataclass

from nnapp.storage.files import check_version, make_folder, read_text, reading, write_text
from nnapp.storage.user.home import home

VERSION = 1


@dataclass(frozen=True)
class Preferences:
    width: int = 1180
    height: int = 740
    maximised: bool = False
    text_scale: float = 1.0
    network: str = "handwriting"  # a built-in name, a file, or "run:<id>"
    appearance: str = "system"  # or "light" or "dark"


def load_preferences() -> Preferences:
    path = home("settings.json")
    if not path.exists():
        return Preferences()
    with reading(path, "a settings file", 1_000_000):
        record = json.loads(read_text(path))
        check_version(record["version"], VERSION)
        usual = asdict(Preferences())
        found = Preferences(**{name: type(v)(record.get(name, v)) for name, v in usual.items()})
        if not (0 < found.width < 1e5 and 0 < found.height < 1e5 and 0.5 <= found.text_scale <= 3):
            raise ValueError("a size is out of range")
        return found


def save_preferences(preferences: Preferences) -> None:
    record = {"version": VERSION, **asdict(preferences)}
    write_text(make_folder(home()) / "settings.json", json.dumps(record, indent=1))
