"""Mends what needs no thought: Lean 3 syntax, and Mathlib's tactics where there is no Mathlib."""

import re
import textwrap
from collections.abc import Callable

from pyemot.lean.tasks import lexer
from pyemot.lean.tasks.task import Submission

_STAND_INS = {
    **dict.fromkeys(["linarith", "nlinarith", "positivity"], ("omega", "grind")),
    **dict.fromkeys(["ring", "ring_nf"], ("grind", "ac_rfl")),
    **dict.fromkeys(["aesop", "tauto"], ("grind", "simp_all")),
}
_RENAMED = {"norm_num": "simp", "split_ifs": "repeat' split"}
PROBES = [
    *("omega", "simp_all", "grind", "ac_rfl", "fun_induction f x", "by_contra h", "push_neg", "use 0"),
    *("set x := 0", "induction' x", "interval_cases x", "nth_rewrite 1 [h]", "simp_rw [h]", "convert h", "gcongr"),
    *(*_STAND_INS, *_RENAMED),
]
_LEAN_3_NAMES = {"nat": "Nat", "int": "Int", "list": "List", "bool": "Bool", "or": "Or", "and": "And", "eq": "Eq"}
_LEAN_3_TACTICS = [
    (r"\b(?:refl|reflexivity)\b(?<!\.refl)", "rfl"),
    (r"\bassume ([\w' ]+?)(?: *:[^,\n]*)?$", r"intro \1"),
    (r"\b(rw|rwa) +(←? *[\w.']+)", r"\1 [\2]"),
    (r"\bcases ([\w.']+) with ([\w']+) ([\w']+)$", r"rcases \1 with ⟨\2, \3⟩"),
    (r"\bexistsi\b", "exists"),
]
_BEGIN_END = re.compile(r"\A\s*(?:exact |by\s+)?begin\b(.*?)(?:\bend)?\s*\Z", re.DOTALL)


def mended(submission: Submission, tactics: frozenset[str]) -> Submission:
    """`tactics` are those of `PROBES` that exist."""

    def mend(text: str) -> str:
        return _outside_strings(text, lambda code: _with_stand_ins(_lean_4(code), tactics))

    def mend_commands(text: str) -> str:
        text = re.sub(r"(?s):=\s*begin\b(.*?)\bend\b", lambda found: ":= by" + _block(found[1], "  "), text)
        return mend(text)

    proofs = (_BEGIN_END.sub(lambda found: _block(found[1], ""), proof) for proof in submission.proof)
    return Submission(
        tuple(map(mend, submission.code)),
        tuple(map(mend, proofs)),
        mend_commands(submission.helpers),
        mend_commands(submission.lemmas),
    )


def _block(body: str, indent: str) -> str:
    """The inside of `begin … end`, one step a line, with bullets for braces."""
    lines = textwrap.dedent(body.lstrip(" ").strip("\n")).splitlines()
    steps = []
    for line in lines:
        line = re.sub(r"^(\s*)\{ ?", r"\1· ", line)
        if line.count("}") > line.count("{"):
            line = re.sub(r"(?: *\},?)+ *$", "", line)
        steps.append(indent + _semicolons(line))
    return "\n" + "\n".join(steps)


def _semicolons(line: str) -> str:
    """Lean 3 ends a step with a comma, and writes `;` for `<;>`."""
    if re.search("[∀∃λ]", line):
        return line.rstrip().removesuffix(",")
    depth, pieces = 0, []
    for character in line.rstrip().removesuffix(","):
        depth += (character in "([{⟨") - (character in ")]}⟩")
        pieces.append({",": ";", ";": " <;>"}.get(character, character) if depth == 0 else character)
    return "".join(pieces).replace("< <;>>", "<;>")


def _lean_4(code: str) -> str:
    code = re.sub(r"(?:λ|\bfun) *((?:[\w' ]|\([^()]*\)|⟨[^⟨⟩]*⟩)+?) *,", r"fun \1 =>", code)
    code = re.sub(rf"(?<![\w.])({'|'.join(_LEAN_3_NAMES)})(?=\.\w+_|\.(?:in[lr]|intro|succ|refl)\b)", _capital, code)
    code = re.sub(r"(?m)^( *(?:· *)?(?:simp|omega|intro|unfold|exact|apply|rw|split|cases|refl)\b.*),$", _uncomma, code)
    for pattern, replacement in _LEAN_3_TACTICS:
        code = re.sub(pattern, replacement, code, flags=re.MULTILINE)
    return code


def _capital(found: re.Match[str]) -> str:
    return _LEAN_3_NAMES[found[1]]


def _uncomma(found: re.Match[str]) -> str:
    """A comma inside open brackets, or after a binder, belongs to the step."""
    line = found[1]
    is_open = sum(map(line.count, "([⟨{")) > sum(map(line.count, ")]⟩}")) or re.search("[∀∃]", line)
    return found[0] if is_open else line


def _with_stand_ins(code: str, tactics: frozenset[str]) -> str:
    for name, others in _STAND_INS.items():
        if name not in tactics:
            usable = [other for other in others if other in tactics]
            stand_in = f"(first | {' | '.join(usable)})" if len(usable) > 1 else "".join(usable)
            code = re.sub(rf"(?<![\w.]){name}(?![\w.'])(?: *\[[^\]\n]*\])?(?! at\b)", stand_in or name, code)
    for name, other in _RENAMED.items():
        if name not in tactics:
            code = re.sub(
                rf"(?<![\w.]){name}(?![\w.'])(?: with(?: +[\w']+)+)?", f"({other})" if " " in other else other, code
            )
    if "by_contra" not in tactics:
        code = re.sub(r"\bby_contra ([\w']+)", r"refine Classical.byContradiction fun \1 => ?_", code)
    if "use" not in tactics:
        code = re.sub(r"(?m)^( *(?:· *)?)use (.+)$", r"\1refine ⟨\2, ?_⟩", code)
    return code


def _outside_strings(text: str, change: Callable[[str], str]) -> str:
    strings = [token for token in lexer.scan(text) if token.kind == "string"]
    for number, token in reversed(list(enumerate(strings))):
        text = f'{text[: token.start]}"{number}"{text[token.end :]}'
    text = change(text)
    for token in reversed([token for token in lexer.scan(text) if token.kind == "string"]):
        text = text[: token.start] + strings[int(token.text.strip('"'))].text + text[token.end :]
    return text
