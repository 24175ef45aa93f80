"""The training settings, built from their descriptions in training/settings.py."""

from PySide6.QtCore import QObject, QSize, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from nnapp.experiments.sweeps import parse_values, sweep
from nnapp.training.settings import SPECS, SettingError, Settings, format_setting, parse_setting
from nnapp.ui.tabs.train.layer_chips import LayerChips
from nnapp.ui.widgets import theme
from nnapp.ui.widgets.controls import choose, combo, described, narrow, refill, warning
from nnapp.ui.widgets.layout import column

_SWEEP = "sweep"
MAIN = {  # always in view, with the values that their lists offer
    "learning_rate": (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30),
    "batch_size": (1, 10, 32, 64, 128, 1000),
    "epochs": (1, 3, 10, 30, 100, 400),
}
_LAYERS = {"filters": ("filter", 16), "hidden": ("neuron", 30)}


class _Suggesting(QComboBox):
    def __init__(self, values: tuple[float, ...]) -> None:
        super().__init__(editable=True, insertPolicy=QComboBox.InsertPolicy.NoInsert)
        self.addItems([*map(format_setting, values)])
        self.setCompleter(None)  # type: ignore[arg-type]

    def sizeHint(self) -> QSize:
        return QSize(theme.px(82), super().sizeHint().height())

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def text(self) -> str:
        return self.currentText()

    def setText(self, text: str) -> None:
        self.setCurrentIndex(self.findText(text))
        self.setEditText(text)


class _Choosing(QComboBox):
    def text(self) -> str:
        return str(self.currentData())

    def setText(self, text: str) -> None:
        choose(self, text)


class SettingsForm(QObject):
    """It makes and checks the fields. `more` holds those that fold away; the tab places the rest."""

    changed = Signal()
    entered = Signal()  # Enter was pressed in a field
    more_wanted = Signal()

    def __init__(self, parent: QWidget, extra: QWidget) -> None:
        """`extra` goes at the top of `more`."""
        super().__init__(parent)
        self.fields = {name: self._field(name) for name in SPECS}
        self.layers = [
            chips for name in _LAYERS if isinstance(chips := self.fields[name], LayerChips)
        ]
        self.errors = {name: warning() for name in (*SPECS, _SWEEP)}
        self.latest: list[Settings] = []
        self._locked: dict[str, object] = {}
        self._is_filling = False
        labels = {"": "Nothing"} | {name: spec.label for name, spec in SPECS.items()}
        self.varied = narrow(
            combo("Vary", "Train several runs that differ in this setting.", labels, self._edited),
            8,
        )
        self.values = described(
            QLineEdit(placeholderText="0.3, 3, 30"),
            "Values",
            "One value for each run, with commas between.",
        )
        self.values.textChanged.connect(self._edited)
        self.more = QFormLayout(
            fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow
        )
        self.more.setContentsMargins(0, 0, 4, 0)
        self.more.setVerticalSpacing(4)
        self.more.addRow(extra)
        rows = {"": ("Sweep: vary", self.varied), _SWEEP: ("Values", self.values)} | {
            name: (SPECS[name].label, field)
            for name, field in self.fields.items()
            if name not in (*MAIN, *_LAYERS)
        }
        for name, (label, field) in rows.items():
            self.more.addRow(label, field)
            if name:
                self.more.addRow(self.errors[name])
        self.main_errors = column(*(self.errors[name] for name in (*_LAYERS, *MAIN)), gap=0)

    @property
    def varies(self) -> str:
        return str(self.varied.currentData())

    def fill(self, settings: Settings, varies: str = "", values: tuple[object, ...] = ()) -> None:
        choose(self.varied, varies)
        self.values.setText(", ".join(format_setting(value) or "none" for value in values))
        self.show_values(vars(settings))

    def lock(self, values: dict[str, object]) -> None:
        self._locked = values
        self.show_values({})

    def show_values(self, values: dict[str, object]) -> None:
        self._is_filling = True
        for name, value in (values | self._locked).items():
            self.fields[name].setText(format_setting(value))
        self._is_filling = False
        self._check()

    def plan(self) -> list[Settings]:
        """The runs that are asked for. If there are none, the fields at fault say why."""
        for name in self._check()[:1]:
            if name not in (*MAIN, *_LAYERS):
                self.more_wanted.emit()
            (self.values if name == _SWEEP else self.fields[name]).setFocus()
        return self.latest

    def _field(self, name: str) -> QLineEdit | _Suggesting | _Choosing | LayerChips:
        spec = SPECS[name]
        field: QLineEdit | _Suggesting | _Choosing | LayerChips
        if name in _LAYERS:
            field = LayerChips(name, *_LAYERS[name])
            field.edited.connect(self._edited)
        elif spec.choices:
            field = _Choosing()
            refill(narrow(field, 8), {choice: choice for choice in spec.choices})
            field.currentIndexChanged.connect(self._edited)
        else:
            field = _Suggesting(MAIN[name]) if name in MAIN else QLineEdit()
            typed = field if isinstance(field, QLineEdit) else field.lineEdit()
            assert typed
            typed.textChanged.connect(self._edited)
            typed.returnPressed.connect(self.entered)
        field.setObjectName(name)
        return described(field, spec.label, spec.help)

    def _edited(self) -> None:
        if not self._is_filling:
            self._check()

    def _check(self) -> list[str]:
        varied = self.varies
        values, faults, plan = {}, {}, []
        for name, field in self.fields.items():
            field.setEnabled(name != varied and name not in self._locked)
            try:
                if name != varied:
                    values[name] = parse_setting(name, field.text())
            except SettingError as error:
                faults[name] = str(error)
        self.values.setEnabled(bool(varied))
        try:
            if not faults:
                plan = [Settings(**values)]
                if varied in self._locked:
                    raise SettingError(varied, "cannot vary when starting from the network in use")
                if varied:
                    plan = sweep(plan[0], varied, parse_values(varied, self.values.text()))
        except SettingError as error:
            faults[_SWEEP if error.name == varied else error.name], plan = str(error), []
        for name, label in self.errors.items():
            label.setText(f"{faults[name]}." if name in faults else "")
            if name in (*MAIN, *_LAYERS):
                label.setVisible(name in faults)
            else:
                self.more.setRowVisible(label, name in faults)
        self.latest = plan
        self.changed.emit()
        return list(faults)
