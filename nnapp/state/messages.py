"""What the user is being told. A message has a topic, and goes when its cause does."""

from collections.abc import Callable, Hashable
from enum import Enum, auto
from typing import NamedTuple


class Topic(Enum):
    OPENING = auto()
    NETWORK = auto()  # news of the network in use
    SAVING = auto()
    TRAINING = auto()
    DATA = auto()  # news of the data being trained on


class Message(NamedTuple):
    text: str
    is_problem: bool


class Messages:
    def __init__(self, changed: Callable[[], object], notice: Callable[[str], object]) -> None:
        self._changed, self._standing = changed, dict[Hashable, Message]()
        self.notice = notice  # for passing news, which fades by itself

    @property
    def latest(self) -> Message | None:
        return next(reversed(self._standing.values()), None)

    def on(self, topic: Hashable) -> Message | None:
        return self._standing.get(topic)

    def tell(self, topic: Hashable, text: str, is_problem: bool = False) -> None:
        """Replace whatever was being said on that topic. With no text, say nothing more."""
        if self._standing.pop(topic, None) or text:
            if text:
                self._standing[topic] = Message(text, is_problem)
            self._changed()

    def problem(self, topic: Hashable, text: str) -> None:
        self.tell(topic, text, True)

    def withdraw(self, topic: Hashable) -> None:
        self.tell(topic, "")

    def dismiss(self) -> None:
        self.withdraw(next(reversed(self._standing), None))

    def damage(self, problems: list[str]) -> None:
        if problems:
            more = f" ({len(problems) - 1} more would not open either.)" * (len(problems) > 1)
            self.problem(problems[0], f"A stored file was left as it is. {problems[0]}{more}")
