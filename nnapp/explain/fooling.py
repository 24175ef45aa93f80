"""Finding a small nudge to an image that makes a network give a chosen answer.

This is gradient descent again, but on the pixels, with the weights held still.
"""

from dataclasses import dataclass

import numpy as np

from nnapp.network.arrays import Floats, Pixels
from nnapp.network.costs import CrossEntropy
from nnapp.network.network import Network, with_ones
from nnapp.progress import Report, reported, silent
from nnapp.training.examples import PER_LEVEL, Examples, one_hot

SURE = 0.8  # the chosen output, at which the search ends
STEPS_A_LEVEL = 3
STRIDE = 2  # levels of ink, out of 255, that a pixel moves in each of the first steps


@dataclass(frozen=True, eq=False)
class Fooling:
    """Both images are in whole levels of ink, so a screen or a file holds them exactly."""

    before: Pixels
    after: Pixels
    outputs: Floats
    succeeded: bool

    @property
    def nudge(self) -> Floats:
        return np.asarray((self.after.astype(np.float32) - self.before) * PER_LEVEL)

    @property
    def largest(self) -> float:
        return float(np.abs(self.nudge).max())


def fool(network: Network, image: Floats, target: int, report: Report = silent) -> Fooling:
    """No pixel may move by more than a bound, which grows slowly."""
    before = Examples.of_images(image[None]).images[0]
    flow, wanted = network.new_flow(1), one_hot(np.array([target]), len(network.classes))
    start = levels = before.astype(np.float32)
    heading, found = np.zeros_like(start), None
    for number in reported(range(255 * STEPS_A_LEVEL), report):
        flow.forward(with_ones(levels.reshape(1, -1) * PER_LEVEL, network.thetas[0].dtype))
        outputs = flow.last.a[:, 0].copy()
        if network.answers(outputs[None])[0] == target:
            if outputs[target] >= SURE:
                return Fooling(before, levels.astype(np.uint8), outputs, True)
            found = found or Fooling(before, levels.astype(np.uint8), outputs, True)
        flow.backward(wanted, CrossEntropy())
        slope = flow.input_gradient().reshape(start.shape)
        heading = 0.7 * heading + slope / (np.abs(slope).mean() or 1)
        bound = 1 + number // STEPS_A_LEVEL
        stride = STRIDE + bound // 8  # longer strides get out of hollows
        levels = (
            (levels - stride * np.sign(heading)).clip(start - bound, start + bound).clip(0, 255)
        )
    return found or Fooling(
        before, before, network.outputs(before.reshape(1, -1) * PER_LEVEL)[0], False
    )
