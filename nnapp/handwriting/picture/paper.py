"""Telling ink from paper, whatever their colours and however they are lit."""

import numpy as np
from PIL import Image
from scipy import ndimage

from nnapp.handwriting.picture.sheet import sheet_in
from nnapp.network.arrays import Floats, Mask, Pixels

PREVIEW = 400  # the longer side of the copy on which the picture is sized up
WINDOWS = (1 / 45, 1 / 18, 1 / 7, 1 / 2.5)  # widths of line to look for, as shares of the picture
FAINTEST = 0.06  # the least contrast that can be ink


def contrast_of(picture: Image.Image) -> Floats:
    """How far each pixel stands out from the paper around it, from 0 to 1."""
    sheet = sheet_in(np.asarray(_preview(picture).convert("L")))
    written_on = picture
    if sheet is not None:  # size up the sheet alone, or it would pass for one great blot
        outline = Image.fromarray(sheet).resize(picture.size)
        colour = np.median(np.asarray(_preview(picture))[sheet], axis=0).astype(int)
        backdrop = Image.new("RGB", picture.size, tuple(colour))
        written_on = Image.composite(picture, backdrop, outline).crop(outline.getbbox())
    preview = _preview(written_on)
    band = _clearest_band(preview)
    grey, small = (np.asarray(_band(image, band)) for image in (picture, preview))
    if _is_light_on_dark(small):
        grey, small = ~grey, ~small
    window = _odd(_window_share(small) * max(written_on.size))
    contrast = _contrast(grey, window)
    contrast -= 2.2 * _grain(contrast, window)
    if sheet is not None:
        _quieten(contrast, ~np.asarray(outline))
    return contrast.clip(0, 1)


def _quieten(contrast: Floats, desk: Mask) -> None:
    """What seems off the sheet may be a shadowed part of it, so ink as clear as its own is kept."""
    level = peak(contrast[~desk].clip(0))
    near_ink = ndimage.maximum_filter(contrast > 0.75 * level, 9)
    busy = np.count_nonzero(desk & (contrast > 0.3 * level)) > 0.08 * np.count_nonzero(desk)
    contrast[desk & (busy | ~near_ink)] = 0


def _preview(picture: Image.Image) -> Image.Image:
    scale = min(PREVIEW / max(picture.size), 1)
    size = (max(round(picture.width * scale), 1), max(round(picture.height * scale), 1))
    return picture.resize(size, Image.Resampling.BOX)


def peak(contrast: Floats) -> float:
    """The contrast of the strongest ink, passing over a few freak pixels."""
    strong = contrast[contrast >= contrast.max() / 3]
    rank = min(len(strong) - 1, 8 + len(strong) // 20)
    return float(np.partition(strong, -1 - rank)[-1 - rank])


def _band(image: Image.Image, band: str) -> Image.Image:
    return image.convert("L") if band == "L" else image.getchannel(band)


def _clearest_band(preview: Image.Image) -> str:
    """Brightness, unless one colour shows the writing far better, as blue does yellow ink."""

    def detail(band: str) -> float:
        levels = np.asarray(_band(preview, band), np.float32)
        edges = levels - ndimage.uniform_filter(levels, 7)
        return float(np.square(np.square(edges)).mean() ** 0.25) * (1.5 if band == "L" else 1)

    return max("LRGB", key=detail)


def _is_light_on_dark(grey: Pixels) -> bool:
    """Ink is narrow, and unlike most of what lies around it. Gaps between lines are only narrow."""
    light = grey > (int(grey.min()) + int(grey.max())) / 2
    corners = light[[0, 0, -1, -1], [0, -1, 0, -1]].sum()
    if 0.25 < light.mean() < 0.75 and corners != 2 and _has_nothing_fine(grey):
        return bool(corners < 2)  # a fat digit fills the picture, and only the corners are paper
    height, width = grey.shape
    scale = 24 / max(grey.shape)
    size = (max(round(width * scale), 1), max(round(height * scale), 1))
    coarse = np.asarray(Image.fromarray(grey).resize(size, Image.Resampling.NEAREST))
    rim = np.median(np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]]))
    around = ndimage.median_filter(coarse, 13, mode="constant", cval=rim)
    usual = np.asarray(Image.fromarray(around).resize((width, height), Image.Resampling.BILINEAR))
    central = np.outer(np.hanning(height + 2)[1:-1], np.hanning(width + 2)[1:-1]) + 0.05

    def evidence(levels: Pixels, background: Pixels) -> float:
        darker = (background.astype(np.float32) - levels).clip(0)
        total = 0.0
        for share in WINDOWS:
            narrow = _paper(levels, _odd(share * max(grey.shape))) - levels
            total += float((np.minimum(narrow, darker) ** 2 * central).sum()) / share
        return total

    # When in doubt, bright pictures are paper.
    return evidence(~grey, ~usual) > evidence(grey, usual) * (3 if np.median(grey) > 110 else 1)


