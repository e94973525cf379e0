"""`emot memory …` and `emot learn`."""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from pyemot import options, outputs, paths
from pyemot.errors import InputError

if TYPE_CHECKING:
    from pyemot.memory import Entry, Memory
    from pyemot.wordmath.procedures.text import Synced
    from pyemot.wordmath.rules import Change

Action = Callable[["Memory", argparse.Namespace], int | None]
_ID = "as `emot memory list` shows it"


def register(subparsers: options.Subparsers) -> None:
    learn = _command(subparsers, "learn", _learn, "add solved examples to the memory")
    learn.add_argument("file", type=Path, help="JSON Lines with question, and solution or answer")

    parser = subparsers.add_parser("memory", help="look at the memory, or change it")
    actions = parser.add_subparsers(metavar="ACTION", required=True)
    listing = _command(actions, "list", _list, "list the active schemas, most active first")
    listing.add_argument("--all", action="store_true", help="archived ones too")
    listing.add_argument("--domain", choices=("math", "lean"), help="only word problems, or only Lean")
    search = _command(actions, "search", _search, "list the schemas that hold every word, archived ones last")
    search.add_argument("words", nargs="+", metavar="WORD", help="such as the name of a Lean function")
    search.add_argument("--domain", choices=("math", "lean"), help="only word problems, or only Lean")
    _command(actions, "show", _show, "print one schema whole").add_argument("id", help=_ID)
    _command(actions, "edit", _edit, "change a procedure or a house rule in your editor").add_argument("id", help=_ID)
    add = _command(actions, "add", _add, "add a house rule or a word-problem schema of your own, pinned")
    add.add_argument("description", help="the rule, or the kind of problem that the schema is for")
    add.add_argument("--step", action="append", default=[], help="a step of the procedure; repeat for each")
    add.add_argument("--example", default="", help="a question of that kind")
    add.add_argument("--solution", default="", help="the example's worked solution")
    add.add_argument("--program", default="", help="the procedure in Python")
    _command(actions, "forget", _forget, "archive a schema, so that it is not used or learnt again").add_argument(
        "id", help=_ID
    )
    _command(actions, "restore", _restore, "bring an archived schema back").add_argument("id", help=_ID)
    for name, action, summary in (
        ("erase", _erase, "remove schemas for good, with the drafts and traces that quote them"),
        ("share", _share, "let any model be shown schemas, in any project"),
    ):
        chosen = _command(actions, name, action, summary)
        chosen.add_argument("ids", nargs="*", metavar="ID", help=_ID)
        chosen.add_argument("--all", action="store_true", help="the whole memory")
    export = _command(actions, "export", _export, "write every schema as JSON Lines")
    export.add_argument("file", type=Path, nargs="?", help="standard output if left out")
    export.add_argument("--text", action="store_true", help="only your rules and procedures, as text for `sync`")
    sync = _command(actions, "sync", _sync, "bring the memory in step with a text file of rules and procedures")
    sync.add_argument("file", type=Path, help="as `emot memory export --text` writes it")
    _command(actions, "import", _import, "read an export, whole or not at all").add_argument(
        "file", type=Path, help="JSON Lines"
    )


def _command(subparsers: options.Subparsers, name: str, action: Action, summary: str) -> argparse.ArgumentParser:
    def run(args: argparse.Namespace) -> int:
        from pyemot.memory import Memory, open_embedder
        from pyemot.wordmath.teaching import starters

        with (
            closing(open_embedder(beside=options.config_of(args).base_url)) as embedder,
            closing(Memory(paths.memory(args.memory), embedder)) as memory,
        ):
            if action is not _erase and memory.embedding_model() is None:
                memory.seed(starters())
            return action(memory, args) or 0

    parser = subparsers.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    options.add_memory_option(parser)
    options.add_json_option(parser)
    parser.set_defaults(run=run)
    return parser


def _list(memory: "Memory", args: argparse.Namespace) -> None:
    entries = [entry for entry in memory.entries(args.domain) if args.all or not entry.archived]
    for entry in sorted(entries, key=lambda entry: -entry.activation):
        _print_entry(entry, args)


