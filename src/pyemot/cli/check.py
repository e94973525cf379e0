"""`emot check`."""

import argparse
import json
from pathlib import Path

from pyemot.cli import options
from pyemot.cli.prove import SECONDS, add_output_options, add_task_options, output_names, show
from pyemot.errors import InputError


def register(subparsers: options.Subparsers) -> None:
    check = subparsers.add_parser("check", help="give the verdict on a solution to a Lean task")
    check.add_argument("task", type=Path, metavar="TASK", help="a task folder or a .lean file")
    check.add_argument("--solution", type=Path, required=True, metavar="F.json", help='{"code": ..., "proof": ...}')
    add_task_options(check)
    add_output_options(check)
    check.set_defaults(run=run_check)


def run_check(args: argparse.Namespace) -> int:
    from pyemot.lean.tasks.formats import find_tasks, read

    paths = find_tasks([args.task])
    if paths != [args.task]:
        raise InputError(f"{args.task} is a folder of tasks. Name the one to check.")
    name = output_names(paths, args.out)[args.task]
    try:
        solution = json.loads(read(args.solution))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{args.solution} is not JSON: {error}.") from None
    with options.open_engine(args, project=args.project) as engine:
        result = engine.check(args.task, solution, proof_only=args.proof_only, budget=args.budget or SECONDS)
    show(result.save(args.out, name) if args.out else result, as_json=args.json)
    return 0 if result.verified else 1
