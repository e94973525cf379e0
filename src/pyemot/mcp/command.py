"""`emot mcp`."""

import argparse

from pyemot import options
from pyemot.mcp.skill import skill


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("mcp", help="offer the engine's tools to a coding agent, over standard input")
    parser.add_argument("--skill", action="store_true", help="print a SKILL.md that tells an agent how to use them")
    options.add_engine_options(parser)
    parser.set_defaults(run=_serve)


def _serve(args: argparse.Namespace) -> int:
    if args.skill:
        print(skill(), end="")
        return 0

    from pyemot.mcp.tools import serve

    with options.open_engine(args) as engine:
        serve(engine)
    return 0
