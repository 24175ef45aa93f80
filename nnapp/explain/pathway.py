"""A few neurons from each layer, and the wires among them, on the way to an answer."""

from dataclasses import dataclass

import numpy as np

from nnapp.explain.tracing import Trace
from nnapp.network.arrays import Floats, Integers


@dataclass(frozen=True)
class Column:
    neurons: Integers
    glow: Floats  # from 0 to 1
    wires: Floats  # from the column before: a row for each neuron, from -1 to 1


def pathway(trace: Trace, strongest: int = 4, shown: int = 6, outputs: int = 2) -> list[Column]:
    """Work back from the strongest outputs, keeping the neurons that gave them most.

    Any others that are `shown` are there for comparison.
    """
    chosen, columns = np.sort(np.argsort(trace.a[-1])[-outputs:]), []
    importance = trace.a[-1][chosen] + 0.05
    for layer in reversed(range(len(trace.a))):
        a = np.abs(trace.a[layer])
        table = (
            trace.weights_into(layer, chosen)
            * trace.inputs_to(layer)
            * np.sqrt(importance[:, None])
        )
        given = np.abs(table).sum(axis=0)
        leading = np.argsort(given)[::-1][:strongest].tolist()
        evenly = np.linspace(0, len(given) - 1, shown).astype(int).tolist()
        sources = np.sort([*dict.fromkeys(leading + evenly)][:shown])
        wires = table[:, sources] / (np.abs(table).max() or 1)
        columns.append(Column(chosen, a[chosen] / max(float(a.max()), 1), wires))
        chosen, importance = sources, given[sources]
    return columns[::-1]
