import errno
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from nnapp.errors import UserError
from nnapp.storage.networks.formats import load_model, save_model
from nnapp.storage.user import my_digits, runs
from nnapp.storage.user.preferences import Preferences
from nnapp.storage.user.records import load_record

TESTS = Path(__file__).parent.parent


@pytest.fixture
def stored(home):
    """A user's folder with version 1 of each stored format."""
    return Path(shutil.copytree(TESTS / "stored" / "version-1", home))


def script(name, *words):
    paths = os.pathsep.join(str(TESTS.parent / part) for part in ("", "tools"))
    result = subprocess.run(
        [sys.executable, TESTS / name, *map(str, words)], capture_output=True, text=True,
        timeout=150, env={**os.environ, "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"}, check=False,
    )  # fmt: skip
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout


def test_version_1_of_each_format_opens(stored):
    (run,), problems = runs.load_all()
    assert (run.name, run.checkpoints, run.settings.image_size, problems) == ("tiny", (0, 1), 4, [])
    assert run.network(1).shape == "16-3-10"
    model = load_model(stored / "networks" / "tiny.npz")
    assert (model.settings, model.curve) == (run.settings, tuple(run.curve))
    assert (model.network.thetas[0] == run.network(1).thetas[0]).all()
    (drawing,) = (stored.drawing for stored in my_digits.load_all().drawings.values())
    assert (drawing.label, drawing.strokes[0].tolist()) == ("7", [[0, 0], [60, 0], [20, 100]])
    assert load_record("settings", Preferences.of) == Preferences(1024, 640, False, 1.15, "classic")


def test_version_2_of_networks_and_runs_opens(home):
    shutil.copytree(TESTS / "stored" / "version-2", home)
    (run,), problems = runs.load_all()
    assert (run.name, run.checkpoints, problems) == ("shapes", (0, 1), [])
    for network in (run.network(1), load_model(home / "networks" / "shapes.npz").network):
        assert network.classes == ("circle", "square", "triangle")
        (outputs,) = network.outputs([[n / 35 for n in range(36)]])
        assert outputs == pytest.approx([0.063778, 0.356967, 0.365501], abs=1e-5)


def test_a_damaged_file_is_reported_and_left_while_the_rest_opens(stored):
    broken = [stored / "my-digits" / "broken.jsonl", stored / "runs" / "broken" / "run.json"]
    for path in broken:
        path.parent.mkdir(exist_ok=True)
        path.write_text("{")
    mine = my_digits.load_all()
    loaded = [(mine.drawings, mine.problems), runs.load_all()]
    for (found, (problem,)), path in zip(loaded, broken, strict=True):
        assert len(found) == 1
        assert str(path) in problem
        assert path.read_text() == "{"


def test_a_full_disk_leaves_the_earlier_file_whole(tmp_path, monkeypatch):
    path = tmp_path / "network.npz"
    save_model(load_model("handwriting"), path)
    earlier = path.read_bytes()

    def full(descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="could not be saved: No space left"):
        save_model(load_model("classic"), path)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [earlier]


def test_damaged_files_give_a_result_or_one_line(stored, tmp_path):
    read, refused = map(int, script("damage.py", tmp_path, 40).split())
    assert min(read, refused) > 100


def test_a_kill_loses_nothing_that_was_saved():
    assert "lost none of 12 runs" in script("killing.py", 12)
