"""The training settings, built from their descriptions in learning/settings.py."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QLineEdit, QWidget

from nnapp.experiments.lessons import parse_values, sweep
from nnapp.training.settings import SPECS, SettingError, Settings, format_setting, parse_setting
from nnapp.ui.widgets.controls import Fold, Label, choose, column, combo, described, narrow, warning

_SWEEP = "sweep"


class SettingsForm(QWidget):
    entered = Signal()  # Enter was pressed in a field

    def __init__(self, extra: QWidget) -> None:
        """`extra` goes at the top of the advanced settings."""
        super().__init__()
        self.fields: dict[str, QLineEdit | QComboBox] = {}
        self.errors: dict[str, Label] = {}
        self._locked: dict[str, object] = {}
        self._homes: dict[str, QFormLayout] = {}
        basic, advanced, sweeping = _form(), _form(), _form()
        advanced.addRow(extra)
        for name, spec in SPECS.items():
            field: QLineEdit | QComboBox
            if spec.choices:
                field = narrow(combo(spec.label, spec.help, spec.choices), 8)
                field.activated.connect(self._edited)
            else:
                field = described(QLineEdit(), spec.label, spec.help)
                field.textEdited.connect(self._edited)
                field.returnPressed.connect(self.entered)
                field.setPlaceholderText("none" * (spec.kind is tuple))
            field.setObjectName(name)
            self.fields[name] = field
            self._add(advanced if spec.advanced else basic, name, spec.label, field)

        labels = {"": "Nothing"} | {name: spec.label for name, spec in SPECS.items()}
        self.varied = narrow(combo("Vary", "The setting that differs from run to run.", labels), 8)
        self.values = described(
            QLineEdit(), "Values", "One value for each run, with commas between."
        )
        self.values.setPlaceholderText("0.3, 3, 30")
        self.varied.activated.connect(self._edited)
        self.values.textEdited.connect(self._edited)
        sweeping.addRow("Vary", self.varied)
        self._add(sweeping, _SWEEP, "Values", self.values)
        self._sweep = Fold("Sweep", "Train several runs that differ in one setting.", sweeping)
        self._advanced = Fold("Advanced", "More settings, which you can leave alone.", advanced)
        layout = column(basic, self._sweep, self._advanced)
        layout.setSpacing(2)
        self.setLayout(layout)

    @property
    def varies(self) -> str:
        return str(self.varied.currentData())

    def fill(self, settings: Settings, varies: str = "", values: tuple[object, ...] = ()) -> None:
        self._show(vars(settings) | self._locked)
        choose(self.varied, varies)
        self.values.setText(", ".join(format_setting(value) or "none" for value in values))
        self._sweep.toggle.setChecked(bool(varies))
        self._check()

    def lock(self, values: dict[str, object]) -> None:
        self._locked = values
        self._show(values)
        self._check()

    def show_values(self, values: dict[str, object]) -> None:
        self._show(values | self._locked)
        self._check()

    def plan(self) -> list[Settings]:
        """The runs that are asked for. If there are none, the fields at fault say why."""
        plan, faults = self._check()
        if faults:
            in_sweep = faults[0] == _SWEEP
            if in_sweep or SPECS[faults[0]].advanced:
                (self._sweep if in_sweep else self._advanced).toggle.setChecked(True)
            (self.values if in_sweep else self.fields[faults[0]]).setFocus()
        return plan

    def _show(self, values: dict[str, object]) -> None:
        for name, value in values.items():
            if isinstance(field := self.fields[name], QComboBox):
                choose(field, value)
            else:
                field.setText(format_setting(value))

    def _add(self, form: QFormLayout, name: str, label: str, field: QWidget) -> None:
        self.errors[name], self._homes[name] = warning(), form
        form.addRow(label, field)
        form.addRow(self.errors[name])

    def _edited(self) -> None:
        self._check()

    def _check(self) -> tuple[list[Settings], list[str]]:
        varied = self.varies
        values, faults, plan = {}, {}, []
        for name, field in self.fields.items():
            field.setEnabled(name != varied and name not in self._locked)
            text = field.currentData() if isinstance(field, QComboBox) else field.text()
            try:
                if name != varied:
                    values[name] = parse_setting(name, text)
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
            self._homes[name].setRowVisible(label, name in faults)
        return plan, list(faults)


def _form() -> QFormLayout:
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 4)
    form.setVerticalSpacing(4)
    form.setHorizontalSpacing(10)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form
