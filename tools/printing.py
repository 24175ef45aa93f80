"""Ink as a picture would give it: text set in open fonts, and strokes under a real pen."""

from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

# From Debian's fonts-* packages, which docs/networks.md lists.
FONT_FOLDERS = (
    "dejavu", "liberation", "freefont", "open-sans", "comic-neue", "crosextra", "inter", "hack",
    "fifthhorseman", "breip", "humor-sans",
)  # fmt: skip
SUPERSAMPLING = 3


@cache
def font_families():
    root = Path("/usr/share/fonts")
    found = [sorted(root.glob(f"*/{name}/*.[ot]tf")) for name in FONT_FOLDERS]
    if missing := [name for name, files in zip(FONT_FOLDERS, found, strict=True) if not files]:
        raise SystemExit(f"These fonts are not under {root}: {', '.join(missing)}")
    return [[file for file in files if "Math" not in file.name] for files in found]


def typeset(text, rng):
    """The contrast of printed text, its zoom, and for each character the places of its ink."""
    family = font_families()[rng.choice([0, 0, 0, 1, 1, 1, 2, 2, 2, *range(3, len(FONT_FOLDERS))])]
    size = int(np.exp(rng.uniform(np.log(13), np.log(56))))
    font = ImageFont.truetype(family[rng.integers(len(family))], size)
    shape, zoom = (int(font.getlength(text)) + 2 * size, 2 * size), 2 if size < 24 else 1
    places, page = [], np.zeros(shape[::-1], np.float32)
    for number, character in enumerate(text):
        if character != " ":
            layer = Image.new("L", shape)
            left = size + font.getlength(text[: number + 1]) - font.getlength(character)
            ImageDraw.Draw(layer).text((left, size // 3), character, 255, font)
            levels = np.asarray(layer)
            places.append((np.argwhere(levels >= levels.max() / 3)[:, ::-1] + 0.5) * zoom)
            page = np.maximum(page, levels / np.float32(255))
    enlarged = Image.fromarray(page).resize(
        (shape[0] * zoom, shape[1] * zoom), Image.Resampling.BICUBIC
    )
    return np.asarray(enlarged).clip(0, 1), zoom, places


def penned(strokes, rng):
    """The contrast of strokes that are about 1 high, and the scale and shift that put them there."""
    points = np.concatenate(strokes)
    scale = min(rng.uniform(24, 60), 1500 / np.ptp(points, axis=0).max(initial=1))
    width = max(scale * np.clip(0.085 * np.exp(rng.normal(0, 0.35)), 0.03, 0.2), 1.2)
    shift = scale / 2 - points.min(axis=0) * scale
    size = ((np.ptp(points, axis=0) + 1) * scale).astype(int)
    page = Image.new("L", tuple(size * SUPERSAMPLING))
    pencil = ImageDraw.Draw(page)
    for stroke in strokes:
        line, level = (
            [*map(tuple, (stroke * scale + shift) * SUPERSAMPLING)],
            int(255 * rng.uniform(0.75, 1)),
        )
        pencil.line(line, level, round(width * SUPERSAMPLING))
        for point in line[:: 1 + len(line) // 25] + line[-1:]:
            pencil.circle(point, width * SUPERSAMPLING / 2 * (1.2 if len(line) < 6 else 1), level)
    contrast = ndimage.gaussian_filter(
        np.asarray(page.reduce(SUPERSAMPLING)) / np.float32(255), rng.uniform(0.3, 1.1)
    )
    if rng.random() < 0.45:  # the pen skips, and the paper has a grain
        blotches = ndimage.gaussian_filter(
            rng.standard_normal((2, *contrast.shape), np.float32), (0, 1.6, 1.6)
        )
        blotches = (blotches / blotches.std()).clip(0)
        contrast = (
            contrast * (1 - rng.uniform(0, 0.45) * blotches[0]) + rng.uniform(0, 0.13) * blotches[1]
        )
    if rng.random() < 0.1:  # what is left of a line under the writing
        row = min(int(scale * rng.uniform(0.9, 1.25) + shift[1]), len(contrast) - 2)
        dashes = ndimage.gaussian_filter1d(rng.standard_normal(contrast.shape[1]), 4) > 0.25
        contrast[row : row + 2, dashes] = np.maximum(contrast[row : row + 2, dashes], 0.6)
    return contrast.clip(0, 1).astype(np.float32), scale, shift
