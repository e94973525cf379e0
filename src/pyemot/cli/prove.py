"""`emot prove`."""

import argparse
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from pyemot import options
from pyemot.cli.proofs import describe
from pyemot.errors import InputError

if TYPE_CHECKING:
    from pyemot.config import Config
    from pyemot.lean.solve.result import ProofResult

_HOLES_A_BUDGET = 4
_SAME_COMMAND = (
    *("paths", "only?", "proof_only", "budget", "project", "no_model", "model", "planner_model", "verifier_model"),
    *("docs", "hide_tests", "faster", "in_place", "out", "memory", "allow?", "repair?", "no_memory?"),
)
"""Resume files are named after these flags, in this order. One with a `?` counts only where it is given."""
_NAMING = "0.1.0"
"""It is part of a resume file's name, and stays as it is from release to release."""


def register(subparsers: options.Subparsers) -> None:
    prove = subparsers.add_parser("prove", help="write Lean code and prove it meets its spec")
    prove.add_argument(
        "paths", nargs="+", type=Path, metavar="PATH[:LINE]", help="a file, a Lake project or task folders"
    )
    prove.add_argument("--only", action="append", metavar="NAME", help="work on this declaration alone; repeatable")
    options.add_proving_options(prove)
    prove.add_argument("--hide-tests", action="store_true", help="work from the spec alone, and run no tests")
    prove.add_argument("--faster", action="store_true", help="have the model improve on code read off the spec")
    prove.add_argument("--repair", action="store_true", help="also work on theorems whose proofs fail")
    prove.add_argument("--no-memory", action="store_true", help="neither recall nor learn")
    prove.add_argument("--in-place", action="store_true", help="write what is verified into the task's own file")
    add_allow_option(prove)
    add_output_options(prove)
    options.add_memory_option(prove)
    options.add_jobs_options(prove, "tasks at once; default: 1")
    prove.set_defaults(run=run_prove)


def add_allow_option(parser: argparse.ArgumentParser) -> None:
    summary = "trust this axiom too; `native` stands for what bv_decide and native_decide add; repeatable"
    parser.add_argument("--allow", action="append", metavar="AXIOM", help=summary)


def add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="where to write each finished Lean file")
    options.add_json_option(parser)


def run_prove(args: argparse.Namespace) -> int:
    from pyemot.batch.proving import ProvePlan, prove_all
    from pyemot.engine import Engine
    from pyemot.jobs.pool import open_pool
    from pyemot.lean.tasks.choosing import find_chosen
    from pyemot.lean.tasks.formats import checked_axioms

    if args.faster and args.no_model:
        raise InputError("--faster needs a model, so it cannot go with --no-model.")
    choices = find_chosen(args.paths, args.only or (), repair=args.repair)
    config = replace(options.config_of(args), memory=None) if args.no_memory else options.config_of(args)
    if not (paths := list(choices)):
        if _show_leftovers(args, paths, config):
            return 1
        print("There is nothing left to prove.", file=sys.stderr)
        return 0
    plan = ProvePlan(
        output_names(paths, args.out),
        {"use_model": not args.no_model, "hide_tests": args.hide_tests, "faster": args.faster},
        options.proof_seconds(args, config),
        identity=None if len(paths) == 1 and (paths == args.paths or choices[paths[0]]) else _identity(args, config),
        proof_only=args.proof_only,
        repair=args.repair,
        allowed=checked_axioms(args.allow or ()),
        out=args.out,
        in_place=args.in_place,
        choices=choices,
        holes_a_budget=None if args.budget else _HOLES_A_BUDGET,
    )
    results: list[ProofResult] = []

    def report(result: "ProofResult") -> None:
        show(result, as_json=args.json)
        results.append(result)

    with Engine.from_config(config) as engine, open_pool(engine, args.jobs, args.scheduler) as pool:
        verified = prove_all(plan, engine, pool, report)
    if not args.only and not args.repair:
        results += _show_leftovers(args, paths, config)
    if len(results) != 1:
        print(_summary(results, verified) if results else "There is nothing left to prove.", file=sys.stderr)
    return 0 if verified == len(results) else 1


def _summary(results: Sequence["ProofResult"], finished: int) -> str:
    statuses = Counter(goal["status"] for result in results for goal in result.goals)
    goals, verified = statuses.total(), statuses.pop("verified", 0)
    others = "".join(f", {count} {status}" for status, count in statuses.most_common())
    return f"Goals: {verified} of {goals} verified{others}. Files: {finished} of {len(results)} finished."


def _show_leftovers(args: argparse.Namespace, tasks: Sequence[Path], config: "Config") -> list["ProofResult"]:
    """Show a project's files that have no hole, and yet are not finished."""
    from pyemot.lean.solve.leftovers import leftovers

    results = list(leftovers(args.paths, tasks, config.project))
    for result in results:
        show(result, as_json=args.json)
    return results


def _identity(args: argparse.Namespace, config: "Config") -> object:
    from pyemot.config import resolve

    given = vars(args) | {"planner_model": config.planner_model, "verifier_model": config.verifier_model}
    flags = {name: given[name] for flag in _SAME_COMMAND if given[name := flag.rstrip("?")] or name == flag}
    return [Path.cwd(), _NAMING, resolve().model, flags]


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
