"""The same training jobs in other frameworks, each set up as well as we know how.

Every `*_epoch` function returns a function that trains one epoch, shuffle included.
"""

import time
import warnings
from itertools import pairwise

import numpy as np

RATE, CONVOLUTION_RATE = 0.5, 0.03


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


def jax_convolution_epoch(batch, inputs, labels, *, layout, by_reshaping):
    """20 and 40 filters of 5x5, each with ReLU and max pooling; 100 neurons; softmax."""
    import jax
    import jax.numpy as jnp

    rng, last = np.random.default_rng(0), layout == "NHWC"
    shapes = [(5, 5, 1, 20), (5, 5, 20, 40), (640, 100), (100, 10)]
    layers = [(jnp.array(rng.standard_normal(s, np.float32) / np.prod(s[:-1]) ** 0.5, jnp.float32),
               jnp.zeros(s[-1])) for s in shapes]  # fmt: skip
    images = jnp.array(inputs).reshape((-1, 28, 28, 1) if last else (-1, 1, 28, 28))
    targets = jnp.eye(10)[labels]

    def pooled(a):
        if by_reshaping:
            n, h, w, c = a.shape
            return a.reshape(n, h // 2, 2, w // 2, 2, c).max(axis=(2, 4))
        window = (1, 2, 2, 1) if last else (1, 1, 2, 2)
        return jax.lax.reduce_window(a, -jnp.inf, jax.lax.max, window, window, "VALID")

    def cost(layers, a, y):
        for weights, biases in layers[:2]:
            z = jax.lax.conv_general_dilated(
                a, weights, (1, 1), "VALID", dimension_numbers=(layout, "HWIO", layout)
            )
            a = pooled(jax.nn.relu(z + (biases if last else biases[:, None, None])))
        a = jax.nn.relu(a.reshape(batch, -1) @ layers[2][0] + layers[2][1])
        return -(y * jax.nn.log_softmax(a @ layers[3][0] + layers[3][1])).sum() / batch

    @jax.jit
    def step(layers, images, targets, rows):
        gradient = jax.grad(cost)(layers, images[rows], targets[rows])
        return jax.tree.map(lambda p, g: p - CONVOLUTION_RATE * g, layers, gradient)

    def run():
        nonlocal layers
        for rows in rng.permutation(len(inputs))[: len(inputs) // batch * batch].reshape(-1, batch):
            layers = step(layers, images, targets, rows)
        jax.block_until_ready(layers)

    return run


def torch_convolution_epoch(batch, inputs, labels, *, channels_last):
    import torch
    from torch import nn

    layout = torch.channels_last if channels_last else torch.contiguous_format
    model = nn.Sequential(
        nn.Conv2d(1, 20, 5), nn.ReLU(True), nn.MaxPool2d(2),
        nn.Conv2d(20, 40, 5), nn.ReLU(True), nn.MaxPool2d(2),
        nn.Flatten(), nn.Linear(640, 100), nn.ReLU(True), nn.Linear(100, 10),
    ).to(memory_format=layout)  # fmt: skip
    optimiser = torch.optim.SGD(model.parameters(), CONVOLUTION_RATE, foreach=True)
    images, targets = torch.from_numpy(inputs).reshape(-1, 1, 28, 28), torch.tensor(labels).long()

    def run():
        torch.set_num_threads(2)
        for rows in torch.randperm(len(images)).split(batch):
            optimiser.zero_grad()
            nn.functional.cross_entropy(model(images[rows]), targets[rows]).backward()
            optimiser.step()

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
