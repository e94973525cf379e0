"""`emot mcp`."""

import argparse

from pyemot import options


def register(subparsers: options.Subparsers) -> None:
    parser = subparsers.add_parser("mcp", help="offer the engine's tools to a coding agent, over standard input")
    options.add_engine_options(parser)
    parser.set_defaults(run=_serve)


def _serve(args: argparse.Namespace) -> int:
    from pyemot.mcp.tools import serve

    with options.open_engine(args) as opened, opened.for_reader("an MCP client") as engine:
        serve(engine)
    return 0
