"""Reading and writing any file safely, with failures put into plain words."""

import os
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

import numpy as np

from nnapp.errors import UserError

PICKLE_SUFFIXES = {".pkl", ".pickle", ".p", ".pt", ".pth", ".joblib"}
PICKLE_REFUSAL = (
    "is a pickle, which can run any code when opened, so it is never loaded. "
    "If it is MNIST that you want, that is built in."
)


class FileError(UserError):
    def __init__(self, path: Path, problem: str) -> None:
        super().__init__(f"{path}: {' '.join(problem.split())}")


@contextmanager
def reading(path: Path, kind: str, limit: int) -> Iterator[None]:
    """Refuse an oversized file, and turn whatever goes wrong inside into one line about it."""
    try:
        size = path.stat().st_size
        if PICKLE_SUFFIXES & {suffix.lower() for suffix in path.suffixes[-2:]}:
            raise UserError(PICKLE_REFUSAL)
        if not (path.is_file() or path.is_dir()):
            raise UserError("is not an ordinary file")
        if size > limit:
            raise UserError(f"is {size / 1e6:,.0f} MB, and the limit is {limit / 1e6:,.0f} MB")
        if not size and path.is_file():
            raise UserError("is empty")
        yield
    except FileError:
        raise
    except UserError as error:
        raise FileError(path, str(error)) from error
    except UnicodeDecodeError as error:
        raise FileError(path, f"is not UTF-8 text, so it cannot be read as {kind}") from error
    except Exception as error:  # decoders raise every kind of exception on a damaged file
        if isinstance(error, OSError) and error.strerror:
            raise FileError(path, error.strerror) from error
        raise FileError(path, f"is damaged, or is not {kind} ({str(error)[:120]})") from error


@contextmanager
def writing(path: Path) -> Iterator[IO[bytes]]:
    """Write beside `path`, then swap. Whatever happens, the old or the new file is whole."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode & 0o777)
        draft.replace(target)
    except OSError as error:
        raise FileError(path, f"could not be saved: {error.strerror or error}") from error
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)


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
    probe = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        probe.touch()
        probe.unlink()
    except OSError as error:
        raise FileError(path, f"cannot be written: {error.strerror}") from error


def read_npz(path: Path, limit: int) -> dict[str, Any]:
    with zipfile.ZipFile(path) as archive:
        check_unpacked(sum(member.file_size for member in archive.infolist()), limit)
    with np.load(path, allow_pickle=False) as arrays:
        try:
            return dict(arrays)
        except ValueError as error:
            if "allow_pickle" in str(error):
                raise UserError(
                    "has an array of Python objects, which is a pickle and so is never loaded. "
                    "Save it again as numbers, with .astype(float)."
                ) from error
            raise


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
