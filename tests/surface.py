"""What pyemot offers, one thing a line. Run at a release, it prints the list that later ones must keep."""

import argparse
import asyncio
import inspect
import tempfile
from pathlib import Path
from unittest import mock

from mcp.server import MCPServer

import pyemot
from pyemot import lab
from pyemot.__main__ import main


def _captured(target, arguments):
    """The first argument that a command gives to `target`, where it is stopped."""
    with (
        tempfile.TemporaryDirectory() as folder,
        mock.patch.object(*target, autospec=True, side_effect=EOFError) as spy,
    ):
        try:
            main([*arguments, "--memory", str(Path(folder, "memory.sqlite"))])
        except EOFError:
            return spy.call_args.args[0]
    raise AssertionError(f"{arguments} never reached {target}.")


def _commands(parser, name):
    yield name
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for word, command in action.choices.items():
                yield from _commands(command, f"{name} {word}")
        else:
            for flag in action.option_strings:
                yield from (f"{name} {flag} {choice}".strip() for choice in action.choices or [""])


def _routes():
    from pyemot.server import launch

    description = _captured((launch, "Guard"), ["serve"]).openapi()
    for path, methods in description["paths"].items():
        for method, route in methods.items():
            yield f"{method.upper()} {path}"
            yield from (f"{method.upper()} {path} ?{each['name']}" for each in route.get("parameters", ()))
    for name, shape in description["components"]["schemas"].items():
        yield from (f"json {name}.{field}" for field in shape["properties"])


def _tools():
    for tool in asyncio.run(_captured((MCPServer, "run"), ["mcp"]).list_tools()):
        yield from (f"mcp {tool.name}({field})" for field in tool.input_schema["properties"])


def _names(prefix, thing):
    yield prefix
    if inspect.isfunction(thing) or (inspect.isclass(thing) and not issubclass(thing, Exception)):
        yield from (f"{prefix}({name})" for name in inspect.signature(thing).parameters if name != "self")
    for name, member in vars(thing).items() if inspect.isclass(thing) else ():
        if not name.startswith("_") and (inspect.isfunction(member) or isinstance(member, property)):
            yield from _names(f"{prefix}.{name}", member)


def offered():
    yield from _commands(_captured((argparse.ArgumentParser, "parse_args"), []), "emot")
    yield from _routes()
    yield from _tools()
    for module in (pyemot, lab):
        for name in module.__all__:
            yield from _names(f"{module.__name__}.{name}", getattr(module, name))


if __name__ == "__main__":
    print(*offered(), sep="\n")
