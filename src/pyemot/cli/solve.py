"""`emot solve`."""

import argparse
import sys
import textwrap
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from pyemot import options
from pyemot.cli import method
from pyemot.errors import InputError
from pyemot.jsonl import Record

if TYPE_CHECKING:
    from pyemot.trace import Step
    from pyemot.wordmath.solution import Solution

_USUAL_JOBS = 4
_FOR_BATCHES = ("out", "column", "sheet", "encoding", "retry_failed", "jobs", "scheduler")


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("solve", help="answer a word problem, and say how it was checked")
    parser.add_argument("question", nargs="?", help="the word problem")
    parser.add_argument("--budget", type=options.seconds, metavar="SECONDS", help="the time allowed for a question")
    parser.add_argument(
        "--expect", metavar="ANSWER", help="an answer to mark; with --file, the name of the column that holds them"
    )
    parser.add_argument(
        "--key", metavar="ANSWER", help="the trusted answer, to mark or score against; with --file, its column"
    )
    options.add_json_option(parser)
    batch = parser.add_argument_group("batches")
    batch.add_argument("--file", type=Path, help="questions as CSV, TSV, xlsx, JSON, JSON Lines or plain text")
    batch.add_argument("--out", type=Path, metavar="FILE", help="results as .jsonl, .csv or .tsv; a rerun resumes")
    batch.add_argument("--column", metavar="NAME", help="the questions' column, by name or number")
    batch.add_argument("--sheet", metavar="NAME", help="the workbook's sheet")
    batch.add_argument("--encoding", metavar="NAME", help="a text file's encoding, such as cp1252; default: detected")
    batch.add_argument("--retry-failed", action="store_true", help="when resuming, ask the failed rows again")
    options.add_jobs_options(batch, f"questions at once; default: {_USUAL_JOBS}")
    options.add_model_options(parser)
    options.add_memory_option(parser)
    method.add_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if (args.question is None) == (args.file is None):
        raise InputError("Give either a question, or a file of them with --file.")
    if args.file:
        return _run_file(args)
    if stray := [name for name in _FOR_BATCHES if getattr(args, name)]:
        raise InputError(f"--{stray[0].replace('_', '-')} goes with --file.")
    with options.open_engine(args, **method.configuration(args)) as engine:
        on_step = _progress if sys.stderr.isatty() else None
        solution = engine.solve(
            args.question, method=args.method, expect=args.expect, key=args.key, budget=args.budget, on_step=on_step
        )
    if args.json:
        options.print_json(solution.record())
    else:
        options.print_text(describe(solution))
    return int(not solution.answer)


def _run_file(args: argparse.Namespace) -> int:
    from dataclasses import asdict

    from pyemot.batch.reading import Source
    from pyemot.batch.solving import SolvePlan, solve_file
    from pyemot.engine import Engine
    from pyemot.jobs.pool import open_pool

    config = options.config_of(args, **method.configuration(args))
    # The address is left out: an endpoint that died may come back at another.
    settings = {"model": config.model or "default", "method": args.method} | asdict(config.settings)
    source = Source(args.file, args.column, args.sheet, args.encoding)
    plan = SolvePlan(source, args.out, args.method, settings, args.budget, args.retry_failed, args.expect, args.key)
    show = (
        options.print_json
        if args.json
        else None
        if args.out
        else partial(_print_row, marked=bool(args.expect or args.key))
    )
    with Engine.from_config(config) as engine, open_pool(engine, args.jobs, args.scheduler, _USUAL_JOBS) as pool:
        statuses = solve_file(plan, engine, pool, show)
    return int(statuses["failed"] + statuses["unanswerable"] > 0)


def _print_row(record: Record, *, marked: bool) -> None:
    from pyemot.wordmath.answers import with_unit

    answer = with_unit(record["answer"], record["unit"])
    mark = f"{record['mark'] or '-':<14} " if marked else ""
    question = " ".join(record["question"].split())
    question = question if len(question) <= 60 else f"{question[:57]}..."
    line = f"{record['id']!s:<6} {record['status']:<9} {answer or '-':<12} {mark}{question}"
    options.print_text(line.encode(errors="replace").decode())


def describe(solution: "Solution") -> str:
    lines = [f"Answer: {solution.shown or 'none'}", f"Status: {solution.status}. {solution.check}"]
    if solution.mark:
        lines.insert(
            0, f"Mark:   {' '.join(solution.expected.split()) or 'The answer'} is {solution.mark}. {solution.remark}"
        )
    for label, text in (("Reasoning", solution.reasoning), ("Program", solution.program)):
        if text:
            lines += ["", f"{label}:", textwrap.indent(text, "    ")]
    return "\n".join([*lines, "", f"Trace: {solution.trace}"])


def _progress(step: "Step") -> None:
    print(f"[{step.seconds:5.1f} s] {step.name}", file=sys.stderr)
