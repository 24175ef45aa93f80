"""Work that runs off the window's thread. A worker takes a snapshot and returns a value."""

import sys
from collections.abc import Callable, Hashable
from functools import partial
from threading import Thread
from time import perf_counter
from typing import Any, TypeVar

from nnapp.errors import UserError
from nnapp.state.messages import Messages

T = TypeVar("T")
Post = Callable[[Callable[[], object]], object]  # runs a function later, on the window's thread

REPORT_SECONDS = 0.06


class CancelledError(BaseException):
    """Not an Exception, so that code which reports damaged files lets it through."""


class JobHandle:
    """What a worker is given. Reporting through it is also where the worker stops."""

    def __init__(self, post: Post, progressed: Callable[[Any], object] | None) -> None:
        self._post, self._progressed, self._reported = post, progressed, 0.0
        self.stopped = self.dropped = False

    def report(self, progress: object) -> None:
        """Say how far the work has come. Most reports are dropped, to spare the window."""
        self.check()
        if self._progressed and perf_counter() - self._reported > REPORT_SECONDS:
            self._reported = perf_counter()
            self.send(self._progressed, progress)

    def check(self, progress: object = None) -> None:
        """Stop here if asked to, without saying how far the work has come."""
        if self.stopped:
            raise CancelledError

    def send(self, receiver: Callable[[T], object], item: T) -> None:
        """Call `receiver` on the window's thread, unless the job has been cancelled by then."""
        if not self.dropped:
            self._post(lambda: self.dropped or receiver(item))

    def stop(self) -> None:
        self.stopped = True


class Workers:
    """Makes jobs, and knows of every thread that they have started."""

    def __init__(self, post: Post, messages: Messages) -> None:
        self.post, self.messages = post, messages
        self.threads: dict[JobHandle, Thread] = {}
        self.closed = False

    @property
    def busy(self) -> bool:
        return any(not handle.dropped for handle in self.threads)

    def job(self, topic: Hashable = None, changed: Callable[[], object] | None = None) -> "Job":
        """Failures are told under `topic`, if given. `changed` is called as it starts and ends."""
        return Job(self, topic, changed)

    def close(self, patience: float) -> bool:
        """Cancel all work, and say whether it ended in time. No worker holds anything unsaved."""
        self.closed, deadline = True, perf_counter() + patience
        for handle in self.threads:
            handle.dropped = True
            handle.stop()
        for thread in self.threads.values():
            thread.join(max(deadline - perf_counter(), 0))
        return not any(thread.is_alive() for thread in self.threads.values())


class Job:
    """One piece of work at a time. Starting another cancels the last, whose results never arrive."""

    def __init__(self, workers: Workers, topic: Hashable, changed: Callable[[], object] | None):
        self._workers, self._topic, self._changed = workers, topic or self, changed
        self._handle: JobHandle | None = None

    @property
    def busy(self) -> bool:
        return self._handle is not None

    def start(
        self,
        work: Callable[[JobHandle], T],
        done: Callable[[T], object],
        *,
        progressed: Callable[[Any], object] | None = None,
        failed: Callable[[str], object] | None = None,
        ended: Callable[[], object] | None = None,
    ) -> None:
        """A failure always reaches the user. `ended` follows `done`, `failed` or a stop."""
        workers = self._workers
        self.cancel()
        if workers.closed:
            return
        handle = self._handle = JobHandle(workers.post, progressed)

        def finish(outcome: Callable[[], object] | None) -> None:
            self._handle, handle.dropped = None, True
            for step in (outcome, ended, self._changed):
                if step:
                    step()

        def fail(error: Exception) -> None:
            text = explained(error)
            workers.messages.problem(self._topic, text)
            if failed:
                failed(text)

        def run() -> None:
            try:
                handle.send(finish, partial(done, work(handle)))
            except CancelledError:
                handle.send(finish, None)
            except Exception as error:
                handle.send(finish, partial(fail, error))

        workers.threads = {
            h: t for h, t in workers.threads.items() if t.is_alive() or not h.dropped
        }
        workers.threads[handle] = Thread(target=run, name="worker", daemon=True)
        workers.threads[handle].start()
        if self._changed:
            self._changed()

    def stop(self) -> None:
        """End the work early. What it has already sent still arrives."""
        if self._handle:
            self._handle.stop()

    def cancel(self) -> None:
        """Drop the work. A failure that was told under no shared topic is out of date too."""
        self._workers.messages.withdraw(self)
        if self._handle:
            self._handle.dropped = True
            self._handle.stop()
            self._handle = None


def explained(error: Exception) -> str:
    """A failure in the user's words. One that is our own fault also goes to the log."""
    if isinstance(error, UserError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    sys.excepthook(type(error), error, error.__traceback__)
    return f"Something went wrong: {error}"
