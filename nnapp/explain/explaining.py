"""The pages of one learning step: each has an equation, its numbers and its meaning.

Equations are in the small subset of HTML that Qt's labels show. Every number is read from the
backpropagation that the trainer itself uses.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nnapp.explain.stepping import Step
from nnapp.explain.tracing import Neuron, layer_name
from nnapp.network.activations import slope
from nnapp.network.arrays import Floats
from nnapp.network.convolution import Convolution
from nnapp.network.network import Network
from nnapp.network.pooling import Pooling

SYMBOLS = {"sigmoid": "&sigma;", "tanh": "tanh", "relu": "relu", "softmax": "softmax",
"leaky-relu": "leaky", "identity": "id"}  # fmt: skip


class Place(NamedTuple):
    kind: str
    layer: int


class Page(NamedTuple):
    title: str
    equation: str
    numbers: str  # ends with the result, in bold
    meaning: str


def places(network: Network) -> list[Place]:
    last = len(network.layers) - 1
    return [
        Place("input", -1),
        *(
            Place(kind, number)
            for number, layer in enumerate(network.layers)
            for kind in (["pooling"] if isinstance(layer, Pooling) else ["sum", "activation"])
        ),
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
        pixel = (
            self.source if neuron.layer == 0 else self.step.strongest_input(self.step.busiest(0))
        )
        row, column = divmod(pixel, len(image))
        return Page(
            "The input",
            f"{self._name('a', -1)} = <i>x</i>",
            f"Row {row}, column {column}: {self._name('a', -1, pixel)}{result(image[row, column])}",
            f"The image is {image.size} numbers, from 0 for paper to 1 for ink.",
        )

    def _sum(self, neuron: Neuron) -> Page:
        layer, j = neuron
        trace, wires = self.step.trace, self.step.trace.wires(neuron)
        terms = _terms(wires.weights, trace.inputs_to(layer)[wires.sources])
        does = "Each neuron multiplies every input by its own weight"
        if self._is_convolution(layer):
            does = "Each neuron multiplies the inputs in its patch by its filter's weights"
        bias = "" if self.theta else f" + {self._name('b', layer)}"
        return Page(
            f"{self._layer_title(layer)}: weighted sum",
            f"{self._name('z', layer)} = {self._matrix(layer)} {self._star(layer)}"
            f"{self._name('a', layer - 1)}{bias}",
            f"{self._name('z', layer, j)} = {terms} + {factor(trace.bias(neuron))}"
            + result(trace.z[layer][j]),
            f"{does}, adds them up, and adds its bias"
            + (", which is the weight in column 0 on a constant 1." if self.theta else "."),
        )

    def _pooling(self, neuron: Neuron) -> Page:
        trace, (layer, j) = self.step.trace, neuron
        largest = getattr(self.step.network.layers[layer], "kind", "") == "max"
        values = trace.inputs_to(layer)[trace.wires(neuron).sources]
        function, listing = "max" if largest else "mean", ", ".join(map(number, values[:9]))
        return Page(
            self._layer_title(layer),
            f"{self._name('a', layer)} = {function}(a window of {self._name('a', layer - 1)})",
            f"{self._name('a', layer, j)} = {function}({listing}{', &hellip;' * (len(values) > 9)})"
            + result(trace.a[layer][j]),
            f"Each small window of a map gives one number, its {'largest' if largest else 'mean'}, "
            "so a feature can move a little and still be found.",
        )

    def _activation(self, neuron: Neuron) -> Page:
        layer, j = neuron
        trace, f = self.step.trace, self._function(layer)
        effects = {
            "sigmoid": "The sigmoid squeezes the sum to between 0 and 1",
            "tanh": "The tanh squeezes the sum to between -1 and 1",
            "relu": "The ReLU passes a positive sum and turns a negative one to 0",
            "leaky-relu": "The leaky ReLU passes a positive sum and a hundredth of a negative one",
            "identity": "The sum is passed on as it is",
            "softmax": "Softmax turns the sums into shares of 1",
        }
        return Page(
            f"{self._layer_title(layer)}: activation",
            f"{self._name('a', layer)} = {f}({self._name('z', layer)})",
            f"{self._name('a', layer, j)} = {f}({number(trace.z[layer][j])})"
            + result(trace.a[layer][j]),
            f"{effects[self._activation_of(layer)]}: this is how strongly the neuron fires.",
        )

    def _cost(self, neuron: Neuron) -> Page:
        step, (layer, j) = self.step, neuron
        a, y = step.trace.a[layer][j], step.targets[j, 0]
        if step.cost == "quadratic":
            rule = "&frac12; &Sigma; (<i>y</i> &minus; <i>a</i>)<sup>2</sup>"
            own = f"&frac12; [({y:g} &minus; {number(a)})<sup>2</sup> + &hellip;]"
        elif step.network.output == "softmax":
            rule = "&minus;&Sigma; <i>y</i> ln <i>a</i>"
            own = f"&minus;ln {number(step.trace.a[layer][step.label])}"
        else:
            rule = "&minus;&Sigma; [<i>y</i> ln <i>a</i> + (1 &minus; <i>y</i>) ln(1 &minus; <i>a</i>)]"
            own = f"&minus;[ln({'' if y else '1 &minus; '}{number(a)}) + &hellip;]"
        return Page(
            "The cost",
            f"{self._c} = {rule}",
            f"{self._c} = {own}{result(step.cost_now)}",
            "One number says how far the outputs are from 1 for the "
            f"{step.network.classes[step.label]} and 0 for the rest.",
        )

    def _output_error(self, neuron: Neuron) -> Page:
        step, (layer, j) = self.step, neuron
        a, y = step.trace.a[layer], step.targets[:, 0]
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
            f"{self._name('&delta;', layer, j)} = {own}{result(step.trace.delta[layer][j])}",
            "A neuron's error is how fast the cost would rise if its weighted sum rose.",
        )

    def _error(self, neuron: Neuron) -> Page:
        trace, (layer, j) = self.step.trace, neuron
        weights = trace.weights_from(neuron)
        heard = np.flatnonzero(weights) if weights.any() else np.arange(1)
        terms = _terms(weights[heard], trace.delta[layer + 1][heard])
        later, way = self._name("&delta;", layer + 1), "through the weights that it feeds"
        back = f"({self._matrix(layer + 1)})<sup>T</sup> {self._star(layer + 1)}{later}"
        if isinstance(self.step.network.layers[layer + 1], Pooling):
            back, way = f"unpool({later})", "as far as it counted in its window"
        return Page(
            f"{self._layer_title(layer)}: error carried back",
            f"{self._name('&delta;', layer)} = {back}{self._times_slope(layer)}",
            f"{self._name('&delta;', layer, j)} = ({terms}) &times; {self._slope(neuron)}"
            + result(trace.delta[layer][j]),
            f"Each neuron takes a share of the next layer's errors, {way}"
            + (" (the bias column is left out)." if self.theta else "."),
        )

    def _gradient(self, neuron: Neuron) -> Page:
        trace, (layer, j) = self.step.trace, neuron
        delta, a = trace.delta[layer][j], trace.inputs_to(layer)[self.source]
        gradient, product = (
            self.step.gradient(neuron, self.source),
            f"{factor(delta)} &times; {factor(a)}",
        )
        rule = f"{self._name('&delta;', layer)} ({self._name('a', layer - 1)})<sup>T</sup>"
        meaning = (
            "A weight's gradient is its neuron's error times its input; a bias's is the error."
        )
        if self._is_convolution(layer):
            rule = f"{self._name('&delta;', layer)} &lowast; {self._name('a', layer - 1)}"
            product += f" + {factor(gradient - delta * a)} [the other places]"
            meaning = (
                "A filter is used at every place, so error times input is summed over them all."
            )
        return Page(
            "The gradient",
            f"&part;{self._c}/&part;{self._matrix(layer)} = {rule}",
            f"&part;{self._c}/&part;{self._weight} = {product}{result(gradient)}",
            meaning,
        )

    def _update(self, neuron: Neuron) -> Page:
        step, layer = self.step, neuron.layer
        old, new = (s.weight(neuron, self.source) for s in (step, step.following))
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
            f"{self._name('a', layer, j)}: {number(before.trace.a[layer][j])} &rarr; "
            f"<b>{number(after.trace.a[layer][j])}</b>",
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
        is_digit = layer == self.step.trace.last and self.step.network.for_digits
        if not self.theta:
            return j
        if layer < 0:  # as in a course's MAT file, pixels are counted down the columns
            row, column = divmod(j, len(self.step.image))
            return column * len(self.step.image) + row + 1
        return (j or 10) if is_digit else j + 1

    def _matrix(self, layer: int) -> str:
        return f"&Theta;<sup>({layer + 1})</sup>" if self.theta else self._name("W", layer)

    def _function(self, layer: int) -> str:
        name = self._activation_of(layer)
        return "<i>g</i>" if self.theta and name == "sigmoid" else SYMBOLS[name]

    def _times_slope(self, layer: int) -> str:
        return f" &#8857; {self._function(layer)}&prime;({self._name('z', layer)})"

    def _slope(self, neuron: Neuron) -> str:
        z = self.step.trace.z[neuron.layer]
        return number(slope(self._activation_of(neuron.layer), z)[neuron.number])

    def _layer_title(self, layer: int) -> str:
        return layer_name(self.step.network, layer)

    def _activation_of(self, layer: int) -> str:
        return self.step.network.layers[layer].activation

    def _is_convolution(self, layer: int) -> bool:
        return isinstance(self.step.network.layers[layer], Convolution)

    def _star(self, layer: int) -> str:
        return "&lowast; " * self._is_convolution(layer)


def _terms(weights: Floats, values: Floats) -> str:
    """A long sum, as its two largest products and the total of the rest."""
    products = weights * values
    order = np.argsort(-np.abs(products))
    shown = [f"{factor(weights[k])} &times; {factor(values[k])}" for k in order[:2]]
    if len(order) > 2:
        shown.append(f"{factor(float(products[order[2:]].sum()))} [{len(order) - 2} more]")
    return " + ".join(shown)
