"""Setting a run up: its preset, its data, its layers and its settings."""

from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLayout, QMenu, QScrollArea, QSizePolicy

from nnapp.experiments import naming
from nnapp.experiments.continuing import FIXED, own_settings, safe_rate
from nnapp.experiments.data import training_data
from nnapp.state.jobs import JobHandle
from nnapp.state.training import DataChoice
from nnapp.storage.user.runs import Run
from nnapp.training.presets import PRESETS
from nnapp.training.settings import SPECS, Settings
from nnapp.ui.shell.state import State
from nnapp.ui.tabs.train.form import MAIN, SettingsForm
from nnapp.ui.tabs.train.layer_chips import arrow
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import (
    Button,
    Handler,
    Label,
    Switch,
    captioned,
    choose,
    combo,
    narrow,
    plain_tip,
)
from nnapp.ui.widgets.layout import GAP, PADDING, STRETCH, Card, column, holder, row
from nnapp.ui.widgets.painted import width_of

_OPEN = "open"


class Setup(Card):
    explained = Signal(str)  # what the preset shows
    held = Signal(bool)  # while a learning rate is being found

    def __init__(self, state: State, open_data: Handler) -> None:
        self._rows = column(gap=4)
        super().__init__(self._rows, (PADDING, GAP))
        self._state, self._open_data = state, open_data
        self._start_source = ""  # of the network whose settings are in the form
        self.finding_rate = state.workers.job(changed=self._rate_sought)
        recipes = {name: name.capitalize() for name in PRESETS}
        self.recipe = narrow(combo("Preset", "A ready-made recipe.", recipes, self.fill), 7)
        self.recipe.activated.connect(self.fill)
        self.data = narrow(
            combo("Data", "The examples to learn from.", {DataChoice(): "MNIST", _OPEN: "Open…"}), 5
        )
        self.data.activated.connect(self._data_chosen)
        tip = "Carry on from the weights of the network in use, whose layers then stay as they are."
        self.from_current = Switch("Start from the network in use", tip, self._start_changed)
        form = self.form = SettingsForm(self, self.from_current)
        self.more = Button("More", "Sweeps, and the other settings.", kind="link", icon="sliders")
        self.more.setCheckable(True)
        self.add_layer = Button(
            "Layer", "Add a layer, or take one away.", kind="dashed", icon="plus"
        )
        self.add_layer.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(self._list_layers)
        self._ends = Label(role="caption", tone="pill"), Label(role="caption", tone="pill"), arrow()
        self._chips = row(
            self._ends[0],
            self._ends[2],
            *form.layers,
            self._ends[1],
            self.add_layer,
            STRETCH,
            gap=4,
        )
        self._network = _Strip(self._chips)
        self._first_row = row(
            captioned("Preset", self.recipe), captioned("Data", self.data), STRETCH
        )
        for name in MAIN:
            self._first_row.addLayout(captioned(SPECS[name].label, form.fields[name]))
        self._first_row.addWidget(self.more, alignment=Qt.AlignmentFlag.AlignBottom)
        self._first_row.setStretch(0, 1000)  # spare room goes first to the name of the preset
        self._rows.addLayout(self._first_row)
        self._rows.addWidget(self._network)
        self._rows.addLayout(form.main_errors)
        self._arranging = QTimer(self, singleShot=True)  # a layout cannot be changed in mid-resize
        self._arranging.timeout.connect(self._arrange)
        form.changed.connect(self._form_changed)
        form.more_wanted.connect(lambda: self.more.setChecked(True))
        state.network_changed.connect(self._network_changed)

    @property
    def data_choice(self) -> DataChoice:
        data = self.data.currentData()
        return data if isinstance(data, DataChoice) else DataChoice()

    def use_data(self, data: DataChoice) -> None:
        if data not in map(self.data.itemData, range(self.data.count())):
            name = Path(data.path or "").name + " (as stored)" * data.as_stored
            self.data.insertItem(self.data.count() - 1, name, data)
        choose(self.data, data)
        self._show_ends()

    def fill(self) -> None:
        self._stop_seeking()
        self.form.fill(PRESETS[self.recipe.currentData()].settings)
        self._describe()

    def fill_with(
        self, settings: Settings, varies: str = "", values: tuple[object, ...] = ()
    ) -> None:
        """For new networks, on MNIST."""
        self.from_current.setChecked(False)
        choose(self.recipe, naming.nearest_preset(settings))
        self.form.fill(settings, varies, values)
        self.use_data(DataChoice())
        self.explained.emit("")  # these may be far from the preset's

    def set_aside(self) -> Callable[[], None]:
        """A function that brings back all that is chosen or typed now."""
        form, data, recipe = self.form, self.data_choice, self.recipe.currentData()
        typed: dict[str, object] = {name: field.text() for name, field in form.fields.items()}
        varies, values, carries_on = form.varies, form.values.text(), self.from_current.isChecked()

        def bring_back() -> None:
            choose(self.recipe, recipe)
            self.use_data(data)
            self.from_current.setChecked(carries_on)
            choose(form.varied, varies)
            form.values.setText(values)
            form.show_values(typed)
            self._describe()

        return bring_back

    def reuse(self, run: Run) -> None:
        self.fill_with(run.settings)
        self.use_data(DataChoice(run.data, run.as_stored))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arranging.start()

    def _arrange(self) -> None:
        """The layers join the first row if they fit there, if need be without their trimmings."""
        is_first = self._first_row.indexOf(self._network) >= 0
        others = self._first_row.sizeHint().width() - is_first * (
            self._network.sizeHint().width() + GAP
        )
        room = self.width() - others - GAP - 2 * PADDING
        chips = [chip for layers in self.form.layers for chip in layers.chips]
        ends = sum(end.sizeHint().width() + 4 for end in self._ends)
        buttons = sum(chip.buttons_width for chip in chips)
        least = self._chips.sizeHint().width() - ends * (not self._ends[0].isHidden())
        least -= sum(chip.buttons_width for chip in chips if not chip.more.isHidden())
        fits = least + max((chip.buttons_width for chip in chips), default=0) <= room
        for chip in chips:
            chip.set_compact(fits and least + buttons > room)
        for end in self._ends:
            end.setVisible(not fits or least + buttons + ends <= room)
        if fits != is_first:
            (self._first_row if is_first else self._rows).removeWidget(self._network)
            if fits:
                self._first_row.insertWidget(2, self._network, 0, Qt.AlignmentFlag.AlignBottom)
            else:
                self._rows.insertWidget(1, self._network)
        self.recipe.setMaximumWidth(
            max(
                width_of(self.recipe.currentText(), "control") + theme.px(44),
                self.recipe.sizeHint().width(),
            )
        )
        for box in (self.recipe, self.data):
            box.view().setMinimumWidth(theme.px(250))

    def _form_changed(self) -> None:
        self._show_ends()
        self._arranging.start()
        sizes = [chip.size_box for layers in self.form.layers for chip in layers.chips]
        for earlier, later in pairwise([self.data, *sizes, self.add_layer]):
            self.setTabOrder(earlier, later)

    def _show_ends(self) -> None:
        if self.form.latest:
            self._ends[0].setText(f"{self.form.latest[0].image_size ** 2:,} pixels")
        self._ends[1].setText("outputs" if self.data_choice.path else "10 outputs")

    def _list_layers(self) -> None:
        menu, (filters, hidden) = self.add_layer.menu(), self.form.layers
        menu.clear()
        hidden.add_to(menu, "Add hidden neurons")
        filters.add_to(menu, "Add a convolution")
        menu.addSeparator()
        for chips in (filters, hidden):
            chips.add_removals_to(menu)

    def _describe(self) -> None:
        about = PRESETS[self.recipe.currentData()].about
        if self.from_current.isChecked():
            about = f"Carries on from “{self._state.network.model.name}”."
        self.recipe.setToolTip(plain_tip(about))
        self.explained.emit("Finding a learning rate…" if self.finding_rate.busy else about)

    def _network_changed(self) -> None:
        if self.from_current.isChecked() and self._state.network.source != self._start_source:
            self._start_changed()

    def _start_changed(self) -> None:
        """Carry on with the network's own settings or, if it has none, a rate that suits it."""
        self._stop_seeking()
        if not self.from_current.isChecked():
            self.form.lock({})
            return
        model, data = self._state.network.model, self.data_choice
        self._start_source, settings = self._state.network.source, own_settings(model)
        self.form.lock({name: getattr(settings, name) for name in FIXED})
        self.form.show_values(vars(settings))

        def work(handle: JobHandle) -> dict[str, object]:
            path = Path(data.path) if data.path else None
            sets = training_data(path, settings, model, data.as_stored, handle.report)
            return {"learning_rate": safe_rate(model.network, settings, sets, handle.report)}

        if not model.settings:
            self.finding_rate.start(work, self.form.show_values)

    def _stop_seeking(self) -> None:
        self.finding_rate.cancel()
        self._rate_sought()

    def _rate_sought(self) -> None:
        self.held.emit(self.finding_rate.busy)
        self._describe()

    def _data_chosen(self) -> None:
        if self.data.currentData() == _OPEN:
            choose(self.data, DataChoice())
            self._open_data()
        self._show_ends()


class _Strip(QScrollArea):
    """A row that scrolls sideways when a deep network outgrows the window."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__(widgetResizable=True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._content = holder(layout)
        self._content.setObjectName("content")
        self.setWidget(self._content)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.horizontalScrollBar().rangeChanged.connect(self.updateGeometry)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self.updateGeometry()
        return super().viewportEvent(event)

    def sizeHint(self) -> QSize:
        bar = self.horizontalScrollBar()
        return self._content.sizeHint() + QSize(0, bar.sizeHint().height() * bool(bar.maximum()))

    def minimumSizeHint(self) -> QSize:
        return QSize(100, self.sizeHint().height())
