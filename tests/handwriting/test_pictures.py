import json
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw
from samples import photographed, picture_of, strokes_of

from nnapp import api
from nnapp.errors import UserError
from nnapp.experiments.evaluating import evaluate, predict
from nnapp.storage.networks.formats import built_in
from nnapp.storage.networks.model import Model


@pytest.fixture
def text_of(handwriting, tmp_path):
    def read(picture, name="picture.png", **options):
        picture.save(tmp_path / name, **options)
        ((_, reading),) = predict(Model("", handwriting), tmp_path / name)
        return reading.text

    return read


@pytest.mark.parametrize(
    "style",
    [
        {}, {"ink": "white", "paper": "black"}, {"ink": "yellow"}, {"ink": "#ddd"},
        {"ink": "red", "paper": "#00821e"}, {"height": 400, "width": 1}, {"height": 120, "width": 24},
        {"height": 18}, {"size": (1920, 1080), "height": 40},
        {"mode": "RGBA", "paper": (0, 0, 0, 0)},
        {"mode": "RGBA", "paper": (255, 255, 255, 0), "ink": "white"},
    ],
    ids=str,
)  # fmt: skip
def test_any_ink_on_any_paper(text_of, style):
    assert text_of(picture_of(strokes_of("2530", pitch=1), **style)) == "2530"


@pytest.mark.parametrize("digit", "0123456789")
@pytest.mark.parametrize("light", [False, True])
def test_a_fat_digit_cropped_tight(text_of, digit, light):
    picture = picture_of(strokes_of(digit), 100, 16, "white", "black")
    assert (
        text_of(
            picture.crop(picture.getbbox()).point(lambda level: level if light else 255 - level)
        )
        == digit
    )


def test_heic(handwriting):
    ((_, reading),) = predict(Model("", handwriting), Path(__file__).with_name("47.heic"))
    assert reading.text == "47"


def test_exif_rotation_cmyk_and_sixteen_bits(text_of):
    picture, exif = picture_of(strokes_of("47")), Image.Exif()
    exif[0x0112] = 6
    assert text_of(picture.rotate(90, expand=True), "turned.JPG", exif=exif) == "47"
    assert text_of(picture.convert("CMYK"), "print.jpg") == "47"
    assert text_of(Image.fromarray(np.asarray(picture.convert("L"), np.uint16) * 257)) == "47"


@pytest.mark.parametrize(("colour", "squared"), [("#9bd", False), ("#9bd", True), ("#333", False)])
def test_ruled_paper(text_of, colour, squared):
    paper = Image.new("RGB", (700, 500), "white")
    for place in range(-50, 750, 47):
        ImageDraw.Draw(paper).line([(0, place), (700, place + 25)], colour, 2)
        if squared:
            ImageDraw.Draw(paper).line([(place, 0), (place - 18, 500)], colour, 2)
    ink = picture_of(strokes_of("3860"), 90, size=paper.size)
    assert text_of(photographed(Image.fromarray(np.minimum(paper, ink)))) == "3860"


@pytest.mark.parametrize("desk", [60, 140])
def test_a_sloping_page_on_a_desk(text_of, desk):
    rng = np.random.default_rng(desk)
    text = "\n".join("".join(map(str, rng.integers(10, size=18))) for _ in range(12))
    sheet = picture_of(strokes_of(text), 48, size=(1000, 1200), ink="navy", mode="RGBA")
    grain = Image.fromarray(rng.normal(desk, 14, (300, 12)).astype(np.uint8))
    photo = grain.resize((1350, 1500), Image.Resampling.BICUBIC).convert("RGB")
    sheet = sheet.rotate(6, Image.Resampling.BICUBIC, expand=True)
    photo.paste(sheet, (110, 100), sheet)
    assert text_of(photographed(photo), "page.jpg") == text


