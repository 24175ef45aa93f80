"""A lesson, and the TOML file that it is read from."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from nnapp.errors import UserError
from nnapp.experiments.lessons.activities import HILL, PLANE, VIEWS, Activity, Figures, check_scene
from nnapp.experiments.lessons.claims import Scope, filled, holds
from nnapp.explain.playground.hill import MOST_STEPS
from nnapp.storage import limits
from nnapp.storage.files import read_text, reading
from nnapp.storage.resources import resource
from nnapp.training.specs import checked, specs_of, suggestion

MOST_PARTS, MOST_RUNS, LONGEST_TEXT = 40, 8, 2000
_LESSON_KEYS: dict[str, type] = {"title": str, "step": list}
_STEP_KEYS = {
    "say": str, "show": str, "set": dict, "vary": dict, "steps": int, "focus": int,
    "ask": str, "guesses": list,
    "answer": str, "claim": list, "result": str, "why": str,
}  # fmt: skip
_KINDS = {
    str: "text in quotes",
    list: "a list in [ ]",
    dict: "settings in { }",
    int: "a whole number",
}


class Verdict(NamedTuple):
    is_as_claimed: bool
    headline: str
    text: str


@dataclass(frozen=True, eq=False)
class Step:
    say: str
    view: str
    runs: tuple[Any, ...]  # the settings of each
    varies: str = ""
    steps: int = 0  # of descent, in a playground
    ask: str = ""
    guesses: tuple[str, ...] = ()
    answer: str = ""
    claims: tuple[str, ...] = ()
    result: str = ""
    why: str = ""
    focus: int = 0  # the run that stays on show

    @property
    def activity(self) -> Activity:
        return VIEWS[self.view]

    def verdict(self, figures: Sequence[Figures], guess: str) -> Verdict:
        """The answer and its reason are given only if the figures bear them out."""
        scope = Scope(self.activity.figures, len(self.runs))
        result, why = (filled(text, scope, figures) for text in (self.result, self.why))
        outcomes = [holds(claim, scope, figures) for claim in self.claims]
        if not all(outcomes):
            return Verdict(False, "This run did not go the usual way.", result)
        headline = "You guessed right." if guess == self.answer else f"The answer: {self.answer}"
        return Verdict(True, headline, f"{result}\n\n{why}".strip())


@dataclass(frozen=True, eq=False)
class Lesson:
    key: str  # by which progress is remembered
    title: str
    steps: tuple[Step, ...]


@cache
def built_in_lessons() -> tuple[Lesson, ...]:
    paths = sorted(resource("lessons").glob("*.toml"))
    return tuple(read_lesson(path, path.stem.partition("-")[2]) for path in paths)


def read_lesson(path: Path, key: str = "") -> Lesson:
    with reading(path, "a lesson", limits.LESSON_FILE_BYTES):
        text = read_text(path)
        try:
            table = _table(tomllib.loads(text), _LESSON_KEYS)
        except tomllib.TOMLDecodeError as error:
            line = re.search(r"line (\d+)", str(error))
            before = text.splitlines()[: int(line[1]) if line else None]
            step = sum(bool(re.match(r"\s*\[\[\s*step", row, re.IGNORECASE)) for row in before)
            raise UserError(f"{f'step {step}: ' * bool(step)}{error}") from error
        if not (table.get("title") and 0 < len(table.get("step", ())) <= MOST_PARTS):
            raise UserError(f"needs a title, and 1 to {MOST_PARTS} parts that each begin [[step]]")
        steps = []
        for number, step in enumerate(table["step"], 1):
            try:
                steps.append(_step(_table(step, _STEP_KEYS)))
            except UserError as error:
                raise UserError(f"step {number}: {error}") from error
        return Lesson(key or str(path), table["title"][:80], tuple(steps))


def _table(found: object, kinds: dict[str, type]) -> dict[str, Any]:
    if not isinstance(found, dict):
        raise UserError("must begin [[step]]")
    table = _with_plain_names(found)
    for name, value in table.items():
        if name not in kinds:
            raise UserError(f"{name!r} means nothing here.{suggestion(name, kinds)}")
        if name == "claim" and isinstance(value, str):
            table[name] = [value]
        elif name == "answer" and isinstance(value, int | float):
            table[name] = str(value)
        elif not isinstance(value, kinds[name]) or isinstance(value, bool):
            kind = "parts that each begin [[step]]" if name == "step" else _KINDS[kinds[name]]
            raise UserError(f"{name} must be {kind}")
        elif isinstance(value, str):
            table[name] = "\n\n".join(
                " ".join(part.split()) for part in re.split(r"\n\s*\n", value.strip())
            )
            if len(value) > LONGEST_TEXT:
                raise UserError(f"{name} is longer than {LONGEST_TEXT:,} letters")
    return table


def _with_plain_names(table: dict[str, Any]) -> dict[str, Any]:
    named = {re.sub(r"[- ]", "_", name.lower()): value for name, value in table.items()}
    if len(named) < len(table):
        raise UserError("has the same name twice, in different spellings")
    return named


def _lowered(value: object) -> object:
    if isinstance(value, list):
        return [*map(_lowered, value)]
    return value.lower() if isinstance(value, str) else value


def _step(table: dict[str, Any]) -> Step:
    needed = [
        "say",
        "show",
        *("ask", "guesses", "answer", "claim", "result")
        * bool(table.keys() - {"say", "show", "set"}),
    ]
    if missing := [name for name in needed if not table.get(name)]:
        raise UserError(f"it needs {missing[0]}")
    view = table["show"].lower().replace(" ", "-")
    if view not in VIEWS:
        raise UserError(f"show must be one of {', '.join(VIEWS)}")
    guesses = tuple(" ".join(str(guess).split())[:200] for guess in table.get("guesses", ()))
    answer = next((g for g in guesses if g.casefold() == table["answer"].casefold()), "")
    if guesses and not (answer and 2 <= len(set(guesses)) == len(guesses) <= 6):
        raise UserError("it needs 2 to 6 different guesses, and answer must be one of them")
    steps, most = table.get("steps", 0), {PLANE: 100_000, HILL: MOST_STEPS}.get(VIEWS[view], 0)
    if guesses and not bool(most) <= steps <= most:
        raise UserError(
            f"steps must be from 1 to {most:,}" if most else "steps is only for the playgrounds"
        )
    varies, runs = _runs(view, table)
    if not 1 <= (focus := table.get("focus", len(runs))) <= len(runs):
        raise UserError(f"focus must be the number of a run, from 1 to {len(runs)}")
    step = Step(
        table["say"], view, runs, varies, steps, table.get("ask", ""), guesses, answer,
        tuple(map(str, table.get("claim", ()))), table.get("result", ""), table.get("why", ""), focus - 1,
    )  # fmt: skip
    # A mistake in a claim or a sentence should show now, and not in front of a class.
    step.verdict([dict.fromkeys(step.activity.figures, 0.0)] * len(runs), "")
    return step


def _runs(view: str, table: dict[str, Any]) -> tuple[str, tuple[Any, ...]]:
    fixed, varied = (_with_plain_names(table.get(name, {})) for name in ("set", "vary"))
    varies, values = next(iter(varied.items()), ("", [None]))
    if varied and not (
        len(varied) == 1 and isinstance(values, list) and 2 <= len(values) <= MOST_RUNS
    ):
        raise UserError(f"vary must give one setting a list of 2 to {MOST_RUNS} values")
    kind, runs = VIEWS[view].settings, []
    for value in values:
        given = {name: _lowered(v) for name, v in (fixed | dict.fromkeys(varied, value)).items()}
        runs.append(kind(**checked(specs_of(kind), given)))
        check_scene(view, runs[-1])
    if len(set(runs)) < len(runs):
        raise UserError("vary has the same value twice")
    return varies, tuple(runs)
