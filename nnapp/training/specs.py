"""Describing a setting once: its name, its help and the values that it may take."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from numbers import Real
from typing import Any, Self

from nnapp.errors import UserError


def is_sequence(value: object) -> bool:
    return isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1


@dataclass(frozen=True)
class Spec:
    label: str
    help: str
    kind: type  # int, float, str (one of `choices`) or tuple (of ints, or of `choices`)
    low: float = 0
    high: float = 0
    choices: tuple[str, ...] = ()
    advanced: bool = False

    def checked(self, value: Any) -> Any:
        """`value` as Python's own type, whether it came from NumPy or JSON; None if not allowed."""
        if self.kind is str:
            return str(value) if isinstance(value, str) and value in self.choices else None
        if self.kind is not tuple:
            return self._number(value, self.kind)
        if self.choices:
            chosen = [*value] if is_sequence(value) else [value]
            is_known = all(choice in self.choices for choice in chosen)
            return tuple(c for c in self.choices if c in chosen) if chosen and is_known else None
        numbers = tuple(self._number(v, int) for v in (value if is_sequence(value) else [value]))
        return None if None in numbers else numbers

    def allows(self, value: object) -> bool:
        return self.checked(value) is not None

    def _number(self, value: Any, kind: type) -> Any:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        if is_number and self.low <= value <= self.high and (kind is float or value % 1 == 0):
            return kind(value)
        return None

    @property
    def rule(self) -> str:
        if self.choices:
            return f"must be {'one' if self.kind is str else 'some'} of {', '.join(self.choices)}"
        noun = {int: "a whole number", float: "a number", tuple: "whole numbers"}[self.kind]
        return f"must be {noun} from {self.low:,} to {self.high:,}"


def setting(default: Any, label: str, help: str, *allowed: Any, advanced: bool = False) -> Any:
    """A dataclass's field. What is `allowed` is some choices, or the least and the most."""
    if isinstance(allowed[0], str):
        spec = Spec(label, help, type(default), choices=allowed, advanced=advanced)
    else:
        spec = Spec(label, help, type(default), allowed[0], allowed[1], advanced=advanced)
    return field(default=default, metadata={"spec": spec})


def specs_of(kind: Any) -> dict[str, Spec]:
    return {f.name: f.metadata["spec"] for f in fields(kind)}


def checked(
    specs: Mapping[str, Spec],
    values: Mapping[str, object],
    fault: Callable[[str, str], UserError] = lambda name, rule: UserError(f"{name} {rule}"),
) -> dict[str, Any]:
    found = {}
    for name, value in values.items():
        if name not in specs:
            raise UserError(f"There is no setting called {name!r}.{suggestion(name, specs)}")
        found[name] = specs[name].checked(value)
        if found[name] is None:
            raise fault(name, specs[name].rule)
    return found


def suggestion(word: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean {near}?" for near in get_close_matches(word, [*known], 1))


@dataclass(frozen=True)
class Described:
    """Settings whose fields are all made by `setting`, and so check themselves."""

    def __post_init__(self) -> None:
        vars(self).update(checked(specs_of(self), vars(self)))

    @classmethod
    def of(cls, values: Mapping[str, object]) -> Self:
        return cls(**checked(specs_of(cls), values))
