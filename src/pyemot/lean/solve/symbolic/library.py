"""The lemma library as text, so that a finished file can carry its own copy of what it uses."""

from functools import cache
from pathlib import Path

from pyemot.lean.runtime.build import PACKAGE
from pyemot.lean.tasks import lexer

ROOT = Path(__file__).parent


@cache
def lemmas() -> dict[str, str]:
    """Each lemma's source by its name. A lemma comes after those that it uses."""
    files = sorted((PACKAGE / "Emot").rglob("*.lean"))
    paragraphs = [text for file in files for text in file.read_text(encoding="utf-8").split("\n\n")]
    sources = [text.partition("\n")[2] for text in paragraphs if text.startswith("@[emot_lemma")]
    return {text.split()[1]: text for text in sources}


def without_library(text: str) -> str:
    for lemma in lemmas().values():
        text = text.replace(lemma, "")
    return text.strip()


def with_library(own: str, *proofs: str) -> str:
    """The lemmas `own`, after the library's that they or the proofs name."""
    named = lexer.words("\n".join([own, *proofs]))
    declared = {command.name for command in lexer.commands(own)}
    needed: list[str] = []
    for name, text in reversed(lemmas().items()):
        if name in named and name not in declared:
            named |= lexer.words(text)
            needed.insert(0, text)
    return "\n\n".join([*needed, own]).strip()
