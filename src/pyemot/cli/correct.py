"""`emot correct`."""

import argparse
from dataclasses import asdict

from pyemot import options


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("correct", help="teach the memory a question's right answer, and why")
    parser.add_argument("question", help="the word problem that was answered wrongly")
    parser.add_argument("answer", help="its right answer")
    parser.add_argument(
        "--because", default="", metavar="TEXT", help="the reason, in words that hold for others like it"
    )
    parser.add_argument("--budget", type=options.seconds, metavar="SECONDS", help="the time allowed")
    options.add_model_options(parser)
    options.add_memory_option(parser)
    options.add_json_option(parser)
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> int:
    with options.open_engine(args) as engine:
        correction = engine.correct(args.question, args.answer, because=args.because, budget=args.budget)
    if args.json:
        options.print_json(asdict(correction))
    else:
        print(correction.remark)
        for label, ids in (("Learnt", correction.learned), ("Retracted", correction.retracted)):
            if ids:
                print(f"{label}: {', '.join(ids)}")
    return 0
