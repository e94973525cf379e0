"""The `emot` command. Each command's module has a `register(subparsers)` and imports its work lazily."""

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from pyemot.errors import EmotError
from pyemot.redaction import redact

_COMMANDS: tuple[str, ...] = (
    "cli.solve",
    "cli.correct",
    "cli.prove",
    "cli.check",
    "cli.spec",
    "cli.memory",
    "cli.traces",
    "bench.command",
    "server.command",
    "mcp.command",
    "cli.doctor",
)
_INTERRUPTED = 130


def parser() -> argparse.ArgumentParser:
    emot = argparse.ArgumentParser(
        prog="emot", description="A language model proposes, a machine checks, and what worked is remembered."
    )
    subparsers = emot.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name in _COMMANDS:
        import_module(f"pyemot.{name}").register(subparsers)
    return emot


def main(argv: Sequence[str] | None = None) -> int:
    """Exit codes: 0 all answered or verified, 1 some not, 2 bad input, 3 no model or toolchain."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    args = parser().parse_args(argv)
    try:
        return int(args.run(args))
    except EmotError as error:
        return _fail(str(error), error.exit_code)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or the flush at exit fails too
        return 1
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error), 2)
    except KeyboardInterrupt:
        return _fail("Interrupted.", _INTERRUPTED)


def _fail(message: str, code: int) -> int:
    print(f"emot: {redact(message)}", file=sys.stderr)
    return code


if __name__ == "__main__":
    sys.exit(main())
