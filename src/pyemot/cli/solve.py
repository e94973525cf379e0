"""`emot solve`."""

import argparse
import sys
import textwrap
from typing import TYPE_CHECKING

from pyemot.cli import method, options
from pyemot.errors import InputError

if TYPE_CHECKING:
    from pyemot.trace import Step
    from pyemot.wordmath.solution import Solution


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("solve", help="answer a word problem, and say how it was checked")
    parser.add_argument("question", nargs="?", help="the word problem")
    parser.add_argument("--budget", type=options.seconds, metavar="SECONDS", help="the time allowed for a question")
    options.add_json_option(parser)
    options.add_model_options(parser)
    options.add_memory_option(parser)
    method.add_options(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    if args.question is None:
        raise InputError("Give a question, or a file of them with --file.")
    with options.open_engine(args, **method.configuration(args)) as engine:
        on_step = _progress if sys.stderr.isatty() else None
        solution = engine.solve(args.question, method=args.method, budget=args.budget, on_step=on_step)
    if args.json:
        options.print_json(solution.record())
    else:
        options.print_text(describe(solution))
    return int(solution.status == "failed")


def describe(solution: "Solution") -> str:
    lines = [f"Answer: {solution.answer or 'none'}", f"Status: {solution.status}. {solution.check}"]
    for label, text in (("Reasoning", solution.reasoning), ("Program", solution.program)):
        if text:
            lines += ["", f"{label}:", textwrap.indent(text, "    ")]
    return "\n".join([*lines, "", f"Trace: {solution.trace}"])


def _progress(step: "Step") -> None:
    print(f"[{step.seconds:5.1f} s] {step.name}", file=sys.stderr)
