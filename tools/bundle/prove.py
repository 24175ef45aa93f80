"""Prove that a bundle reads, trains, opens every kind of file, and opens its window.

    python tools/bundle/prove.py [PROGRAM]

PROGRAM is any installed `nnapp`. By default it is the bundle's.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import chdir
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MOST_BYTES = 250_000_000


def expect(is_so, what):
    print(f"{'ok' if is_so else 'FAILED'}: {what}", flush=True)
    if not is_so:
        raise SystemExit(1)


def appears(pattern, seconds=60):
    deadline = time.monotonic() + seconds
    while not any(Path("home").glob(pattern)) and time.monotonic() < deadline:
        time.sleep(0.1)
    return any(Path("home").glob(pattern))


def prove(command, window):
    def run(*words):
        done = subprocess.run(
            [command, *words], capture_output=True, encoding="utf-8", timeout=300, check=False
        )
        if done.returncode:
            expect(False, f"{words}: {done.stderr}")
        return done

    def last(*words):
        return json.loads(run(*words, "--json").stdout.splitlines()[-1])

    expect(
        last("predict", ROOT / "tests/handwriting/47.heic")["text"] == "47", "reads a HEIC photo"
    )
    trained = last("train", "--epochs", "1", "--out", "mine.npz")["test_accuracy"]
    expect(trained > 0.9, "trains the classic network")
    expect(
        last("train", "--preset", "convolution", "--epochs", "1")["test_accuracy"] > 0.9,
        "trains a convolution",
    )
    for name in ("mine.mat", "mine.json", "mine.onnx"):
        run("convert", "mine.npz", name)
        expect(
            abs(last("evaluate", "--model", name)["accuracy"] - trained) < 0.001,
            f"saves and opens {name}",
        )
    for name in ("keras-padded.keras", "torch-strided.pth", "torch-strided.safetensors"):
        run("convert", ROOT / "tests/foreign" / name, "foreign.py")
        expect(Path("foreign.py").stat().st_size, f"opens {name}, and exports it as code")

    # A lesson's progress is stored only once its scene has been set, so it shows that a tab opened.
    lessons = {
        view: Path(f"{view}.toml").absolute() for view in ("accuracy", "map", "break-it", "descent")
    }
    with subprocess.Popen([window, "mine.npz"]) as process:
        try:
            expect(appears("runs/*/epochs.jsonl"), "opens its window, with a network's run in it")
            for view, path in lessons.items():
                path.write_text(f'title = "Proof"\n[[step]]\nsay = "Look"\nshow = "{view}"')
                run(path)
                time.sleep(3)
                shown = (
                    appears("lessons.json") and path.name in Path("home/lessons.json").read_text()
                )
                expect(
                    shown and process.poll() is None,
                    f"takes a file from a second launch, and shows {view}",
                )
            expect(not appears("errors.log", 0), "logs no error")
        finally:
            process.terminate()


def main():
    if sys.argv[1:]:
        command = window = Path(sys.argv[1]).absolute()
    else:
        folder = ROOT / "dist" / ("Digit Lab.app" if sys.platform == "darwin" else "Digit Lab")
        size = sum(path.lstat().st_size for path in folder.rglob("*") if not path.is_dir())
        expect(size < MOST_BYTES, f"the bundle is {size / 1e6:.0f} MB")
        programs = folder / "Contents/MacOS" if sys.platform == "darwin" else folder
        command, window = programs / "nnapp", programs / "Digit Lab"
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ.pop("PYTHONPATH", None)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch, chdir(scratch):
        os.environ["NNAPP_HOME"] = str(Path("home").absolute())
        prove(command, window)


if __name__ == "__main__":
    main()
