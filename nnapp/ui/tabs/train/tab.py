"""Set a run up, watch it learn, and compare it with others."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtGui import QPen
from PySide6.QtWidgets import QMenu

from nnapp.errors import UserError
from nnapp.experiments import describing
from nnapp.state.messages import Topic
from nnapp.storage.files import writing
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.train.curves import Curves
from nnapp.ui.tabs.train.export import pictured
from nnapp.ui.tabs.train.lines import Options, stroke_of
from nnapp.ui.tabs.train.other_plots import Costs, Gradients, PlotView, SweepScores
from nnapp.ui.tabs.train.outcome import Outcome
from nnapp.ui.tabs.train.results import ResultsView
from nnapp.ui.tabs.train.run_list import RunList
from nnapp.ui.tabs.train.setup import Setup
from nnapp.ui.tabs.train.transport import Transport
from nnapp.ui.tabs.train.watching import Watching
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import Button, Handler, action, heading
from nnapp.ui.widgets.dialogs import ask_to_save
from nnapp.ui.widgets.layout import (
    GAP,
    PADDING,
    WIDE_GAP,
    Card,
    Panel,
    column,
    holder,
    page,
    row,
    shared,
)
from nnapp.ui.widgets.segments import Views
from nnapp.ui.widgets.view import View

MOST_IN_A_KEY = 30  # of an exported plot; the CSV has every run


class TrainTab(View):
    def __init__(self, state: State, open_data: Handler) -> None:
        super().__init__()
        self._state, self._sets_were_chosen_here = state, False
        self.setup, self.transport, self.outcome = (
            Setup(state, open_data),
            Transport(state, self.start),
            Outcome(state),
        )
        form = self.form = self.setup.form
        options = self.options = Options(self)
        self.curves, self.costs, self.gradients = (
            Curves(state, options),
            Costs(state, options),
            Gradients(state, options),
        )
        self.results, self.sweep = ResultsView(state), SweepScores(state, options)
        self.views = Views("What to plot", {
            "Accuracy": (self.curves, "The share of examples that are read correctly."),
            "Cost": (self.costs, "What training tries to lower."),
            "Gradients": (self.gradients, "How fast each layer can learn."),
            "Results": (self.results, "What is mistaken for what."),
            "Sweep": (self.sweep, "The score against the value of the setting."),
        })  # fmt: skip
        lines = Button("Lines", "Choose which sets are plotted, and on what scales.", kind="link")
        lines.setMenu(options)
        export = QMenu("Export", self)
        for text, suffix in (
            ("Plot as PNG…", "png"),
            ("Plot as SVG…", "svg"),
            ("Figures as CSV…", "csv"),
        ):
            action(export, text, partial(self._ask_to_export, suffix))
        self.run_list = RunList(state, export)
        self.watching = Watching(state, lambda: form.latest[0] if form.latest else None)
        self._more = Card(column(heading("More settings"), panel := Panel(form.more), grow=panel))
        self._side = holder(column(self.watching, self._more))
        choosing = row(self.views.bar, self.curves.readout, lines, grow=self.curves.readout)
        main = Card(
            column(self.transport, choosing, self.views, self.outcome, grow=self.views, gap=4),
            (PADDING, GAP),
        )
        body = shared(
            row(column(main, self.run_list, grow=main, gap=WIDE_GAP), self._side, gap=WIDE_GAP),
            11,
            5,
        )
        self.setLayout(page(column(state.folding(self.setup), body, grow=body)))
        self.run_list.reuse_wanted.connect(self.setup.reuse)
        self.setup.held.connect(self.transport.hold)
        self.setup.explained.connect(self._explain)
        form.entered.connect(self.transport.start.click)
        form.changed.connect(self.watching.invalidate)
        for signal in (
            state.runs_changed,
            state.folding_changed,
            self.views.currentChanged,
            self.setup.more.toggled,
        ):
            signal.connect(self.refresh)
        self.setup.fill()

    def start(self, paused: bool = False) -> None:
        plan, state = self.form.plan(), self._state
        if not plan:
            state.fold(False)  # so that the reason can be seen
        if not plan or state.training.active or self.setup.finding_rate.busy:
            return
        if len(plan) > 1:  # settings are chosen on validation, so that the test stays a test
            self.show_sets(["validation"])
        elif self._sets_were_chosen_here:
            self.options.show_sets(["test"])
            self._sets_were_chosen_here = False
        start = state.network.choice if self.setup.from_current.isChecked() else None
        self.setup.more.setChecked(False)
        state.training.start(plan, self.setup.data_choice, self.form.varies, start, paused)

    def show_sets(self, names: list[str]) -> None:
        """Until the next single run."""
        self.options.show_sets(names)
        self._sets_were_chosen_here = True

    def refresh(self) -> None:
        run, wants_more = self._state.runs.selected, self.setup.more.isChecked()
        is_sweep = bool(run and run.varies)
        if self.views.currentWidget() is self.sweep and not is_sweep:
            self.views.setCurrentWidget(self.curves)
        self.views.bar.setTabVisible(self.views.indexOf(self.sweep), is_sweep)
        self.views.bar.updateGeometry()  # which Qt does not do by itself
        shows_results = self.views.currentWidget() is self.results  # which needs the room
        self._side.setVisible(not self._state.folded and (wants_more or not shows_results))
        self.outcome.setVisible(not shows_results)
        self.watching.setVisible(not wants_more)
        self._more.setVisible(wants_more)

    def export(self, path: Path) -> None:
        messages = self._state.messages
        try:
            content = self._table() if path.suffix.lower() == ".csv" else self._picture(path)
        except UserError as error:
            messages.problem(Topic.SAVING, str(error))
            return

        def work() -> None:
            with writing(path) as file:
                file.write(content())

        self._state.writes.submit(
            path, work, lambda: messages.notice(f"Saved {path.name}."), Topic.SAVING
        )

    def _table(self) -> Callable[[], bytes]:
        runs = [run.snapshot() for run in self._state.runs.all if run.visible]
        names = self._state.runs.names
        # The byte-order mark tells spreadsheets that run names are UTF-8.
        return lambda: describing.figures_csv(runs, names).encode("utf-8-sig")

    def _picture(self, path: Path) -> Callable[[], bytes]:
        view, runs = self.views.currentWidget(), self._state.runs
        view = view if isinstance(view, PlotView) else self.curves
        self.views.setCurrentWidget(view)
        view.catch_up()
        named = view.named_runs()
        key = [(f"{len(named) - MOST_IN_A_KEY:,} earlier runs", QPen(theme.faint()))] * (
            len(named) > MOST_IN_A_KEY
        )
        for run in named[-MOST_IN_A_KEY:]:
            stroke = stroke_of(run, run is runs.selected)
            words = (
                f"{runs.names[run.id]}: {run.accuracy():.2%}; {describing.settings_in_full(run)}"
            )
            key.append((words, QPen(theme.colour(stroke.token), stroke.width, stroke.style)))
        return pictured(view.plots, key, path)

    def _explain(self, about: str) -> None:
        self.outcome.about = about
        self.outcome.invalidate()

    def _ask_to_export(self, suffix: str) -> None:
        kinds = [f"{suffix.upper()} (*.{suffix})"]
        ask_to_save(self, "Export", f"learning-curves.{suffix}", kinds, self.export)
