"""What an attempt says in place of one answer: that there is none, or that the question has two readings."""

import re

from pyemot.wordmath.answers.finding import conclusion, own_part

_AT_ODDS = (
    r"(?:does ?n[o']t|do not|cannot) exist|no such (?:date|day|time)|contradict\w*|inconsistent|at odds|impossible"
    r"|not possible|(?:not an? valid|invalid|not a real) (?:date|time)|has only \d+ days|only has \d+ days"
)
_MISSING = (
    r"(?:not enough|insufficient|more|additional) (?:info\w*|data|details)|\bmissing|\bunknown|unspecified"
    r"|(?:not|n't|never) (?:been )?(?:given?|provided?|specif\w+|stated?|known?|told|say|mention\w*)|\bno [\w ]+ given"
)
_NO_ANSWER = re.compile(
    r"^\W*cannot\b|\b(?:cannot|can ?not|can't|unable to|impossible to|not possible to) (?:be )?"
    r"(?:answer|determin|calculat|comput|work|solv|know|tell|say|found|find)|unanswerable|indetermin|undetermined"
    r"|there is no answer|(?:n[o']t enough|insufficient) (?:info|data)"
    r"|(?:cannot|can't) (?:give|provide) an? (?:\w+ )?(?:number|answer|figure)",
    re.IGNORECASE,
)
_FAULT = re.compile(f"{_AT_ODDS}|{_MISSING}", re.IGNORECASE)
_TWO_READINGS = re.compile(
    r"^\W*(?:either\b.* or |ambiguous)|\bif\b.*\b(?:or|and|but)\b.*\bif\b|\bdepending on\b", re.I
)
_MARKER = re.compile(r"^\W*cannot be answered\W*:\W*(.+)", re.IGNORECASE | re.MULTILINE)
_SUPPOSES = re.compile(r"\b(?:assum|suppos|if it were|for example|hypothetical)", re.IGNORECASE)
_LONGEST = 400  # characters


def in_reasoning(reply: str, question: str) -> str:
    """Why the reasoning says that there is no answer. One that it then gives on a supposition takes nothing back."""
    text, stated = own_part(reply), conclusion(reply)
    if marked := _MARKER.findall(text):
        return _tidy(marked[-1])
    sentences = re.split(r"(?<=[.!?])\s+|\n+", text)
    reasons = [sentence for sentence in sentences if _FAULT.search(sentence) or _NO_ANSWER.search(sentence)]
    if (said := _NO_ANSWER.search(text)) and _SUPPOSES.search(text, said.end()):
        objects = True
    elif stated is not None:
        objects = says_no_answer(stated, question) or bool(re.match(r"(?i)\W*(?:unknown|missing|not given)\b", stated))
    else:
        objects = bool(_NO_ANSWER.search(" ".join(sentences[-3:]))) or says_no_answer(sentences[-1], question)
    return _tidy(" ".join(reasons[-3:]) or stated or "") if objects else ""


def says_no_answer(text: str, question: str) -> bool:
    """`impossible`, `no solution`, `No, he cannot solve it` and `3 apples are missing` are answers."""
    if re.match(r"(?i)\W*(?:yes|no),", text):
        return False
    has_a_result = set(re.findall(r"\d+", text)) - set(re.findall(r"\d+", question))
    names_a_fault = re.search(_AT_ODDS if has_a_result else _FAULT.pattern, text, re.IGNORECASE)
    return bool(_NO_ANSWER.search(text) or (names_a_fault and len(text.split()) > 3 and "solution" not in text))


def is_about_a_gap(objection: str) -> bool:
    """A program that needs only the question's numbers shows such an objection wrong. Not so a clash."""
    return bool(re.search(_MISSING, objection, re.IGNORECASE)) and not is_a_clash(objection)


def is_a_clash(objection: str) -> bool:
    return bool(re.search(_AT_ODDS, objection, re.IGNORECASE))


def two_readings(reply: str) -> str:
    """The reasoning's whole conclusion, where that gives an answer for each of two readings."""
    stated = conclusion(reply) or ""
    labelled = re.search(r"\bif\b|\(|ambiguous|depending", stated, re.IGNORECASE) and not re.search(r"[<>≤≥]", stated)
    return _tidy(stated).rstrip(".") if labelled and _TWO_READINGS.search(stated) else ""


def _tidy(text: str) -> str:
    return " ".join(text.replace("**", "").split())[:_LONGEST]
