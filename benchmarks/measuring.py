"""What the benchmarks share."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parent.parent
OUTSIDE_DATA = Path(os.environ.get("NNAPP_TEST_DATA", ROOT.parent / "shared" / "data"))


def seconds(work, repeats=1):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return median(times)


def nnapp(*words):
    """Run the command line, and return what it printed."""
    command = [sys.executable, "-m", "nnapp", *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def nnapp_json(*words):
    return [json.loads(line) for line in nnapp(*words, "--json").splitlines()]


def show(name, figure):
    print(f"{name:<66} {figure}", flush=True)


def peak_megabytes():
    """Of this process. Linux only."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) / 1000


def resident_megabytes():
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) / 1000
