"""Standard output and standard error, which may be closed, full or gone."""

import os
import sys
from contextlib import suppress

from nnapp.errors import UserError


class ReaderGoneError(Exception):
    """Whoever was reading the results, such as `head`, has seen enough."""


def result(text: str) -> None:
    if sys.stdout is None:
        raise UserError("standard output is closed, so the results have nowhere to go")
    try:
        print(text, flush=True)
    except OSError as error:
        # Python would try to write the rest again on leaving, and print its own complaint.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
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
