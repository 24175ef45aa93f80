"""A network together with what is known of its past."""

from dataclasses import asdict, dataclass
from typing import Any

from nnapp.network.network import Network
from nnapp.training.settings import Settings
from nnapp.training.trainer import Epoch, EpochMetrics, best


@dataclass(frozen=True, eq=False)
class Model:
    name: str
    network: Network
    settings: Settings | None = None
    curve: tuple[EpochMetrics, ...] = ()  # ends at the epoch that `network` comes from


class BestEpoch:
    """Follows a run, and holds on to the networks that it may end with."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.curve: list[EpochMetrics] = []
        self.best: Epoch
        self.last: Epoch

    def add(self, epoch: Epoch) -> None:
        if not self.curve or best([self.best.metrics, epoch.metrics]) is epoch.metrics:
            self.best = epoch
        self.last = epoch
        self.curve.append(epoch.metrics)

    def model(self) -> Model:
        """The last epoch's network or, with early stopping, the best by validation."""
        chosen = self.best if self.settings.early_stopping else self.last
        curve = tuple(self.curve[: chosen.metrics.epoch + 1])
        return Model("trained", chosen.network, self.settings, curve)


def metrics_from(record: dict[str, Any]) -> EpochMetrics:
    values: dict[str, Any] = {k: float(v) for k, v in record.items() if k != "gradient_sizes"}
    sizes = tuple(map(float, record["gradient_sizes"]))
    return EpochMetrics(**{**values, "epoch": int(record["epoch"])}, gradient_sizes=sizes)


def history_of(model: Model) -> dict[str, Any]:
    settings = asdict(model.settings) if model.settings else None
    return {"settings": settings, "curve": [asdict(figures) for figures in model.curve]}


def with_history(name: str, network: Network, record: dict[str, Any]) -> Model:
    settings = Settings(**record["settings"]) if record["settings"] else None
    return Model(name, network, settings, tuple(map(metrics_from, record["curve"])))
