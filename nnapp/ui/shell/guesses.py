"""Overruling what was guessed about a network from someone else's file."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QWidget

from nnapp.experiments.naming import shortened
from nnapp.state.messages import Topic
from nnapp.storage.networks.foreign.choices import QUESTIONS, Guesses
from nnapp.ui.shell.state import State
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Label, choose, combo, heading, note
from nnapp.ui.widgets.layout import GAP, PADDING, column, row


def guesses_action(window: QWidget, state: State) -> QAction:
    action = QAction("&How this network is read…", window)
    action.setToolTip("Overrule what was found about things that its file does not state.")

    def update() -> None:
        guesses = state.network.model.guesses
        action.setEnabled(bool(guesses and guesses.answers))

    def ask() -> None:
        if guesses := state.network.model.guesses:
            GuessesDialog(window, state, guesses).open()

    action.triggered.connect(ask)
    state.network_changed.connect(update)
    update()
    return action


class GuessesDialog(QDialog):
    def __init__(self, window: QWidget, state: State, guesses: Guesses) -> None:
        super().__init__(window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("How this network is read")
        self._state, self._source = state, state.network.source
        self.boxes: dict[str, QComboBox] = {}
        form = QFormLayout()
        form.setSpacing(GAP)
        for name in guesses.answers:
            question = QUESTIONS[name]
            words = {key: text[0].upper() + text[1:] for key, text in question.answers.items()}
            box = self.boxes[name] = combo(question.label, question.help, {"": ""} | words)
            choose(box, guesses.overruled.get(name, ""))
            box.currentIndexChanged.connect(self._overrule)
            form.addRow(Label(question.label), box)
        self.verdict = Label(wrap=True)
        self.verdict.setMinimumHeight(4 * self.verdict.fontMetrics().height())
        self.verdict.setAlignment(Qt.AlignmentFlag.AlignTop)
        about = note("Its file does not state these, so they were found by trying it on digits.")
        done = Button("Done", "Keep these choices.", self.accept, "primary")
        title = heading(shortened(state.network.model.name, 40))
        self.setLayout(column(title, about, form, self.verdict, row(None, done), margin=PADDING))
        self.setMinimumWidth(theme.px(440))
        state.message_changed.connect(self._show)
        self._show()

    def _overrule(self) -> None:
        answers = {name: box.currentData() for name, box in self.boxes.items() if box.currentData()}
        self._state.network.open(self._source, answers)

    def _show(self) -> None:
        guesses, problem = self._state.network.model.guesses, self._state.messages.on(Topic.OPENING)
        if guesses:
            self.verdict.setText(problem.text if problem else f"It {guesses.verdict}")
            for name, box in self.boxes.items():
                found = QUESTIONS[name].answers.get(guesses.answers.get(name, ""), "a mixture")
                box.setItemText(
                    0, "Find it by trial" if name in guesses.overruled else f"Found: {found}"
                )
