"""What differs on Windows and macOS. Where it can be, that is imitated on every system."""

import errno
import subprocess
import sys
import time
from pathlib import Path
from threading import Timer

import pytest
from samples import picture_of, strokes_of

from nnapp import api
from nnapp.storage import files
from nnapp.storage.user.home import new_name

APP = Path(__file__).parents[1] / "app.py"


def test_a_pattern_that_the_shell_left_alone_is_expanded(nnapp, tmp_path):
    for name, text in (("b [1].png", "7"), ("a [1].png", "3"), ("c.jpg", "5")):
        picture_of(strokes_of(text)).save(tmp_path / name)
    assert nnapp("predict", "* [1].png").stdout.splitlines() == ["a [1].png: 3", "b [1].png: 7"]
    assert "*.gif" in nnapp("predict", "*.gif").stderr


def test_signs_and_names_survive_a_pipe(tmp_path):
    picture_of(strokes_of("3×4")).save(tmp_path / "七.png")
    printed = subprocess.check_output([sys.executable, APP, "predict", "七.png"], cwd=tmp_path)
    assert printed.decode().strip() == "七.png: 3×4"


def test_a_closed_pipe_ends_it_quietly(tmp_path):
    command = [sys.executable, APP, "train", "--epochs", "500", "--train-size", "500"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""


def test_on_windows_a_command_with_no_console_still_does_its_work(tmp_path):
    script = (
        "import sys, tqdm; from nnapp.cli import commands, main, streams\n"
        "platform, sys.platform, sys.stdout, sys.stderr = sys.platform, 'win32', None, None\n"
        "streams.prepare_streams(); sys.platform = platform\n"
        "sys.exit(main.main(sys.argv[1:]))"
    )
    words = ["train", "--epochs", "2", "--train-size", "99", "--out", tmp_path / "n.npz"]
    subprocess.run([sys.executable, "-c", script, *words], cwd=APP.parent, check=True)
    assert len(api.load(tmp_path / "n.npz").curve) == 3


def test_a_save_waits_for_a_scanner_to_let_go(tmp_path, monkeypatch):
    replace, refusals = Path.replace, [PermissionError(errno.EACCES, "Access is denied")] * 3

    def held(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", held)
    files.write_text(tmp_path / "a.txt", "whole")
    assert (tmp_path / "a.txt").read_text() == "whole"


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows locks an open file")
def test_a_file_that_is_really_held_is_replaced_once_it_is_free(tmp_path):
    (path := tmp_path / "a.txt").write_text("old")
    Timer(0.2, path.open().close).start()
    files.write_text(path, "new")
    assert path.read_text() == "new"


def test_names_made_within_one_tick_keep_their_order(monkeypatch):
    monkeypatch.setattr(time, "time_ns", lambda: 10**18)
    names = [new_name() for _ in range(20)]
    assert names == sorted(names)
