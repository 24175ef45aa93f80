"""PyInstaller's recipe: one folder, with `Digit Lab` to double-click and `nnapp` for a terminal."""

import re
import shutil
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.utils.hooks import collect_submodules

HERE = Path(CONF["specpath"])
ROOT = HERE.parents[1]
sys.path[:0] = [str(ROOT), str(HERE)]

from licences import write_licences
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from nnapp import __version__
from nnapp.storage import kinds

# Whatever the libraries can use, but Digit Lab never asks them to.
UNUSED_MODULES = """
    setuptools pkg_resources _distutils_hack pip pytest _pytest mypy tkinter IPython matplotlib pandas
    torch jax sklearn numba psutil onnxruntime onnx.reference onnx.backend ssl _ssl _hashlib readline
    curses sqlite3 numpy.f2py.diagnose scipy.stats scipy.optimize scipy.integrate scipy.interpolate
    scipy.signal scipy.spatial scipy.cluster scipy.fft pyqtgraph.opengl pyqtgraph.examples
    PySide6.QtNetwork PySide6.QtQml PySide6.QtQuick PySide6.QtSql PySide6.QtUiTools
    PySide6.QtPrintSupport PySide6.QtDBus PySide6.QtTest
""".split()
UNUSED_FILES = re.compile(
    r"Qt6?(Quick|Qml|Pdf|Network|VirtualKeyboard|EglFS|EglFs|Wl|Wayland)|opengl32sw|/translations/"
    r"|/plugins/(egl|generic|tls|network|wayland|platformthemes/libqgtk|xcbgl)"
    r"|/imageformats/(?!(lib)?q(jpeg|svg|ico)\b)|/platforms/(?!(lib)?q(xcb|windows|cocoa|offscreen)\b)"
)


def icon():
    image, path = QImage(512, 512, QImage.Format.Format_ARGB32), Path(CONF["workpath"], "icon.png")
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icon.svg")).render(painter)
    image.save(str(path))
    return None if sys.platform == "linux" else str(path)


def wanted(files):
    """Less the unused parts of Qt, and the system's libraries that only those parts needed."""
    kept = [file for file in files if not UNUSED_FILES.search("/" + Path(file[0]).as_posix())]
    if sys.platform != "linux":
        return kept
    from PyInstaller.depend.bindepend import get_imports

    ours = [
        source
        for name, source, kind in kept
        if kind == "EXTENSION" or (kind == "BINARY" and "/" in name)
    ]
    needed = {Path(name).name for source in ours for name, _ in get_imports(source)}
    return [
        f
        for f in kept
        if f[2] != "BINARY" or "/" in f[0] or f[0] in needed or f[0].startswith("libpython")
    ]


found = Analysis(
    [str(ROOT / "app.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / name), f"nnapp/{name}") for name in ("resources", "docs")],
    # Formats, commands and tabs are imported by name, when they are first needed.
    hiddenimports=[*collect_submodules("nnapp"), "scipy.linalg.cython_blas"],
    excludes=UNUSED_MODULES,
)
binaries, datas, modules = wanted(found.binaries), wanted(found.datas), PYZ(found.pure)
programs = [
    EXE(
        modules,
        found.scripts,
        exclude_binaries=True,
        name=name,
        console=console,
        icon=icon(),
        upx=False,
    )
    for name, console in (("nnapp", True), ("Digit Lab", False))
]
licences = write_licences(Path(CONF["workpath"], "LICENCES.txt"), [*found.pure, *binaries])
folder = COLLECT(
    *programs,
    binaries,
    datas,
    [(licences.name, str(licences), "DATA")],
    name="Digit Lab",
    upx=False,
)
shutil.copy(licences, folder.name)

if sys.platform == "darwin":
    suffixes = (
        *kinds.PICTURE_SUFFIXES,
        *kinds.NETWORK_SUFFIXES,
        *kinds.TABLE_SUFFIXES,
        ".jsonl",
        ".toml",
    )
    documents = {
        "CFBundleTypeName": "Picture, network, data set or lesson",
        "CFBundleTypeRole": "Viewer",
        "LSHandlerRank": "Alternate",
        "CFBundleTypeExtensions": [suffix[1:] for suffix in suffixes],
    }
    plist = {
        "CFBundleExecutable": "Digit Lab",
        "LSBackgroundOnly": False,
        "CFBundleDocumentTypes": [documents],
    }
    BUNDLE(folder, name="Digit Lab.app", icon=icon(), version=__version__, info_plist=plist)
