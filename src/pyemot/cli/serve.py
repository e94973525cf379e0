"""`emot serve` and `emot mcp`."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from pyemot.cli import options

if TYPE_CHECKING:
    from pyemot.engine import Engine


def register(subparsers: options.Subparsers) -> None:
    serve = subparsers.add_parser("serve", help="serve an OpenAI-compatible endpoint, a JSON API and a page")
    serve.add_argument("--host", default="127.0.0.1", help="any address but loopback needs EMOT_SERVER_KEY")
    serve.add_argument("--port", type=_port, default=8000, metavar="N", help="default: 8000; 0 takes a free one")
    serve.add_argument("--jobs", type=options.positive_int, default=8, metavar="N", help="requests at once; default: 8")
    serve.add_argument("--queue", type=options.count, default=64, metavar="N", help="requests waiting; default: 64")
    _add_engine_options(serve)
    serve.set_defaults(run=_serve)

    mcp = subparsers.add_parser("mcp", help="offer the engine's tools to a coding agent, over standard input")
    _add_engine_options(mcp)
    mcp.set_defaults(run=_mcp)


def _add_engine_options(parser: argparse.ArgumentParser) -> None:
    options.add_model_options(parser)
    options.add_memory_option(parser)
    parser.add_argument("--project", type=Path, metavar="DIR", help="the Lake project, or none [EMOT_PROJECT]")


def _port(text: str) -> int:
    if options.count(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _open_engine(args: argparse.Namespace) -> "Engine":
    from pyemot.lean.runtime.projects import named_project

    return options.open_engine(args, project=named_project(args.project))


def _serve(args: argparse.Namespace) -> int:
    from pyemot.server.lanes import Lanes
    from pyemot.server.launch import serve, server_key

    key = server_key(args.host)
    with _open_engine(args) as engine:
        serve(engine, args.host, args.port, key, Lanes(args.jobs, args.queue))
    return 0


def _mcp(args: argparse.Namespace) -> int:
    from pyemot.mcp import serve

    with _open_engine(args) as engine:
        serve(engine)
    return 0
