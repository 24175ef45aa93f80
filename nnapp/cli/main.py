"""The command line's arguments. Nothing heavy is imported until they have been understood."""

import argparse
import os
import re
import sys
from collections.abc import Collection, Sequence
from functools import partial
from glob import glob
from pathlib import Path
from typing import Any, NoReturn

from nnapp import __version__
from nnapp.cli.signals import StoppedError, handle_stop_signals, stop
from nnapp.cli.streams import ReaderGoneError, prepare_streams, tell
from nnapp.errors import UserError
from nnapp.storage.networks.foreign.choices import QUESTIONS
from nnapp.training.presets import PRESETS
from nnapp.training.settings import SPECS, SettingError, flag, parse_setting

_COMMANDS = ("predict", "train", "evaluate", "convert")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if unknown := re.match(r"argument COMMAND: invalid choice: (.*) \(choose", message):
            message = f"{unknown[1]} is not a command ({', '.join(_COMMANDS)}), or one file to open"
        self.exit(2, f"nnapp: {message}\n")


def main(argv: Sequence[str] | None = None) -> int:
    prepare_streams()
    words = [*(sys.argv[1:] if argv is None else argv)]
    is_file = len(words) == 1 and words[0] not in _COMMANDS and os.path.exists(words[0])
    arguments = _parser().parse_args([] if is_file else words)
    # See network/kernels/cores.py. These count only before NumPy loads, and nothing else can limit
    # Apple's Accelerate.
    for name in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(name, "1")
    try:
        if arguments.command is None:
            from nnapp.ui.shell.launch import launch

            return launch(handle_stop_signals, Path(words[0]).absolute() if is_file else None)
        handle_stop_signals(stop)
        from nnapp.cli import commands

        status: int = getattr(commands, arguments.command)(arguments)
        return status
    except SettingError as error:
        return fail(f"{flag(error.name)} {error.problem}", 2)
    except UserError as error:
        return fail(str(error))
    except MemoryError:
        return fail("there is not enough memory for this")
    except StoppedError as error:
        return fail("stopped", error.status)
    except ReaderGoneError:
        return 1


def fail(message: str, status: int = 1) -> int:
    tell(f"nnapp: {message}")
    return status


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="nnapp",
        description="Digit Lab: see how a neural network learns. With no command, opens the window. "
        "With just a file's name, opens that file in it.",
    )
    parser.add_argument("--version", action="version", version=f"Digit Lab {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, about: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=about, description=about)

    predict = command("predict", "Read pictures, drawings files or rows of pixels.")
    predict.add_argument("files", nargs="+", type=_matches, metavar="FILE")
    train = command("train", "Train a new network, or an existing one further.")
    evaluate = command("evaluate", "Score a network, by default on MNIST's test digits.")
    convert = command(
        "convert", "Rewrite a network as .npz, .json, .mat, .onnx or a NumPy script, .py."
    )
    convert.add_argument("source", metavar="IN", help="a network file or a built-in name")
    convert.add_argument("out", type=Path, metavar="OUT", help="its extension names the format")

    for reader in (predict, evaluate):
        about = "a file, a folder of weights, or handwriting (the default), convolution or classic"
        reader.add_argument("--model", default="handwriting", metavar="M", help=about)
    about = "the recipe that the settings below override: by default classic, or M's own"
    train.add_argument("--preset", type=str.lower, choices=PRESETS, help=about)
    train.add_argument("--model", metavar="M", help="a network to train further")
    for scorer in (train, evaluate):
        scorer.add_argument("--data", type=Path, metavar="PATH", help="a data set, if not MNIST")
    train.add_argument("--out", type=Path, metavar="FILE", help="where to save the network")
    train.add_argument("--stop-after", type=_epoch_count, metavar="N",
                       help="stop after N epochs, keeping the schedule of the full run")  # fmt: skip
    for printer in (predict, train, evaluate):
        printer.add_argument("--json", action="store_true", help="print JSON lines")
        about = "leave a set of digits as it is, and do not bring it to MNIST's conventions"
        printer.add_argument("--as-stored", action="store_true", help=about)
    _add_settings(train)
    for opener in (predict, evaluate, convert, train):
        _add_questions(opener, taken=SPECS if opener is train else ())
    return parser


def _add_settings(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    for name, spec in SPECS.items():
        group.add_argument(
            flag(name),
            type=partial(_setting, name),
            nargs="*" if spec.kind is tuple else None,
            metavar="|".join(spec.choices) or ("X" if spec.kind is float else "N"),
            help=spec.help.replace("%", "%%"),
        )


def _add_questions(parser: argparse.ArgumentParser, taken: Collection[str]) -> None:
    group = parser.add_argument_group("what a network's file does not state (found by trial)")
    for name, question in QUESTIONS.items():
        if name not in taken:
            group.add_argument(
                flag(name), type=str.lower, choices=question.answers, help=question.help
            )


def _matches(pattern: str) -> list[Path]:
    """Windows' shells leave *.png as it is. Square brackets there are just part of a name."""
    found = [] if os.path.lexists(pattern) else glob(pattern.replace("[", "[[]"))
    return [*map(Path, sorted(found) or [pattern])]


def _epoch_count(text: str) -> Any:
    return 0 if text == "0" else _setting("epochs", text)


def _setting(name: str, text: str) -> Any:
    try:
        return parse_setting(name, text)
    except SettingError as error:
        raise argparse.ArgumentTypeError(f"{error.problem}, not {text!r}") from error
