"""What a plot is given: its lines, its axes and its playhead."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import Qt

from nnapp.network.arrays import Floats
from nnapp.ui.widgets import theme


@dataclass(frozen=True)
class Stroke:
    token: str
    style: Qt.PenStyle = Qt.PenStyle.SolidLine
    width: float = 2
    symbol: str | None = None

    def options(self, ratio: float, thin: bool) -> dict[str, object]:
        """Pens are measured in the device's own pixels, of which `ratio` make one of ours."""
        colour = theme.colour(self.token)
        pen = pg.mkPen(colour, width=1 if thin else self.width * ratio, style=self.style)
        return {
            "pen": pen, "antialias": not thin, "symbol": self.symbol, "symbolPen": None,
            "symbolBrush": colour, "symbolSize": 18 if self.symbol == "star" else 9,
        }  # fmt: skip


@dataclass(frozen=True, eq=False)
class Series:
    x: Floats
    y: Floats
    stroke: Stroke
    label: str = ""
    shaded: bool = False


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...]

    @classmethod
    def linear(
        cls,
        low: float,
        high: float,
        words: Callable[[float], str] = "{:g}".format,
        least_step: float = 0,
        count: float = 5,
    ) -> "Axis":
        """With ticks on round numbers."""
        rough = max((high - low) / count, least_step, 1e-12)
        power = 10 ** np.floor(np.log10(rough))
        step = float(next(n * power for n in (1, 2, 5, 10) if n * power >= rough * 0.999))
        values = np.arange(np.ceil(low / step - 1e-9), high / step + 1e-9) * step + 0.0
        return cls(low, high, tuple((value, words(value)) for value in values.round(12).tolist()))

    @classmethod
    def logarithmic(
        cls, low: float, high: float, words: Callable[[float], str] = "{:g}".format
    ) -> "Axis":
        """For values that are logarithms, base 10."""
        powers = range(int(np.floor(low)), int(high) + 1, 1 + int(high - low) // 7)
        values = (
            n * 10.0**power for power in powers for n in ((1, 2, 5) if high - low < 2 else (1,))
        )
        return cls(
            low,
            high,
            tuple((float(np.log10(v)), words(v)) for v in values if low <= np.log10(v) <= high),
        )


@dataclass(frozen=True)
class Playhead:
    x: float
    y: float | None
    text: str


def joined(lines: Sequence[Series], stroke: Stroke) -> Series:
    """Several lines as one, broken where it is not a number."""
    gap = np.array([np.nan])
    x = np.concatenate([part for line in lines for part in (gap, line.x)])
    y = np.concatenate([part for line in lines for part in (gap, line.y)])
    return Series(x[1:], y[1:], stroke)


def snug(values: Sequence[Floats], default: tuple[float, float]) -> tuple[float, float]:
    """A range that holds the values and ends on round numbers, so that it seldom moves."""
    all_values = np.concatenate([np.empty(0), *values])
    if np.isnan(all_values).all():
        return default
    low, high = float(np.nanmin(all_values)), float(np.nanmax(all_values))
    width = max(high - low, abs(high) / 100, 1e-6)
    step = 10.0 ** np.floor(np.log10(width)) / 2
    return float(np.floor(low / step - 0.05) * step), float(np.ceil(high / step + 0.05) * step)