def _has_nothing_fine(grey: Pixels) -> bool:
    return min(_window_share(grey), _window_share(~grey)) == WINDOWS[-1]


def _window_share(grey: Pixels) -> float:
    """The smallest window that finds all the ink. A larger one would take in shadows too."""
    found = [_contrast(grey, _odd(share * max(grey.shape))) for share in WINDOWS]
    inner = tuple(slice(length // 12, length - length // 12) for length in grey.shape)
    least = max(FAINTEST, 0.2 * peak(found[-1][inner]))
    for narrow, wider, share in zip(found, found[1:], WINDOWS[1:], strict=False):
        level = peak(narrow[inner])
        areas = [np.count_nonzero(contrast[inner] > level * 0.6) for contrast in (narrow, wider)]
        # A few specks are only the rough edge of a fat line, if much else is just as dark.
        if areas[0] < 150 and np.count_nonzero(found[-1][inner] > 0.8 * level) > 10 * areas[0]:
            continue
        if level > least and areas[1] < 1.4 * areas[0] and peak(wider[inner]) < 1.3 * level:
            return share
    return WINDOWS[-1]


def _paper(grey: Pixels, window: int) -> Pixels:
    """The picture with every dark thing narrower than `window` painted out."""
    margin = window // 2 + 1
    padded = np.pad(grey, margin, mode="edge")
    if window > max(grey.shape) / 10:  # a close crop, where ink may run along the edge
        padded = np.pad(grey, margin, constant_values=np.quantile(grey[::2, ::2], 0.7))
    closed: Pixels = ndimage.grey_closing(padded, window)
    return closed[margin:-margin, margin:-margin]


def _contrast(grey: Pixels, window: int) -> Floats:
    """Ink keeps the same share of the paper's brightness in sun and in shadow."""
    paper = _paper(grey, window)
    # On a dark desk, though, a small difference is only grain.
    darkest = np.float32(max(0.6 * np.quantile(paper[::4, ::4], 0.9), 40))
    contrast: Floats = (paper - grey) / np.maximum(paper, darkest)
    return contrast


def _grain(contrast: Floats, window: int) -> Floats:
    """The contrast that bare paper, or the desk, has in each part of the picture."""
    height, width = contrast.shape
    block = max(int(1.5 * window), 32)
    rows, columns = max(height // block, 1), max(width // block, 1)
    blocks = contrast[: height - height % rows, : width - width % columns].reshape(
        rows, height // rows, columns, width // columns
    )
    step = 1 + block // 40
    quiet = np.quantile(blocks[:, ::step, :, ::step], 0.35, axis=(1, 3)).astype(np.float32)
    spread = Image.fromarray(ndimage.maximum_filter(quiet, 3))
    return np.asarray(spread.resize((width, height), Image.Resampling.BILINEAR))


def _odd(length: float) -> int:
    return max(int(length) | 1, 3)
