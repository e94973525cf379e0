"""`emot check`."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

from pyemot import options
from pyemot.cli.prove import add_allow_option, add_output_options, output_names, show
from pyemot.errors import InputError


def register(subparsers: options.Subparsers) -> None:
    check = subparsers.add_parser("check", help="audit finished Lean files, or judge a solution to a task")
    check.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH", help="a .lean file or a Lake project; with --solution, one task"
    )
    check.add_argument("--solution", type=Path, metavar="F.json", help='{"code": ..., "proof": ...}')
    options.add_task_options(check, "for each file; default: 600 for an audit, and 60 with --solution")
    add_allow_option(check)
    add_output_options(check)
    check.set_defaults(run=run_check)


def run_check(args: argparse.Namespace) -> int:
    return _judge(args) if args.solution else _audit(args)


def _audit(args: argparse.Namespace) -> int:
    from pyemot.lean.solve import audit

    if args.out or args.proof_only:
        raise InputError("--out and --proof-only go with --solution. An audit writes nothing.")
    results = []
    for result in audit.audit_each(args.paths, args.project, args.budget or audit.SECONDS, args.allow or ()):
        results.append(result)
        if args.json:
            options.print_json(result.record())
        else:
            for line in (*result.offences(), *(f"{result.id}: {note}" for note in result.notes)):
                options.print_text(line)
    goals = [goal.status == "verified" for result in results for goal in result.goals]
    passed = sum(result.verified for result in results)
    print(f"Verified: {passed} of {len(results)} files, {sum(goals)} of {len(goals)} declarations.", file=sys.stderr)
    return 0 if passed == len(results) else 1


def _judge(args: argparse.Namespace) -> int:
    from pyemot.lean.tasks.formats import checked_axioms, find_tasks, load_task, read

    task, *others = args.paths
    if others:
        raise InputError("--solution goes with one task.")
    paths = find_tasks([task])
    if paths != [task]:
        raise InputError(f"{task} is a folder of tasks. Name the one to check.")
    name = output_names(paths, args.out)[task]
    try:
        solution = json.loads(read(args.solution))
    except (json.JSONDecodeError, RecursionError) as error:
        raise InputError(f"{args.solution} is not JSON: {error}.") from None
    with options.open_engine(args) as engine:
        loaded = replace(load_task(task, proof_only=args.proof_only), allowed=checked_axioms(args.allow or ()))
        result = engine.check(loaded, solution, budget=args.budget or options.PROOF_SECONDS)
    try:
        result = result.save(args.out, name) if args.out else result
    except InputError as error:
        result = result.refused(str(error))
    show(result, as_json=args.json)
    return 0 if result.verified and not result.unwritten else 1
