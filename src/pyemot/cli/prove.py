"""`emot prove` and `emot check`."""

import argparse
import json
import os
import sys
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pyemot.cli import options
from pyemot.errors import InputError

if TYPE_CHECKING:
    from pyemot.engine import Engine
    from pyemot.lean.result import ProofResult
    from pyemot.trace import Step

SECONDS = 60.0
SECONDS_WITH_A_CHOSEN_MODEL = 300.0
_QUIET_STEPS = ("task", "result", "remember")


def register(subparsers: options.Subparsers) -> None:
    prove = subparsers.add_parser("prove", help="write Lean code and prove it meets its spec")
    prove.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="a task folder, a folder of them, or a file")
    add_proving_options(prove)
    prove.add_argument("--hide-tests", action="store_true", help="work from the spec alone, and run no tests")
    prove.add_argument("--faster", action="store_true", help="have the model improve on code read off the spec")
    prove.add_argument("--in-place", action="store_true", help="fill the holes of the task's own file")
    _add_output_options(prove)
    options.add_memory_option(prove)
    prove.set_defaults(run=run_prove)

    check = subparsers.add_parser("check", help="give the verdict on a solution to a Lean task")
    check.add_argument("task", type=Path, metavar="TASK", help="a task folder or a .lean file")
    check.add_argument("--solution", type=Path, required=True, metavar="F.json", help='{"code": ..., "proof": ...}')
    _add_task_options(check)
    _add_output_options(check)
    check.set_defaults(run=run_check)


def add_proving_options(parser: argparse.ArgumentParser) -> None:
    """The flags that `prove` shares with the Lean benchmarks."""
    _add_task_options(parser)
    parser.add_argument("--no-model", action="store_true", help="use memory and symbolic search alone")
    options.add_model_options(parser)
    for role in ("planner", "verifier"):
        variable = f"EMOT_{role.upper()}_MODEL"
        summary = f"the {role}'s model; default: --model [{variable}]"
        parser.add_argument(f"--{role}-model", metavar="MODEL", default=os.environ.get(variable), help=summary)
    parser.add_argument(
        "--docs", type=Path, action="append", default=[], metavar="PATH", help="notes for the agents, split on <EOC>"
    )


def _add_task_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--proof-only", action="store_true", help="keep the task's code, and write only the proof")
    parser.add_argument(
        "--budget", type=options.seconds, metavar="SECONDS", help="for each task; default: 60, or 300 with --model"
    )
    parser.add_argument("--project", type=Path, metavar="DIR", help="the Lake project whose Lean and libraries to use")


def _add_output_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, metavar="DIR", help="where to write each finished Lean file")
    options.add_json_option(parser)


def seconds_for(args: argparse.Namespace) -> float:
    chosen = args.model or args.base_url or os.environ.get("EMOT_MODEL") or os.environ.get("EMOT_BASE_URL")
    return float(args.budget or (SECONDS_WITH_A_CHOSEN_MODEL if chosen and not args.no_model else SECONDS))


def open_engine(args: argparse.Namespace) -> "Engine":
    agents = {"planner_model": args.planner_model, "verifier_model": args.verifier_model}
    return options.open_engine(args, project=args.project, documents=args.docs, **agents)


def run_prove(args: argparse.Namespace) -> int:
    from pyemot.lean.formats import find_tasks

    if args.faster and args.no_model:
        raise InputError("--faster needs a model, so it cannot go with --no-model.")
    paths = find_tasks(args.paths)
    names = output_names(paths, args.out)
    verified = 0
    with open_engine(args) as engine:
        for path in paths:
            result = prove_one(engine, path, names[path], args, alone=len(paths) == 1)
            show(result, as_json=args.json)
            verified += result.verified
    if len(paths) > 1:
        print(f"{verified} of {len(paths)} verified.", file=sys.stderr)
    return 0 if verified == len(paths) else 1


def prove_one(engine: "Engine", path: Path, name: str, args: argparse.Namespace, *, alone: bool) -> "ProofResult":
    """Prove a task and write its files. Among others, a task that cannot be read is `invalid`, and the rest go on."""
    from dataclasses import replace

    from pyemot.lean import inplace
    from pyemot.lean.formats import load_task, task_id
    from pyemot.lean.result import ProofResult

    try:
        task = load_task(path, proof_only=args.proof_only)
        if args.in_place:
            inplace.check_writable(task)
    except InputError as error:
        if alone:
            raise
        return ProofResult(task_id(path), "invalid", reason=str(error))
    result = engine.prove(
        task,
        use_model=not args.no_model,
        hide_tests=args.hide_tests,
        faster=args.faster,
        budget=seconds_for(args),
        on_step=_progress(task.id),
    )
    result = result.save(args.out, name) if args.out else result
    if args.in_place and result.submission:
        try:
            written = inplace.write(task, result.submission)
        except InputError as error:
            print(f"emot: {error}", file=sys.stderr)
            return replace(result, notes=(*result.notes, str(error)))
        return replace(result, file=result.file or str(written))
    return result


def output_names(paths: Sequence[Path], out: Path | None) -> dict[Path, str]:
    """A file name for each task, its own even where two have one id. No task's file may be written over."""
    from pyemot.lean.formats import task_id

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


def run_check(args: argparse.Namespace) -> int:
    from pyemot.lean.formats import find_tasks, read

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


def _progress(task: str) -> "Callable[[Step], None]":
    def report(step: "Step") -> None:
        if step.name not in _QUIET_STEPS:
            line = f"{task} [{step.seconds:5.1f} s] {step.name}: {step.summary}".partition("\n")[0]
            print("".join(filter(str.isprintable, line))[:160], file=sys.stderr)

    return report


def show(result: "ProofResult", *, as_json: bool) -> None:
    if as_json:
        options.print_json(result.record())
        return
    facts = [f"{result.seconds:.1f} s", f"Lean {result.lean_version}"] if result.lean_version else []
    facts += [f"from {result.method}"] if result.method not in ("", "given") else []
    facts += [f"{result.tests_passed} tests passed"] if result.tests_passed else []
    lines = [f"{result.id}: {result.status}" + (f" ({', '.join(facts)})" if facts else ""), result.reason]
    parts = {"Best code, NOT proved": result.unproved_code}
    if solution := result.submission:
        code, proof = "\n\n".join(solution.code) or result.code or "", "\n\n".join(solution.proof)
        parts = {"Helpers": solution.helpers, "Code": code, "Lemmas": solution.lemmas, "Proof": proof}
    lines += [f"{label}:\n{textwrap.indent(text, '  ')}" for label, text in parts.items() if text]
    lines += [*result.notes, f"File: {result.file}" if result.file else ""]
    options.print_text("\n".join(line for line in lines if line) + "\n")
