"""The flags and the output that commands share."""

import argparse
import json
import math
import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from pyemot.engine import Engine

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", help="a GGUF file, a GGUF on Hugging Face, or an endpoint's model such as gpt-4o [EMOT_MODEL]"
    )
    parser.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible endpoint [EMOT_BASE_URL]")


def add_memory_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--memory", metavar="FILE", help="the memory's SQLite file [EMOT_MEMORY]")


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object a line and nothing else")


def positive_int(text: str) -> int:
    if not text.isdecimal() or int(text) == 0:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive whole number")
    return int(text)


def count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number")
    return int(text)


def seconds(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise argparse.ArgumentTypeError(f"{text!r} is not a positive number of seconds")
    return float(text)


def open_engine(args: argparse.Namespace, **settings: Any) -> "Engine":
    """An engine for whichever of the shared flags the command has."""
    from pyemot.engine import Engine

    shared: dict[str, Any] = {name: getattr(args, name, None) for name in ("model", "base_url", "memory")}
    return Engine(**shared | settings)


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record), flush=True)


def print_text(text: str) -> None:
    """Print text that a user or a model wrote, without the codes that would drive the terminal."""
    print(_CONTROL.sub("", text), flush=True)