def test_a_small_card_on_a_dark_desk(text_of):
    photo = Image.new("RGB", (1600, 1200), "#302820")
    photo.paste(picture_of(strokes_of("569"), size=(380, 260)), (500, 400))
    assert text_of(photographed(photo)) == "569"


@pytest.mark.parametrize("extra", ["box", "ring", "underline", "captions", "shadow"])
def test_what_comes_with_the_writing_is_passed_over(text_of, extra):
    picture = picture_of(strokes_of("3860"), 100, size=(800, 500))
    pencil = ImageDraw.Draw(picture, "RGBA")
    if extra in ("box", "ring"):
        (pencil.rectangle if extra == "box" else pencil.ellipse)(
            (150, 150, 650, 350), None, "black", 4
        )
    elif extra == "underline":
        pencil.line((210, 325, 590, 320), "black", 5)
    elif extra == "captions":
        pencil.multiline_text((20, 15), "File  Edit  View  Help\nUntitled 1280 x 800", "black")
    else:
        pencil.line((420, -10, 340, 510), (0, 0, 0, 110), 24)
    assert text_of(picture) == "3860"


def test_an_underline_that_touches_and_patterned_paper(text_of):
    picture = picture_of(strokes_of("4026", pitch=0.8), 50, 4, paper="#ccc", size=(200, 70))
    pencil = ImageDraw.Draw(picture, "RGBA")
    for place in range(-70, 200, 7):
        pencil.line((place, 0, place + 70, 70), (0, 0, 0, 28))
    pencil.line((0, 61, 200, 62), "#555", 2)
    assert text_of(picture) == "4026"


@pytest.mark.parametrize(
    ("text", "size", "dark"), [("3.14", 18, False), ("12:30", 30, True), ("-82,225", 24, False)]
)
def test_printed_numbers(text_of, text, size, dark):
    picture = Image.new("RGB", (6 * size, 3 * size), "#202020" if dark else "white")
    ImageDraw.Draw(picture).text((size, size), text, "#ddd" if dark else "black", font_size=size)
    assert text_of(picture) == text


def test_digits_that_touch_are_parted(text_of):
    strokes = strokes_of("38") + [s + np.array([180, 0]) for s in strokes_of("50", pitch=0.66)]
    assert text_of(picture_of(strokes)) == "3850"


@pytest.mark.parametrize("size", [(1, 1), (400, 300), (3000, 2), (2, 3000)])
def test_blank_paper_is_no_digit(text_of, size):
    assert text_of(photographed(Image.new("RGB", size, "white"))) is None


def test_a_huge_picture_is_refused(tmp_path):
    Image.new("1", (16_000, 16_000)).save(tmp_path / "huge.png")
    with pytest.raises(UserError, match="limit is 250 megapixels"):
        api.read_picture(api.load(), tmp_path / "huge.png")


@pytest.mark.parametrize(
    ("name", "least"),
    [
        ("drawings/pendigits-test.jsonl", 0.99), ("drawings/mfrdb.jsonl", 0.98),
        ("drawings/letters.jsonl", 0.9), ("drawings/numbers.jsonl", 0.95),
        ("drawings/awkward.jsonl", 1), ("images/everyday", 1), ("images/drawn", 0.98),
        ("images/scans", 0.98), ("images/photos", 0.975),
    ],
)  # fmt: skip
def test_other_peoples_handwriting(shared, name, least):
    assert evaluate(built_in("handwriting"), shared / name).accuracy >= least


def test_photographed_pages_are_right_or_name_the_right_digit_second(handwriting, shared):
    for name, lines in json.loads((shared / "pages/labels.json").read_text()).items():
        ((_, reading),) = predict(Model("", handwriting), shared / "pages" / name)
        assert [*map(len, reading.text.split("\n"))] == [*map(len, lines)]
        for letter, place, right in zip(
            reading.text, reading.places, "\n".join(lines), strict=True
        ):
            assert letter == right or reading.characters[place].second_guess == int(right)
