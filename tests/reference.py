"""Writes docs/reference.md from the commands' own definitions: `uv run python tests/reference.py`."""

import argparse
import re
from pathlib import Path

from pyemot.__main__ import parser

PAGE = Path(__file__).parents[1] / "docs/reference.md"
# Those that stand for a flag are found in its help. A test compares both kinds with what the source reads.
VARIABLES = {
    "EMOT_API_KEY": "The key for `--base-url`",
    "OPENAI_API_KEY": "The key for OpenAI",
    "OPENAI_BASE_URL": "An address that stands in for OpenAI's, and is sent its key",
    "EMOT_MODEL_SIZE": "`small` or `large`: [which prompts](models.md#small-and-large-models) the model gets",
    "EMOT_REQUEST_TIMEOUT": "Seconds to wait for an endpoint before trying again. The default is 600",
    "EMOT_THREADS": "The built-in model's threads. The default is one for each physical core",
    "EMOT_EMBEDDING_MODEL": "The [embedding model](models.md#the-embedding-model)",
    "EMOT_EMBEDDING_URL": "An OpenAI-compatible endpoint for embeddings",
    "EMOT_EMBEDDING_KEY": "The key for `EMOT_EMBEDDING_URL`",
    "EMOT_HOME": "The folder of [your data](privacy.md#what-is-stored). The default is the platform's data folder",
    "EMOT_CACHE": "The folder of what can be fetched or built again. The default is the platform's cache folder",
    "EMOT_LEAN_MEMORY_MB": "The memory that one Lean process may use, in MB",
    "EMOT_LEAN_MIRROR": "Where [Lean's release](models.md#how-lean-is-installed) is fetched on a Mac or on Arm",
    "EMOT_BUDGET": "Seconds for a task of `pyemot.lab`. The default is 300",
    "EMOT_SERVER_KEY": "The key that [`emot serve`](server.md#access-and-limits) asks of its clients",
}
_OPENING = """# Reference

This page lists every command, flag and environment variable. It is generated from the code, and `emot COMMAND --help`
says the same.

| Exit code | Meaning |
|---|---|
| 0 | Everything was answered or verified |
| 1 | Something was not |
| 2 | The input cannot be used |
| 3 | The model or Lean is not available |
| 130 | You interrupted it |
"""
_VARIABLE = re.compile(r" ?\[(EMOT_\w+)\]")


def commands(command=None, name="emot", summary=""):
    """Each command that does work: its name, its summary and its arguments."""
    command = command or parser()
    groups = [action for action in command._actions if isinstance(action, argparse._SubParsersAction)]
    if not groups:
        yield name, summary, [action for action in command._actions if action.dest != "help"]
    for group in groups:
        summaries = {each.dest: each.help for each in group._choices_actions}
        for word, inner in group.choices.items():
            yield from commands(inner, f"{name} {word}", summaries.get(word, summary))


def flag_variables():
    actions = [action for *_, arguments in commands() for action in arguments]
    return {found[1]: action.option_strings[0] for action in actions if (found := _VARIABLE.search(action.help or ""))}


def page():
    alike = {}
    for name, summary, arguments in commands():
        rows = tuple(_row(action) for action in arguments if action.help != argparse.SUPPRESS)
        key = rows if name.startswith("emot bench") else name
        alike.setdefault(key, (rows, []))[1].append((name, summary))
    parts = [_OPENING]
    for rows, named in alike.values():
        names = [name for name, _ in named]
        parts.append(f"## {', '.join([names[0], *(name.rpartition(' ')[2] for name in names[1:])])}\n")
        parts.append("".join(f"{f'- `{name}`: ' * (len(named) > 1)}{_sentence(text)}.\n" for name, text in named))
        parts.append("\n".join(["| Argument | Meaning |", "|---|---|", *rows, ""]))
    meanings = {name: f"The default for `{flag}`" for name, flag in flag_variables().items()} | VARIABLES
    rows = [f"| `{name}` | {meaning} |" for name, meaning in meanings.items()]
    return "\n".join([*parts, "## Environment variables\n", "| Variable | Meaning |", "|---|---|", *rows, ""])


def _row(action):
    value = "\\|".join(map(str, action.choices)) if action.choices else action.metavar or action.dest.upper()
    value = {0: "", "+": f"{value}…", "*": f"[{value}…]", "?": f"[{value}]"}.get(action.nargs, value)
    written = " ".join(filter(None, [", ".join(action.option_strings), value]))
    text = _VARIABLE.sub("", (action.help or "") % vars(action))
    if action.nargs != 0 and action.default not in (None, "", [], ()) and "default" not in text:
        text = "; ".join(filter(None, [text, f"default: {action.default}"]))
    text = _sentence(text).replace("|", "\\|")
    text = re.sub(r"`[^`]*`|(?<![\w-])(--[a-z][\w-]*|<\w+>)", lambda found: f"`{found[0].strip('`')}`", text)
    return f"| `{written}` | {text} |"


def _sentence(text):
    return text if text.startswith("eMoT") else text[:1].upper() + text[1:]


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
