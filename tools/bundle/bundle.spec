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

import linux
from licences import write_licences
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from nnapp import __version__
from nnapp.storage import kinds

IS_LINUX = sys.platform == "linux"
# Whatever the libraries can use, but Digit Lab never asks them to.
UNUSED_MODULES = """
    setuptools pkg_resources _distutils_hack pip pytest _pytest mypy tkinter IPython matplotlib pandas
    torch jax sklearn numba psutil onnxruntime onnx.reference onnx.backend ssl _ssl _hashlib readline
    curses sqlite3 scipy.stats scipy.optimize scipy.integrate scipy.interpolate
    scipy.signal scipy.spatial scipy.cluster scipy.fft pyqtgraph.opengl pyqtgraph.examples
    PySide6.QtNetwork PySide6.QtQml PySide6.QtQuick PySide6.QtSql PySide6.QtUiTools
    PySide6.QtPrintSupport PySide6.QtDBus PySide6.QtTest PySide6.QtOpenGL PySide6.QtOpenGLWidgets
    scipy.io._fast_matrix_market._fmm_core
""".split()
UNUSED_FILES = re.compile(
    r"Qt6?(OpenGL|Quick|Qml|Pdf|Network|VirtualKeyboard|EglFS|EglFs|Wl|Wayland)|opengl32sw|/translations/"
    r"|/plugins/(egl|generic|tls|network|wayland|platformthemes/libqgtk|xcbgl)"
    r"|/imageformats/(?!(lib)?q(jpeg|svg|ico)\b)|/platforms/(?!(lib)?q(xcb|windows|cocoa|offscreen)\b)"
)


def icon():
    image, path = QImage(512, 512, QImage.Format.Format_ARGB32), Path(CONF["workpath"], "icon.png")
    image.fill(0)
    with QPainter(image) as painter:
        QSvgRenderer(str(ROOT / "resources" / "icon.svg")).render(painter)
    image.save(str(path))
    return None if IS_LINUX else str(path)


def wanted(files):
    return [
        (name, source, kind)
        for name, source, kind in files
        if not UNUSED_FILES.search("/" + Path(name).as_posix())
        and not (IS_LINUX and linux.is_the_desktops(name, kind))
    ]


found = Analysis(
    [str(ROOT / "app.py")],
    pathex=[str(ROOT)],
    datas=[(str(ROOT / name), f"nnapp/{name}") for name in ("resources", "docs")],
    # Formats, commands and tabs are imported by name, when they are first needed.
    hiddenimports=[*collect_submodules("nnapp"), "scipy.linalg.cython_blas"],
    excludes=UNUSED_MODULES,
    runtime_hooks=[str(HERE / "no_opengl.py")],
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
    for name, console in (("nnapp", True), ("Digit Lab", False))[: 1 if IS_LINUX else 2]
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

if IS_LINUX:
    linux.slim(folder.name)
elif sys.platform == "darwin":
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
