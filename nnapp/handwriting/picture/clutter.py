"""Telling writing from what comes with it: the desk, edges, frames and underlining."""

import numpy as np

from nnapp.handwriting.ink import Box
from nnapp.handwriting.picture.blots import Blot


def clutter_among(blots: list[Blot], width: float, height: float) -> list[Blot]:
    def at_edge(box: Box) -> bool:
        return min(box.left, box.top, width - box.right, height - box.bottom) <= 1

    lines = sorted((blot for blot in blots if blot.is_line), key=lambda blot: -blot.box.size)
    boxes = np.array([blot.box for blot in lines]).reshape(-1, 4)
    around = {b for b in lines[:200] if _is_frame(b, boxes) or _is_underline(b, boxes)}
    if len(lines) > 3 and lines[0].box.size > max(0.55 * height, 3 * lines[1].box.size):
        binding = lines[3].box.size > lines[0].box.size / 10 and _is_straight(lines[0])
        around |= {lines[0]} if binding else set()
    inner = [blot for blot in lines if blot not in around and not at_edge(blot.box)]
    if not inner:
        return list(around)
    # What the writing is like, going by the larger half of what is clear of the edges.
    large = [blot for blot in inner if blot.box.height > inner[0].box.height / 5] or inner
    large = large[: (len(large) + 1) // 2]
    size = float(np.median([blot.box.size for blot in large]))
    pen = float(np.median([blot.width for blot in large]))
    middle = Box(width / 4, height / 4, 3 * width / 4, 3 * height / 4)

    def is_clutter(blot: Blot) -> bool:
        box = blot.box
        if not blot.is_line and blot.width > 2.2 * pen and box.size < 1.5 * size:
            return True  # a punched hole, or an icon
        if not at_edge(box):
            return len(large) > 1 and box.size > 3 * size and _is_straight(blot)
        if _enters(blot, middle):  # it may be a digit that fills the picture
            return len(inner) >= 3 and (blot.width > 4 * pen or box.size > 4 * size > 80)
        sliver = min(box.width, box.height) < 0.03 * min(width, height)
        return sliver or box.size > 1.8 * size or blot.width > 2.2 * pen or not blot.is_line

    return [blot for blot in blots if blot in around or is_clutter(blot)]


def _is_frame(blot: Blot, boxes: np.ndarray) -> bool:
    """Whether it has other writing inside it, with its own ink on all four sides of that."""
    box, (left, top, right, bottom) = blot.box, boxes.T
    inside = (left > box.left) & (top > box.top) & (right < box.right) & (bottom < box.bottom)
    held = boxes[inside & (bottom - top > 0.4 * (right - left))]
    if not len(held) or (len(held) < 3 and (held[:, 3] - held[:, 1]).max() < box.height / 5):
        return False
    x, y = ((held[0, :2] + held[0, 2:]) / 2 - box[:2]).astype(int)
    ink = blot.ink
    return all(ray.any() for ray in (ink[y, :x], ink[y, x:], ink[:y, x], ink[y:, x]))


def _is_underline(blot: Blot, boxes: np.ndarray) -> bool:
    """Whether it is flat, and runs above or below several things that are not."""
    box, (left, top, right, bottom) = blot.box, boxes.T
    middle = (left + right) / 2
    tall = (bottom - top > box.height) & (bottom - top < box.width / 1.2)
    spanned = np.count_nonzero(tall & (middle > box.left) & (middle < box.right))
    return bool(box.width > 5 * box.height and spanned >= 2)


def _is_straight(blot: Blot) -> bool:
    narrow, long = np.sqrt(np.linalg.eigvalsh(np.cov(np.nonzero(blot.ink))).clip(0))
    return bool(narrow < long / 12)


def _enters(blot: Blot, zone: Box) -> bool:
    left, top, right, bottom = (np.array(zone) - blot.box[:2] * 2).clip(0).astype(int)
    return bool(blot.ink[top:bottom, left:right].any())
