"""Backpropagation for one example, written apart from the product, to check it against."""

from types import SimpleNamespace

import numpy as np


def by_hand(network, x, label, cost):
    weights = [np.array(w, float) for w in network.weights]
    a, z, y = [np.array(x, float).ravel()], [], np.eye(network.sizes[-1])[label]
    for w, b in zip(weights, network.biases, strict=True):
        z.append(w @ a[-1] + b)
        a.append(1 / (1 + np.exp(-z[-1])))
    out = a[-1]
    if cost == "quadratic":
        total, delta = ((y - out) ** 2).sum() / 2, [(out - y) * out * (1 - out)]
    else:
        total, delta = -(y * np.log(out) + (1 - y) * np.log(1 - out)).sum(), [out - y]
    for w, hidden in zip(weights[:0:-1], a[-2:0:-1], strict=True):
        delta.insert(0, (w.T @ delta[0]) * hidden * (1 - hidden))
    gradients = [np.outer(d, before) for d, before in zip(delta, a, strict=False)]
    return SimpleNamespace(z=z, a=a, cost=total, delta=delta, gradients=gradients)
