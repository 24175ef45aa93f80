"""Several runs that differ in one setting."""

import re
from dataclasses import replace
from typing import Any

from nnapp.training.settings import (
    SPECS,
    SettingError,
    Settings,
    parse_setting,
    with_thousands_joined,
)

MOST_VALUES = 20


def sweep(settings: Settings, name: str, values: list[Any]) -> list[Settings]:
    return [replace(settings, **{name: value}) for value in values]


def parse_values(name: str, text: str) -> list[Any]:
    """Such as "0.3, 3, 30". A space inside a list of hidden layers separates the layers."""
    if SPECS[name].kind is tuple:
        pattern, text = "[;,]", with_thousands_joined(name, text)
    else:  # with spaces or semicolons about, a comma between figures is part of the number
        pattern = r",?[;\s]+|,$" if re.search(r"[;\s]", text.strip()) else ","
    parts = [part for part in re.split(pattern, text.strip()) if part.strip()]
    if not 2 <= len(parts) <= MOST_VALUES:
        raise SettingError(name, f"needs 2 to {MOST_VALUES} values, with commas between")
    values = [parse_setting(name, part) for part in parts]
    if len(set(values)) < len(values):
        raise SettingError(name, "has the same value twice, which would train the same run twice")
    return values
