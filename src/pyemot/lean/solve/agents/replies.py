"""Reads a submission out of a model's reply: whole declarations, labelled parts, JSON or bare blocks."""

import json
import re
import textwrap
from collections.abc import Collection, Iterator
from dataclasses import replace

from pyemot.lean.solve.agents import sketch
from pyemot.lean.solve.agents.findings import Finding
from pyemot.lean.tasks import declarations, holes, lexer, tidy
from pyemot.lean.tasks.task import Hole, Kind, Submission, Task

_FENCE = re.compile(r"^[ \t]*(`{3,})([^\n`]*)\n(.*?)(?:\1|\Z)", re.DOTALL | re.MULTILINE)
_TAG = re.compile(r"<(code|proof|helpers|lemmas)>(.*?)</\1>", re.DOTALL | re.IGNORECASE)
_MARKED = re.compile(r"-- << (CODE|PROOF) START >>(.*?)-- << \1 END >>", re.DOTALL)
_LABEL = re.compile(
    r"^[#*>\-\d. \t`{]*(?:the |final |fixed |corrected |updated )*(code|implementation|proof|helper|lemma)s?\b"
    r"(?: (?:definitions?|lemmas?))?[*`} \t]*(?::[* \t]*|$)",
    re.IGNORECASE | re.MULTILINE,
)
_KINDS: dict[str, Kind] = {"code": "code", "implementation": "code", "proof": "proof"}
_QUESTION = re.compile(r"(?m)^[ \t]*`?(#(?:check|print|eval|search) [^`\n]+)`?[ \t]*(?:\n|\Z)")
_TACTICS = frozenset(
    {"by", "begin", "simp", "simp_all", "omega", "intro", "intros", "unfold", "induction", "exact", "rfl", "split"}
    | {"constructor", "refine", "grind", "cases", "rcases", "obtain", "rw", "apply", "by_cases", "dsimp", "aesop"}
)
_HELPERS = lexer.DEFINITIONS | {"theorem", "lemma", "inductive", "structure"}


def read(task: Task, reply: str, previous: Submission | None = None, keep: Collection[str] = ()) -> Submission | None:
    """What a reply gives, over what the previous attempt had. Of several versions of a part, the last counts.

    The earlier lemmas named in `keep` stay though nothing uses them yet, unless the code changes.
    """
    reading = _Reading(task, previous)
    for label, text in _lean(reply):
        reading.take(label, text)
    is_same = previous is not None and _words(*previous.code) == _words(*reading.filled.code)
    return reading.submission(keep if is_same else ()) if reading.changed else None


def read_for(task: Task, reply: str, goal: Finding, current: Submission) -> Submission | None:
    """The solution with a reply's proof of one goal. Its new lemmas step aside from the names that are taken."""
    reading = _Reading(task, replace(current, helpers="", lemmas=""))
    for label, text in _lean(reply):
        if goal.holes or lexer.commands(text):
            reading.take(label or "proof", text)
        elif lexer.tokens(text):
            tactics = textwrap.indent(textwrap.dedent(tidy.without("by", text)).strip(), "  ")
            reading.take("", f"{goal.statement} := by\n{tactics}")
    lemmas = {sketch.name_of(block): block for block in sketch.blocks(current.lemmas)}
    taken = lemmas | {sketch.name_of(block): block for block in sketch.blocks(current.helpers)}
    own = reading.declared.pop(goal.name, None)
    new = [text for name, text in reading.declared.items() if sketch.claim(text) != sketch.claim(taken.get(name, ""))]
    new, names = declarations.reconcile(new, dict.fromkeys(taken, ""))
    merged: dict[str, str] = {}
    for name, block in lemmas.items():
        if name == goal.name:
            merged |= {sketch.name_of(text): text for text in new}
        merged[name] = lexer.rename(own, names) if own and name == goal.name else block
    merged |= {sketch.name_of(text): text for text in new}
    result = replace(current, lemmas="\n\n".join(sketch.in_order(merged).values()))
    for hole in goal.holes:
        result = result.with_part("proof", hole, lexer.rename(reading.filled.part("proof", hole), names))
    return None if result == current else result


