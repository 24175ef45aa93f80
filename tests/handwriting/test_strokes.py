import numpy as np
import pen
import pytest
from samples import strokes_of

from nnapp.handwriting.framing import Steps, framed
from nnapp.handwriting.ink import Box, traced
from nnapp.handwriting.reading import Character, Writing, read
from nnapp.network.network import DIGITS


def text_of(network, strokes):
    return read(network, Writing.of_strokes([np.array(s, float) for s in strokes])).text


@pytest.mark.parametrize("text", [*"0123456789", "2027", "1145", "12 345", "40\n57", "3X8"])
def test_digits_and_numbers_are_read(handwriting, text):
    assert text_of(handwriting, strokes_of(text)) == text.replace("X", "?")


@pytest.mark.parametrize("seed", range(5))
def test_size_position_speed_and_order_change_nothing(handwriting, seed):
    rng = np.random.default_rng(seed)
    for digit in range(10):
        strokes = pen.digit(digit, rng)
        scale, shift = 10 ** rng.uniform(-3, 4), rng.normal(0, 1000, 2)
        slower = [np.repeat(stroke, rng.integers(1, 5, len(stroke)), axis=0) for stroke in strokes]
        moved = [stroke * scale + shift for stroke in slower[::-1]]
        a, b = (read(handwriting, Writing.of_strokes(s)) for s in (strokes, moved))
        assert a.text == b.text
        assert np.abs(a.characters[0].image - b.characters[0].image).mean() < 0.005


@pytest.mark.parametrize("digit", "0123456789")
def test_the_frame_is_mnists(digit):
    image = framed(Writing.of_strokes(strokes_of(digit)).marks[0])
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
        reading = read(handwriting, Writing.of_strokes(strokes))
    assert all(np.isfinite(character.outputs).all() for character in reading.characters)
    assert 1 <= len(reading.characters) <= len(strokes)
