"""Choose a recipe, train it, and compare runs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFormLayout, QMenu, QTabWidget

from nnapp.experiments import describing
from nnapp.experiments.diagnoses import diagnosis, hint
from nnapp.experiments.lessons import LESSONS
from nnapp.storage.files import writing
from nnapp.storage.user.runs import Run, Stage
from nnapp.training.presets import PRESETS
from nnapp.training.settings import Settings
from nnapp.training.trainer import settings_for
from nnapp.ui.state import State
from nnapp.ui.tabs.train.curves import Curves
from nnapp.ui.tabs.train.export import pictured
from nnapp.ui.tabs.train.form import SettingsForm
from nnapp.ui.tabs.train.gradients import Gradients
from nnapp.ui.tabs.train.lab import Job, Lab
from nnapp.ui.tabs.train.results import Results
from nnapp.ui.tabs.train.run_list import RunList
from nnapp.ui.tabs.train.transport import Transport
from nnapp.ui.tasks import Line, Saving, Task
from nnapp.ui.widgets.controls import (
    GAP,
    STRETCH,
    Handler,
    Panel,
    action,
    check_box,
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

_LESSON = "Lesson: "


class TrainTab(View):
    def __init__(self, state: State, lab: Lab, open_data: Handler) -> None:
        super().__init__(pause_ms=1000)
        self._state, self._lab, self._open_data = state, lab, open_data
        recipes = [*PRESETS, *(_LESSON + name for name in LESSONS)]
        tip = "A ready-made recipe, or a lesson that trains a few runs to show one effect."
        self.recipe = narrow(combo("Preset", tip, recipes), 12)
        self.recipe.insertSeparator(len(PRESETS))
        self.recipe.setMaxVisibleItems(20)
        self.recipe.currentIndexChanged.connect(self._fill)
        self.recipe.activated.connect(self._fill)
        self.data = narrow(combo("Data", "The digits to learn from.", ["MNIST", "Open…"]), 12)
        self.data.activated.connect(self._data_chosen)
        self._about = note()
        tip = "Carry on from the weights of the network in use, whose layers then stay as they are."
        self.from_current = check_box("Start from the network in use", tip, self._lock_layers)
        self.form = SettingsForm(self.from_current)
        self.transport = Transport(lab, self.start)
        self.form.entered.connect(self.transport.start.click)
        state.network_changed.connect(self._network_changed)
        choices = QFormLayout()
        choices.addRow("Preset", self.recipe)
        choices.addRow("Data", self.data)
        settings = Panel(column(choices, self._about, self.form, STRETCH), 33)

        self.curves, self.gradients, self.results = Curves(lab), Gradients(lab), Results(state, lab)
        self.views = QTabWidget(documentMode=True)
        self.views.addTab(self.curves, "Curves")
        self.views.addTab(self.gradients, "Gradients")
        self.views.addTab(self.results, "Results")
        self.hint = warning()
        export = QMenu(self)
        for text, suffix in (("Plot as PNG…", "png"), ("Plot as SVG…", "svg"),
                             ("Figures as CSV…", "csv")):  # fmt: skip
            action(export, text, partial(self._ask_to_export, suffix))
        self.run_list = RunList(state, lab, export)
        self.run_list.reuse_wanted.connect(self._reuse)
        main = column(self.views, self.hint, self.run_list, grow=self.views)
        layout = row(
            column(settings, self.transport, grow=settings), main, grow=main, margin=GAP + 4
        )
        layout.setSpacing(GAP + 4)
        self.setLayout(layout)

        self._exporting = Saving(self)
        self._exporting.done.connect(lambda message: state.noticed.emit(message))
        self._exporting.failed.connect(state.went_wrong)
        self._diagnosis = Task(self)
        self._diagnosis.done.connect(lambda text: say(self.hint, text))
        lab.runs_changed.connect(self.hurry)
        lab.epoch_added.connect(self.invalidate)
        self._fill()

    def start(self) -> None:
        plan, lab, state = self.form.plan(), self._lab, self._state
        start = state.model.network if self.from_current.isChecked() else None
        jobs = []
        with state.reporting():
            for settings in plan:
                run = Run([Stage(settings_for(start, settings) if start else settings)],
                          self.data.currentData(), varies=self.form.varies)  # fmt: skip
                if start:
                    from_run = state.source.startswith("run:")
                    run.start = str(run.checkpoint_path(0)) if from_run else state.source
                jobs.append(Job(run, start))
        if jobs and (lesson := LESSONS.get(self.recipe.currentText().removeprefix(_LESSON))):
            lab.show_only([])  # a lesson's runs are clearest by themselves
            self.curves.sets["train"].setChecked(lesson.view == "overfitting")
            self.curves.sets["validation"].setChecked(False)
            self.curves.enlarge_cost(lesson.view == "overfitting")
            self.views.setCurrentIndex(int(lesson.view == "gradients"))
        lab.start(jobs)

    def use_data(self, path: Path | None) -> None:
        source = str(path.resolve()) if path else None
        if path and self.data.findData(source) < 0:
            self.data.insertItem(self.data.count() - 1, path.name, source)
        self.data.setCurrentIndex(self.data.findData(source) if path else 0)

    def export(self, path: Path) -> None:
        with self._state.reporting():
            content = self._table() if path.suffix.lower() == ".csv" else self._picture(path)

            def work(line: Line) -> str:
                with writing(path) as file:
                    file.write(content())
                return f"Saved {path.name}."

            self._exporting.start(work)

    def _table(self) -> Callable[[], bytes]:
        runs = [replace(run, curve=run.curve[:]) for run in self._lab.runs if run.visible]
        names = self._lab.names
        # The byte-order mark tells spreadsheets that run names are UTF-8.
        return lambda: describing.figures_csv(runs, names).encode("utf-8-sig")

    def _picture(self, path: Path) -> Callable[[], bytes]:
        view = self.gradients if self.gradients.isVisible() else self.curves
        self.views.setCurrentWidget(view)
        view.catch_up()
        return pictured(view.plots, path)

    def refresh(self) -> None:
        """Say if the selected run has gone wrong in one of the usual ways."""
        run, epoch = self._lab.selected, self._lab.epoch
        self._diagnosis.cancel()
        if run is None or epoch is None or run.outcome:
            say(self.hint, run.outcome if run else "")
        elif run is self._lab.active:
            say(self.hint, hint(run.settings, run.curve))
        else:
            self._diagnosis.start(lambda line: diagnosis(run, line.report))

    def _ask_to_export(self, suffix: str) -> None:
        kinds = [f"{suffix.upper()} (*.{suffix})"]
        ask_to_save(self, "Export", f"learning-curves.{suffix}", kinds, self.export)

    def _fill(self) -> None:
        name = self.recipe.currentText()
        if lesson := LESSONS.get(name.removeprefix(_LESSON)):
            self.form.fill(lesson.settings, lesson.varies, lesson.values)
            self._about.setText(lesson.about)
        elif preset := PRESETS.get(name):
            self.form.fill(preset.settings)
            self._about.setText(preset.about)

    def _reuse(self, run: Run) -> None:
        self.recipe.setCurrentText(describing.nearest_preset(run.settings))
        self.form.fill(run.settings)
        self.use_data(Path(run.data) if run.data else None)

    def _network_changed(self) -> None:
        if self.from_current.isChecked():
            self._lock_layers()

    def _lock_layers(self) -> None:
        fixed = ("hidden", "activation", "output", "initial_weights", "image_size")
        settings = settings_for(self._state.model.network, Settings())
        self.form.lock({n: getattr(settings, n) for n in fixed if self.from_current.isChecked()})

    def _data_chosen(self, index: int) -> None:
        if index == self.data.count() - 1:
            self.data.setCurrentIndex(0)
            self._open_data()
