"""One file with the licence of everything that goes into a bundle."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import distributions
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
INTRODUCTION = """\
Digit Lab's own code is under the MIT licence. This folder also holds the libraries below.

pillow-heif's build includes x265, which is under the GNU GPL, version 2 or later, and Qt and libheif
are under the GNU LGPL, version 3. So this folder as a whole is passed on under the GNU GPL, version 3.
Each library is a separate file that you may replace. Whoever passes this folder on must also offer
the source of Digit Lab and of those libraries. Qt's and PySide's is at https://download.qt.io, and
pillow-heif's notice below says where its libraries' is. The code that Qt itself takes from others,
such as ICU, is listed at https://doc.qt.io/qt-6/licenses-used-in-qt.html."""


def write_licences(path, entries):
    """`entries` are PyInstaller's: a name, the file that it comes from, and a kind."""
    sources = {Path(source).resolve() for _, source, _ in entries if source}
    parts = {
        "Digit Lab": _read(ROOT / "LICENSE"),
        "Its data": _read(ROOT / "resources" / "CREDITS.md"),
    }
    parts[f"Python {sys.version.split()[0]}"] = _python()
    for package in distributions():
        files = {Path(file.locate()).resolve(): file for file in package.files or ()}
        if package.name == "pyinstaller" or (package.name != "nnapp" and sources & files.keys()):
            parts[f"{package.name} {package.version}"] = _of_package(package, files)
            sources -= files.keys()
    parts |= _of_system(source for source in sources if ".so" in source.name)
    parts |= {text.name: _read(text) for text in sorted((HERE / "licences").iterdir())}
    sections = (
        f"{'=' * 80}\n{title}\n{'=' * 80}\n\n{text.strip()}" for title, text in parts.items()
    )
    path.write_text("\n\n\n".join([INTRODUCTION, *sections]) + "\n", "utf-8")
    return path


def _read(path):
    return path.read_text("utf-8", "replace")


def _python():
    places = [
        Path(sysconfig.get_path("stdlib"), "LICENSE.txt"),
        *Path(sys.base_prefix).glob("LICENSE*"),
    ]
    return _read(next(place for place in places if place.is_file()))


def _of_package(package, files):
    is_notice = re.compile(
        r"(.*[-_.])?(licen[cs]es?|copying|notice)([-_.].*)?", re.IGNORECASE
    ).fullmatch
    notices = [
        path for path in files if is_notice(path.name) and path.suffix not in (".py", ".pyc")
    ]
    stated = package.metadata.get("License-Expression") or package.metadata.get("License") or ""
    if not (notices or stated):
        raise SystemExit(f"{package.name} states no licence, so it cannot be bundled")
    return "\n\n".join(dict.fromkeys([stated, *map(_read, sorted(notices))]))


def _of_system(libraries):
    """On Linux, some of the system's own libraries go in too."""
    if sys.platform != "linux":
        return {}
    if not shutil.which("dpkg-query"):
        raise SystemExit(
            "Build on Debian or Ubuntu, where the system libraries' licences can be found"
        )
    patterns = [f"*/{library.name}" for library in libraries]
    found = subprocess.run(
        ["dpkg-query", "-S", *patterns], capture_output=True, text=True, check=False
    )
    packages = sorted({line.split(":")[0] for line in found.stdout.splitlines()})
    notices = {name: Path("/usr/share/doc", name, "copyright") for name in packages}
    return {name: _read(notice) for name, notice in notices.items() if notice.is_file()}
