"""`emot serve`."""

import argparse

from pyemot import options


def register(subparsers: options.Subparsers) -> None:
    serve = subparsers.add_parser("serve", help="serve an OpenAI-compatible endpoint, a JSON API and a page")
    serve.add_argument("--host", default="127.0.0.1", help="any address but loopback needs EMOT_SERVER_KEY")
    serve.add_argument("--port", type=_port, default=8000, metavar="N", help="default: 8000; 0 takes a free one")
    serve.add_argument("--jobs", type=options.positive_int, default=8, metavar="N", help="requests at once; default: 8")
    serve.add_argument("--queue", type=options.count, default=64, metavar="N", help="requests waiting; default: 64")
    options.add_engine_options(serve)
    serve.set_defaults(run=_serve)


def _port(text: str) -> int:
    if options.count(text) > 65535:
        raise argparse.ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)


def _serve(args: argparse.Namespace) -> int:
    from pyemot.server.launch import serve, server_key
    from pyemot.service.lanes import Lanes

    key = server_key(args.host)
    with options.open_engine(args) as engine:
        serve(engine, args.host, args.port, key, Lanes(args.jobs, args.queue))
    return 0
