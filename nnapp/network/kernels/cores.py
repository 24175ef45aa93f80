"""Sharing work among the machine's cores.

Work is cut into tasks by its shape alone, and no task reads what another writes, so the numbers
never depend on the cores or their load. The caller does every task that no helper has begun, and
so never waits for a busy core. BLAS's own threads spin while they wait, which one busy neighbour
can make many times slower, so BLAS is kept to one.
"""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from queue import SimpleQueue
from threading import Thread

import numpy as np
from threadpoolctl import threadpool_limits

MOST_CORES = 16

Task = Callable[[], object]


class _Pool:
    def __init__(self, cores: int) -> None:
        self.cores, self._started = cores, 0
        self._invitations: SimpleQueue[Task | None] = SimpleQueue()

    def invite(self, work: Task, helpers: int) -> None:
        for number in range(min(helpers, self.cores - 1)):
            if number >= self._started:
                self._started += 1
                Thread(target=self._serve, name="core", daemon=True).start()
            self._invitations.put(work)

    def dismiss(self) -> None:
        for _ in range(self._started):
            self._invitations.put(None)

    def _serve(self) -> None:
        np.seterr(all="ignore")  # a diverging run is reported in words instead
        while work := self._invitations.get():
            work()
            del work  # or its arrays would live on until the next invitation


def _usable_cores() -> int:
    allowed = getattr(os, "sched_getaffinity", None)
    return min(len(allowed(0)) if allowed else os.cpu_count() or 1, MOST_CORES)


_pool = _Pool(_usable_cores())


def cores() -> int:
    return _pool.cores


def use_cores(count: int) -> None:
    global _pool
    _pool.dismiss()
    _pool = _Pool(count)


def use_one_blas_thread() -> None:
    """Applies to the whole process, and to the BLAS libraries loaded so far."""
    threadpool_limits(1, user_api="blas")


class Tasks:
    """Tasks that helpers begin at once, from the last. The caller joins in by `finishing`."""

    def __init__(self, tasks: Iterable[Task], caller_joins_now: bool = False) -> None:
        self._waiting = deque(tasks)
        self._count = self._unclaimed = len(self._waiting)
        self._outcomes: SimpleQueue[BaseException | None] = SimpleQueue()
        _pool.invite(self._help, self._count - caller_joins_now)

    @property
    def done(self) -> bool:
        return self._outcomes.qsize() == self._unclaimed

    def finishing(self) -> Iterator[float]:
        """Work until all are done, yielding after each task the share that has been begun."""
        try:
            while task := self._take(self._waiting.popleft):
                self._unclaimed -= 1
                task()
                yield 1 - len(self._waiting) / self._count
        finally:
            self.abandon()
        while self._unclaimed:
            self._unclaimed -= 1
            if error := self._outcomes.get():
                raise error

    def abandon(self) -> None:
        self._waiting.clear()

    def _help(self) -> None:
        while task := self._take(self._waiting.pop):
            try:
                task()
                self._outcomes.put(None)
            except BaseException as error:
                self._outcomes.put(error)

    @staticmethod
    def _take(pop: Callable[[], Task]) -> Task | None:
        try:
            return pop()
        except IndexError:
            return None


def in_parallel(tasks: Iterable[Task]) -> None:
    for _ in Tasks(tasks, caller_joins_now=True).finishing():
        pass


def even_slices(count: int, parts: int, multiple: int = 1) -> list[slice]:
    """Up to `parts` slices of range(count), all but the last of a length that `multiple` divides."""
    each = -(-count // (parts * multiple)) * multiple
    return [slice(start, min(start + each, count)) for start in range(0, count, each)]
