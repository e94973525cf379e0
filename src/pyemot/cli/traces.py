"""`emot traces`."""

import argparse

from pyemot import options, trace


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("traces", help="count the stored traces, or delete old ones")
    parser.add_argument("--older-than", type=options.count, metavar="DAYS", help="only those older than this")
    parser.add_argument("--delete", action="store_true", help="delete them; needs --older-than, where 0 means all")
    options.add_json_option(parser)

    def run(args: argparse.Namespace) -> int:
        if args.delete and args.older_than is None:
            parser.error("--delete needs --older-than DAYS")
        return _run(args)

    parser.set_defaults(run=run)


def _run(args: argparse.Namespace) -> int:
    files = trace.stored(args.older_than or 0)
    size = sum(file.stat().st_size for file in files)
    if args.delete:
        trace.delete(files)
    if args.json:
        options.print_json({"folder": str(trace.folder()), "traces": len(files), "bytes": size, "deleted": args.delete})
        return 0
    amount = f"{len(files):,} trace{'s' * (len(files) != 1)} ({size / 1e6:,.1f} MB) in {trace.folder()}"
    hint = "Add --delete to delete them." if args.older_than is not None else "See --older-than and --delete."
    print(f"Deleted {amount}." if args.delete else f"{amount}. {hint if files else ''}".strip())
    return 0
