"""The one queue through which the window writes to disk."""

import sys
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Lock
from typing import NamedTuple

from nnapp.state.jobs import Post, explained
from nnapp.state.messages import Messages


class _Write(NamedTuple):
    work: Callable[[], object]
    done: Callable[[], object] | None
    topic: Hashable
    advice: str


class WriteQueue:
    """Writes run one at a time, in order. None is abandoned, not even when the window closes."""

    def __init__(self, post: Post, messages: Messages) -> None:
        self._post, self._messages = post, messages
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="writer")
        self._lock, self._waiting = Lock(), dict[Hashable, _Write]()
        self._failures: dict[Hashable, str] = {}
        self._unfinished, self._closed = 0, False

    @property
    def busy(self) -> bool:
        return self._unfinished > 0

    def submit(
        self,
        key: Hashable,
        work: Callable[[], object],
        done: Callable[[], object] | None = None,
        topic: Hashable = None,
        advice: str = "",
    ) -> None:
        """A write that is still waiting under the same `key` is out of date, and is replaced.

        A failure is told under `topic`, or else `key`, with `advice`, until such a write succeeds.
        """
        if self._closed:
            return
        with self._lock:
            is_new, self._waiting[key] = (
                key not in self._waiting,
                _Write(work, done, topic or key, advice),
            )
        if is_new:
            self._unfinished += 1
            self._thread.submit(self._run, key)

    def close(self) -> None:
        self._closed = True
        self._thread.shutdown()

    def _run(self, key: Hashable) -> None:
        with self._lock:
            write = self._waiting.pop(key)
        failure = None
        try:
            write.work()
        except Exception as error:
            failure = error
        if not self._closed:
            self._post(partial(self._finish, key, write, failure))
        elif failure:  # there is no window left to say it in
            print(f"nnapp: {failure}", file=sys.stderr)

    def _finish(self, key: Hashable, write: _Write, failure: Exception | None) -> None:
        self._unfinished -= 1
        if failure is None:
            self._failures.pop(key, None)
            self._messages.withdraw(write.topic)
            if write.done:
                write.done()
        elif not (write.advice and key in self._failures):  # what saves by itself complains once
            self._failures[key] = explained(failure)
            self._messages.problem(
                write.topic, ". ".join(filter(None, (self._failures[key], write.advice)))
            )
