"""`emot bench` and `emot report`."""

import argparse
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from pyemot import options, outputs
from pyemot.bench import lean_command

_WORD_SUITES = {
    "gsm8k": "grade-school word problems",
    "gsm-hard": "GSM8K with large numbers",
    "svamp": "word problems with distracting variations",
    "asdiv": "word problems of many kinds",
    "mgsm": "GSM8K in 11 languages",
    "bbh": "eight tasks of BIG-Bench Hard; --limit is for each",
    "math500": "competition mathematics",
    "umwp": "questions that cannot be answered, and their twins that can; --limit counts pairs",
    "file": "your own questions with their answers; `emot bench FILE` is short for it",
    "lessons": "mistakes and house rules, taught once and asked in other words",
    "formula": "finance questions without their formulas, which a miss is taught",
    "game24": "Game of 24, ranks 901 to 1000",
}


def register(subparsers: options.Subparsers) -> None:
    bench = subparsers.add_parser("bench", help="measure the engine against its baselines")
    suites = bench.add_subparsers(dest="suite", metavar="SUITE", required=True)
    for name, summary in _WORD_SUITES.items():
        _add_word_options(suites.add_parser(name, help=summary), has_languages=name == "mgsm")
    suites.choices["math500"].add_argument("--levels", type=_names, default=(), metavar="1,2", help="default: all five")
    kinds = "of mistake, rule, changed, linked, steady and stale; default: the first two"
    suites.choices["lessons"].add_argument("--kinds", type=_names, default=(), metavar="A,B", help=kinds)
    fading = "the share by which the memory fades at each question"
    suites.choices["lessons"].add_argument("--gamma", type=float, metavar="RATE", help=fading)
    _add_file_options(suites.choices["file"])
    bench.parse_known_args = partial(_with_file, bench.parse_known_args)  # type: ignore[method-assign]
    lean_command.add_suites(suites)

    report = subparsers.add_parser("report", help="write a run as one HTML page")
    report.add_argument("folder", type=Path, metavar="RUN", help="the run's folder")
    report.add_argument("--out", type=Path, metavar="FILE", help="default: report.html in the run's folder")
    report.set_defaults(run=_report)


def _with_file(parse: Callable[..., Any], args: list[str], namespace: argparse.Namespace | None = None) -> Any:
    """No suite's name has a dot or a slash, so one that has is a file."""
    return parse(["file", *args] if args and re.match(r"(?!-).*[./\\]", args[0]) else args, namespace)


def _add_file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="in any format that `emot solve --file` reads")
    parser.add_argument("--key", metavar="NAME", help="the answers' column; default: one such as key or answer")
    parser.add_argument("--column", metavar="NAME", help="the questions' column, by name or number")
    parser.add_argument("--sheet", metavar="NAME", help="the workbook's sheet")
    parser.add_argument("--encoding", metavar="NAME", help="a text file's encoding")


def _add_word_options(parser: argparse.ArgumentParser, *, has_languages: bool) -> None:
    parser.add_argument("--data", type=Path, metavar="DIR", help="the suite's files; downloaded if left out")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the run's folder; default: one under EMOT_HOME")
    parser.add_argument("--limit", type=options.positive_int, metavar="N", help="problems in the sample")
    parser.add_argument("--split", choices=("test", "train"), default="test")
    parser.add_argument("--methods", type=_names, metavar="A,B", help="methods or ablations, by name")
    parser.add_argument("--ablations", action="store_true", help="run all five ablations too")
    taught = "also run eMoT after it has learnt these examples, or the memory of this run's folder; repeatable"
    parser.add_argument("--learn", type=Path, action="append", default=[], metavar="PATH", help=taught)
    languages = "by their codes, such as en,de; default: all" if has_languages else argparse.SUPPRESS
    parser.add_argument("--languages", type=_names, metavar="A,B", help=languages)
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample and the sampled replies")
    parser.add_argument("--seeds", type=options.positive_int, default=1, metavar="N", help="repeat under N seeds")
    parser.add_argument("--jobs", type=options.positive_int, default=1, metavar="N", help="problems at once")
    options.add_scheduler_option(parser)
    options.add_model_options(parser)
    options.add_json_option(parser)
    parser.set_defaults(run=_words)


def _names(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _words(args: argparse.Namespace) -> int:
    from dataclasses import asdict

    from pyemot.bench import summary, trials, words

    run = words.measure(args, options.config_of(args))
    rows = summary.summarise(trials.scored_trials(run))
    if not rows:
        print("Only practice questions were asked so far. Extend the run with a larger --limit.", file=sys.stderr)
    elif args.json:
        for row in rows:
            options.print_json({"suite": args.suite, "run": str(run.folder)} | asdict(row))
    else:
        print(summary.markdown(rows))
    return 0


def _report(args: argparse.Namespace) -> int:
    from pyemot.bench.report import is_report, page

    html = page(args.folder)
    target = args.out or args.folder / "report.html"
    if target.is_file() and is_report(target):
        target.unlink()
    outputs.write(target, html.encode(errors="replace").decode())
    print(target)
    return 0
