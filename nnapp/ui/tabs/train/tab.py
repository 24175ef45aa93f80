"""Choose a recipe, train it, and compare runs."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QMenu, QTabWidget

from nnapp.errors import UserError
from nnapp.experiments import describing
from nnapp.experiments.continuing import FIXED, own_settings, safe_rate
from nnapp.experiments.data import training_data
from nnapp.experiments.lessons import LESSONS
from nnapp.experiments.recording import outcome_of
from nnapp.state.jobs import JobHandle
from nnapp.state.messages import Topic
from nnapp.state.training import DataChoice
from nnapp.storage.files import writing
from nnapp.storage.user.runs import Run
from nnapp.training.presets import PRESETS
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.train.curves import Curves
from nnapp.ui.tabs.train.export import pictured
from nnapp.ui.tabs.train.form import SettingsForm
from nnapp.ui.tabs.train.gradients import Gradients
from nnapp.ui.tabs.train.results import ResultsView
from nnapp.ui.tabs.train.run_list import RunList
from nnapp.ui.tabs.train.transport import Transport
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import (
    GAP,
    STRETCH,
    Handler,
    Panel,
    action,
    check_box,
    choose,
    column,
    combo,
    narrow,
    note,
    row,
    say,
    warning,
)
from nnapp.ui.widgets.dialogs import ask_to_save
from nnapp.ui.widgets.view import View

_OPEN = "open"


class TrainTab(View):
    def __init__(self, state: State, open_data: Handler) -> None:
        super().__init__(pause_ms=1000)
        self._state, self._open_data = state, open_data
        self._sets_were_chosen_here = False
        self._start_source = ""  # of the network whose settings are in the form
        self._finding_rate = state.workers.job(changed=self._rate_sought)
        recipes = {name: name for name in PRESETS} | {name: f"Lesson: {name}" for name in LESSONS}
        tip = "A ready-made recipe, or a lesson that trains a few runs to show one effect."
        self.recipe = narrow(combo("Preset", tip, recipes), 12)
        self.recipe.insertSeparator(len(PRESETS))
        self.recipe.setMaxVisibleItems(20)
        self.recipe.currentIndexChanged.connect(self._fill)
        self.recipe.activated.connect(self._fill)
        self.data = narrow(
            combo("Data", "The digits to learn from.", {DataChoice(): "MNIST", _OPEN: "Open…"}), 12
        )
        self.data.activated.connect(self._data_chosen)
        self._about = note()
        tip = "Carry on from the weights of the network in use, whose layers then stay as they are."
        self.from_current = check_box("Start from the network in use", tip, self._start_changed)
        self.form = SettingsForm(self.from_current)
        self.transport = Transport(state, self.start)
        self.form.entered.connect(self.transport.start.click)
        state.network_changed.connect(self._network_changed)
        choices = QFormLayout()
        choices.addRow("Preset", self.recipe)
        choices.addRow("Data", self.data)
        settings = Panel(column(choices, self._about, self.form, STRETCH), 33)

        self.curves, self.gradients, self.results = (
            Curves(state),
            Gradients(state),
            ResultsView(state),
        )
        self.views = QTabWidget(documentMode=True)
        self.views.addTab(self.curves, "Curves")
        self.views.addTab(self.gradients, "Gradients")
        self.views.addTab(self.results, "Results")
        self.hint = warning()
        export = QMenu(self)
        for text, suffix in (("Plot as PNG…", "png"), ("Plot as SVG…", "svg"),
                             ("Figures as CSV…", "csv")):  # fmt: skip
            action(export, text, partial(self._ask_to_export, suffix))
        self.run_list = RunList(state, export)
        self.run_list.reuse_wanted.connect(self._reuse)
        main = column(self.views, self.hint, self.run_list, grow=self.views)
        layout = row(
            column(settings, self.transport, grow=settings), main, grow=main, margin=GAP + 4
        )
        layout.setSpacing(GAP + 4)
        self.setLayout(layout)

        state.runs_changed.connect(self.hurry)
        state.epoch_added.connect(self.invalidate)
        self._fill()

    def start(self) -> None:
        plan, state = self.form.plan(), self._state
        if not plan or state.training.active or self._finding_rate.busy:
            return
        lesson = LESSONS.get(self.recipe.currentData())
        overfitting = bool(lesson and lesson.view == "overfitting")
        if len(plan) > 1:  # settings are chosen on validation, so that the test stays a test
            self.curves.show_sets(["validation", *["train"] * overfitting])
        elif self._sets_were_chosen_here:
            self.curves.show_sets(["validation", "test"])
        self._sets_were_chosen_here = len(plan) > 1
        self.curves.enlarge_cost(overfitting)
        if lesson:
            state.runs.show_only([])  # a lesson's runs are clearest by themselves
            self.views.setCurrentWidget(
                self.gradients if lesson.view == "gradients" else self.curves
            )
        start = state.network.choice if self.from_current.isChecked() else None
        state.training.start(plan, self._data_choice(), self.form.varies, start)

    def use_data(self, data: DataChoice) -> None:
        if data not in map(self.data.itemData, range(self.data.count())):
            name = Path(data.path or "").name + " (as stored)" * data.as_stored
            self.data.insertItem(self.data.count() - 1, name, data)
        choose(self.data, data)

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
        view = self.gradients if self.gradients.isVisible() else self.curves
        self.views.setCurrentWidget(view)
        view.catch_up()
        self.curves.catch_up_fully()
        names = self._state.runs.names
        key = [(names[run.id], theme.run_colour(run.colour)) for run in view.named_runs()]
        return pictured(view.plots, key, path)

    def refresh(self) -> None:
        """Say if the selected run has gone wrong in one of the usual ways."""
        run = self._state.runs.selected
        say(self.hint, outcome_of(run) if run else "")

    def _ask_to_export(self, suffix: str) -> None:
        kinds = [f"{suffix.upper()} (*.{suffix})"]
        ask_to_save(self, "Export", f"learning-curves.{suffix}", kinds, self.export)

    def _fill(self) -> None:
        self._finding_rate.cancel()
        self._rate_sought()
        lesson = LESSONS.get(self.recipe.currentData())
        # A lesson shows what it claims only on new networks.
        self.from_current.setEnabled(not lesson)
        if lesson:
            self.from_current.setChecked(False)
            self.form.fill(lesson.settings, lesson.varies, lesson.values)
            self._about.setText(lesson.about)
        elif preset := PRESETS.get(self.recipe.currentData()):
            self.form.fill(preset.settings)
            self._about.setText(preset.about)

    def _reuse(self, run: Run) -> None:
        self.from_current.setChecked(False)
        choose(self.recipe, describing.nearest_preset(run.settings))
        self.form.fill(run.settings)
        self.use_data(DataChoice(run.data, run.as_stored))

    def _network_changed(self) -> None:
        if self.from_current.isChecked() and self._state.network.source != self._start_source:
            self._start_changed()

    def _start_changed(self) -> None:
        """Carry on with the network's own settings or, if it has none, a rate that suits it."""
        self._finding_rate.cancel()
        self._rate_sought()
        if not self.from_current.isChecked():
            self.form.lock({})
            self._about.setText(getattr(PRESETS.get(self.recipe.currentData()), "about", ""))
            return
        model, data = self._state.network.model, self._data_choice()
        self._start_source, settings = self._state.network.source, own_settings(model)
        self.form.lock({name: getattr(settings, name) for name in FIXED})
        self.form.show_values(vars(settings))
        self._about.setText(f"Carries on from “{model.name}”.")

        def work(handle: JobHandle) -> dict[str, object]:
            path = Path(data.path) if data.path else None
            sets = training_data(path, settings, model, data.as_stored, handle.report)
            return {"learning_rate": safe_rate(model.network, settings, sets, handle.report)}

        if not model.settings:
            self._finding_rate.start(work, self.form.show_values)

    def _rate_sought(self) -> None:
        self.transport.hold("Finding a learning rate…" * self._finding_rate.busy)

    def _data_choice(self) -> DataChoice:
        data = self.data.currentData()
        return data if isinstance(data, DataChoice) else DataChoice()

    def _data_chosen(self) -> None:
        if self.data.currentData() == _OPEN:
            choose(self.data, DataChoice())
            self._open_data()
