"""How a network was made, fully enough to make it again."""

from dataclasses import dataclass
from pathlib import PureWindowsPath
from typing import Any

from nnapp.training.settings import Settings


@dataclass(frozen=True)
class Stage:
    """One press of Start, or of Train more."""

    settings: Settings
    after_epoch: int = 0


@dataclass(frozen=True)
class Origin:
    """The network that a run began from, told in a way that outlasts any other run."""

    name: str
    source: str | None = None  # a file or a built-in name
    steps: tuple[tuple[str, ...], ...] = ()  # the options of each `train` that came after that


@dataclass(frozen=True)
class Recipe:
    stages: tuple[Stage, ...]
    origin: Origin | None = None
    data: str | None = None  # None for MNIST

    @classmethod
    def of(cls, stored: dict[str, Any]) -> "Recipe":
        first, *later = (
            Stage(Settings(**s["settings"]), int(s["after_epoch"])) for s in stored["stages"]
        )
        if origin := stored["origin"]:
            steps = tuple(tuple(map(str, step)) for step in origin["steps"])
            origin = Origin(str(origin["name"]), origin["source"] and str(origin["source"]), steps)
        data = stored.get("data")
        return cls((first, *later), origin or None, data and str(data))

    def without_folders(self) -> "Recipe":
        """For a file that is handed on, which need not tell where its maker keeps things."""

        def bare(word: str) -> str:
            return PureWindowsPath(word).name  # which splits at either kind of slash

        if origin := self.origin:
            steps = tuple(tuple(map(bare, step)) for step in origin.steps)
            origin = Origin(origin.name, origin.source and bare(origin.source), steps)
        return Recipe(self.stages, origin, self.data and bare(self.data))