def _search(memory: "Memory", args: argparse.Namespace) -> int:
    from pyemot.memory.search import by_activity, matching

    entries = sorted(matching(memory, " ".join(args.words), args.domain), key=by_activity)
    for entry in entries:
        _print_entry(entry, args)
    if not entries:
        print("Nothing in the memory holds those words.", file=sys.stderr)
    return int(not entries)


def _show(memory: "Memory", args: argparse.Namespace) -> None:
    from pyemot.memory import FUNCTION
    from pyemot.memory.exchange import to_record
    from pyemot.memory.scope import describe
    from pyemot.memory.search import sources

    entry = memory.get(args.id)
    record = to_record(entry)
    if args.json:
        options.print_json(record)
        return
    if entry.schema.kind == FUNCTION:
        options.print_text(_procedure(entry))
        return
    if solved := sources(entry.schema):  # its program and data have placeholders for names
        record |= {"solution": "\n\n".join(solved), "program": "", "evidence": (), "data": {}}
    record["shown to"] = describe(entry.audience)
    for name, value in record.items():
        text = "\n".join(value) if isinstance(value, tuple) else str(value)
        if name != "format" and value not in ("", (), {}):
            options.print_text(f"{name:<12} " + text.replace("\n", "\n" + " " * 13))


def _procedure(entry: "Entry") -> str:
    from pyemot.memory.scope import describe
    from pyemot.wordmath.procedures.choosing import source_of
    from pyemot.wordmath.procedures.text import FILE, as_text

    schema, data = entry.schema, entry.schema.data
    state = "archived" if entry.archived else "pinned" if schema.pinned else f"at activation {entry.activation:.2f}"
    facts = [
        f"It comes from {source_of(schema)}.",
        f"It is kept in step with {data[FILE]}." if FILE in data else "",
        f"It refines {data['refines']}." if "refines" in data else "",
        f"It holds under the rules {', '.join(data['rules'])}." if data.get("rules") else "",
        f"Of its answers, {entry.successes:,} proved right and {entry.harms:,} wrong."
        if entry.uses
        else "None of its answers has been judged yet.",
        f"It is {state}, and may be shown to {describe(entry.audience)}.",
    ]
    return "\n".join([as_text(schema), "", *filter(None, facts)])


def _edit(memory: "Memory", args: argparse.Namespace) -> None:
    from pyemot.memory import FUNCTION
    from pyemot.wordmath.procedures import text

    schema = memory.get(args.id).schema
    if not (schema.is_note or schema.kind == FUNCTION):
        raise InputError(f"Only a procedure or a house rule can be edited, and {args.id} is neither.")
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or ("notepad" if os.name == "nt" else "vi")
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", suffix=".txt", delete=False) as file:
        file.write(text.as_text(schema) + "\n")
    try:
        subprocess.run([*shlex.split(editor, posix=os.name != "nt"), file.name], check=True)
        done = text.edit(memory, schema, _read_text(Path(file.name)))
    except (OSError, ValueError, subprocess.CalledProcessError, InputError) as error:
        raise InputError(f"{str(error).rstrip('.')}. Nothing was changed, and your text is in {file.name}.") from None
    Path(file.name).unlink()
    _print_synced(done, args)


def _sync(memory: "Memory", args: argparse.Namespace) -> None:
    from pyemot.wordmath.procedures.text import sync

    try:
        _print_synced(sync(memory, _read_text(args.file), str(args.file.resolve())), args)
    except InputError as error:
        raise InputError(f"{args.file}: {error} Nothing was changed.") from None


def _read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("It is not UTF-8 text.") from None


def _print_synced(done: "Synced", args: argparse.Namespace) -> None:
    if args.json:
        options.print_json(asdict(done))
    else:
        lists = (
            f"{label}: {', '.join(ids) or 'none'}."
            for label, ids in (("Added", done.added), ("Archived", done.archived))
        )
        options.print_text(" ".join([*lists, done.remark]).strip())


def _add(memory: "Memory", args: argparse.Namespace) -> None:
    from pyemot.memory.exchange import own_entry
    from pyemot.wordmath import rules

    fields = {name: getattr(args, name) for name in ("description", "example", "solution", "program")}
    entry = own_entry(fields | {"steps": args.step})
    change = rules.add(memory, entry)
    if entry.schema.is_note:
        change = replace(change, remark=f"Kept as a house rule, for the questions that it bears on. {change.remark}")
    _print_change(memory.get(entry.schema.id), change, args)


