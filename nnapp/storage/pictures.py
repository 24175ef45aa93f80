"""Opening pictures, upright and as plain RGB."""

import logging
import warnings
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.files import reading

LONGEST_SIDE = 2100  # larger pictures are shrunk to this or less
# Naming the decoders keeps out those that would start another program, as EPS does.
_DECODERS = ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "ICO", "AVIF"]


logging.getLogger("PIL").addHandler(logging.NullHandler())  # our own message says what is wrong


def open_picture(path: Path) -> Image.Image:
    with reading(path, "a picture", limits.FILE_BYTES), warnings.catch_warnings(action="ignore"):
        try:
            with _identified(path) as picture:
                return prepared(picture)
        except Image.DecompressionBombError as error:
            raise UserError(_too_large("has too many pixels")) from error
        except UnidentifiedImageError as error:
            raise UserError("is not a picture in a format that can be read") from error


def prepared(picture: Image.Image) -> Image.Image:
    """Any Pillow image, as the reader wants it."""
    check_size(*picture.size)
    shrink = -(-max(picture.size) // LONGEST_SIDE)
    picture.draft(None, (picture.width // shrink or 1, picture.height // shrink or 1))
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith(("I", "F")):  # more than 8 bits, of which any number may be in use
        levels = np.nan_to_num(np.asarray(picture, np.float32))
        levels = levels * (255 / (levels.max() or 1))
        picture = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
    picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    picture = picture.reduce(-(-max(picture.size) // LONGEST_SIDE))
    return _opaque(picture) if picture.mode == "RGBA" else picture


def check_size(width: int, height: int) -> None:
    if width * height > limits.PICTURE_PIXELS:
        raise UserError(_too_large(f"is {width * height / 1e6:,.1f} megapixels"))


def _too_large(size: str) -> str:
    return f"{size}, and the limit is {limits.PICTURE_PIXELS // 10**6} megapixels"


def _identified(path: Path) -> Image.Image:
    try:
        return Image.open(path, formats=_DECODERS)
    except UnidentifiedImageError:
        from pi_heif import register_heif_opener  # slow to import, so left until it is needed

        register_heif_opener()
        return Image.open(path, formats=["HEIF"])


def _opaque(picture: Image.Image) -> Image.Image:
    """Fill the clear parts with paper: the picture's own, or if it has none, the ink's opposite."""
    alpha = np.asarray(picture.getchannel("A"))
    visible = np.asarray(picture.convert("L"))[alpha > alpha.max() / 2]
    usual = int(np.median(visible)) if visible.size else 0
    has_paper = visible.size > 0.35 * alpha.size and np.ptp(visible) > 60
    paper = usual if has_paper else 0 if usual > 127 else 255
    backdrop = Image.new("RGBA", picture.size, (paper, paper, paper, 255))
    return Image.alpha_composite(backdrop, picture).convert("RGB")
