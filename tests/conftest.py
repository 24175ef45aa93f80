import os
import subprocess
import sys
from pathlib import Path

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
if sys.platform == "win32":  # with no screen, Qt does not look for the system's fonts
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%WINDIR%\Fonts"))

import pytest

from nnapp.network.kernels.cores import use_one_blas_thread
from nnapp.storage.networks.formats import load_model
from nnapp.storage.resources import mnist
from nnapp.training.holdout import DataSet

ROOT = Path(__file__).resolve().parent.parent
use_one_blas_thread()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NNAPP_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the outside test data is not beside this checkout")
    return folder


@pytest.fixture(scope="session")
def handwriting():
    return load_model("handwriting").network


@pytest.fixture(scope="session")
def classic():
    return load_model("classic").network


@pytest.fixture(scope="session")
def little():
    data = mnist()
    return DataSet(data.train[:2000], data.validation[:500], data.test[:500])


@pytest.fixture
def nnapp(tmp_path):
    """Run the real command line in a scratch folder."""

    def run(*words, env=None):
        return subprocess.run(
            [sys.executable, ROOT / "app.py", *map(str, words)],
            capture_output=True, encoding="utf-8", cwd=tmp_path, timeout=120, env=env, check=False,
        )  # fmt: skip

    return run
