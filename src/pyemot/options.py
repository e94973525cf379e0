"""The flags and the output that the commands of every front share."""

import argparse
import json
import math
import re
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    from pyemot.config import Config
    from pyemot.engine import Engine

Subparsers: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
PROOF_SECONDS = 60.0
_WITH_A_CHOSEN_MODEL = 300.0
_CONFIGURING = ("model", "base_url", "memory", "project", "planner_model", "verifier_model", "reasoning_effort")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def add_model_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model", help="a GGUF file, a GGUF on Hugging Face, or an endpoint's model such as gpt-6-luna [EMOT_MODEL]"
    )
    parser.add_argument("--base-url", metavar="URL", help="an OpenAI-compatible endpoint [EMOT_BASE_URL]")
    parser.add_argument(
        "--reasoning-effort",
        metavar="LEVEL",
        help="how hard an endpoint's model thinks, such as none, low, medium or high [EMOT_REASONING_EFFORT]",
    )


def add_memory_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--memory", metavar="FILE", help="the memory's SQLite file [EMOT_MEMORY]")


def add_project_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--project", type=Path, metavar="DIR", help="the Lake project, or none [EMOT_PROJECT]")


def add_engine_options(parser: argparse.ArgumentParser) -> None:
    add_model_options(parser)
    add_memory_option(parser)
    add_project_option(parser)


def add_jobs_options(parser: "argparse._ActionsContainer", jobs_help: str) -> None:
    parser.add_argument("--jobs", type=positive_int, metavar="N", help=f"{jobs_help}, or all of a cluster")
    add_scheduler_option(parser)


def add_scheduler_option(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster; needs pyemot[cluster]")


def add_proving_options(parser: argparse.ArgumentParser) -> None:
    """The flags that `prove` shares with the Lean benchmarks."""
    add_task_options(parser, "for each file; default: 60 for every 4 holes, or 300 with --model")
    parser.add_argument("--no-model", action="store_true", help="use memory and symbolic search alone")
    add_model_options(parser)
    for role in ("planner", "verifier"):
        summary = f"the {role}'s model; default: --model [EMOT_{role.upper()}_MODEL]"
        parser.add_argument(f"--{role}-model", metavar="MODEL", help=summary)
    parser.add_argument(
        "--docs",
        type=Path,
        action="append",
        default=[],
        metavar="PATH",
        help="notes for the agents; <EOC> ends a passage",
    )


def add_task_options(parser: argparse.ArgumentParser, budget_help: str) -> None:
    parser.add_argument("--proof-only", action="store_true", help="keep the task's code, and write only the proof")
    parser.add_argument("--budget", type=seconds, metavar="SECONDS", help=budget_help)
    add_project_option(parser)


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


def config_of(args: argparse.Namespace, **others: Any) -> "Config":
    """From whichever of the shared flags the command has."""
    from pyemot.config import resolve

    flags: dict[str, Any] = {name: getattr(args, name, None) for name in _CONFIGURING}
    return resolve(**flags | others, documents=getattr(args, "docs", ()))


def open_engine(args: argparse.Namespace, **others: Any) -> "Engine":
    """A command that takes `--project` fails at once if that is no Lake project."""
    from pyemot.engine import Engine

    config = config_of(args, **others)
    return Engine.from_config(config.portable() if "project" in args else config)


def proof_seconds(args: argparse.Namespace, config: "Config") -> float:
    is_chosen = (config.model or config.base_url) and not args.no_model
    return float(args.budget or (_WITH_A_CHOSEN_MODEL if is_chosen else PROOF_SECONDS))


def print_json(record: Mapping[str, object]) -> None:
    print(json.dumps(record), flush=True)


def print_text(text: str) -> None:
    """Print text that a user or a model wrote, without the codes that would drive the terminal."""
    print(_CONTROL.sub("", text), flush=True)
