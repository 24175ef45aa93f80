"""Reading and writing any file safely, with failures put into plain words."""

import os
import re
import sys
import time
import uuid
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, count
from pathlib import Path
from typing import IO, TypeVar

from nnapp.errors import UserError

T = TypeVar("T")
PATIENCE_SECONDS = (0.01, 0.03, 0.1, 0.2, 0.4, 0.8, 1.5)
ABANDONED_SECONDS = 3600  # no save takes this long
_PICKLE_NAME = re.compile(r"\.(pkl|pickle|p|joblib)(\.(gz|bz2|xz|tar))?$", re.IGNORECASE)
_DRAFT_NAME = re.compile(r"\.(?:(\d{1,9})-)?[0-9a-f]{32}\.part")
_LFS_POINTER = b"version https://git-lfs"
PICKLE_REFUSAL = (
    "is a pickle, which can run any code when opened, so it is never loaded. "
    'Save a network\'s arrays with np.savez("network.npz", *weights, *biases). MNIST is built in.'
)


class FileError(UserError):
    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(f"{path}: {' '.join(problem.split())}")


@contextmanager
def about_file(path: Path) -> Iterator[None]:
    """Put the file's name before any complaint from inside that lacks one."""
    try:
        yield
    except FileError:
        raise
    except UserError as error:
        raise FileError(path, str(error)) from error


@contextmanager
def reading(path: Path, kind: str, limit: int) -> Iterator[None]:
    """Refuse an oversized file, and turn whatever goes wrong inside into one line about it."""
    try:
        size = path.stat().st_size
        if _PICKLE_NAME.search(path.name) and not path.is_dir():
            raise UserError(PICKLE_REFUSAL)
        if not (path.is_file() or path.is_dir()):
            raise UserError("is not an ordinary file")
        if size > limit:
            raise UserError(f"is {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB")
        if not size and path.is_file():
            raise UserError("is empty")
        if size < 1000 and path.is_file() and path.read_bytes().startswith(_LFS_POINTER):
            raise UserError(
                "is a Git LFS pointer, which only stands in for the real file. "
                "Fetch that with git lfs pull, or download it by itself."
            )
        yield
    except FileError:
        raise
    except UserError as error:
        raise FileError(path, str(error)) from error
    except UnicodeDecodeError as error:
        raise FileError(path, f"is not UTF-8 text, so it cannot be read as {kind}") from error
    except ImportError as error:
        raise FileError(path, f"needs a library that will not load here ({error})") from error
    except Exception as error:  # decoders raise every kind of exception on a damaged file
        if isinstance(error, OSError) and error.strerror:
            raise FileError(path, error.strerror) from error
        raise FileError(path, f"is damaged, or is not {kind} ({str(error)[:120]})") from error


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Write beside `path`, then swap. Whatever happens, the old or the new file is whole."""
    target = Path(os.path.realpath(path))
    draft = _draft_beside(target)
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode & 0o777)
        patiently(partial(draft.replace, target))
    except OSError as error:
        raise FileError(path, f"could not be saved: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)


def patiently(attempt: Callable[[], T]) -> T:
    """On Windows, a scanner or a syncing program holds a file for a moment after it is written."""
    for seconds in PATIENCE_SECONDS:
        with suppress(PermissionError):
            return attempt()
        time.sleep(seconds)
    return attempt()


def write_text(path: Path, text: str) -> None:
    with writing(path) as file:
        file.write(text.encode())


def read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig")


def make_folder(path: Path) -> Path:
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise FileError(path, f"could not be made: {error.strerror}") from error
    return path


def check_writable(path: Path) -> None:
    """Fail now, and not after an hour of training."""
    if path.is_dir():
        raise FileError(path, "is a folder, and a file name is needed")
    remove_abandoned_drafts(path.parent.glob(".*.part"))
    probe = _draft_beside(path)
    try:
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror}") from error


def remove_abandoned_drafts(paths: Iterable[Path]) -> None:
    """Tidy up after a process that was killed while it was saving."""
    for path in paths:
        with suppress(OSError):
            if match := _DRAFT_NAME.fullmatch(path.name):
                is_old = time.time() - path.stat().st_mtime > ABANDONED_SECONDS
                if is_old or not match[1] or not _may_be_writing(int(match[1])):
                    path.unlink()


def unused_path(path: Path) -> Path:
    """`path`, with a number added if there is already such a file."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(other for other in chain([path], numbered) if not other.exists())


def _draft_beside(path: Path) -> Path:
    return path.with_name(f".{os.getpid()}-{uuid.uuid4().hex}.part")


def _may_be_writing(process: int) -> bool:
    if sys.platform == "win32":
        return False  # there, a file that is still open cannot be deleted
    try:
        os.kill(process, 0)  # signal 0 only asks
    except ProcessLookupError:
        return False
    return True


def check_unpacked(size: int, limit: int) -> None:
    if size > limit:
        raise UserError(f"unpacks to {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB")


def check_version(found: object, known: int) -> None:
    if not isinstance(found, int) or found < 1:
        raise ValueError("it has no format version")
    if found > known:
        raise UserError(
            f"was saved by a newer Digit Lab (format {found}; this one reads up to {known}). "
            "Update Digit Lab to open it."
        )
