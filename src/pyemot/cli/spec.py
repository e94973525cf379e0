"""`emot spec`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pyemot import options
from pyemot.errors import InputError

if TYPE_CHECKING:
    from pyemot.lean.spec.result import SpecResult

SECONDS = 300.0


def register(subparsers: options.Subparsers) -> None:
    spec = subparsers.add_parser("spec", help="write a Lean spec from a description and examples, or test your own")
    spec.add_argument("task", type=Path, metavar="TASK", help="a .lean file with a signature and #guard examples")
    spec.add_argument("--out", type=Path, metavar="FILE", help="a new file for the task with its spec")
    spec.add_argument("--no-model", action="store_true", help="only test the spec that the file has")
    spec.add_argument("--budget", type=options.seconds, default=SECONDS, metavar="SECONDS", help="default: 300")
    options.add_project_option(spec)
    options.add_model_options(spec)
    options.add_json_option(spec)
    spec.set_defaults(run=run_spec)


def run_spec(args: argparse.Namespace) -> int:
    if args.out and args.out.exists():
        raise InputError(f"{args.out} exists already. Name a new file.")
    if args.out:
        args.out.parent.mkdir(parents=True, exist_ok=True)
    with options.open_engine(args) as engine:
        result = engine.spec(args.task, use_model=not args.no_model, budget=args.budget)
    if args.out and result.text:
        args.out.write_text(result.text, encoding="utf-8")
        result = replace(result, file=str(args.out))
    if args.json:
        options.print_json(result.record())
    else:
        options.print_text("\n".join(_lines(result)))
    return 0 if result.status == "needs_review" else 1


def _lines(result: "SpecResult") -> list[str]:
    counts = (
        f"Examples accepted: {result.examples}. Changed outputs rejected: {result.mutants_rejected} of "
        f"{result.mutants}. Small inputs met: {result.inputs_met}."
    )
    details = [*[counts] * bool(result.text), *result.remarks, *result.notes]
    details += [f"Then run `emot prove {result.file}`."] * bool(result.file)
    return [*[f"{result.spec}\n"] * bool(result.spec), f"{result.id}: {result.status}", *(f"    {x}" for x in details)]
