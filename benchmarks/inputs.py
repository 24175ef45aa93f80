"""A small and a large input of each kind, made on the spot."""

from pathlib import Path

import numpy as np
from made_files import drawings_text, table_text
from samples import photographed, picture_of, strokes_of

from nnapp.storage.resources import mnist_part


def make(folder):
    folder, rng = Path(folder), np.random.default_rng(0)
    folder.mkdir(parents=True, exist_ok=True)
    page = "\n".join("".join(map(str, rng.integers(10, size=25))) for _ in range(16))
    picture_of(strokes_of("7")).save(folder / "digit.png")
    for name, text, height in (("photo", "2027", 400), ("page", page, 95)):
        picture = picture_of(strokes_of(text, 0.03), height, size=(4000, 3000), ink="navy")
        photographed(picture).save(folder / f"{name}.jpg", quality=90)
    (folder / "1.jsonl").write_text(drawings_text(["7"]))
    (folder / "5000.jsonl").write_text(drawings_text("0123456789") * 500)
    (folder / "100.csv").write_text(table_text(mnist_part("test")[:100]))
    (folder / "60000.csv").write_text(table_text(mnist_part("test")) * 6)
    return folder
