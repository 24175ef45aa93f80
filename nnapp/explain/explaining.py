"""The pages of one learning step: each has an equation, its numbers and its meaning.

Equations are in the small subset of HTML that Qt's labels show. Every number is read from the
Pass that the trainer itself uses.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nnapp.explain.inspecting import Neuron, inputs_to
from nnapp.explain.stepping import Step
from nnapp.network.activations import slope
from nnapp.network.arrays import Floats

SYMBOLS = {"sigmoid": "&sigma;", "tanh": "tanh", "relu": "relu", "softmax": "softmax"}


class Place(NamedTuple):
    kind: str
    layer: int


class Page(NamedTuple):
    title: str
    equation: str
    numbers: str  # ends with the result, in bold
    meaning: str


def places(layers: int) -> list[Place]:
    last = layers - 1
    return [
        Place("input", -1),
        *(Place(kind, layer) for layer in range(layers) for kind in ("sum", "activation")),
        Place("cost", last),
        Place("output_error", last),
        *(Place("error", layer) for layer in reversed(range(last))),
        Place("gradient", -1),
        Place("update", -1),
        Place("result", last),
    ]


def number(value: float) -> str:
    return f"{value + 0.0:.4g}".replace("-", "&minus;")


def factor(value: float) -> str:
    return f"({number(value)})" if value < 0 else number(value)


def result(value: float) -> str:
    return f" = <b>{number(value)}</b>"


@dataclass(frozen=True)
class Explainer:
    step: Step
    neuron: Neuron  # the selected weight runs from input `source` to this neuron
    source: int
    theta: bool = False  # Theta notation, where the input is layer 1 and neurons count from 1

    def page(self, place: Place) -> Page:
        page: Page = getattr(self, f"_{place.kind}")(self.focus(place))
        return page

    def focus(self, place: Place) -> Neuron:
        """The neuron whose numbers are shown: the selected one, if it is in that layer."""
        mine = place.layer in (-1, self.neuron.layer)
        return self.neuron if mine else self.step.busiest(place.layer)

    def _input(self, neuron: Neuron) -> Page:
        image = self.step.image
        pixel = self.source if neuron.layer == 0 else self.step.strongest_input(0)
        row, column = divmod(pixel, len(image))
        return Page(
            "The input",
            f"{self._name('a', -1)} = <i>x</i>",
            f"Row {row}, column {column}: {self._name('a', -1, pixel)}{result(image[row, column])}",
            f"The image is {image.size} numbers, from 0 for paper to 1 for ink.",
        )

    def _sum(self, neuron: Neuron) -> Page:
        layer, j = neuron
        network, flow = self.step.network, self.step.flow
        terms = _terms(network.weights[layer][j], inputs_to(flow, layer))
        bias = "" if self.theta else f" + {self._name('b', layer)}"
        return Page(
            f"{self._layer_title(layer)}: weighted sum",
            f"{self._name('z', layer)} = {self._matrix(layer)} {self._name('a', layer - 1)}{bias}",
            f"{self._name('z', layer, j)} = {terms} + {factor(network.biases[layer][j])}"
            + result(flow.z[layer][j, 0]),
            "Each neuron multiplies every input by its own weight, adds them up, and adds its bias"
            + (", which is the weight in column 0 on a constant 1." if self.theta else "."),
        )

    def _activation(self, neuron: Neuron) -> Page:
        layer, j = neuron
        flow, f = self.step.flow, self._function(layer)
        effects = {
            "sigmoid": "The sigmoid squeezes the sum to between 0 and 1",
            "tanh": "The tanh squeezes the sum to between -1 and 1",
            "relu": "The ReLU passes a positive sum and turns a negative one to 0",
            "softmax": "Softmax turns the ten sums into shares of 1",
        }
        return Page(
            f"{self._layer_title(layer)}: activation",
            f"{self._name('a', layer)} = {f}({self._name('z', layer)})",
            f"{self._name('a', layer, j)} = {f}({number(flow.z[layer][j, 0])})"
            + result(flow.a[layer][j, 0]),
            f"{effects[self.step.network.functions[layer]]}: this is how strongly the neuron fires.",
        )

    def _cost(self, neuron: Neuron) -> Page:
        step, (layer, j) = self.step, neuron
        a, y = step.flow.a[layer][j, 0], step.targets[j, 0]
        if step.cost == "quadratic":
            rule = "&frac12; &Sigma; (<i>y</i> &minus; <i>a</i>)<sup>2</sup>"
            own = f"&frac12; [({y:g} &minus; {number(a)})<sup>2</sup> + &hellip;]"
        elif step.network.output == "softmax":
            rule = "&minus;&Sigma; <i>y</i> ln <i>a</i>"
            own = f"&minus;ln {number(step.flow.a[layer][step.label, 0])}"
        else:
            rule = "&minus;&Sigma; [<i>y</i> ln <i>a</i> + (1 &minus; <i>y</i>) ln(1 &minus; <i>a</i>)]"
            own = f"&minus;[ln({'' if y else '1 &minus; '}{number(a)}) + &hellip;]"
        return Page(
            "The cost",
            f"{self._c} = {rule}",
            f"{self._c} = {own}{result(step.cost_now)}",
            f"One number says how far the outputs are from 1 for the {step.label} and 0 for the rest.",
        )

    def _output_error(self, neuron: Neuron) -> Page:
        step, (layer, j) = self.step, neuron
        a, y = step.flow.a[layer][:, 0], step.targets[:, 0]
        rule = f"({self._name('a', layer)} &minus; <i>y</i>)"
        own = f"({number(a[j])} &minus; {y[j]:g})"
        if step.cost == "quadratic" and step.network.output == "softmax":
            rule = f"({rule} &minus; <i>a</i>&middot;(<i>a</i> &minus; <i>y</i>)) &#8857; <i>a</i>"
            own = f"({own} &minus; {factor(float(a @ (a - y)))}) &times; {number(a[j])}"
        elif step.cost == "quadratic":
            rule, own = rule + self._times_slope(layer), f"{own} &times; {self._slope(neuron)}"
        return Page(
            "The output error",
            f"{self._name('&delta;', layer)} = {rule}",
            f"{self._name('&delta;', layer, j)} = {own}{result(step.flow.delta[layer][j, 0])}",
            "A neuron's error is how fast the cost would rise if its weighted sum rose.",
        )

    def _error(self, neuron: Neuron) -> Page:
        flow, (layer, j) = self.step.flow, neuron
        terms = _terms(self.step.network.weights[layer + 1][:, j], flow.delta[layer + 1][:, 0])
        back = f"({self._matrix(layer + 1)})<sup>T</sup> {self._name('&delta;', layer + 1)}"
        return Page(
            f"{self._layer_title(layer)}: error carried back",
            f"{self._name('&delta;', layer)} = {back}{self._times_slope(layer)}",
            f"{self._name('&delta;', layer, j)} = ({terms}) &times; {self._slope(neuron)}"
            + result(flow.delta[layer][j, 0]),
            "Each neuron takes a share of the next layer's errors, through the weights that it feeds"
            + (" (the bias column is left out)." if self.theta else "."),
        )

    def _gradient(self, neuron: Neuron) -> Page:
        flow, (layer, j) = self.step.flow, neuron
        delta, a = flow.delta[layer][j, 0], inputs_to(flow, layer)[self.source]
        return Page(
            "The gradient",
            f"&part;{self._c}/&part;{self._matrix(layer)} = {self._name('&delta;', layer)} "
            f"({self._name('a', layer - 1)})<sup>T</sup>",
            f"&part;{self._c}/&part;{self._weight} = {factor(delta)} &times; {factor(a)}"
            + result(self.step.gradient(neuron, self.source)),
            "A weight's gradient is its neuron's error times its input; a bias's is the error alone.",
        )

    def _update(self, neuron: Neuron) -> Page:
        step, (layer, j) = self.step, neuron
        old, new = (s.network.weights[layer][j, self.source] for s in (step, step.following))
        matrix, rate = self._matrix(layer), "&alpha;" if self.theta else "&eta;"
        return Page(
            "The update",
            f"{matrix} &larr; {matrix} &minus; <i>{rate}</i> &part;{self._c}/&part;{matrix}",
            f"{self._weight} &larr; {number(old)} &minus; {number(step.rate)} &times; "
            f"{factor(step.gradient(neuron, self.source))}{result(new)}",
            "Every weight and bias in every layer moves a little way against its gradient.",
        )

    def _result(self, neuron: Neuron) -> Page:
        before, after, (layer, j) = self.step, self.step.following, neuron
        fell = after.cost_now <= before.cost_now
        return Page(
            "The new output",
            f"{self._c}: {number(before.cost_now)} &rarr; {number(after.cost_now)}",
            f"{self._name('a', layer, j)}: {number(before.flow.a[layer][j, 0])} &rarr; "
            f"<b>{number(after.flow.a[layer][j, 0])}</b>",
            "The same image goes through the changed network, and "
            + ("comes out closer to the right answer." if fell else "the step proves too large."),
        )

    @property
    def _c(self) -> str:
        return "<i>J</i>" if self.theta else "<i>C</i>"

    @property
    def _weight(self) -> str:
        layer, j = self.neuron
        where = f"{self._index(layer, j)},{self._index(layer - 1, self.source)}"
        return f"{self._matrix(layer).replace('>W<', '>w<')}<sub>{where}</sub>"

    def _name(self, letter: str, layer: int, j: int | None = None) -> str:
        above = f"({layer + 2})" if self.theta else layer + 1
        below = "" if j is None else f"<sub>{self._index(layer, j)}</sub>"
        return f"<i>{letter}</i><sup>{above}</sup>{below}"

    def _index(self, layer: int, j: int) -> int:
        is_output = layer == len(self.step.network.thetas) - 1
        if not self.theta:
            return j
        if layer < 0:  # as in a course's MAT file, pixels are counted down the columns
            row, column = divmod(j, len(self.step.image))
            return column * len(self.step.image) + row + 1
        return (j or 10) if is_output else j + 1

    def _matrix(self, layer: int) -> str:
        return f"&Theta;<sup>({layer + 1})</sup>" if self.theta else self._name("W", layer)

    def _function(self, layer: int) -> str:
        name = self.step.network.functions[layer]
        return "<i>g</i>" if self.theta and name == "sigmoid" else SYMBOLS[name]

    def _times_slope(self, layer: int) -> str:
        return f" &#8857; {self._function(layer)}&prime;({self._name('z', layer)})"

    def _slope(self, neuron: Neuron) -> str:
        z = self.step.flow.z[neuron.layer]
        return number(slope(self.step.network.functions[neuron.layer], z)[neuron.number, 0])

    def _layer_title(self, layer: int) -> str:
        last = layer == len(self.step.network.thetas) - 1
        return "Output layer" if last else f"Hidden layer {layer + 1}"


def _terms(weights: Floats, values: Floats) -> str:
    """A long sum, as its two largest products and the total of the rest."""
    products = weights * values
    order = np.argsort(-np.abs(products))
    shown = [f"{factor(weights[k])} &times; {factor(values[k])}" for k in order[:2]]
    if len(order) > 2:
        shown.append(
            f"{factor(float(products[order[2:]].sum()))} <small>[{len(order) - 2} more]</small>"
        )
    return " + ".join(shown)
