"""The likeliest way along a line, from what the splitter thinks of each run of pieces."""

from collections import defaultdict
from functools import cache
from math import inf
from typing import NamedTuple

SIGNS = ".,-+=×/:()"
DIGIT, LETTER, STRAY, FRAGMENT = "digit", "letter", "stray", "not one character"
START = END = ""
DEEPEST = 4  # brackets within brackets
UNUSUAL, ODD = 2.0, 5.0  # what it costs to read a line against the way that numbers are written
IN_A_WORD = 3.5  # letters are rare among numbers, but one letter makes the next likely

State = tuple[str, int]  # the last kind read, and how many brackets are open


class Step(NamedTuple):
    start: int
    stop: int
    kind: str  # a sign, DIGIT, LETTER or STRAY
    cost: float


def best_path(steps: list[Step], pieces: int) -> list[tuple[Step, float]]:
    """Each step on the cheapest path, and by how much the best reading without it falls behind."""
    steps = sorted(steps)
    before: dict[int, dict[State, float]] = defaultdict(dict, {0: {(START, 0): 0.0}})
    for step in steps:
        for state, cost in before[step.start].items():
            reached, extra = _following(state, step.kind)
            before[step.stop][reached] = min(
                before[step.stop].get(reached, inf), cost + extra + step.cost
            )
    after: dict[int, dict[State, float]] = defaultdict(dict)
    after[pieces] = {state: _following(state, END)[1] for state in before[pieces]}
    choices: dict[tuple[int, State], Step] = {}
    through = dict.fromkeys(steps, inf)  # the cost of the best path that takes each step
    for step in reversed(steps):
        for state, cost in before[step.start].items():
            reached, extra = _following(state, step.kind)
            rest = extra + step.cost + after[step.stop].get(reached, inf)
            through[step] = min(through[step], cost + rest)
            if rest < after[step.start].get(state, inf):
                after[step.start][state], choices[step.start, state] = rest, step
    ranked: dict[int, list[Step]] = defaultdict(list)
    for step in sorted(steps, key=through.__getitem__):
        for piece in range(step.start, step.stop):
            ranked[piece].append(step)
    path, place, state = [], 0, (START, 0)
    while place < pieces:
        step = choices[place, state]
        rivals = (
            through[other]
            for piece in range(step.start, step.stop)
            for other in ranked[piece][:3]
            if _differ(step, other)
        )
        path.append((step, min(rivals, default=inf) - through[step]))
        place, state = step.stop, _following(state, step.kind)[0]
    return path


def _differ(step: Step, other: Step) -> bool:
    """Moving a cut a little leaves the reading as it was."""
    return step.kind != other.kind and STRAY not in (step.kind, other.kind)


@cache
def _following(state: State, kind: str) -> tuple[State, float]:
    last, depth = state
    if kind == STRAY:
        return state, 0.0
    has_number = last in (DIGIT, LETTER, ")")
    if kind == END:
        cost = ODD * depth + (
            0 if has_number or last in (START, ".", ",") else UNUSUAL if last in "-=" else ODD
        )
    elif kind in (DIGIT, LETTER):
        cost = ODD * (last == ")") + UNUSUAL * ({last, kind} == {DIGIT, LETTER})
        cost -= IN_A_WORD * (last == kind == LETTER)
    elif kind == "(":
        cost = UNUSUAL * has_number + ODD * (last in (".", ",", ":"))
    elif kind == "-":
        cost = ODD * (last in (".", ",", ":", "-"))
    else:
        cost = 0 if has_number else UNUSUAL if kind in ".+" else ODD
        cost += ODD * (kind == ")" and not depth)
    return (kind, min(max(depth + (kind == "(") - (kind == ")"), 0), DEEPEST)), cost
