"""Small helpers for the sentences that people read."""

from collections.abc import Sequence


def counted(count: int, noun: str, plural: str = "") -> str:
    """Such as "1 picture" or "2,000 pictures"."""
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def listed(items: Sequence[str]) -> str:
    """Such as "a, b and c"."""
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
