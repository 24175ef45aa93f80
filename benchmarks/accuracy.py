"""How well other people's handwriting is read and learnt. Needs the outside test data."""

import json
import re
from collections import defaultdict
from difflib import SequenceMatcher

import numpy as np
from measuring import OUTSIDE_DATA, nnapp, nnapp_json, seconds, show

from nnapp.experiments.evaluating import tally
from nnapp.experiments.teaching import samples_of, teach
from nnapp.storage.datasets.drawings import read_drawings
from nnapp.storage.networks.formats import load_model

DRAWINGS = ["pendigits-test", "mfrdb", "letters", "numbers", "awkward", "unipen-digits"]
NUMBERS = [
    "formula-integers",
    "formula-decimals",
    "formula-sums",
    "unipen-integers",
    "unipen-punctuated",
]
PICTURES = ["everyday", "scans", "drawn", "photos"]


def reading():
    for name in [f"drawings/{n}.jsonl" for n in DRAWINGS] + [f"images/{n}" for n in PICTURES]:
        show(name, nnapp("evaluate", "--data", OUTSIDE_DATA / name).strip())
    for name, lines in json.loads((OUTSIDE_DATA / "pages/labels.json").read_text()).items():
        wanted, (found,) = "".join(lines), nnapp_json("predict", OUTSIDE_DATA / "pages" / name)
        blocks = SequenceMatcher(None, wanted, "".join(found["text"].split())).get_matching_blocks()
        show(f"pages/{name}", f"{sum(block.size for block in blocks)} of {len(wanted)} in order")
    for name in ("nielsen_network2.json", "ex3weights.mat", "octave_text_weights.mat"):
        show(name, nnapp("evaluate", "--model", OUTSIDE_DATA / "files" / name).strip())


def numbers():
    """Wholly right, with spaces ignored."""
    silent = total = 0
    for name in NUMBERS:
        path = OUTSIDE_DATA / f"drawings/{name}.jsonl"
        texts = [(found["text"] or "?").replace(" ", "") for found in nnapp_json("predict", path)]
        pairs = [*zip(texts, (drawing.label for drawing in read_drawings(path)), strict=True)]
        show(name, f"{np.mean([text == label for text, label in pairs]):.1%} of {len(pairs)}")
        silent += sum(text != label and "?" not in text for text, label in pairs)
        total += len(pairs)
    show("  another number, with no ?", f"{silent / total:.1%}")
    for name, left_out in (("printed", " "), ("cheques", r"\D"), ("a4", "^$")):
        labels = json.loads((OUTSIDE_DATA / f"strings/{name}/labels.json").read_text())
        found = nnapp_json("predict", *(OUTSIDE_DATA / "strings" / name / file for file in labels))
        right = [
            line in re.sub(left_out, "", reading["text"] or "").split("\n")
            for reading, label in zip(found, labels.values(), strict=True)
            for line in label.split("\n")
        ]
        show(f"strings/{name}", f"{sum(right)} of {len(right)} ({np.mean(right):.1%})")


def teaching(name, most_writers):
    """Learn each writer's first 30 drawings, and read the rest."""
    path, by_writer = OUTSIDE_DATA / "drawings/pendigits-test.jsonl", defaultdict(list)
    for line, drawing in zip(path.read_text().splitlines(), read_drawings(path), strict=True):
        by_writer[json.loads(line)["writer"]].append(drawing)
    model, rows, results = load_model(name), [], []
    letters = samples_of(read_drawings(OUTSIDE_DATA / "drawings/letters.jsonl"))
    for drawings in [*by_writer.values()][:most_writers]:
        took = seconds(lambda own=drawings: results.append(teach(model, own[:30])))
        taught, rest = results.pop(), samples_of(drawings[30:])
        errors = [1 - tally(n, rest).accuracy for n in (model.network, taught.model.network)]
        lost = 100 * (taught.mnist[0] - taught.mnist[1])
        rows.append([*errors, lost, took, tally(taught.model.network, letters).accuracy])
    mean, worst = np.mean(rows, axis=0), np.max(rows, axis=0)
    show(f"Teaching {name}: errors before and after", f"{mean[0]:.2%} -> {mean[1]:.2%}")
    show("  MNIST points lost, mean and worst", f"{mean[2]:.2f}, {worst[2]:.2f}")
    show("  seconds, worst; letters refused afterwards", f"{worst[3]:.1f}; {mean[4]:.1%}")


if __name__ == "__main__":
    for model in ("handwriting", "convolution"):
        show(f"MNIST test, {model}", nnapp("evaluate", "--model", model).strip())
    if OUTSIDE_DATA.is_dir():
        reading()
        numbers()
        teaching("classic", 14)
        teaching("handwriting", 4)
    else:
        print(f"The rest needs {OUTSIDE_DATA}, or NNAPP_TEST_DATA set to a folder like it.")
