import re

import pytest
from driving import draw, settle, show_tab, train, type_settings, wait_until
from PySide6.QtCore import QUrl
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from samples import strokes_of

from nnapp.errors import UserError
from nnapp.experiments.lessons.claims import Scope, holds
from nnapp.experiments.lessons.lesson import built_in_lessons, read_lesson
from nnapp.explain.playground.plane import Plane
from nnapp.storage.resources import documentation
from nnapp.storage.user import runs
from nnapp.ui.lessons import stage
from nnapp.ui.shell.help import Help
from nnapp.ui.tabs.playground import player

(EXAMPLE,) = re.findall(
    r"```toml\n(.*?)```", documentation("teaching.md").read_text("utf-8"), re.DOTALL
)


@pytest.fixture(autouse=True)
def in_a_hurry(monkeypatch):
    """Only the waiting changes, and not the steps that are taken."""
    monkeypatch.setattr(stage, "LINGER_SECONDS", 0)
    monkeypatch.setattr(player, "FRAME_MS", 0)
    monkeypatch.setattr(Plane, "steps_a_frame", lambda plane: 500)


def begin(window, number):
    window.lessons.button.setChecked(True)
    window.lessons.drawer.contents.options[number].click()
    settle(window)
    return window.lessons.drawer


def try_it(window, guess=0):
    drawer = window.lessons.drawer
    drawer.page.options[guess].click()
    settle(window)
    drawer.page.next.click()
    wait_until(lambda: not drawer.course.is_running, 120)
    drawer.page.catch_up()


@pytest.mark.parametrize("number", range(len(built_in_lessons())))
def test_every_lesson_plays_to_its_end(window, number):
    drawer = begin(window, number)
    for step in built_in_lessons()[number].steps:
        assert drawer.page.words.text() == step.say
        if step.ask:
            assert not drawer.page.next.isEnabled()
            try_it(window, step.guesses.index(step.answer))
            assert drawer.page.headline.text() == "You guessed right.", drawer.page.verdict.text()
        settle(window)
        page = window.tabs.currentWidget()
        needed = (page if page is window.draw else page.content()).minimumSizeHint()
        assert needed.boundedTo(page.size()) == needed, step.view
        drawer.page.next.click()
        settle(window)
    assert drawer.contents.isVisible()
    assert drawer.contents.options[number].mark.text() == "✓"


def test_the_first_start_offers_a_lesson_and_the_place_is_remembered(open_window):
    window = open_window()
    draw(window.draw.canvas, strokes_of("3"))
    assert (window.lessons.offer.isVisible(), window.state.input.reading.text) == (True, "3")
    window.lessons.start.click()
    settle(window)
    QTest.keySequence(window, "PgDown")
    window.close()
    again = open_window()
    assert not again.lessons.offer.isVisible()
    assert begin(again, 0).course.number == 1


def test_a_lesson_gives_the_users_work_back(open_window):
    window = open_window()
    state, run = window.state, train(window, epochs=1, train_size=500, hidden="7")
    window.train.outcome.draw.click()
    type_settings(window.train, learning_rate="half-typed")
    draw(window.draw.canvas, strokes_of("3"))
    show_tab(window, "Playground").plane.player.step.click()
    settle(window)
    show_tab(window, "Inside").network.panel.switch.click()
    model, sketch, plane = state.network.model, state.input.content, state.playgrounds.plane
    drawer = begin(window, 3)
    state.input.clear()
    draw(show_tab(window, "Inside").canvas, strokes_of("2"))
    drawer.course.go_to(2)
    drawer.course.choose("About 90%")
    drawer.course.run()
    drawer.course.begin(built_in_lessons()[0])
    assert state.playgrounds.plane is not plane
    window.lessons.button.click()
    settle(window)
    assert (state.network.model, state.input.content, state.playgrounds.plane) == (
        model,
        sketch,
        plane,
    )
    assert (state.runs.all, state.runs.selected, run.visible) == ([run], run, True)
    assert [stored.id for stored in runs.load_all()[0]] == [run.id]
    assert show_tab(window, "Inside").network.panel.experiments.off
    assert [window.train.form.fields[n].text() for n in ("learning_rate", "hidden")] == [
        "half-typed",
        "7",
    ]
    assert (plane.steps, state.training.active) == (1, None)

    begin(window, 10)
    window.close()
    assert open_window().state.network.source == f"run:{run.id}"


def test_a_lesson_waits_for_the_users_run_and_distrusts_a_changed_one(window, monkeypatch):
    show_tab(window, "Train").transport.step.click()
    own, course = window.state.training.active, window.lessons.drawer.course
    course.begin(built_in_lessons()[3])
    course.go_to(2)
    course.run()
    assert "Your own run" in course.trouble
    assert window.state.training.active is own
    window.state.training.stop()
    settle(window)

    window.lessons.button.click()
    course.begin(built_in_lessons()[2])
    course.run()
    show_tab(window, "Playground").plane.boxes["learning_rate"].setCurrentText("10")
    wait_until(lambda: not course.is_running)
    assert (course.verdict, "was changed" in course.trouble) == (None, True)


