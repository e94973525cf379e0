"""Turns code and proofs as people and models write them into submissions. Only the form changes."""

import itertools
import re
import textwrap
from collections.abc import Mapping

from pyemot.errors import InputError
from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.formats import clean
from pyemot.lean.tasks.task import Hole, Kind, Submission, Task

_FENCE = re.compile(r"\A\s*(`{3,})[^\n`]*\n(.*?)\n?[ \t]*\1\s*\Z", re.DOTALL)
_CLAUSES = ("where", "termination_by", "decreasing_by")
_MOST_READINGS = 12


def read_solution(task: Task, solution: Mapping[str, object], *, needs_proof: bool = True) -> Submission:
    """The texts of a solution object, untidied. A task with several holes of a kind takes a list for that kind."""
    if not isinstance(solution, Mapping):
        raise InputError('A solution is a JSON object such as {"code": "...", "proof": "..."}.')
    listed = solution.get("holes")
    parts: dict[Kind, tuple[str, ...]] = {}
    for kind in ("code", "proof", "helpers", "lemmas"):
        value = listed[kind] if isinstance(listed, Mapping) and kind in listed else solution.get(kind)
        given = [] if value is None else value if isinstance(value, list) else [value]
        texts = [text for text in given if isinstance(text, str)]
        if texts != given:
            raise InputError(f'The solution\'s "{kind}" must be text.')
        wanted = len(task.holes_of(kind))
        is_needed = kind == "code" or (kind == "proof" and (needs_proof or bool(texts)))
        if is_needed and wanted and len(texts) != wanted:
            shape = "text" if wanted == 1 else f"a list of {wanted} texts, one for each hole in order"
            raise InputError(f'The solution needs "{kind}": {shape}.')
        if not wanted and any(text.split() not in ([], task.given_code.split()) for text in texts):
            raise InputError(f'The solution gives "{kind}", but the task has no hole for it.')
        parts[kind] = tuple(clean(text, f"The solution's {kind}") for text in texts) if wanted else ()
    return Submission(parts["code"], parts["proof"], "\n\n".join(parts["helpers"]), "\n\n".join(parts["lemmas"]))


def write_solution(submission: Submission) -> dict[str, str | list[str]]:
    """The solution object that `read_solution` reads."""
    lists = {"code": submission.code, "proof": submission.proof}
    parts = {kind: texts[0] if len(texts) == 1 else list(texts) for kind, texts in lists.items()}
    parts |= {"helpers": submission.helpers, "lemmas": submission.all_lemmas}
    return {kind: part for kind, part in parts.items() if part}


def readings(task: Task, raw: Submission) -> list[Submission]:
    """The ways that a submission may have been meant, likeliest first. They differ in indentation alone, as a rule."""
    code = [_code(hole, raw.part("code", index)) for index, hole in enumerate(task.code_holes)]
    proofs = [_proof(task, hole, raw.part("proof", index)) for index, hole in enumerate(task.proof_holes)]
    choices = sorted(itertools.product(range(_width(code)), range(_width(proofs))), key=sum)
    helpers, lemmas = _commands(raw.helpers), _commands(raw.lemmas)
    found = (Submission(_pick(code, i), _pick(proofs, j), helpers, lemmas) for i, j in choices)
    return list(dict.fromkeys(found))[:_MOST_READINGS]


def _width(options: list[list[str]]) -> int:
    return max(map(len, options), default=1)


def _pick(options: list[list[str]], choice: int) -> tuple[str, ...]:
    return tuple(texts[min(choice, len(texts) - 1)] for texts in options)


def unfenced(text: str) -> str:
    fenced = _FENCE.match(text)
    return re.sub(r"(?m)^[ \t]+", lambda blank: blank[0].replace("\t", "  "), fenced[2] if fenced else text).rstrip()


def _commands(text: str) -> str:
    """`lemma` is Mathlib's word for `theorem`."""
    text = textwrap.dedent(unfenced(text)).strip()
    for command in reversed(lexer.commands(text)):
        if command.keyword == "lemma":
            text = text[: command.keyword_at] + "theorem" + text[command.keyword_at + len("lemma") :]
    return text


def _code(hole: Hole, text: str) -> list[str]:
    text = without(":=", unfenced(text))
    return _indentations(without("exact", text) if hole.tactic else text)


def _proof(task: Task, hole: Hole, text: str) -> list[str]:
    text = without(":=", unfenced(text))
    if hole.nested and text.lstrip().startswith("(by") and text.endswith(")"):
        text = text.replace("(", " ", 1)[:-1]
    tactics = without("by", text)
    as_written = _indentations(tactics)
    options = list(dict.fromkeys([*(drop_repeated(task.lead_in(hole), text) for text in as_written), *as_written]))
    if not hole.tactic and tactics == text:
        options.append("exact " + lexer.shift(options[0], len("exact ")))
    return options


def without(word: str, text: str) -> str:
    """The text without its first token, if that is `word`. Comments before it stay."""
    first = next((token for token in lexer.scan(text) if token.kind != "comment"), None)
    if first is None or first.text != word:
        return text
    before, after = text[: first.start], text[first.end :]
    if after.partition("\n")[0].strip():
        return before + after.lstrip(" ")
    indent = re.match(r"(?:\s*\n)?( *)", after)
    comments = textwrap.indent(textwrap.dedent(before).strip(), indent[1] if indent else "")
    return comments + after


def _indentations(text: str) -> list[str]:
    """A block with its first line at column 0.

    When the first line has lost its indentation, the others may or may not count from the margin of the file.
    """
    body, trailing = lexer.split_commands(text)
    body = re.sub(r"\A\s*\n", "", body)
    first = len(body) - len(body.lstrip(" "))
    body = lexer.shift(body.lstrip(" "), -first)
    later = [line for line in body.split("\n")[1:] if line.strip() and not line.lstrip().startswith("--")]
    later = list(itertools.takewhile(lambda line: line.split()[0] not in _CLAUSES, later))
    least = min((len(line) - len(line.lstrip(" ")) for line in later), default=0)
    moves = [0] if not later else [0, least] if first else [min(least, 2), 0, least, 2]
    tail = f"\n\n{_commands(trailing)}" if trailing else ""
    return list(dict.fromkeys(lexer.shift(body, -move) + tail for move in moves))


def drop_repeated(lead_in: str, proof: str) -> str:
    """Take out of a proof's opening lines what the task's own opening has already done."""
    done = {line.strip() for line in lead_in.splitlines()}
    unfolded = {name for line in done if line.startswith("unfold ") for name in line.split()[1:]}
    lines = proof.split("\n")
    index = 0
    while index < len(lines):
        line = lines[index].partition("--")[0].rstrip()
        step = re.fullmatch(r"unfold((?: +[^\s;<]+)+) *(?:(?:;|<;>) *(.*))?", line)
        if step and "at" not in step[1].split() and unfolded & set(step[1].split()):
            names = [name for name in step[1].split() if name not in unfolded]
            steps = ([f"unfold {' '.join(names)}"] if names else []) + ([step[2]] if step[2] else [])
            lines[index : index + 1] = steps
        elif line and line in done:
            del lines[index]
        elif line and not step:
            break
        else:
            index += 1
    return "\n".join(lines).strip() or ("skip" if proof.strip() else "")
