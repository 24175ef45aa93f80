"""The same training jobs in other frameworks, each set up as well as we know how.

Every `*_epoch` function returns a function that trains one epoch, shuffle included.
"""

import time
import warnings
from itertools import pairwise

import numpy as np

RATE = 0.5


def jax_epoch(sizes, batch, inputs, labels, *, transposed, unroll, gather_first):
    import jax
    import jax.numpy as jnp

    rng = np.random.default_rng(0)
    layers = []
    for before, after in pairwise(sizes):
        weights = rng.standard_normal((before, after), np.float32) / before**0.5
        layers.append((jnp.array(weights.T if transposed else weights), jnp.zeros(after)))
    images, targets = jnp.array(inputs), jnp.eye(10)[labels]
    steps = len(inputs) // batch

    def cost(layers, a, y):
        for weights, biases in layers:
            a = jax.nn.sigmoid(a @ (weights.T if transposed else weights) + biases)
        return ((a - y) ** 2).sum() / (2 * batch)

    @jax.jit
    def epoch(layers, images, targets, order):
        def step(layers, item):
            x, y = item if gather_first else (images[item], targets[item])
            gradient = jax.grad(cost)(layers, x, y)
            return jax.tree.map(lambda p, g: p - RATE * g, layers, gradient), None

        items = (images[order], targets[order]) if gather_first else order
        return jax.lax.scan(step, layers, items, unroll=unroll)[0]

    def run():
        nonlocal layers
        order = rng.permutation(len(inputs))[: steps * batch].reshape(steps, batch)
        layers = jax.block_until_ready(epoch(layers, images, targets, order))

    return run


def torch_epoch(sizes, batch, inputs, labels, *, threads):
    import torch

    layers = [m for a, b in pairwise(sizes) for m in (torch.nn.Linear(a, b), torch.nn.Sigmoid())]
    model = torch.nn.Sequential(*layers)
    optimiser = torch.optim.SGD(model.parameters(), RATE, fused=True)
    images, targets = torch.from_numpy(inputs), torch.eye(10)[labels.astype(int)]

    def run():
        torch.set_num_threads(threads)
        for rows in torch.randperm(len(images)).split(batch):
            optimiser.zero_grad()
            cost = torch.nn.functional.mse_loss(model(images[rows]), targets[rows], reduction="sum")
            (cost / (2 * batch)).backward()
            optimiser.step()

    return run


def sklearn_epoch(sizes, batch, inputs, labels, *, threads):
    from sklearn.neural_network import MLPClassifier
    from threadpoolctl import threadpool_limits

    model = MLPClassifier(
        sizes[1:-1], "logistic", solver="sgd", alpha=0, batch_size=batch, momentum=0,
        nesterovs_momentum=False, learning_rate_init=RATE, max_iter=1, warm_start=True,
    )  # fmt: skip

    def run():
        with warnings.catch_warnings(action="ignore"), threadpool_limits(threads):
            model.fit(inputs, labels)

    return run


def cnn_seconds(train, test, goals, seed):
    """Training seconds until a small CNN first ends an epoch at each test accuracy in `goals`."""
    import torch
    from torch import nn

    torch.manual_seed(seed)
    torch.set_num_threads(2)
    model = nn.Sequential(
        nn.Conv2d(1, 32, 3), nn.ReLU(), nn.MaxPool2d(2),
        nn.Conv2d(32, 64, 3), nn.ReLU(), nn.MaxPool2d(2),
        nn.Flatten(), nn.Dropout(0.5), nn.Linear(1600, 10),
    ).to(memory_format=torch.channels_last)  # fmt: skip
    optimiser = torch.optim.Adam(model.parameters(), fused=True)
    (images, labels), (test_images, test_labels) = (
        (torch.tensor(d.pixels).reshape(-1, 1, 28, 28) / 255, torch.tensor(d.labels).long())
        for d in (train, test)
    )
    reached, seconds = {}, 0.0
    while len(reached) < len(goals):
        began = time.perf_counter()
        model.train()
        for rows in torch.randperm(len(images)).split(128):
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(images[rows]), labels[rows]).backward()
            optimiser.step()
        seconds += time.perf_counter() - began
        model.eval()
        with torch.no_grad():
            answers = torch.cat([model(part).argmax(1) for part in test_images.split(500)])
        accuracy = (answers == test_labels).float().mean().item()
        reached = {goal: seconds for goal in goals if accuracy >= goal} | reached
    return reached
