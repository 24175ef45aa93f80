"""All the networks that a file might mean, one for each set of choices."""

from collections.abc import Iterator
from math import isqrt

from nnapp.errors import UserError
from nnapp.network.network import Network
from nnapp.storage.networks.foreign.assembling import assembled, renumbered, transposed
from nnapp.storage.networks.foreign.chaining import chained
from nnapp.storage.networks.foreign.choices import PIXELS, QUESTIONS, Choices
from nnapp.storage.networks.foreign.found import (
    ALL,
    Activate,
    Flatten,
    Found,
    Pool,
    Scale,
    Step,
    Weigh,
)
from nnapp.storage.networks.foreign.layouts import Layout, layouts

ONE_LAYER = "activation of layer "


class Candidates:
    """`options` has the values that each choice may take, with the usual one first."""

    def __init__(self, found: Found, overruled: Choices) -> None:
        self._found, self._given = found, {**overruled, **found.stated}
        self.options: dict[str, tuple[str, ...]] = {"first digit": ("0", "1")}
        self._side, self._layouts = found.side, list[Layout]()
        if found.steps:
            first = next((step for step in found.steps if isinstance(step, Weigh)), None)
            inputs = first.weights.shape[1] if first and first.weights.ndim == 2 else 28 * 28
            asked = ["output"] * (
                assembled(found.steps, self._side_for(inputs)).output == "identity"
            )
        else:
            asked = self._open_in_arrays()
        self.questions = [n for n in (*asked, "pixels", "transposed") if n not in found.stated]
        if closed := [name for name in overruled if name not in self.questions]:
            raise UserError(f"leaves no choice of {QUESTIONS[closed[0]].label.lower()}")
        self.options |= {n: (*QUESTIONS[n].answers,) for n in self.questions if n != "padding"}
        if "pooling" in self.options:
            self.options["pooling"] = ("max", "average")  # the layout holds the rest
        for name, usual in found.convention.items():
            if name in self.options:
                self.options[name] = (*dict.fromkeys((usual, *self.options[name])),)
        self.options |= {name: (value,) for name, value in self._given.items()}
        self.usual = {name: values[0] for name, values in self.options.items()}

    def network(self, choices: Choices) -> Network:
        scaling = Scale(*PIXELS[choices["pixels"]])
        steps = [*[scaling] * (scaling != (1, 0)), *(self._found.steps or self._steps(choices))]
        side = self._layouts[int(choices["layout"])].side if self._layouts else self._side
        network = assembled(steps, side)
        if network.output == "identity":
            network = network.with_output(choices.get("output", "softmax"))
        network = transposed(network) if choices["transposed"] == "yes" else network
        is_shifted = choices["first digit"] == "1" and network.for_digits
        return renumbered(network, 1) if is_shifted else network

    def answers(self, choices: Choices) -> Choices:
        """To the questions that the file leaves open."""
        answers = {name: choices.get(name, "") for name in self.questions}
        if self._layouts:
            layout = self._layouts[int(choices["layout"])]
            answers["padding"] = layout.padding
            if layout.shrinking != "pooling" and "pooling" in answers:
                answers["pooling"] = layout.shrinking
        return answers

    def _side_for(self, inputs: int) -> int:
        self._side = self._side or isqrt(inputs)
        if not self._found.side and self._side**2 != inputs:
            raise UserError(f"takes {inputs} inputs, which is no square image")
        return self._side

    def _open_in_arrays(self) -> list[str]:
        chain = self._chain = chained(self._found.arrays)
        links, options = chain.links, self.options
        self._activations = self._found.activations or ("",) * len(links)
        unstated = [n for n, name in enumerate(self._activations[:-1]) if not name]
        asked = ["activation"] * bool(unstated) + ["output"] * (not self._activations[-1])
        if len(unstated) > 1 and "activation" not in self._given:
            others = ("", "relu", "sigmoid", "tanh", "identity")
            options |= {f"{ONE_LAYER}{n + 1}": others for n in unstated}
        if chain.biases_inside:
            options["biases"] = ("first", "last")
        if any(link.normalising for link in links):
            options["normalised"] = (
                ("after", "before") if links[0].maps_last else ("before", "after")
            )
        if not links[0].has_filters:
            self._side_for(chain.inputs)
            return asked
        self._layouts = layouts(links, self._given)
        options["layout"] = (*map(str, range(len(self._layouts))),)
        options["maps"] = ("last", "first") if links[0].maps_last else ("first", "last")
        return [*asked, "pooling", "padding"]

    def _steps(self, choices: Choices) -> Iterator[Step]:
        links = self._chain.links
        layout = self._layouts[int(choices["layout"])] if self._layouts else None
        for number, link in enumerate(links):
            weights, biases = link.weights, link.biases
            if self._chain.biases_inside:
                is_first = choices["biases"] == "first"
                weights, biases = (
                    (weights[:, 1:], weights[:, 0])
                    if is_first
                    else (weights[:, :-1], weights[:, -1])
                )
            stage = layout.stages[number] if layout and link.has_filters else None
            if stage:
                size = weights.shape[-1]
                even = None if link.maps_last or size % 2 == 0 else (size // 2,) * 2
                yield Weigh(weights, biases, stage.stride, even if stage.padded else (0, 0))
            else:
                yield Weigh(weights, biases)
            guess = choices.get(f"{ONE_LAYER}{number + 1}") or choices.get("activation", "")
            name = self._activations[number] or (guess if number < len(links) - 1 else "identity")
            after: list[Step] = [Activate(name)]
            if link.normalising:
                after.insert(choices["normalised"] == "after", link.normalising)
            yield from after
            if stage and stage.window > 1:
                yield Pool(choices["pooling"], stage.window, stage.window)
            if layout and number == len(layout.stages) - 1:
                yield from [Pool("average", ALL, ALL)] * layout.pools_all
                yield Flatten(choices["maps"] == "last")
