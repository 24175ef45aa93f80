"""What the window remembers from one start to the next."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Preferences:
    width: int = 1180
    height: int = 740
    maximised: bool = False
    text_scale: float = 1.0
    network: str = "handwriting"  # a built-in name, a file, or "run:<id>"
    appearance: str = "system"  # or "light" or "dark"
    is_first_start: bool = True

    @classmethod
    def of(cls, record: dict[str, Any]) -> "Preferences":
        found = cls(**{name: type(v)(record.get(name, v)) for name, v in asdict(cls()).items()})
        if not (0 < found.width < 1e5 and 0 < found.height < 1e5 and 0.5 <= found.text_scale <= 3):
            raise ValueError("a size is out of range")
        return found
