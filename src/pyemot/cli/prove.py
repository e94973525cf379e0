"""`emot prove`."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pyemot.cli import options, parallel
from pyemot.cli.proofs import describe
from pyemot.errors import InputError

if TYPE_CHECKING:
    from pyemot.lean.solve.result import ProofResult

SECONDS = 60.0
SECONDS_WITH_A_CHOSEN_MODEL = 300.0
_HOLES_A_BUDGET = 4
_ENGINE_OPTIONS = ("model", "base_url", "memory", "project", "planner_model", "verifier_model")
_MAY_CHANGE_ON_RESUMING = ("run", "json", "jobs", "scheduler", "base_url")


def register(subparsers: options.Subparsers) -> None:
    prove = subparsers.add_parser("prove", help="write Lean code and prove it meets its spec")
    prove.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH[:LINE]", help="a file, a Lake project or task folders"
    )
    prove.add_argument("--only", action="append", metavar="NAME", help="work on this declaration alone; repeatable")
    add_proving_options(prove)
    prove.add_argument("--hide-tests", action="store_true", help="work from the spec alone, and run no tests")
    prove.add_argument("--faster", action="store_true", help="have the model improve on code read off the spec")
    prove.add_argument("--in-place", action="store_true", help="write what is verified into the task's own file")
    add_output_options(prove)
    options.add_memory_option(prove)
    parallel.add_options(prove, "tasks at once; default: 1")
    prove.set_defaults(run=run_prove)


def add_proving_options(parser: argparse.ArgumentParser) -> None:
    """The flags that `prove` shares with the Lean benchmarks."""
    add_task_options(parser)
    parser.add_argument("--no-model", action="store_true", help="use memory and symbolic search alone")
    options.add_model_options(parser)
    for role in ("planner", "verifier"):
        variable = f"EMOT_{role.upper()}_MODEL"
        summary = f"the {role}'s model; default: --model [{variable}]"
        parser.add_argument(f"--{role}-model", metavar="MODEL", default=os.environ.get(variable), help=summary)
    parser.add_argument(
        "--docs", type=Path, action="append", default=[], metavar="PATH", help="notes for the agents, split on <EOC>"
    )


def add_task_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--proof-only", action="store_true", help="keep the task's code, and write only the proof")
    parser.add_argument(
        "--budget",
        type=options.seconds,
        metavar="SECONDS",
        help="for each file; default: 60 for every 4 holes, or 300 with --model",
    )
    parser.add_argument("--project", type=Path, metavar="DIR", help="the Lake project, or none [EMOT_PROJECT]")


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="where to write each finished Lean file")
    options.add_json_option(parser)


def seconds_for(args: argparse.Namespace) -> float:
    chosen = args.model or args.base_url or os.environ.get("EMOT_MODEL") or os.environ.get("EMOT_BASE_URL")
    return float(args.budget or (SECONDS_WITH_A_CHOSEN_MODEL if chosen and not args.no_model else SECONDS))


def run_prove(args: argparse.Namespace) -> int:
    from pyemot.batch.pool import open_pool
    from pyemot.batch.proving import Plan, prove_all
    from pyemot.lean.tasks.choosing import find_chosen

    if args.faster and args.no_model:
        raise InputError("--faster needs a model, so it cannot go with --no-model.")
    choices = find_chosen(args.paths, args.only or ())
    if not (paths := list(choices)):
        print("There is nothing left to prove.", file=sys.stderr)
        return 0
    plan = Plan(
        output_names(paths, args.out),
        {"use_model": not args.no_model, "hide_tests": args.hide_tests, "faster": args.faster},
        seconds_for(args),
        identity=None if len(paths) == 1 and (paths == args.paths or choices[paths[0]]) else _identity(args),
        proof_only=args.proof_only,
        out=args.out,
        in_place=args.in_place,
        project=args.project,
        choices=choices,
        holes_a_budget=None if args.budget else _HOLES_A_BUDGET,
    )
    engine = {name: getattr(args, name) for name in _ENGINE_OPTIONS} | {"documents": args.docs}
    statuses: list[str] = []

    def report(result: "ProofResult") -> None:
        show(result, as_json=args.json)
        statuses.extend(goal["status"] for goal in result.goals)

    with open_pool(engine, args.jobs, args.scheduler) as (pool, memory):
        verified = prove_all(plan, pool, memory, report)
    if len(paths) > 1:
        tally = ", ".join(f"{count} {status}" for status, count in Counter(statuses).most_common())
        print(f"{verified} of {len(paths)} verified." + (f" Goals: {tally}." if tally else ""), file=sys.stderr)
    return 0 if verified == len(paths) else 1


def _identity(args: argparse.Namespace) -> object:
    """What makes two commands the same. Where the work runs, and how it is printed, do not."""
    from importlib.metadata import version

    flags = {name: value for name, value in vars(args).items() if name not in _MAY_CHANGE_ON_RESUMING}
    if not args.only:
        del flags["only"]  # as in the resume files from before this flag
    return [Path.cwd(), version("pyemot"), os.environ.get("EMOT_MODEL"), flags]


def output_names(paths: Sequence[Path], out: Path | None) -> dict[Path, str]:
    """A file name for each task, its own even where two have one id. No task's file may be written over."""
    from pyemot.lean.tasks.formats import task_id

    if out and out.exists() and not out.is_dir():
        raise InputError(f"--out needs a folder, and {out} is a file.")
    sources = {file.resolve() for path in paths for file in (path, path / "task.lean", path / "tests.lean")}
    names: dict[Path, str] = {}
    counts: dict[str, int] = {}
    for path in paths:
        name = task_id(path)
        count = counts[name.lower()] = counts.get(name.lower(), 0) + 1
        names[path] = name if count == 1 else f"{name}~{count}"
        if out and (out / f"{names[path]}.lean").resolve() in sources:
            raise InputError(f"--out {out} would write over {path}. Choose another folder, or use --in-place.")
    return names


def show(result: "ProofResult", *, as_json: bool) -> None:
    if as_json:
        options.print_json(result.record())
        return
    options.print_text(describe(result))
