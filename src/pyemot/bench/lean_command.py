"""`emot bench` on the Lean suites."""

import argparse
from pathlib import Path

from pyemot import options
from pyemot.jsonl import Record

_SUITES = {
    "lab": "the Berkeley lab's Lean tasks",
    "verina": "Verina's Lean tasks",
    "vericoding": "Lean files from the vericoding benchmark",
    "tip": "inductive theorems from TIP, beside Lean's try?",
    "everyday": "programmers' own types and loops, beside Lean's try?",
}
_COMPARED = ("tip", "everyday")


def add_suites(suites: options.Subparsers) -> None:
    for name, summary in _SUITES.items():
        parser = suites.add_parser(name, help=summary)
        parser.add_argument("--data", type=Path, required=True, metavar="DIR", help="the folder of tasks")
        parser.add_argument("--out", type=Path, metavar="DIR", help="the run's folder; default: one under EMOT_HOME")
        parser.add_argument("--limit", type=options.positive_int, metavar="N", help="only the first N tasks")
        parser.add_argument("--only", metavar="A,B", help="only the tasks whose ids match one of these patterns")
        options.add_jobs_options(parser, "tasks at once; default: every core")
        tests = parser.add_mutually_exclusive_group()
        tests.add_argument("--hide-tests", action="store_true", help="run tests only after the verdict (the default)")
        tests.add_argument("--show-tests", action="store_true", help="let the solver see the tests")
        memory = parser.add_mutually_exclusive_group()
        memory.add_argument("--memory", type=Path, metavar="FILE", help="start from a copy of this memory")
        memory.add_argument("--no-memory", action="store_true", help="remember nothing from task to task")
        parser.add_argument(
            "--baseline",
            action=argparse.BooleanOptionalAction,
            default=name in _COMPARED,
            help="also run Lean's try? on tasks that ask only for proofs",
        )
        options.add_proving_options(parser)
        options.add_json_option(parser)
        parser.set_defaults(run=_run)
    _add_reprove(suites.add_parser("reprove", help="prove a sample of a Lake project's own theorems again"))


def _add_reprove(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("root", type=Path, metavar="PROJECT", help="a Lake project that builds")
    parser.add_argument("files", type=Path, nargs="*", metavar="FILE", help="files or folders of it; default: all")
    parser.add_argument("--out", type=Path, metavar="DIR", help="the run's folder; default: one under EMOT_HOME")
    parser.add_argument("--limit", type=options.positive_int, default=100, metavar="N", help="theorems; default: 100")
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    parser.add_argument("--budget", type=options.seconds, default=20.0, metavar="SECONDS", help="each; default: 20")
    parser.add_argument("--no-memory", action="store_true", help="neither recall nor learn")
    parser.add_argument(
        "--against",
        choices=("memory", "corrosion"),
        default="memory",
        help="also prove each without this; default: memory",
    )
    parser.add_argument("--no-compare", action="store_true", help="do not prove each a second time")
    parser.add_argument("--no-baseline", action="store_true", help="do not also run Lean's own tactics")
    parser.add_argument(
        "--no-model", action="store_true", help="use no model, which is the default unless one is named"
    )
    options.add_model_options(parser)
    options.add_json_option(parser)
    parser.set_defaults(run=_reprove)


def _reprove(args: argparse.Namespace) -> int:
    from pyemot.bench import lean, reprove

    config = options.config_of(args, project=args.root).portable()
    root = args.root.resolve()
    sampling = reprove.Sampling(
        suite=args.suite,
        data=str(root),
        budget=args.budget,
        proof_only=True,
        hide_tests=True,
        use_model=bool(args.model or args.base_url) and not args.no_model,
        memory="none" if args.no_memory else "empty",
        baseline=not args.no_baseline,
        files=list(map(str, args.files)),
        size=args.limit,
        seed=args.seed,
        without="" if args.no_compare or args.no_memory else args.against,
    )
    theorems = reprove.sample(root, args.files, args.limit, args.seed)
    run = lean.begin(sampling, config, args.out)
    records = reprove.measure(run, theorems, sampling, config)
    summary = reprove.summarise(records) | {"suite": args.suite, "run": str(run.folder)}
    return _show(args, records, summary, reprove.describe(summary))


def _run(args: argparse.Namespace) -> int:
    from pyemot.bench import lean, lean_summary

    config = options.config_of(args)
    conditions = lean.Conditions(
        suite=args.suite,
        data=str(args.data.resolve()),
        budget=options.proof_seconds(args, config),
        proof_only=args.proof_only,
        hide_tests=not args.show_tests,
        use_model=not args.no_model,
        memory=str(args.memory.resolve()) if args.memory else "none" if args.no_memory else "empty",
        baseline=args.baseline,
    )
    paths = lean.select(args.data, args.only, args.limit)
    run = lean.begin(conditions, config, args.out)
    records = lean.measure(run, paths, conditions, config, args.jobs, args.scheduler)
    summary = lean_summary.summarise(records) | {"suite": args.suite, "run": str(run.folder)}
    return _show(args, records, summary, lean_summary.describe(summary))


def _show(args: argparse.Namespace, records: list[Record], summary: Record, text: str) -> int:
    if args.json:
        for record in (*records, summary):
            options.print_json(record)
    else:
        options.print_text(text)
    return 0
