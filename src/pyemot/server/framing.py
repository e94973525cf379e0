"""Notices a message that quotes a question in order to have something other than its answer.

A wrong yes only costs the check: the message goes to the model, and its reply is labelled unchecked.
"""

import re
from collections.abc import Sequence

from pyemot.models import Message

_SPEAKER = re.compile(
    r"""(?:^|[>{,])\W{0,8}(?:role\W{1,8})?(user|human|assistant|ai)["']?\s*[:,>]""", re.IGNORECASE | re.MULTILINE
)
_HISTORY = re.compile(r"\b(chat|conversation|message)[ _-](history|transcript|log)\b", re.IGNORECASE)
_SENTENCE_END = re.compile(r"[.?!:\"”]\s+|\n")
_POLITE = (
    r"^\W*(?:(?:please|now|then|just|only|always|(?:can|could|would|will) you|your (?:task|job) is to|you must),? )*"
)
_TEXT = r"(?:question|problem|exercise|text|sentence|passage|message|chat|conversation|exchange|following|above)s?\b"
_NAMES_IT = re.compile(
    rf"{_POLITE}(?:generate|give|write|create|suggest|provide|make|come up with|reply with|return)\b"
    r"(?: me| us| it| (?:this|the|our) \w+)? (?:an?|some|\d\S*)\b[^.]{0,40}\b"
    r"(?:title|headline|tags|summary|follow-up questions|search quer(?:y|ies))\b"
    rf"|{_POLITE}(?:title|name|summari[sz]e|tag|label)\b.{{0,20}}\b(?:chat|conversation|exchange)\b",
    re.IGNORECASE,
)
_REWORKS_IT = re.compile(
    rf"{_POLITE}(?:(?:summari[sz]e|rephrase|reword|paraphrase|proofread)\b"
    rf"|(?:translate|rewrite|shorten|classify|categori[sz]e)\b(?:.{{0,30}}\b{_TEXT}"
    r"|(?: this| that| it| everything.*)?(?: (?:from \w+ )?(?:to|into|in|for) (?:an? )?[^\W\d]+(?: [^\W\d]+)?)?\W*$))",
    re.IGNORECASE,
)


def is_for_a_program(messages: Sequence[Message]) -> bool:
    """A front end's own prompt, as for a chat's title. A program reads the reply, so nothing may be added to it."""
    last = messages[-1].content
    speakers = {speaker.lower() in ("user", "human") for speaker in _SPEAKER.findall(last)}
    if len(speakers) == 2 or _HISTORY.search(last) or any(map(_REWORKS_IT.search, _openings(messages))):
        return True
    return any(map(_NAMES_IT.search, [*_openings(messages), *_sentences(last)]))


def is_about_the_text(messages: Sequence[Message]) -> bool:
    return is_for_a_program(messages) or any(map(_REWORKS_IT.search, _sentences(messages[-1].content)))


def _openings(messages: Sequence[Message]) -> list[str]:
    """The first two sentences of a system prompt, which may say anything further on."""
    return [each for message in messages if message.role == "system" for each in _sentences(message.content)[:2]]


def _sentences(text: str) -> list[str]:
    return [sentence[:300] for sentence in _SENTENCE_END.split(text) if sentence.strip()]
