"""Looking at a run between its epochs, and holding it back so that it can be watched.

Only the waits differ from one speed to another. The steps, and so the numbers, are the same.
"""

import sys
from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from threading import Event
from time import perf_counter

import numpy as np

from nnapp.storage.networks.recipe import Stage
from nnapp.storage.user.runs import Moment, Run
from nnapp.training.holdout import DataSet
from nnapp.training.scoring import score
from nnapp.training.trainer import Progress

SAMPLE = 1000  # examples scored at each look
OPENING_SECONDS, OPENING_LOOKS = 4.0, 56
QUICK_LOOKS = 24  # within the first epoch, at full speed
FEWEST_OPENING_STEPS = 200  # a small set's first epoch is over too soon to watch


class Speed(IntEnum):
    CRAWL, SLOW, BRISK, SLOW_START, FULL = range(5)


# Steps from one look to the next, and the seconds that they take.
_PACES = {Speed.CRAWL: (1, 0.5), Speed.SLOW: (2, 0.1), Speed.BRISK: (20, 0.1)}


@dataclass
class Pace:
    """Set on one thread, and followed on another."""

    speed: Speed = Speed.SLOW_START
    paused: bool = False
    steps_asked: int = 0  # one at a time, while paused
    changed: Event = field(default_factory=Event)


class Watcher:
    def __init__(self, run: Run, stage: Stage, data: DataSet, pace: Pace) -> None:
        self._pace, self._stage, settings = pace, stage, stage.settings
        self._sample = getattr(data, run.judged_on).sample(SAMPLE)
        self._count = min(len(data.train), settings.train_size or len(data.train))
        each_epoch, is_new = -(-self._count // settings.batch_size), not run.curve
        self._opens_slowly = is_new and not run.varies
        last, looks = each_epoch, QUICK_LOOKS
        if self._opens_slowly and pace.speed != Speed.FULL:
            last = max(each_epoch, min(each_epoch * settings.epochs, FEWEST_OPENING_STEPS))
            looks = OPENING_LOOKS
        # Ever further apart, since the first few steps change the most.
        self._marks = sorted({*np.geomspace(1, last, looks).round().astype(int).tolist()}) * is_new
        self._looked_at, self._looked_when, self._steps_given = 0, perf_counter(), pace.steps_asked

    def allowed(self, steps: int) -> int:
        return self._next_look() - steps

    def look(
        self, progress: Progress, send: Callable[[Moment], object], check: Callable[[], object]
    ) -> None:
        """If it is time, send a look and wait. `check` ends the wait by raising."""
        learner = progress.learner
        if not learner or learner.steps < self._next_look():
            return
        self._looked_at, network = learner.steps, learner.network
        before = self._stage.after_epoch
        accuracy = score(network, self._sample).accuracy
        send(
            Moment(
                before + progress.epochs_done,
                before * self._count + progress.digits_seen,
                accuracy,
                network,
            )
        )
        while (seconds := self._still_to_wait()) > 0:
            self._pace.changed.wait(min(seconds, 0.2))
            self._pace.changed.clear()
            check()
        self._looked_when = perf_counter()

    def _next_look(self) -> int:
        pace, later = self._pace, self._marks[bisect_right(self._marks, self._looked_at) :]
        if pace.paused or pace.speed in _PACES:
            later = [*later, self._looked_at + (1 if pace.paused else _PACES[pace.speed][0])]
        return min(later, default=sys.maxsize)

    def _still_to_wait(self) -> float:
        pace = self._pace
        if pace.paused and self._steps_given < pace.steps_asked:
            self._steps_given += 1
            return 0
        if pace.paused:
            return 1
        self._steps_given, seconds = pace.steps_asked, 0.0
        if pace.speed in _PACES:
            seconds = _PACES[pace.speed][1]
        elif pace.speed == Speed.SLOW_START and self._opens_slowly:
            seconds = OPENING_SECONDS / len(self._marks)
        return self._looked_when + seconds - perf_counter()