def test_a_teachers_lesson_is_judged_by_the_real_figures(window, tmp_path):
    path = tmp_path / "mine.toml"
    for text, headline in (
        (EXAMPLE, "The answer: With xy"),
        (EXAMPLE.replace('"xy"]', '"xx"]'), "did not go the usual way"),
    ):
        path.write_text(text.replace("Made features", "<b>Mine</b>"), "utf-8-sig")
        window.files.open(path)
        settle(window)
        try_it(window)
        plane, page = window.state.playgrounds.plane, window.lessons.drawer.page
        assert headline in page.headline.text()
        assert f"{plane.test.right / 60:.1%}".replace("100.0", "100") in page.verdict.text()
        page.runs.choose(0)
        assert window.state.playgrounds.plane.settings.features == ("x", "y")
    window.lessons.drawer.to_contents.click()
    settle(window)
    assert window.lessons.drawer.contents.options[-1].accessibleName() == "<b>Mine</b>"


@pytest.mark.parametrize(("right", "wrong", "message"), [
    ("hidden =", "hiden =", "step 1: There is no setting called 'hiden'. Did you mean hidden?"),
    ("hidden = []", "hidden = [99]", "step 1: hidden must be whole numbers from 1 to 8"),
    ('"playground"', '"sandpit"', "step 1: show must be one of"),
    ("{test_accuracy.1}", "{test_accuracy.3}", "step 1: test_accuracy.3 is from a run"),
    ("{test_accuracy.1}", "{0.__class__}", "step 1: {0.__class__} is not like"),
    ("test_accuracy.2 > 95%", "__import__('os').mkdir('ran') > 1", "step 1: the claim"),
    ('answer = "With xy"', 'answer = "Blue"', "step 1: it needs 2 to 6 different guesses"),
    ("steps = 600", "steps = 6e9", "step 1: steps must be a whole number"),
    ("steps = 600", "", "step 1: steps must be from 1"),
    ('why = "', '[[step]]\nsay = unquoted "', "step 2: Invalid value"),
    ('why = "', '[[step]]\nsay = "', "step 2: it needs show"),
])  # fmt: skip
def test_a_mistake_in_a_lesson_is_named_by_step(tmp_path, right, wrong, message):
    assert right in EXAMPLE
    (tmp_path / "mine.toml").write_text(EXAMPLE.replace(right, wrong), "utf-8")
    with pytest.raises(UserError, match=re.escape(f"mine.toml: {message}")):
        read_lesson(tmp_path / "mine.toml")


@pytest.mark.parametrize(("claim", "is_so"), [
    ("cost.2 > cost.1", True), ("Cost.2 > cost.1 + 25%", False), ("cost.2 <= 2 * cost.1 - 0.1", True),
    ("cost.2 < 2*cost.1 - 0.15", False), ("30% = cost.1", True),
])  # fmt: skip
def test_claims_are_worked_out(claim, is_so):
    assert holds(claim, Scope({"cost": "{}"}, 2), [{"cost": 0.3}, {"cost": 0.49}]) == is_so


def test_help_opens_the_manual_and_follows_its_links(window):
    QTest.keySequence(window, QKeySequence(QKeySequence.StandardKey.HelpContents))
    pages = window.findChild(Help).pages
    assert "My drawings" in pages.toPlainText()
    pages.anchorClicked.emit(QUrl("formats.md#limits"))
    assert pages.verticalScrollBar().value() > 0
    pages.anchorClicked.emit(QUrl("mathematics.md"))
    pages.anchorClicked.emit(QUrl("../nnapp/network/descent.py"))
    assert window.findChild(Help).windowTitle() == "The mathematics"


def test_a_lessons_run_is_kept_once_the_user_trains_it_further(window):
    state, course = window.state, begin(window, 5).course
    course.go_to(2)
    course.run()
    wait_until(lambda: course.verdict, 120)
    kept, *others = state.runs.all
    epochs = len(kept.curve)
    state.training.train_more(kept, 1)
    window.lessons.button.click()
    settle(window)
    assert others
    assert (state.runs.all, len(kept.curve)) == ([kept], epochs + 1)


def test_a_step_run_by_the_clicker_can_be_stopped(window, monkeypatch):
    monkeypatch.setattr(Plane, "steps_a_frame", lambda plane: 1)
    drawer = begin(window, 2)
    QTest.keySequence(window, "PgDown")
    drawer.page.catch_up()
    assert drawer.course.is_running
    drawer.page.next.click()
    assert (drawer.course.is_running, drawer.course.verdict) == (False, None)
