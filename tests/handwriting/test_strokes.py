import json
import re

import numpy as np
import pen
import pytest
from made_files import drawings_text
from samples import strokes_of

from nnapp.handwriting.framing import Steps, framed
from nnapp.handwriting.ink import Box, traced
from nnapp.handwriting.paths import DIGIT, Step, best_path
from nnapp.handwriting.reading import Character, Writing, read
from nnapp.network.network import DIGITS
from nnapp.storage.networks.formats import splitter


def written(strokes):
    return Writing.of_strokes([np.array(s, float) for s in strokes], splitter())


def text_of(network, strokes):
    return read(network, written(strokes)).text


@pytest.mark.parametrize("text", [*"0123456789", "2027", "1145", "12 345", "40\n57", "3K8"])
def test_digits_and_numbers_are_read(handwriting, text):
    assert text_of(handwriting, strokes_of(text)) == text.replace("K", "?")


@pytest.mark.parametrize("seed", range(5))
def test_size_position_speed_and_order_change_nothing(handwriting, seed):
    rng = np.random.default_rng(seed)
    for digit in range(10):
        strokes = pen.digit(digit, rng)
        scale, shift = 10 ** rng.uniform(-3, 4), rng.normal(0, 1000, 2)
        slower = [np.repeat(stroke, rng.integers(1, 5, len(stroke)), axis=0) for stroke in strokes]
        moved = [stroke * scale + shift for stroke in slower[::-1]]
        a, b = (read(handwriting, written(s)) for s in (strokes, moved))
        assert a.text == b.text
        assert np.abs(a.characters[0].image - b.characters[0].image).mean() < 0.005


@pytest.mark.parametrize("digit", "0123456789")
def test_the_frame_is_mnists(digit):
    image = framed(written(strokes_of(digit)).marks[0])
    rows, columns = np.indices(image.shape)
    assert np.average(rows, weights=image) == pytest.approx(14, abs=0.2)
    assert np.average(columns, weights=image) == pytest.approx(14, abs=0.2)
    assert (image.max(axis=1) > 0.3).sum() in (20, 21)


def test_each_step_can_be_switched_off():
    mark, page = traced(np.array([[100.0, 100], [100, 300]]), 10), Box(0, 0, 1000, 1000)
    assert framed(mark, page)[14].sum() == pytest.approx(2.4, abs=0.2)
    assert framed(mark, page, Steps(line_width=False))[14].sum() < 1.3
    assert (framed(mark, page, Steps(scale=False)).max(axis=1) > 0.3).sum() < 10
    assert framed(mark, page, Steps(centre=False)).sum(axis=0).argmax() < 5


@pytest.mark.parametrize(
    ("text", "strokes"),
    [
        ("4", [[(10, 0), (0, 55), (50, 55)], [(62, 5), (60, 100)]]),
        ("5", [[(10, 5), (5, 45), (45, 42), (60, 70), (40, 98), (0, 92)], [(24, 0), (70, -3)]]),
        ("7", [[(0, 0), (60, 0)], [(62, 4), (25, 100)], [(18, 52), (66, 50)]]),
        ("11", [[(10, 0), (0, 100)], [(45, 0), (35, 100)]]),
    ],
)
def test_separate_strokes_are_grouped_rightly(handwriting, text, strokes):
    assert text_of(handwriting, strokes) == text


@pytest.mark.parametrize("dot", [[(300, -200)], [(30, 120), (31, 121)], [(-20, 50), (-18, 51)]])
def test_a_stray_dot_changes_nothing(handwriting, dot):
    assert text_of(handwriting, [dot, *strokes_of("35")]) == "35"


@pytest.mark.parametrize(
    "strokes",
    [[], [[(5, 5)]], [[(5, 5)], [(5, 5)]], [[(0, 0), (90, 2)]], strokes_of("K"), strokes_of("W"),
     [np.random.default_rng(1).random((40, 2))]],
)  # fmt: skip
def test_what_is_not_a_digit_is_refused(handwriting, strokes):
    assert text_of(handwriting, strokes) is None


def test_a_network_never_taught_non_digits_always_answers(classic):
    assert text_of(classic, strokes_of("K")).isdigit()


def test_a_close_second_is_mentioned():
    outputs = np.zeros(10)
    outputs[[3, 8]] = 0.6, 0.4
    assert Character(np.zeros((28, 28)), outputs, 3, None, np.zeros(784), DIGITS).second_guess == 8
    assert (
        Character(np.zeros((28, 28)), outputs**8, 3, None, np.zeros(784), DIGITS).second_guess
        is None
    )


@pytest.mark.parametrize("seed", range(30))
def test_any_strokes_give_a_reading(handwriting, seed):
    rng = np.random.default_rng(seed)
    strokes = [rng.integers(0, rng.choice([1, 3, 500]), (rng.integers(1, 6), 2)) * 1.0
               for _ in range(rng.integers(1, 12))]  # fmt: skip
    with np.errstate(divide="raise", invalid="raise"):
        reading = read(handwriting, written(strokes))
    assert all(np.isfinite(character.outputs).all() for character in reading.characters)
    assert reading.characters


@pytest.mark.parametrize(
    "text",
    ["3.14", "3,14", "-2.5", "1/2", "12:30", "25/12/96", "7+5=12", "(4-1)×3", "0.05", "867-5309"],
)
def test_points_and_signs_are_read(handwriting, classic, text):
    assert text_of(handwriting, strokes_of(text)) == text
    signs = [
        re.sub(r"\d", "0", text_of(network, strokes_of(text))) for network in (handwriting, classic)
    ]
    assert signs[0] == signs[1]


@pytest.mark.parametrize(
    ("text", "reading"), [("35.", "35"), ("+=", None), ("MEAN 35", "? 35"), ("MEAN\n35", "35")]
)
def test_what_is_no_part_of_a_number(handwriting, text, reading):
    assert text_of(handwriting, strokes_of(text)) == reading


@pytest.mark.parametrize(("text", "pitch"), [("00", 0.7), ("500", 0.9), ("20", 0.75)])
def test_digits_in_one_stroke_are_parted(handwriting, text, pitch):
    *first, last_but_one, last = strokes_of(text, pitch=pitch)
    last = np.roll(last, 0 if text != "20" else -16, axis=0)
    assert text_of(handwriting, [*first, np.vstack([last_but_one, last])]) == text


def test_a_close_call_is_doubted():
    steps = [
        Step(0, 1, DIGIT, 0),
        Step(1, 2, DIGIT, 0.6),
        Step(1, 2, "/", 0.9),
        Step(2, 3, DIGIT, 0),
    ]
    assert [(step.kind, lead) for step, lead in best_path(steps, 3)] == [
        (DIGIT, np.inf), (DIGIT, pytest.approx(0.3)), (DIGIT, np.inf),
    ]  # fmt: skip
    assert [
        step.kind for step, _ in best_path([*steps[:1], Step(1, 2, DIGIT, 2), steps[2]], 2)
    ] == [DIGIT] * 2


def test_a_drawings_file_takes_signs_in_its_labels(nnapp, tmp_path):
    (tmp_path / "a.jsonl").write_text(drawings_text(["3.14", "-7", "12:30"]))
    first = json.loads(nnapp("predict", "--json", "a.jsonl").stdout.splitlines()[0])
    assert (first["text"], [found["digit"] for found in first["digits"]]) == ("3.14", [3, 1, 4])
    assert nnapp("evaluate", "--model", "convolution", "--data", "a.jsonl").stdout.startswith(
        "3 of 3"
    )
