"""Something that is kept from one start to the next."""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

from nnapp.errors import UserError
from nnapp.state.messages import Messages
from nnapp.state.writes import WriteQueue
from nnapp.storage.user.records import load_record, save_record

T = TypeVar("T")


class Remembered:
    """A file that will not open is reported, and never written over."""

    def __init__(self, name: str, writes: WriteQueue, messages: Messages) -> None:
        self._name, self._writes, self._messages = name, writes, messages
        self._may_save = True

    def load(self, understand: Callable[[dict[str, Any]], T]) -> T | None:
        try:
            return load_record(self._name, understand)
        except UserError as error:
            self._may_save = False
            self._messages.damage([str(error)])
            return None

    def save(self, record: dict[str, Any]) -> None:
        if self._may_save:
            self._writes.submit(self._name, partial(save_record, self._name, record))
