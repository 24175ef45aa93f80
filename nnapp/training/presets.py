"""Ready-made recipes, and the published results to compare them with."""

from dataclasses import dataclass, replace

from nnapp.training.settings import Settings


@dataclass(frozen=True)
class Preset:
    about: str
    settings: Settings


CLASSIC = Settings()
CROSS_ENTROPY = Settings(cost="cross-entropy", learning_rate=0.5)
_MODERN = Settings(cost="cross-entropy", optimiser="adam", schedule="one-cycle", image_size=20)

PRESETS = {
    "classic": Preset(
        "The textbook network: 30 hidden neurons and plain gradient descent reach about 95%.",
        CLASSIC,
    ),
    "small": Preset(
        "Just 15 hidden neurons, few enough to look at one by one, still read most digits.",
        replace(CLASSIC, hidden=(15,)),
    ),
    "linear": Preset(
        "No hidden layer: logistic regression, which shows how far one template a digit can go.",
        replace(CROSS_ENTROPY, hidden=(), learning_rate=0.05),
    ),
    "coursework": Preset(
        "The 400-25-10 network of machine learning courses, on 5,000 digits at 20x20.",
        replace(CROSS_ENTROPY, hidden=(25,), image_size=20, train_size=5000, l2=1.0),
    ),
    "quick": Preset(
        "Adam, a schedule and a little distortion pass 98% in a few seconds.",
        replace(_MODERN, hidden=(256,), epochs=9, batch_size=128, learning_rate=0.018,
                distortion=0.35),
    ),
    "accurate": Preset(
        "Two wide layers and fresh distortion in every epoch pass 99%.",
        replace(_MODERN, hidden=(512, 256), epochs=27, batch_size=256, learning_rate=0.011,
                distortion=0.75),
    ),
    "convolution": Preset(
        "Two layers of small filters, slid over the image, pass 99% in a few seconds.",
        replace(_MODERN, filters=(16, 32), filter_size=4, pooling="stride", hidden=(192,),
                activation="relu", initial_weights="he", image_size=22, epochs=4, batch_size=128,
                learning_rate=0.01, weight_decay=0.1, distortion=0.55),
    ),
}  # fmt: skip


@dataclass(frozen=True)
class Published:
    source: str
    accuracy: float


# Michael Nielsen, Neural Networks and Deep Learning. His weights start as plain N(0, 1).
_PUBLISHED = {
    replace(recipe, hidden=(neurons,), initial_weights="normal"): Published(source, accuracy)
    for recipe, source, accuracies in (
        (CLASSIC, "Nielsen, ch. 1", (0.9542, 0.9659)),
        (CROSS_ENTROPY, "Nielsen, ch. 3", (0.9549, 0.9682)),
        (replace(CROSS_ENTROPY, l2=5.0), "Nielsen, ch. 3 (val.)", (0.9649, 0.9792)),
    )
    for neurons, accuracy in zip((30, 100), accuracies, strict=True)
}
_PUBLISHED[CLASSIC] = _PUBLISHED[replace(CLASSIC, initial_weights="normal")]


def published(settings: Settings) -> Published | None:
    """What has been published for this recipe on MNIST, whatever its seed and length."""
    return _PUBLISHED.get(replace(settings, seed=CLASSIC.seed, epochs=CLASSIC.epochs))
