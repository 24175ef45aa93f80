"""Opening pictures, upright and as plain RGB."""

import logging
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import ExifTags, Image, PngImagePlugin, UnidentifiedImageError

from nnapp.errors import UserError
from nnapp.storage import limits
from nnapp.storage.files import reading

LONGEST_SIDE = 2100  # larger pictures are shrunk to this or less
# Naming the decoders keeps out those that would start another program, as EPS does.
_DECODERS = ["PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM", "ICO", "AVIF"]

_TURNS = Image.Transpose
_UPRIGHT = {
    2: _TURNS.FLIP_LEFT_RIGHT, 3: _TURNS.ROTATE_180, 4: _TURNS.FLIP_TOP_BOTTOM, 5: _TURNS.TRANSPOSE,
    6: _TURNS.ROTATE_270, 7: _TURNS.TRANSVERSE, 8: _TURNS.ROTATE_90,
}  # fmt: skip

logging.getLogger("PIL").addHandler(logging.NullHandler())  # our own message says what is wrong
# Pillow's own limits are below what cameras and photo editors write. It refuses at twice this one.
Image.MAX_IMAGE_PIXELS = limits.PICTURE_PIXELS // 2
PngImagePlugin.MAX_TEXT_CHUNK = limits.PICTURE_METADATA_BYTES


def page_numbers(path: Path) -> list[int]:
    """The pages of a scan, or the frames of an animation. Most files have just one."""
    with _opened(path) as picture:
        count = getattr(picture, "n_frames", 1)
        if count == 1 or picture.format == "MPO":  # a camera's extras are previews and depth maps
            return [0]
        if count > limits.PICTURE_PAGES:
            raise UserError(f"has {count:,} pages, and the limit is {limits.PICTURE_PAGES:,}")
        return [number for number in range(count) if not _is_thumbnail(picture, number)] or [0]


def open_picture(path: Path, page: int = 0) -> Image.Image:
    with _opened(path) as picture:
        if page:
            picture.seek(page)
        return prepared(picture)


def prepared(picture: Image.Image) -> Image.Image:
    """Any Pillow image, as the reader wants it."""
    check_size(*picture.size)
    shrink = -(-max(picture.size) // LONGEST_SIDE)
    picture.draft(None, (picture.width // shrink or 1, picture.height // shrink or 1))
    picture.load()
    turn = _turn(picture)
    if picture.mode.startswith(("I", "F")):  # more than 8 bits, of which any number may be in use
        levels = np.nan_to_num(np.asarray(picture, np.float32))
        levels = levels * (255 / (levels.max() or 1))
        picture = Image.fromarray(levels.clip(0, 255).astype(np.uint8))
    mode = "RGBA" if picture.has_transparency_data else "L" if picture.mode in "1L" else "RGB"
    picture = picture if picture.mode == mode else picture.convert(mode)
    picture = picture.reduce(-(-max(picture.size) // LONGEST_SIDE))
    picture = picture if turn is None else picture.transpose(turn)
    return _opaque(picture) if mode == "RGBA" else picture.convert("RGB")


def check_size(width: int, height: int) -> None:
    if width * height > limits.PICTURE_PIXELS:
        raise UserError(_too_large(f"is {width * height / 1e6:,.1f} megapixels"))


def _too_large(size: str) -> str:
    return f"{size}, and the limit is {limits.PICTURE_PIXELS // 10**6} megapixels"


@contextmanager
def _opened(path: Path) -> Iterator[Image.Image]:
    with reading(path, "a picture", limits.FILE_BYTES), warnings.catch_warnings(action="ignore"):
        try:
            with _identified(path) as picture:
                yield picture
        except Image.DecompressionBombError as error:
            raise UserError(_too_large("has too many pixels")) from error
        except UnidentifiedImageError as error:
            raise UserError("is not a picture in a format that can be read") from error


def _is_thumbnail(picture: Image.Image, number: int) -> bool:
    if picture.format != "TIFF":
        return False
    picture.seek(number)
    return bool(picture.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1)


def _turn(picture: Image.Image) -> Image.Transpose | None:
    try:
        return _UPRIGHT.get(picture.getexif().get(ExifTags.Base.Orientation, 1))
    except Exception:  # damaged EXIF fails in many ways, and the pixels are none the worse for it
        return None


def _identified(path: Path) -> Image.Image:
    try:
        return Image.open(path, formats=_DECODERS)
    except UnidentifiedImageError:
        from pillow_heif import register_heif_opener  # slow to import, so left until it is needed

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