def questions(task: Task, reply: str) -> list[str]:
    """What a reply asks of Lean: one-line commands, and examples that are not the task's own."""
    examples = [text for _, lean in _lean(reply) for name, text in _declarations(lean) if name.startswith("example ")]
    own = sum(not hole.declaration for hole in task.proof_holes)
    asked = (line.partition(" --")[0].strip() for line in _QUESTION.findall(_plain(reply)))
    return list(dict.fromkeys([*asked, *examples[own:]]))


def declared(reply: str) -> dict[str, str]:
    """The last version of each declaration in a reply, each after those that it mentions."""
    return sketch.in_order(dict(found for _, lean in _lean(reply) for found in _declarations(textwrap.dedent(lean))))


def _plain(reply: str) -> str:
    return re.sub("\r\n?", "\n", reply.encode(errors="replace").decode())


def _lean(reply: str) -> Iterator[tuple[str, str]]:
    for label, text in _parts(_QUESTION.sub("", _plain(reply))):
        yield label, sketch.unmarked(tidy.unfenced(text))


def _words(*texts: str) -> list[str]:
    return [token.text for text in texts for token in lexer.tokens(text)]


def _parts(reply: str) -> Iterator[tuple[str, str]]:
    """Each piece of Lean in a reply, with its label if it has one."""
    if found := _json_object(reply):
        for label, value in found.items():
            texts = value if isinstance(value, list) else [value]
            if label.lower().removesuffix("s") in (*_KINDS, "helper", "lemma"):
                lines = "\n" if label.lower() in _KINDS else "\n\n"
                yield label.lower(), lines.join(text for text in texts if isinstance(text, str))
    elif tagged := _TAG.findall(reply):
        yield from ((label.lower(), text) for label, text in tagged)
    elif (marked := _MARKED.findall(reply)) and not lexer.commands(reply):
        yield from ((label.lower(), text) for label, text in marked)
    elif fences := list(_FENCE.finditer(reply)):
        for before, fence in zip([0, *(fence.end() for fence in fences)], fences, strict=False):
            if fence[2].strip().lower() in ("", "lean", "lean4", "lean3", "lean 4"):
                lead = reply[before : fence.start()].strip().rpartition("\n")[2].lower()
                labels = set(re.findall(r"\b(code|implementation|proof)\b", lead))
                yield labels.pop() if len(labels) == 1 else "", fence[3]
    else:
        pieces = _LABEL.split(reply) if not lexer.commands(_LABEL.split(reply)[0]) else [reply]
        yield from zip(map(str.lower, pieces[1::2]), pieces[2::2], strict=True)
        if len(pieces) == 1 and (lexer.commands(reply) or reply.split()[:1] in ([word] for word in _TACTICS)):
            yield "", reply


def _json_object(reply: str) -> dict[str, object] | None:
    decoder = json.JSONDecoder(strict=False)
    for start in reversed([found.start() for found in re.finditer(r'\{\s*"', reply)]):
        try:
            value, _ = decoder.raw_decode(reply, start)
        except (ValueError, RecursionError):
            continue
        if {key.lower() for key in value} & _KINDS.keys():
            return dict(value)
    return None


