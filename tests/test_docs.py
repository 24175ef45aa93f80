import re
import shlex
from functools import reduce
from importlib import import_module
from pathlib import Path

import pytest
from samples import picture_of, strokes_of

from nnapp.training.settings import SPECS, flag

ROOT = Path(__file__).parent.parent


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.fixture
def number_png(tmp_path, monkeypatch):
    picture_of(strokes_of("2027")).save(tmp_path / "number.png")
    monkeypatch.chdir(tmp_path)


def test_the_python_example_runs(number_png, capsys):
    (example,) = re.findall(r"```python\n(.*?)```", page("docs/python.md"), re.DOTALL)
    exec(example, {})
    assert capsys.readouterr().out.startswith("7 [")


def test_the_command_line_examples_run(number_png, nnapp):
    (example,) = re.findall(r"```sh\n(.*?)```", page("docs/command-line.md"), re.DOTALL)
    results = [nnapp(*shlex.split(line)[1:]) for line in example.splitlines()]
    assert [result.returncode for result in results] == [0] * 5
    assert results[3].stdout == "number.png: 2027\n"


def test_every_setting_is_documented():
    assert [n for n in SPECS if f"`{flag(n)}`" not in page("docs/command-line.md")] == []


def test_the_mathematics_names_real_code():
    names = re.findall(r"\| `(\w+)\.([\w.]+)` \|", page("docs/mathematics.md"))
    assert len(names) > 15
    for module, name in names:
        (path,) = [
            p for part in ("network", "training") for p in ROOT.glob(f"nnapp/{part}/{module}.py")
        ]
        assert reduce(getattr, name.split("."), import_module(f"nnapp.{path.parent.name}.{module}"))


def test_links_lead_somewhere():
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page(path)):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"
