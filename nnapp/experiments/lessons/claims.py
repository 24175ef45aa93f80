"""Figures in a lesson's sentences, and claims about them. Both are matched, and never run."""

import operator
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nnapp.errors import UserError
from nnapp.experiments.lessons.activities import Figures
from nnapp.training.specs import suggestion

_NUMBER = r"\d{1,12}(?:\.\d{1,12})?(?:e-?\d)?%?"
_FIGURE = r"([a-z_]+)(?:\.(\d{1,3}))?"
_SIDE = re.compile(rf"(-?{_NUMBER})|(?:({_NUMBER})\*)?{_FIGURE}([-+]{_NUMBER})?")
_COMPARISONS = {
    "<=": operator.le,
    ">=": operator.ge,
    "<": operator.lt,
    ">": operator.gt,
    "=": operator.eq,
}


class Scope(NamedTuple):
    """The figures that a step's runs will give."""

    formats: Mapping[str, str]
    runs: int

    def figure(self, name: str, number: str | None) -> tuple[str, int]:
        if name not in self.formats:
            hint = suggestion(name, self.formats) or f" This view has {', '.join(self.formats)}."
            raise UserError(f"there is no figure called {name!r}.{hint}")
        if not number and self.runs > 1:
            raise UserError(f"{name} needs the number of its run, as in {name}.1")
        if not 1 <= int(number or 1) <= self.runs:
            raise UserError(f"{name}.{number} is from a run that the step does not have")
        return name, int(number or 1) - 1


def holds(claim: str, scope: Scope, figures: Sequence[Figures]) -> bool:
    """Such as "accuracy.2 > accuracy.1 + 3%" or "fading.4 > 10 * fading.1"."""
    parts = re.split(r"(<=|>=|==?|<|>)", "".join(claim.lower().split()))
    sides = [_SIDE.fullmatch(part) for part in parts[::2]]
    if len(sides) != 2 or not all(sides):
        raise UserError(f"the claim {claim[:60]!r} is not like 'accuracy.2 > accuracy.1 + 3%'")

    def value(side: re.Match[str]) -> float:
        constant, factor, name, number, added = side.groups()
        if constant:
            return _number(constant)
        name, run = scope.figure(name, number)
        return _number(factor or "1") * figures[run][name] + _number(added or "0")

    return bool(_COMPARISONS[parts[1].replace("==", "=")](*(value(side) for side in sides if side)))


def filled(text: str, scope: Scope, figures: Sequence[Figures]) -> str:
    """With each {accuracy} or {accuracy.2} replaced by the real figure."""

    def figure(match: re.Match[str]) -> str:
        if not (named := re.fullmatch(_FIGURE, match[1].strip().lower())):
            raise UserError(f"{match[0][:40]} is not like {{accuracy}} or {{accuracy.2}}")
        name, run = scope.figure(named[1], named[2])
        return scope.formats[name].format(figures[run][name]).replace("100.0%", "100%")

    return re.sub(r"\{([^{}]*)\}", figure, text)


def _number(text: str) -> float:
    return float(text.rstrip("%")) / (100 if text.endswith("%") else 1)
