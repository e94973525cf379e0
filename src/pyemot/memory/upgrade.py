"""Brings a schema of an earlier format up to date, whether it comes from a memory, an export or a journal."""

import ast
import json
import re
import textwrap
from contextlib import suppress
from typing import Any


def upgraded(fields: dict[str, Any]) -> dict[str, Any]:
    """A lesson becomes a worked example, and a program over `n1`, `n2`, … a function. Both keep their ids."""
    if fields.get("domain") == "math" and fields.get("kind") == "lesson":
        return fields | {"kind": "procedure"}
    if fields.get("domain") == "math" and fields.get("kind") == "replay":
        fields = fields | {"kind": "function"}
        with suppress(SyntaxError, ValueError, LookupError, TypeError, AttributeError):  # it was edited in an export
            evidence = [_instance(line, fields["description"]) for line in fields["evidence"]]
            fields |= {"program": _function(fields["program"], fields["key"].count("⟨n⟩")), "evidence": evidence}
    return fields


def _function(program: str, count: int) -> str:
    """The result was what it printed, or else `answer`, or else what it assigned last."""
    body = ast.parse(program).body
    stored = [
        node.id
        for statement in body
        for node in ast.walk(statement)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id != "unit"
    ]
    lines, result = [], ""
    for statement in body:
        match statement:
            case ast.Expr(ast.Call(ast.Name("print"), [value], [])) if not result:
                result = ast.unparse(value) if statement is body[-1] else "printed"
                lines += [f"printed = {ast.unparse(value)}"] * (statement is not body[-1])
            case _:
                lines.append(ast.unparse(statement))
    lines.append(f"return {result or ('answer' if 'answer' in stored or not stored else stored[-1])}")
    names = ", ".join(f"n{place + 1}" for place in range(count))
    return f"def formula({names}):\n" + textwrap.indent("\n".join(lines), "    ")


def _instance(line: str, question: str) -> str:
    """Version 0.1 kept a word and the numbers, and not whom a pronoun meant."""
    roles = None if re.search(r"(?i)\b(he|him|his|himself|she|her|hers|herself)\b", question) else ""
    record: Any = json.loads(line) if line.startswith("{") else {"numbers": line.split()[1:], "roles": roles}
    arguments = {f"n{place}": number for place, number in enumerate(record.pop("numbers"), 1)}
    return json.dumps({"arguments": arguments} | record, ensure_ascii=False)
