"""Rules and procedures as plain text, for a person to read and edit, and for a team to keep in version control."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from pyemot.budget import Budget
from pyemot.errors import InputError
from pyemot.memory import FUNCTION, Entry, Memory, Schema
from pyemot.wordmath import rules
from pyemot.wordmath.distil import distil
from pyemot.wordmath.facts import fact
from pyemot.wordmath.procedures.choosing import SOURCE
from pyemot.wordmath.procedures.function import Call, Function, read_call, read_function
from pyemot.wordmath.procedures.instances import holds, instances

FILE = "file"  # in a schema's data: the path of the text file that it is kept in step with
_EXAMPLE = "Example:"
_BLOCK = re.compile(r"(?m)^def \w+\(.*(?:\n(?:[ \t)].*|(?=\n)))*|^.*\S.*")
_INSTANCE = re.compile(r"(\w+\(.*\)) *-> *(\S.*)")


@dataclass(frozen=True)
class Synced:
    """Ids. `remark` says what else followed from the change of rules."""

    added: tuple[str, ...]
    archived: tuple[str, ...]
    remark: str


def as_text(schema: Schema) -> str:
    """A rule, or a function with its example and the instances that confirmed it."""
    if not (function := read_function(schema.program)):
        return f"- {' '.join(schema.description.split())}" if schema.is_note else schema.program
    question = schema.example or (schema.description if schema.key else "")  # where an earlier pyemot kept it
    example = [f"{_EXAMPLE} {' '.join(question.split())}"] * bool(question)
    first = read_call(schema.solution, function)  # the example's own call stands first
    known = [(first.arguments, schema.data["answer"])] if first and "answer" in schema.data else []
    known += [(each.arguments, each.answer) for each in instances(schema) if each.answer]
    lines = {str(Call(function, arguments)): answer for arguments, answer in reversed(known)}
    calls = dict.fromkeys(str(Call(function, arguments)) for arguments, _ in known)
    return "\n".join([schema.program, "", *example, *(f"{call} -> {lines[call]}" for call in calls)]).strip()


def export(memory: Memory) -> str:
    """The user's own. A procedure that was learnt under a rule is left out, since the text cannot tie it to that."""
    schemas = [each.schema for each in memory.entries("math") if each.schema.origin == "user" and not each.archived]
    notes = "\n".join(as_text(schema) for schema in schemas if schema.is_note)
    functions = [as_text(each) for each in schemas if each.kind == FUNCTION and not each.data.get(rules.UNDER)]
    return "\n\n\n".join(filter(None, [notes, *functions])) + "\n"


def read(text: str) -> list[Schema]:
    """Raises `InputError`, with the line, unless every function gives each answer that is listed for it."""
    schemas: list[Schema] = []
    function: Function | None = None
    for block in _BLOCK.finditer(text):
        line, place = block[0].rstrip(), f"Line {text.count('\n', 0, block.start()) + 1}"
        if line.lstrip().startswith("#"):
            continue
        if line.startswith("- "):
            function = None
            schemas.append(Schema("math", " ".join(line[2:].split()), origin="user", pinned=True))
        elif line.startswith("def "):
            if not (function := read_function(line)) or not function.doc or not function.required:
                raise InputError(f"{place}: a procedure is one Python function, with plain parameters and a docstring.")
            steps = [" ".join(function.doc.partition("\n\n")[2].split()) or function.summary]
            schemas.append(Schema("math", steps[0], FUNCTION, steps, program=line, data={SOURCE: "text"}))
        elif function and line.startswith(_EXAMPLE) and not schemas[-1].example:
            problem = distil(line.removeprefix(_EXAMPLE))
            schemas[-1] = replace(
                schemas[-1], description=f"{schemas[-1].description} {problem.gist}", example=problem.question
            )
        elif function and (found := _INSTANCE.fullmatch(line)) and (call := read_call(found[1], function)):
            if not (instance := holds(call, found[2], Budget())):
                raise InputError(f"{place}: {call} does not give {found[2]}.")
            schema = schemas[-1]
            schema = (
                schema
                if schema.solution
                else replace(schema, solution=str(call), data=schema.data | {"answer": found[2]})
            )
            schemas[-1] = replace(schema, evidence=[*schema.evidence, instance.written()])
        else:
            raise InputError(
                f"{place} is no rule (`- …`), function (`def …`), or example or call of the function above."
            )
    return [replace(schema, origin="user", pinned=True, id="") for schema in schemas]


def sync(memory: Memory, text: str, path: str) -> Synced:
    """Add what the file has, and archive what it had before and has no longer. What is there keeps its record."""
    schemas, stored = read(text), [entry for entry in memory.entries("math") if entry.schema.origin == "user"]
    for one, other in combinations([schema.description for schema in schemas if schema.is_note], 2):
        if fact(one).replaces(fact(other)):
            raise InputError(f'The rules "{one}" and "{other}" contradict each other.')
    active = {_identity(entry.schema): entry for entry in stored if not entry.archived}
    wanted = {_identity(schema): schema for schema in schemas}
    there = [active[name] for name in wanted if name in active and active[name].schema.data.get(FILE) != path]
    memory.put(replace(entry, schema=_from(path, entry.schema)) for entry in there)
    new = [schema for name, schema in wanted.items() if name not in active]
    old = [each.schema for name, each in active.items() if each.schema.data.get(FILE) == path and name not in wanted]
    return _exchanged(memory, [_from(path, schema) for schema in new], old)


def edit(memory: Memory, schema: Schema, text: str) -> Synced:
    """The edited text is the user's own, and takes the place of the schema. A procedure stays under its rules."""
    if len(schemas := read(text)) != 1:
        raise InputError("The text must hold one rule or one procedure.")
    if as_text(schemas[0]) == as_text(schema):
        return Synced((), (), "Nothing was changed.")
    kept = {name: schema.data[name] for name in (rules.UNDER, FILE) if name in schema.data}
    new = replace(schemas[0], data=schemas[0].data | kept)
    return _exchanged(memory, [new], [schema] * (new.id != schema.id))


def _exchanged(memory: Memory, new: Sequence[Schema], old: Iterable[Schema]) -> Synced:
    """The new ones come first, so that none is lost, and a rule meets the one that it replaces."""
    changes = [rules.add(memory, Entry(schema)) for schema in new]
    gone = [schema.id for schema in old]
    changes += [rules.forget(memory, schema_id) for schema_id in gone]
    archived = [*gone, *(name for change in changes for name in (*change.replaced, *change.retracted))]
    doubts = [change.remark for change in changes if set(change.conflicting) - set(archived)]
    return Synced(tuple(schema.id for schema in new), tuple(dict.fromkeys(archived)), " ".join(doubts))


def _identity(schema: Schema) -> tuple[str, ...]:
    texts = (
        (schema.example, schema.solution) if schema.program else (schema.description, schema.solution, *schema.steps)
    )
    return *filter(str.strip, schema.program.splitlines()), *(" ".join(text.split()) for text in texts)


def _from(path: str, schema: Schema) -> Schema:
    return replace(schema, data=schema.data | {FILE: path})
