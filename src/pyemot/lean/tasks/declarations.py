"""Declarations as text, one at a time: their names, and making those of several authors fit one file."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count

from pyemot.lean.tasks import holes, lexer
from pyemot.lean.tasks.task import Submission, Task

_NAMED = lexer.THEOREMS | lexer.DEFINITIONS | {"inductive", "structure"}


def split(text: str) -> list[str]:
    """A text's commands. Whatever precedes the first stays with it."""
    starts = [0, *(command.start for command in lexer.commands(text)[1:])]
    pieces = (text[start:end].strip() for start, end in zip(starts, [*starts[1:], len(text)], strict=True))
    return [piece for piece in pieces if piece]


def name_of(command: str) -> str:
    """Empty for a command that declares nothing by name."""
    return next((found.name for found in lexer.commands(command) if found.keyword in _NAMED), "")


def is_theorem(command: str) -> bool:
    return [found.keyword for found in lexer.commands(command)] in (["theorem"], ["lemma"])


def statement(command: str) -> str:
    """A theorem without its proof. Anything else is given whole."""
    found = lexer.commands(command)
    if len(found) != 1 or found[0].keyword not in lexer.THEOREMS:
        return command
    stream = [token for token in lexer.tokens(command) if token.start >= found[0].keyword_at]
    return command[: stream[holes.body_start(command, stream) - 1].end]


def signature(theorem: str) -> str:
    """What stands between a theorem's name and its proof, on one line."""
    command = lexer.commands(theorem)[0]
    named = statement(theorem)[command.keyword_at + len(command.keyword) :]
    return " ".join(named.strip().removeprefix(command.name).split())


def needed[T](
    items: Sequence[T], words: Iterable[str], text_of: Callable[[T], str], is_needed: Callable[[T, set[str]], bool]
) -> list[T]:
    """The items that some words call for, and those above them that their own words call for in turn."""
    used, found = set(words), list[T]()
    for item in reversed(items):
        if is_needed(item, used):
            found.insert(0, item)
            used |= lexer.words(text_of(item))
    return found


def reconcile(commands: Sequence[str], taken: Mapping[str, str]) -> tuple[list[str], dict[str, str]]:
    """The commands under names that are free or `taken` by the very same text, and the names that changed."""
    own = {name_of(command) for command in commands}
    names: dict[str, str] = {}
    for command in commands:
        if name := name_of(command):
            for option in (name if number == 1 else f"{name}_{number}" for number in count(1)):
                text = lexer.rename(command, names | {name: option})
                if taken.get(option, text) == text and (option == name or option not in own):
                    break
            if option != name:
                names[name] = option
    return [lexer.rename(command, names) for command in commands], names


def of_a_project(task: Task, submission: Submission, public: Collection[str]) -> Submission:
    """A submission whose new names clash with none of another module's.

    Its theorems are private, but for the `public` ones. Other modules must be able to unfold its definitions, so those
    take their owner's name.
    """
    names: dict[str, str] = {}
    for hole, _, text in task.fillings(submission):
        if hole.kind not in ("code", "proof") and text:
            owner = next(gap for gap in task.gaps if gap.start >= hole.start).declaration or task.id.lower()
            for command in lexer.commands(text):
                is_own = command.name.startswith(f"{owner}_") or "." in command.name
                if command.name and command.keyword in _NAMED - lexer.THEOREMS and not is_own:
                    names[command.name] = f"{owner}_{command.name}"

    def hidden(text: str) -> str:
        return "\n\n".join(each if name_of(each) in public else private(each) for each in split(text))

    helpers, lemmas, *above = map(hidden, (submission.helpers, submission.lemmas, *submission.above))
    return replace(submission, helpers=helpers, lemmas=lemmas, above=tuple(above)).renamed(names)


def private(command: str) -> str:
    """A theorem that no other module sees, and so clashes with nothing there."""
    found = lexer.commands(command)
    if not found or found[0].keyword not in lexer.THEOREMS:
        return command
    lead, rest = command[: found[0].keyword_at], command[found[0].keyword_at :]
    return command if lexer.words(lead) & {"private", "protected", "public", "nonrec"} else f"{lead}private {rest}"
