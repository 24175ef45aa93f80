"""How long work tells of its progress, and gives its caller the chance to stop it."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

# Told now and then how far a job has come, from 0 to 1. It cancels the job by raising.
Report = Callable[[float], object]


def silent(fraction: float) -> None:
    """A Report that nobody is watching."""


def reported(items: Sequence[T], report: Report) -> Iterator[T]:
    for number, item in enumerate(items):
        report(number / len(items))
        yield item
