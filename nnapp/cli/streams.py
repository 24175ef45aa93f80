"""Standard output and standard error, which may be closed, full or gone."""

import errno
import io
import os
import sys
from contextlib import suppress

from nnapp.errors import UserError


class ReaderGoneError(Exception):
    """Whoever was reading the results, such as `head`, has seen enough."""


def prepare_streams() -> None:
    if sys.platform == "win32":
        # A program with no console has no streams, and nobody who waits for what it prints.
        sys.stdout, sys.stderr = (s or open(os.devnull, "w") for s in (sys.stdout, sys.stderr))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe or a file would otherwise get Windows' local code page, which may lack ×.
            encoding = "utf-8" if sys.platform == "win32" else None
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def result(text: str) -> None:
    if sys.stdout is None:
        raise UserError("standard output is closed, so the results have nowhere to go")
    try:
        print(text, flush=True)
    except OSError as error:
        # Python would try to write the rest again on leaving, and print its own complaint.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno in (errno.EPIPE, errno.EINVAL):  # the second is how Windows says it
            raise ReaderGoneError from error
        raise UserError(f"standard output: {error.strerror}") from error


def tell(message: str) -> None:
    """Progress and errors. Having nowhere to put them stops nothing."""
    if message and sys.stderr:
        try:
            print(message, file=sys.stderr, flush=True)
        except OSError:
            with suppress(OSError):
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
