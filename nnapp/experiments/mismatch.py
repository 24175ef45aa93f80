"""Working out why a network and some digits from different sources do not get on."""

from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.training.examples import PER_LEVEL, Examples
from nnapp.training.scoring import NEAR_CHANCE

SAMPLE = 1000


def explanation(network: Network, digits: Examples, accuracy: float) -> str:
    """Nothing, unless `accuracy` is near chance. Then, the usual mix-up that fits best."""
    if accuracy >= NEAR_CHANCE or not network.for_digits:
        return ""
    digits = digits.sample(SAMPLE).in_classes(network.classes).at_side(network.side)
    images = (digits.pixels * PER_LEVEL).reshape(-1, network.side, network.side)
    views: dict[str, Floats] = {
        "": images,
        "rows and columns are swapped": images.transpose(0, 2, 1),
        "dark and light are swapped": 1 - images,
        "the network expects pixels from 0 to 255": images * 255,
        "the network expects pixels from -1 to 1": images * 2 - 1,
    }
    shifts = {"": 0, "the outputs start from 1": 1, "the labels start from 1": -1}
    trials = []
    for view, seen in views.items():
        answers = network.answers(network.outputs(seen.reshape(len(seen), -1)), may_refuse=False)
        for order, shift in shifts.items():
            right = float(((answers + shift) % 10 == digits.labels).mean())
            trials.append((right, " and ".join(filter(None, (view, order)))))
    better, cause = max(trials)
    if better < NEAR_CHANCE + 0.2 or not cause:
        return "That is near chance: the network may be untrained, or trained on other data."
    return f"That is near chance. Most likely {cause}: allowing for that gives {better:.1%}."
