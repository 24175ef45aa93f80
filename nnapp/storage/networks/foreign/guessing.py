"""Finding what a file does not state, by trying the usual choices on validation digits."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product

import numpy as np

from nnapp.errors import UserError
from nnapp.network.activations import activate
from nnapp.network.arrays import Floats
from nnapp.network.network import Network
from nnapp.storage.networks.checking import checked
from nnapp.storage.networks.foreign.candidates import ONE_LAYER, Candidates
from nnapp.storage.networks.foreign.choices import QUESTIONS, Choices, Guesses
from nnapp.storage.networks.foreign.found import Found
from nnapp.storage.networks.model import Model, with_history
from nnapp.storage.resources import mnist
from nnapp.training.classes import some_of
from nnapp.training.examples import one_hot
from nnapp.training.scoring import NEAR_CHANCE, score

# Rivals run heats: on so many digits, after which so many at most go on.
HEATS, MOST_DIGITS = ((32, 8), (200, 3)), 2000
FINAL_WORK = 3e9  # multiplications for one finalist
SEARCH_WORK = 2e10  # in looking for anything above chance
# By these factors an unusual choice must cut the mistakes, before it is believed.
DOUBT, DOUBT_OF_RARITY, DOUBT_AGAINST_CONVENTION = 1.03, 1.3, 1.5
LUCK = 2.5  # digits that an unusual choice may gain by chance
# Nothing reads digits until these are right, and the rest mostly make it better or worse.
_STRUCTURE = ("layout", "maps", "transposed", "biases")
# A wrong choice in one of these can make up for a wrong choice in another.
_TOGETHER = (
    ("activation", "pixels"),
    ("layout", "pooling", "normalised"),
    ("normalised", "pixels"),
)


def understood(name: str, found: Found, overruled: Choices) -> Model:
    if found.history:  # Digit Lab wrote it, so it keeps to the convention
        usual = {"pixels": "0..1", "transposed": "no", "first digit": "0", "biases": "first"}
        found = replace(found, stated={**usual, **found.convention})
    with np.errstate(all="ignore"):
        candidates = Candidates(found, overruled)
        model = with_history(name, candidates.network(candidates.usual), found.history)
        network = checked(model.network)
        if found.sizes and found.sizes != network.sizes:
            raise UserError(f'its "sizes" do not match its weights, which make {network.shape}')
        if network.for_digits:
            trials = _Trials(candidates, network, bool(found.convention))
            choices, accuracy = trials.best()
            network = checked(candidates.network(choices))
            verdict = _verdict(_words(candidates, choices), accuracy, trials.digits)
        else:
            choices, verdict = candidates.usual, f"has the classes {some_of(network.classes)}."
            if words := _words(candidates, choices):
                verdict += f" With no digits to try it on, it is taken to have {words}."
    guesses = Guesses(candidates.answers(choices), overruled, verdict)
    return replace(model, network=network, guesses=guesses)


def _words(candidates: Candidates, choices: Choices) -> str:
    answers = candidates.answers(choices)
    words = [
        QUESTIONS[name].answers.get(answer, f"some {name}")
        for name, answer in answers.items()
        if (name, answer) != ("transposed", "no")
    ]
    for name, value in choices.items():
        if name.startswith(ONE_LAYER) and value:
            words += [f"{QUESTIONS['activation'].answers[value]} in layer {name.split()[-1]}"]
    words += ["outputs from 1 to 9 and then 0"] * (choices["first digit"] == "1" and bool(answers))
    return ", ".join(words)


def _verdict(words: str, accuracy: float, digits: int) -> str:
    verdict = (
        f"reads {accuracy:.1%} of {digits:,} validation digits{f' with {words}' * bool(words)}."
    )
    if accuracy < NEAR_CHANCE:
        verdict += (
            " That is near chance, and no other choice lifts it: "
            "it may be untrained, or trained on other data."
        )
    elif accuracy > 0.97:
        verdict += " It may have learnt those, so expect less on test digits."
    return verdict


class _Trials:
    def __init__(self, candidates: Candidates, usual: Network, has_convention: bool) -> None:
        self._candidates, self._has_convention, self._work = candidates, has_convention, usual.work
        self.digits = int(np.clip(FINAL_WORK / usual.work // 100 * 100, 200, MOST_DIGITS))
        self._examples = mnist().validation[: self.digits]
        self._sums: dict[tuple[str, ...], Floats] = {}  # of the outputs, as far as they are known

    def best(self) -> tuple[Choices, float]:
        usual, options = self._candidates.usual, self._candidates.options
        choices, settled = self._above_chance(), list[Choices]()
        while choices and choices not in settled:
            settled.append(choices)
            for names in (*_TOGETHER, *((name,) for name in options if name != "output")):
                choices = self._winner(self._varied(choices, names))
        if not choices or self._accuracy(choices, self.digits) < NEAR_CHANCE:
            return usual, self._accuracy(usual, self.digits)
        accuracy = self._accuracy(choices, self.digits)
        if len(options.get("output", ())) > 1:
            choices = {**choices, "output": self._output(choices)}
        return choices, accuracy

    def _above_chance(self) -> Choices | None:
        few, spent, good = HEATS[0][0], 0.0, []
        for base in self._varied(self._candidates.usual, ("pixels", "activation")):
            some = self._varied(base, (*_STRUCTURE, "first digit"))
            good += [choices for choices in some if self._accuracy(choices, few) > 0.3]
            spent += len(some) * few * self._work / 2
            if spent > SEARCH_WORK or any(self._accuracy(choices, few) > 0.75 for choices in good):
                break
        return self._winner(good) if good else None

    def _varied(self, choices: Choices, names: Iterable[str]) -> list[Choices]:
        options = {n: self._candidates.options[n] for n in names if n in choices}
        return [
            {**choices, **dict(zip(options, values, strict=True))}
            for values in product(*options.values())
        ]

    def _winner(self, rivals: list[Choices]) -> Choices:
        for digits, places in (*HEATS, (self.digits, 1)):
            if len(rivals) > 1:
                rivals = sorted(rivals, key=lambda choices: self._badness(choices, digits))[:places]
                least = self._accuracy(rivals[0], digits) - 0.8 / digits**0.5
                rivals = [choices for choices in rivals if self._accuracy(choices, digits) >= least]
        return rivals[0]

    def _badness(self, choices: Choices, digits: int) -> float:
        """Mistakes count most. The cost tells apart scalings that give much the same answers."""
        shares = activate("softmax", self._z(choices, digits))
        cost = -np.log(shares[self._examples.labels[:digits], range(digits)] + 1e-30).mean()
        unusual = [name for name, value in choices.items() if value != self._candidates.usual[name]]
        doubt = np.prod([DOUBT_OF_RARITY if n.startswith(ONE_LAYER) else DOUBT for n in unusual])
        doubt *= DOUBT_AGAINST_CONVENTION if unusual and self._has_convention else 1
        doubt *= DOUBT_OF_RARITY if choices.get("activation") == "leaky-relu" else 1
        mistakes = 1 - self._accuracy(choices, digits) + LUCK * len(unusual) / self.digits
        return float(doubt * (mistakes + np.fmin(cost, 2) / 200))

    def _accuracy(self, choices: Choices, digits: int) -> float:
        return float((self._z(choices, digits).argmax(0) == self._examples.labels[:digits]).mean())

    def _output(self, choices: Choices) -> str:
        """Softmax suits any network's sums. Separate sigmoids only suit one that learnt with them."""
        z, wanted = self._z(choices, self.digits), one_hot(self._examples.labels, 10)
        sigmoid, softmax = (
            ((activate(f, z) - wanted) ** 2).sum(0).mean() for f in ("sigmoid", "softmax")
        )
        return (
            "sigmoid"
            if sigmoid < 2 * softmax + (0.2 if self._has_convention else 0.03)
            else "softmax"
        )

    def _z(self, choices: Choices, digits: int) -> Floats:
        """The outputs' weighted sums, with a column for each digit."""
        key = (*{**choices, "first digit": "0"}.values(),)
        known = self._sums.get(key, np.empty((10, 0), np.float32))
        if known.shape[1] < digits:
            network = self._candidates.network({**choices, "first digit": "0"})
            network = network.with_output("identity")
            more = score(network, self._examples[known.shape[1] : digits]).outputs.T
            known = self._sums[key] = np.hstack([known, more])
        return np.roll(known[:, :digits], int(choices["first digit"]), axis=0)
