"""Being asked to stop: by Ctrl+C, by `kill`, or by the terminal closing."""

import signal
from collections.abc import Callable
from types import FrameType
from typing import NoReturn


class StoppedError(BaseException):
    """Not an Exception, so that code which reports damaged files lets it through."""

    def __init__(self, number: int) -> None:
        self.status = 128 + number  # as a shell reports it


def stop(number: int, frame: FrameType | None) -> NoReturn:
    raise StoppedError(number)


def handle_stop_signals(
    handler: Callable[[int, FrameType | None], object] | signal.Handlers,
) -> None:
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        number = getattr(signal, name, None)
        if number and signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, handler)
