"""Zip files, as people download them."""

import atexit
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.files import check_unpacked, reading

_unpacked: dict[tuple[Path, int], TemporaryDirectory[str]] = {}  # removed when the program ends
_unpacking = Lock()


def contents(path: Path) -> Path:
    """What a zip file holds: its one file, or else a folder. Any other path stands for itself."""
    if path.suffix.lower() != ".zip" or path.is_dir():
        return path
    with reading(path, "a zip archive", limits.FILE_BYTES), _unpacking:
        key = path.resolve(), path.stat().st_mtime_ns
        if key not in _unpacked:
            _unpacked[key] = _unpack(path)
        inside = Path(_unpacked[key].name)
        while inside.is_dir() and len(entries := [*inside.iterdir()]) == 1:
            inside = entries[0]
        return inside


def _unpack(path: Path) -> TemporaryDirectory[str]:
    with zipfile.ZipFile(path) as archive:
        members = [
            member
            for member in archive.infolist()
            if not any(part.startswith((".", "__MACOSX")) for part in Path(member.filename).parts)
        ]
        if len(members) > limits.FILES_IN_A_ZIP:
            raise UserError(f"holds more than {limits.FILES_IN_A_ZIP:,} files, which is the limit")
        if any(member.flag_bits & 1 for member in members):
            raise UserError("needs a password: unpack it first")
        check_unpacked(sum(member.file_size for member in members), limits.UNPACKED_BYTES)
        folder = TemporaryDirectory(prefix="digit-lab-", ignore_cleanup_errors=True)
        atexit.register(folder.cleanup)
        archive.extractall(folder.name, members)  # it makes no links, and stays inside the folder
    return folder
