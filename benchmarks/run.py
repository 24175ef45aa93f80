"""Run every benchmark, or those named: `python benchmarks/run.py epochs window`."""

import os
import subprocess
import sys
import tempfile

from measuring import ROOT

NAMES = ["accuracy", "epochs", "presets", "lessons", "features", "window", "actions"]

if __name__ == "__main__":
    # These two hold OpenBLAS to an older processor's code, for us and for some peers.
    env = {
        k: v for k, v in os.environ.items() if k not in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    }
    env["PYTHONPATH"] = os.pathsep.join(str(ROOT / part) for part in ("", "tools", "tests"))
    for name in sys.argv[1:] or NAMES:
        print(f"\n## {name}", flush=True)
        with tempfile.TemporaryDirectory() as home:
            command = [sys.executable, ROOT / "benchmarks" / f"{name}.py"]
            subprocess.run(command, env={**env, "NNAPP_HOME": home}, check=True)
