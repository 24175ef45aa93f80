"""The user's own drawings, each in a file by itself, so that two windows never collide."""

from pathlib import Path

from nnapp.errors import UserError
from nnapp.storage.datasets.drawings import Drawing, drawing_line, read_drawings
from nnapp.storage.files import FileError, make_folder, write_text
from nnapp.storage.user.home import home, new_name


def folder() -> Path:
    return home("my-digits")


def load_all() -> tuple[dict[str, Drawing], list[str]]:
    """The drawings by name, oldest first, and a line about each file that would not open."""
    drawings, problems = {}, []
    for path in sorted(folder().glob("*.jsonl")):
        try:
            found = read_drawings(path)
            if len(found) > 1:
                raise FileError(path, "holds several drawings: open it as a data set instead")
            drawings[path.stem] = found[0]
        except UserError as error:
            problems.append(str(error))
    return drawings, problems


def save(drawing: Drawing, name: str | None = None) -> str:
    name = name or new_name()
    write_text(make_folder(folder()) / f"{name}.jsonl", drawing_line(drawing))
    return name


def delete(name: str) -> None:
    path = folder() / f"{name}.jsonl"
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise FileError(path, f"could not be deleted: {error.strerror}") from error
