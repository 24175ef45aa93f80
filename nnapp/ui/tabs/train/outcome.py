"""The line under the curve: how far a run has come or, once it has ended, how it did."""

from collections import deque
from time import perf_counter

from PySide6.QtWidgets import QSizePolicy

from nnapp.experiments import naming
from nnapp.experiments.recording import outcome_of
from nnapp.experiments.watching import Speed
from nnapp.state.networks import source_of
from nnapp.storage.user.runs import Moment
from nnapp.training.trainer import Progress
from nnapp.ui.shell.state import State
from nnapp.ui.widgets.controls import Button, Line, note, restyle
from nnapp.ui.widgets.layout import column, row
from nnapp.ui.widgets.view import View


class Outcome(View):
    def __init__(self, state: State) -> None:
        super().__init__(pause_ms=400)
        self._state, self.about = state, ""  # `about` stands here until there is a run
        self._recent: deque[tuple[float, Progress]] = deque(maxlen=10)
        self.sentence, self.detail = Line(role="strong", tone=""), note()
        self.detail.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.draw = Button(
            "Draw with it",
            "Put the network under the playhead to use, and try it.",
            self._draw,
            "primary",
            "pen",
            "use",
        )
        words = column(self.sentence, self.detail, gap=0)
        self.setLayout(row(words, self.draw, grow=words))
        state.training_progressed.connect(self._progressed)
        state.training_changed.connect(self._recent.clear)
        state.epoch_added.connect(self.invalidate)
        for signal in (state.runs_changed, state.training_changed, state.network_changed):
            signal.connect(self.hurry)

    def refresh(self) -> None:
        runs, training = self._state.runs, self._state.training
        run, at, choice, problem = runs.selected, runs.playhead, runs.on_show, ""
        self.draw.setVisible(bool(choice))
        if training.active and run is runs.growing and not runs.is_rewound:
            sentence, detail = self._progress()
        elif run and choice and at is not None:
            in_use = self._state.network.choice
            sentence = naming.verdict(
                run, at.accuracy if isinstance(at, Moment) else run.accuracy(at)
            )
            is_in_use = (in_use.source, in_use.name) == (source_of(run), choice.name)
            is_in_use |= (
                isinstance(at, int) and self._state.network.model.curve == run.curve[: at + 1]
            )
            link = "which is" if is_in_use else "and not"
            detail = f"Showing “{choice.name}”, {link} the network in use."
            problem = "" if runs.is_rewound else outcome_of(run)
        else:
            sentence, detail = "This network has not learnt anything yet.", self.about
        self.sentence.setText(sentence)
        self.detail.setText(problem or detail or " ")
        restyle(self.detail, tone="wrong" if problem else "muted")

    def _progressed(self, progress: Progress) -> None:
        if progress.digits_seen:
            self._recent.append((perf_counter(), progress))
            self.invalidate()

    def _progress(self) -> tuple[str, str]:
        training = self._state.training
        if training.paused:
            return "Paused", "Step learns from one more batch."
        if not (self._recent and training.active):
            return "Starting…", ""
        (then, earlier), (now, latest) = self._recent[0], self._recent[-1]
        epochs, parts = training.active.stage.settings.epochs, []
        if latest.digits_seen > earlier.digits_seen and now > then:
            parts.append(
                f"{(latest.digits_seen - earlier.digits_seen) / (now - then):,.0f} examples a second"
            )
            left = (
                (now - then)
                / (latest.epochs_done - earlier.epochs_done)
                * (epochs - latest.epochs_done)
            )
            if (
                earlier.epochs_done > 1
                or earlier.digits_seen > 50_000
                or training.pace.speed == Speed.FULL
            ):
                parts.append(f"{left:.0f} s left" if left < 90 else f"{left / 60:,.0f} min left")
        parts += [f"{len(training.waiting)} more to run"] * bool(training.waiting)
        whole = min(int(latest.epochs_done), epochs - 1)
        return (
            f"Learning: epoch {whole + 1} of {epochs}, {latest.epochs_done - whole:.0%} through",
            " · ".join(parts),
        )

    def _draw(self) -> None:
        self._state.runs.put_to_use()
        self._state.draw_wanted.emit()
