"""Reading files with a network, and counting how often it is right."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from nnapp.errors import UserError
from nnapp.experiments.mismatch import explanation
from nnapp.handwriting.reading import Reading, Writing, read, read_pixels
from nnapp.network.network import Network
from nnapp.progress import Report, silent
from nnapp.storage.datasets.loading import Sample, load_data
from nnapp.storage.datasets.pixel_sets import PixelSet
from nnapp.storage.files import FileError
from nnapp.storage.kinds import kind_of
from nnapp.storage.resources import mnist_part
from nnapp.training.scoring import finish, scoring

if TYPE_CHECKING:
    from PIL import Image


@dataclass(frozen=True)
class Tally:
    count: int
    correct: int
    remark: str = field(default="", compare=False)  # on a score near chance

    @property
    def accuracy(self) -> float:
        return self.correct / self.count

    def __str__(self) -> str:
        return f"{self.correct:,} of {self.count:,} right ({self.accuracy:.2%})"


def writing_of(sample: Sample) -> Writing:
    if not isinstance(sample.content, Path):
        return Writing.of_strokes(sample.content.strokes)
    from nnapp.storage.pictures import open_picture

    return writing_in_picture(open_picture(sample.content), sample.content)


def writing_in_picture(picture: "Image.Image", source: Path) -> Writing:
    # Pillow and SciPy are slow to import, and drawings need neither.
    from nnapp.handwriting.picture.finding import writing_in

    try:
        return writing_in(picture)
    except UserError as error:
        raise FileError(source, str(error)) from error


def predict(network: Network, path: Path) -> Iterator[tuple[str, Reading]]:
    """The source and reading of each picture, drawing or row in a file."""
    content = [Sample(str(path), path)] if kind_of(path) == "picture" else load_data(path)
    if isinstance(content, PixelSet):
        digits = content.digits + content.test if content.test else content.digits
        for row in range(len(digits)):
            yield f"{path}:{row + 1}", read_pixels(network, digits.image(row))
    else:
        for sample in content:
            yield sample.source, read(network, writing_of(sample))


def evaluate(network: Network, path: Path | None = None, report: Report = silent) -> Tally:
    """Score a data set's test part, or all of it if it has none. The default is MNIST's."""
    if path is None:
        return tally(network, PixelSet(mnist_part("test")))
    content = load_data(path, report)
    check_labelled(content, path)
    return tally(network, content, report)


def tally(network: Network, content: PixelSet | Sequence[Sample], report: Report = silent) -> Tally:
    if isinstance(content, PixelSet):
        digits = content.test or content.digits
        result = finish(scoring(network, digits, "quadratic", 1.0), report)
        return Tally(len(digits), result.correct, explanation(network, digits, result.accuracy))
    labelled, correct = [sample for sample in content if sample.labelled], 0
    labelled = [sample for sample in labelled if sample.is_test] or labelled
    for number, sample in enumerate(labelled):
        report(number / len(labelled))
        correct += read(network, writing_of(sample)).text == sample.label
    return Tally(len(labelled), correct)


def is_labelled(content: PixelSet | Sequence[Sample]) -> bool:
    return content.labelled if isinstance(content, PixelSet) else any(s.labelled for s in content)


def check_labelled(content: PixelSet | Sequence[Sample], path: Path) -> None:
    if not is_labelled(content):
        raise FileError(path, "has no labels, so it can only be read, with predict")