def _forget(memory: "Memory", args: argparse.Namespace) -> None:
    from pyemot.wordmath import rules

    change = rules.forget(memory, args.id)
    _print_change(memory.get(args.id), change, args)


def _restore(memory: "Memory", args: argparse.Namespace) -> None:
    from pyemot.wordmath import rules

    change = rules.restore(memory, args.id)
    _print_change(memory.get(args.id), change, args)


def _erase(memory: "Memory", args: argparse.Namespace) -> None:
    from pyemot.memory.erasing import erase_all
    from pyemot.wordmath.rules import erase

    _check_choice(args)
    done = erase_all(memory) if args.all else erase(memory, args.ids)
    if args.json:
        options.print_json(asdict(done))
        return
    which = "" if args.all or not done.erased else f" ({', '.join(done.erased)})"
    options.print_text(f"Erased: schemas {len(done.erased):,}{which}, drafts {done.drafts:,}, traces {done.traces:,}.")
    if starters := [schema_id for schema_id in args.ids if schema_id not in done.erased]:
        options.print_text(f"Archived, since they come with pyemot: {', '.join(starters)}.")
    if done.retracted:
        options.print_text(f"Archived, since they were learnt under an erased rule: {', '.join(done.retracted)}.")
    options.print_text("\n  - ".join(["Out of reach, and so not erased:", *done.unreached]))


def _share(memory: "Memory", args: argparse.Namespace) -> None:
    _check_choice(args)
    ids = args.ids or [entry.schema.id for entry in memory.entries() if not entry.audience.shared]
    memory.share(ids)
    _print_counts(args, shared=len(set(ids)))


def _check_choice(args: argparse.Namespace) -> None:
    if bool(args.ids) == args.all:
        raise InputError("Give either ids or --all.")


def _export(memory: "Memory", args: argparse.Namespace) -> None:
    from pyemot.memory.exchange import is_export_of, to_record
    from pyemot.wordmath.procedures.text import export

    lines = [export(memory)] if args.text else (json.dumps(to_record(entry)) + "\n" for entry in memory.entries())
    if args.file is None:
        sys.stdout.writelines(lines)
    elif args.file.resolve() == memory.path.resolve():
        raise InputError(f"{args.file} is the memory itself. Export to another file.")
    else:
        text = "".join(lines)
        if not args.text and args.file.is_file() and is_export_of(memory, args.file):
            args.file.write_bytes(b"")
        outputs.write(args.file, text)


def _import(memory: "Memory", args: argparse.Namespace) -> None:
    from pyemot.jsonl import read_objects
    from pyemot.memory.exchange import from_record

    entries = []
    for number, record in read_objects(args.file):
        try:
            entries.append(from_record(record))
        except InputError as error:
            raise InputError(f"{args.file}, line {number}: {error}. Nothing was imported.") from None
    memory.put(entries)
    _print_counts(args, imported=len(entries))


def _learn(memory: "Memory", args: argparse.Namespace) -> int:
    from pyemot.wordmath.teaching import learn

    learned, refused = learn(memory, args.file)
    for reason in refused:
        print(f"emot: {reason}", file=sys.stderr)
    _print_counts(args, learned=learned, refused=len(refused))
    return int(bool(refused))


def _print_entry(entry: "Entry", args: argparse.Namespace) -> None:
    from pyemot.memory.exchange import to_record

    if args.json:
        options.print_json(to_record(entry))
        return
    schema = entry.schema
    state = "archived" if entry.archived else "pinned" if schema.pinned else "active"
    kind = "rule" if schema.is_note else schema.kind
    columns = f"{schema.id:<20} {schema.domain:<4} {kind:<9} {state:<8} {entry.activation:6.2f}"
    options.print_text(f"{columns}  {' '.join(schema.description.split())[:66]}")


def _print_change(entry: "Entry", change: "Change", args: argparse.Namespace) -> None:
    _print_entry(entry, args)
    if change.remark:
        print(change.remark.strip(), file=sys.stderr)


def _print_counts(args: argparse.Namespace, **counts: int) -> None:
    if args.json:
        options.print_json(counts)
    else:
        print(", ".join(f"{count:,} {name}" for name, count in counts.items()))
