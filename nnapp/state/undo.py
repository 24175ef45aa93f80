"""How an owner offers a change for undoing. The window backs this with Qt's undo stack."""

from collections.abc import Callable

# Given the change's name, a function that makes it and one that takes it back. It makes it at once.
Undoable = Callable[[str, Callable[[], object], Callable[[], object]], object]


Change = tuple[Callable[[], object], Callable[[], object]]  # to make it, and to take it back


NO_CHANGE: Change = (lambda: None, lambda: None)
