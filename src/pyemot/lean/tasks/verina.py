"""Verina's format: sections between `!benchmark` comments, and tests as JSON."""

import json
import re
import textwrap
from pathlib import Path

from pyemot.errors import InputError
from pyemot.lean.tasks import lexer


def _section(name: str) -> re.Pattern[str]:
    return re.compile(
        rf"^[ \t]*-- !benchmark @start {name}\b[^\n]*\n(?P<body>.*?)^[ \t]*-- !benchmark @end {name}\b",
        re.MULTILINE | re.DOTALL,
    )


def recognises(source: str) -> bool:
    return _section("code").search(source) is not None


def reference_code(source: str) -> str:
    found = _section("code").search(source)
    return textwrap.dedent(found["body"]).strip() if found else ""


def blank(source: str, *, keep_code: bool) -> str:
    """Remove the reference solution. Those of its helpers that the specification uses stay."""
    source = _set(_set(source, "proof", "  sorry\n"), "proof_aux", "")
    if keep_code:
        return source
    source = _set(source, "code", "  sorry\n")
    for name in ("code_aux", "solution_aux"):
        if found := _section(name).search(source):
            source = _set(source, name, _needed(found["body"], source[found.end() :]))
    return source


def _set(source: str, name: str, body: str) -> str:
    found = _section(name).search(source)
    return source[: found.start("body")] + body + source[found.end("body") :] if found else source


def _needed(section: str, rest: str) -> str:
    used, kept = lexer.words(rest), list[str]()
    for command in reversed(lexer.commands(section)):
        text = section[command.start : command.end]
        if command.keyword == "instance":
            needed = bool(used & {other.name for other in lexer.commands(section)} & lexer.words(text))
        else:
            is_declaration = command.keyword in lexer.DEFINITIONS | lexer.THEOREMS | {"inductive", "structure"}
            needed = command.name.rpartition(".")[2] in used or not (is_declaration or command.keyword[0] == "#")
        if needed:
            kept.insert(0, text)
            used |= lexer.words(text)
    return "".join(kept)


def guards(signature_json: str, cases_json: str, source: str, folder: Path) -> str:
    """One `#guard` for each case of a test.json. The precondition of a test's input is taken on trust."""
    try:
        signature = json.loads(signature_json)
        signature = signature.get("signature", signature)
        lines = []
        for case in json.loads(cases_json):
            arguments = [_literal(case["input"][p["param_name"]], p["param_type"]) for p in signature["parameters"]]
            call = " ".join([signature["name"], *arguments, *(["lcProof"] if recognises(source) else [])])
            lines.append(f"#guard {call} == {_literal(case['expected'], signature['return_type'])}")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"Cannot read the signature and tests in {folder}: {error!r}.") from None
    return "\n".join(lines)


def _literal(value: object, lean_type: str) -> str:
    return f"({_term(value, lean_type.strip())} : {lean_type})"


def _term(value: object, lean_type: str) -> str:
    """A JSON value as Lean. A string is already Lean, unless the type makes it a string or a character."""
    if isinstance(value, list):
        container, _, element = lean_type.removeprefix("(").partition(" ")
        items = ", ".join(_term(item, element.strip().removesuffix(")")) for item in value)
        return f"#[{items}]" if container == "Array" else f"[{items}]"
    if isinstance(value, bool):
        return str(value).lower()
    if lean_type == "String":
        return json.dumps(str(value), ensure_ascii=False)
    if lean_type == "Char" and len(str(value)) == 1:
        return f"Char.ofNat {ord(str(value))}"
    return "none" if value is None else str(value)
