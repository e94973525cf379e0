"""Keeps keys out of traces, logs and error messages."""

import os
import re

_KEY_VARIABLES = ("OPENAI_API_KEY", "EMOT_API_KEY", "EMOT_EMBEDDING_KEY", "EMOT_SERVER_KEY", "HF_TOKEN")
_SHORTEST_KEY = 8  # servers that need no key are given placeholders such as "ollama"
_URL_PASSWORD = re.compile(r"(?<=://)[^/@\s]{1,500}@")
_known: set[str] = set()


def protect(key: str) -> None:
    """Have `redact` remove a key that did not come from the environment."""
    _known.add(key)


def redact(text: str) -> str:
    for key in (*_known, *(os.environ.get(name, "").strip() for name in _KEY_VARIABLES)):
        if len(key) >= _SHORTEST_KEY:
            text = text.replace(key, "[key]")
    return _URL_PASSWORD.sub("[key]@", text)