class _Reading:
    def __init__(self, task: Task, previous: Submission | None) -> None:
        self.task = task
        self.filled = previous or Submission()
        self.changed = False
        self._own = {command.name: command for command in lexer.commands(task.source)}
        self._earlier = dict(_declarations(f"{self.filled.helpers}\n\n{self.filled.lemmas}"))
        self.declared: dict[str, str] = {}
        self._examples = 0

    def take(self, label: str, text: str) -> None:
        loose, commands = lexer.split_commands(text)
        if not commands and label.removesuffix("s") in ("helper", "lemma"):
            return
        if lexer.tokens(loose) and not (commands and lexer.tokens(loose)[0].text in ("open", "set_option")):
            self._take_body(label, loose)
        for name, declaration in _declarations(textwrap.dedent(commands)):
            self._take_declaration(name, declaration)

    def _take_body(self, label: str, body: str) -> None:
        looks_like_proof = lexer.tokens(body)[0].text in _TACTICS
        kind = _KINDS.get(label) or ("proof" if looks_like_proof or not self.task.code_holes else "code")
        if len(self.task.holes_of(kind)) == 1:
            self.filled, self.changed = self.filled.with_part(kind, 0, body), True

    def _take_declaration(self, name: str, text: str) -> None:
        own = [hole for hole in self.task.holes if hole.declaration and f".{name}".endswith(f".{hole.declaration}")]
        if name.startswith("example "):
            own = [hole for hole in self.task.proof_holes if not hole.declaration][self._examples :][:1]
            self._examples += 1
        for hole, filling in zip(own, _fillings(self.task, own, text) if own else (), strict=False):
            index = self.task.holes_of(hole.kind).index(hole)
            self.filled, self.changed = self.filled.with_part(hole.kind, index, filling), True
        if not own and name not in self._own and not name.startswith("example "):
            self.declared[name], self.changed = text, True

    def submission(self, keep: Collection[str]) -> Submission:
        """Earlier helpers stay while something uses them. What the code needs goes before it, and the rest after."""
        declared = {name: text for name, text in self._earlier.items() if name not in self.declared} | self.declared
        declared = sketch.in_order(declared)
        bodies = [*self.filled.code, *self.filled.proof]
        roots = self.declared.keys() | (declared.keys() & set(keep))
        kept = _needed(declared, [*bodies, *(declared[name] for name in roots)]) | roots
        early = _needed(declared, self.filled.code)
        helpers = "\n\n".join(text for name, text in declared.items() if name in early)
        lemmas = "\n\n".join(text for name, text in declared.items() if name in kept - early)
        return replace(self.filled, helpers=helpers, lemmas=lemmas)


def _declarations(text: str) -> Iterator[tuple[str, str]]:
    """Named declarations. A `mutual` block is one, under its members' names."""
    block: list[lexer.Command] = []
    for command in lexer.commands(text):
        if block or command.keyword == "mutual":
            block.append(command)
            if command.keyword == "end":
                names = " ".join(member.name for member in block if member.keyword in _HELPERS)
                yield names, text[block[0].start : command.keyword_at + len("end")]
                block = []
        elif command.keyword in _HELPERS or command.keyword == "example":
            source = text[command.start : command.end].rstrip()
            while source.rpartition("\n")[2].startswith("--"):
                source = source.rpartition("\n")[0].rstrip()
            yield command.name or f"{command.keyword} {source}", source


def _needed(declared: dict[str, str], texts: list[str] | tuple[str, ...]) -> set[str]:
    used = lexer.words("\n".join(texts))
    needed: set[str] = set()
    for name, text in reversed(declared.items()):
        if name.startswith("instance ") or {part.rpartition(".")[2] for part in name.split()} & used:
            needed.add(name)
            used |= lexer.words(text)
    return needed


def _fillings(task: Task, own: list[Hole], declaration: str) -> list[str]:
    """What a restated declaration has where the task's has holes. The task's own tokens around them are skipped."""
    owner = [command for command in lexer.commands(task.source) if command.start <= own[0].start][-1]
    fixed: list[list[str]] = [[]]
    for token in _body(task.source[: owner.end], owner.keyword_at):
        if any(hole.start == token.start for hole in own):
            fixed.append([])
        else:
            fixed[-1].append(token.text)
    stream = _body(declaration, lexer.commands(declaration)[0].keyword_at)
    words = [token.text for token in stream]
    if not words or words[0] != fixed[0][0]:
        return []
    at = len(fixed[0]) if words[: len(fixed[0])] == fixed[0] else 1
    fillings = []
    for number, run in enumerate(fixed[1:], 1):
        places = [i for i in range(at + 1, len(words)) if run and words[i : i + len(run)] == run]
        end = places[-1 if number == len(own) else 0] if places else len(words)
        if at >= end:
            break
        start = stream[at].start
        text = " " * lexer.column(declaration, start) * lexer.starts_line(declaration, start)
        fillings.append(text + declaration[start : stream[end - 1].end])
        at = end + len(run)
    if own[0].kind == "proof" and own[0].tactic and fillings and words[1:2] != ["by"] and fixed[0][1:2] == ["by"]:
        fillings[0] = "exact " + fillings[0].lstrip()
    return fillings


def _body(text: str, start: int) -> list[lexer.Token]:
    stream = [token for token in lexer.tokens(text) if token.start >= start]
    return stream[holes.body_start(text, stream) :]
