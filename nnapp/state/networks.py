"""The network in use, and the others that could be."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from nnapp.errors import UserError
from nnapp.experiments import describing, naming
from nnapp.experiments.data import unseen_mnist_test
from nnapp.state.jobs import JobHandle, Workers
from nnapp.state.messages import Topic
from nnapp.state.writes import WriteQueue
from nnapp.storage.networks.foreign.choices import Choices
from nnapp.storage.networks.formats import caveat, load_model, open_model, save_model, taught_paths
from nnapp.storage.networks.model import Model
from nnapp.storage.networks.recipe import Origin
from nnapp.storage.resources import BUILT_IN_NETWORKS
from nnapp.storage.user.runs import Moment, Run
from nnapp.training.classes import some_of
from nnapp.training.scoring import score


def source_of(run: Run) -> str:
    return f"run:{run.id}"


@dataclass(frozen=True)
class Choice:
    """A network that may have still to be read from disk. `load` is safe on any thread."""

    name: str
    source: str  # a built-in name, a file, or a run's `source_of`
    origin: Origin
    load: Callable[[], Model]

    @classmethod
    def of_run(cls, run: Run, at: int | Moment, run_name: str) -> "Choice":
        snapshot = run.snapshot()
        if isinstance(at, int):
            name = f"{run_name}, epoch {at}"
            origin = describing.origin_of(run, at, naming.shortened(name, 40))
            return cls(name, source_of(run), origin, lambda: snapshot.model(at, name))
        # No command stops between epochs, so one that starts from here needs the saved network.
        name = f"{run_name}, {at.seen:,} seen"
        assert at.network
        model = Model(name, at.network, run.settings, record=run.record_in_memory)
        return cls(name, source_of(run), Origin(name, f"{name}.npz"), lambda: model)

    @classmethod
    def of_model(cls, model: Model, source: str) -> "Choice":
        # No command would find what the user has overruled, so one needs the saved network.
        file = f"{model.name}.npz" if model.guesses and model.guesses.overruled else source
        return cls(model.name, source, Origin(Path(source).name, file), lambda: model)


class NetworkInUse:
    def __init__(
        self,
        model: Model,
        workers: Workers,
        writes: WriteQueue,
        changed: Callable[[], object],
        details_changed: Callable[[], object],  # its accuracy, or what is being opened
    ) -> None:
        self._messages, self._writes = workers.messages, writes
        self._changed, self._details_changed = changed, details_changed
        self.model, self.choice = model, Choice.of_model(model, model.name)
        self.accuracy: float | None = None  # on those MNIST test digits that it has not learnt
        self._facts: dict[str, str] = {}  # about other networks, by source
        self._overruled: dict[str, Choices] = {}  # by source
        self._describing = workers.job(changed=details_changed)
        self.files = [str(path) for path in taught_paths()]
        self._opening = workers.job(Topic.OPENING, details_changed)
        self._loading = workers.job(changed=details_changed)  # a run's, perhaps at every epoch
        self._scoring = workers.job(changed=details_changed)

    @property
    def source(self) -> str:
        return self.choice.source

    @property
    def is_changing(self) -> bool:
        return self._opening.busy or self._loading.busy

    def open(
        self,
        source: str,
        overruled: Choices | None = None,
        then: Callable[[Model], str] | None = None,
    ) -> None:
        """A built-in name, or a file. `then` is given what was opened, and adds to the news."""
        answers = self._overruled.get(source, {}) if overruled is None else overruled

        def opened(result: tuple[Model, str]) -> None:
            model, verdict = result
            self._overruled[source] = answers
            self.use(model, source)
            self._messages.tell(Topic.NETWORK, f"{verdict} {then(model) if then else ''}".strip())

        self._messages.withdraw(Topic.OPENING)
        self._loading.cancel()
        self._opening.start(lambda handle: open_model(source, **answers), opened)

    def choose(self, choice: Choice, accuracy: float | None = None) -> None:
        self._opening.cancel()
        self._loading.start(lambda handle: choice.load(), lambda m: self._use(m, choice, accuracy))

    def use(self, model: Model, source: str, accuracy: float | None = None) -> None:
        self._opening.cancel()
        self._loading.cancel()
        if source not in (*BUILT_IN_NETWORKS, *self.files):
            self.files.append(source)
        self._use(model, Choice.of_model(model, source), accuracy)

    def resume(self, choice: Choice) -> None:
        """Go back, at once, to an earlier value of `choice`."""
        self._use(choice.load(), choice, None)

    def score(self) -> None:
        model = self.model

        self._scoring.start(partial(_accuracy, model), lambda a: setattr(self, "accuracy", a))

    def facts(self, source: str) -> str:
        """Its layers and its accuracy, as far as they are known."""
        return (
            _facts(self.model, self.accuracy)
            if source == self.source
            else self._facts.get(source, "")
        )

    def loader(self, source: str) -> Callable[[], Model]:
        """Of a built-in network or a file. It is safe on any thread."""
        return partial(load_model, source, **self._overruled.get(source, {}))

    def find_facts(self) -> None:
        unknown = [s for s in (*BUILT_IN_NETWORKS, *self.files) if s not in self._facts]

        def work(handle: JobHandle) -> None:
            for source in unknown:
                try:
                    model = self.loader(source)()
                    facts = _facts(model, _accuracy(model, handle))
                except UserError:
                    facts = "cannot be opened"
                handle.send(self._learn_facts, {source: facts})

        if unknown:
            self._describing.start(work, lambda _: None)

    def _learn_facts(self, facts: dict[str, str]) -> None:
        self._facts |= facts
        self._details_changed()

    def save(self, choice: Choice, path: Path) -> None:
        caveats = []

        def work() -> None:
            model = choice.load()
            save_model(model, path)
            caveats.append(caveat(model.network, path))

        def saved() -> None:
            self._facts.pop(str(path), None)
            text = f"Saved “{choice.name}” as {path.name}. {caveats[0]}"
            self._messages.tell(Topic.SAVING, text.strip())

        self._writes.submit(path, work, saved, Topic.SAVING)

    def _use(self, model: Model, choice: Choice, accuracy: float | None) -> None:
        self.model, self.choice, self.accuracy = (
            model,
            replace(choice, load=lambda: model),
            accuracy,
        )
        self._messages.withdraw(Topic.NETWORK)
        if accuracy is None:
            self.score()
        else:
            self._scoring.cancel()
        self._changed()


def _accuracy(model: Model, handle: JobHandle) -> float | None:
    test = unseen_mnist_test(model.record) if model.network.for_digits else None
    return score(model.network, test, report=handle.report).accuracy if test else None


def _facts(model: Model, accuracy: float | None) -> str:
    network = model.network
    if not network.for_digits:
        return f"{network.shape} · reads {some_of(network.classes)}"
    return network.shape + ("" if accuracy is None else f" · {accuracy:.2%} on MNIST test")
