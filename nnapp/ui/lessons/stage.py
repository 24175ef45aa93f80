"""Working the real tabs for a lesson, and afterwards putting the user's things back."""

from collections.abc import Callable, Generator
from functools import partial
from time import perf_counter
from typing import Any

from nnapp.errors import UserError
from nnapp.experiments.lessons import activities
from nnapp.experiments.lessons.activities import HILL, PLANE, TRAINING, Figures, Scene
from nnapp.experiments.lessons.lesson import Step
from nnapp.explain.playground.hill import Hill
from nnapp.explain.playground.plane import Plane
from nnapp.state.course import Performance
from nnapp.state.derived import Derived
from nnapp.state.input import ReadyPixels
from nnapp.state.networks import Choice
from nnapp.state.training import DataChoice
from nnapp.storage.networks.formats import built_in
from nnapp.storage.resources import BUILT_IN_NETWORKS
from nnapp.storage.user.runs import Run
from nnapp.ui.shell.state import State
from nnapp.ui.shell.top_bar import Tab

LINGER_SECONDS = 1.8  # on one run's outcome, before the next begins
_CHANGED = "Something was changed while it ran, so the figures would not be the lesson's."
_Run = Generator[None, None, Figures]


class WindowStage:
    def __init__(self, state: State, show: Callable[[Tab], Any]) -> None:
        """`show` brings a tab forward, and returns it."""
        self._state, self._show = state, show
        self._working = Derived[Figures](state.workers, lambda: None)
        self._to_put_back: dict[str, Callable[[], object]] = {}
        self._runs: list[Run] = []
        # Each of these shows one of the last step's runs again.
        self._reviews: list[Callable[[], object]] = []

    def set_scene(self, step: Step) -> None:
        first, playgrounds = step.runs[0], self._state.playgrounds
        if step.activity in (PLANE, HILL):
            self._to_put_back["playgrounds"] = playgrounds.take_back
            is_plane, tab = step.activity is PLANE, self._show(Tab.PLAYGROUND)
            playgrounds.lend(
                Plane(first if is_plane else None, playgrounds.points),
                Hill(None if is_plane else first),
            )
            tab.pages.setCurrentWidget(tab.plane if is_plane else tab.hill)
        elif step.activity is TRAINING:
            self._set_up_training(step)
        else:  # these two would give the answer away before the guess
            waits = step.ask and step.view in ("break-it", "fool-it")
            self._look("network" if waits else step.view, first)

    def perform(self, step: Step) -> Performance:
        self.set_scene(step)
        self._reviews = []
        if step.activity is TRAINING:
            return (yield from self._train(step))
        figures: list[Figures] = []
        for settings in step.runs:
            until = perf_counter() + LINGER_SECONDS * bool(figures)
            while perf_counter() < until:
                yield
            run = self._play if step.activity in (PLANE, HILL) else self._examine
            figures.append((yield from run(step, settings)))
        return figures

    def review(self, number: int) -> None:
        self._reviews[number]()

    def clear(self) -> None:
        while self._to_put_back:
            self._to_put_back.popitem()[1]()

    def _play(self, step: Step, settings: Any) -> _Run:
        playgrounds, is_plane = self._state.playgrounds, step.activity is PLANE
        plane, hill = (
            Plane(settings if is_plane else None, playgrounds.points),
            Hill(None if is_plane else settings),
        )
        if self._reviews:
            hill.compare_with(playgrounds.hill)
        playgrounds.lend(plane, hill)
        model = plane if is_plane else hill
        self._reviews.append(partial(self._play_again, plane, hill))
        playgrounds.do(model.play, step.steps)
        try:
            while model.steps < step.steps and not (
                is_plane and (plane.has_finished or plane.has_blown_up)
            ):
                yield
                if model.settings != settings or (is_plane and plane.was_edited):
                    raise UserError(_CHANGED)
        finally:
            playgrounds.do(model.pause)
        return activities.plane_figures(plane) if is_plane else activities.hill_figures(hill)

    def _play_again(self, plane: Plane, hill: Hill) -> None:
        self._show(Tab.PLAYGROUND)
        hill.compare_with(self._state.playgrounds.hill)
        self._state.playgrounds.lend(plane, hill)

    def _set_up_training(self, step: Step) -> Any:
        tab, runs = self._show(Tab.TRAIN), self._state.runs
        if "form" not in self._to_put_back:
            self._to_put_back["form"] = tab.setup.set_aside()
            visible = [run for run in runs.all if run.visible]
            self._to_put_back["runs"] = partial(
                self._show_again, visible, {*runs.all}, runs.selected
            )
        values = tuple(getattr(settings, step.varies) for settings in step.runs if step.varies)
        tab.setup.fill_with(step.runs[0], step.varies, values)
        tab.views.setCurrentWidget(
            {"cost": tab.costs, "gradients": tab.gradients}.get(step.view, tab.curves)
        )
        if not self._state.training.active:
            self._discard_runs()
            runs.show_only([])  # a lesson's runs are clearest by themselves
            runs.select(None)
        return tab

    def _train(self, step: Step) -> Performance:
        training = self._state.training
        while training.active and training.active.run in self._runs:
            yield  # one that has been told to stop
        if training.active:
            raise UserError(
                "Your own run is still training. Let it end, or stop it, and try again."
            )
        tab = self._set_up_training(step)
        tab.show_sets(["validation", *["train"] * (step.view == "cost")])
        training.start(step.runs, DataChoice(), step.varies, None)
        runs = [order.run for order in (training.active, *training.waiting) if order]
        self._runs += runs
        self._reviews = [partial(self._select, run) for run in runs]
        try:
            while training.active and training.active.run in runs:
                yield
        finally:
            if training.active and training.active.run in runs:
                training.stop()
        if any(
            len(run.curve) <= (run.settings.early_stopping or run.settings.epochs) for run in runs
        ):
            raise UserError("The runs ended early, so there are no figures to judge by.")
        return [activities.run_figures(run.curve) for run in runs]

    def _select(self, run: Run) -> None:
        self._show(Tab.TRAIN)
        if run in self._state.runs.all:
            self._state.runs.select(run)

    def _discard_runs(self) -> None:
        """All but those that the user has named, trained further or put to use."""
        runs, active = self._state.runs, self._state.training.active
        for run in self._runs:
            is_continued = len(run.stages) > 1 or (
                active and active.run is run and active.stage is not run.stages[0]
            )
            if not (run.name or is_continued or run is runs.in_use):
                runs.discard(run)
        self._runs = [run for run in self._runs if run in runs.all]

    def _show_again(self, visible: list[Run], known: set[Run], selected: Run | None) -> None:
        runs = self._state.runs
        self._discard_runs()
        own = [run for run in runs.all if run not in known and run not in self._runs]
        runs.show_only([*visible, *own])
        runs.select(own[-1] if own else selected if selected in runs.all else None)

    def _look(self, view: str, scene: Scene) -> Any:
        state, before = self._state, self._state.input.content
        self._to_put_back.setdefault("network", partial(self._use_again, state.network.choice))
        self._to_put_back.setdefault(
            "drawing", partial(state.input.show, before, "leaving a lesson")
        )
        if state.network.model.network is not scene.model.network:
            state.network.use(scene.model, scene.network)
        state.input.show(
            ReadyPixels.of(scene.example, 0, "An MNIST test digit"), "a lesson's digit"
        )
        tab = self._show(Tab.DRAW if view == "draw" else Tab.INSIDE)
        if view != "draw":
            tab.set_scene(view, scene)
        return tab

    def _use_again(self, choice: Choice) -> None:
        """Unless the user has since chosen a network of their own."""
        network = self._state.network
        if network.source in BUILT_IN_NETWORKS and network.model is built_in(network.source):
            network.resume(choice)

    def _examine(self, step: Step, scene: Scene) -> _Run:
        tab = self._look(step.view, scene)
        self._reviews.append(partial(self._look, step.view, scene))
        if step.view == "map":
            while not (
                (found := tab.map.mapping.value) and found.is_settled and not tab.map.is_stale
            ):
                yield
            if (found.network, found.layer) != (scene.model.network, scene.layer - 1):
                raise UserError(_CHANGED)
            return {"agreement": found.agreement}
        if step.view == "learning-step":
            yield from tab.step.checking_the_gradient()
        source = object()
        while not (
            figures := self._working.get(source, lambda handle: step.activity.run(scene, 0))
        ):
            if not self._working.busy:
                raise UserError("Its figures could not be worked out.")
            yield
        return figures
