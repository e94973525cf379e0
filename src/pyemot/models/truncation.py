"""Notices that a server has silently cut a prompt to its context, as Ollama does."""

import re
from typing import Any

from pyemot.errors import TooLong
from pyemot.models.base import Request

# Tokenizers split text at least this finely.
_PIECE = re.compile(r"[^\w\s]?[^\W\d_]+|\d{1,3}|[^\w\s]+")
_CONTEXTS = [2**power for power in range(9, 21)]
_SLACK = 4  # tokens; Ollama's versions keep the context, one token less, or two more than its half
_OLLAMA_DEFAULT = 4096
_LONG_PROMPT = 1000  # pieces
_SURELY_LESS = 0.9


def check_read_whole(address: str, request: Request, payload: Any, read: int) -> None:
    """`read` is the server's count of the prompt's tokens.

    Some servers leave cached tokens out of it, so a low count alone is believed only of Ollama, which also drops
    whole messages.
    """
    least = sum(len(_PIECE.findall(message.content)) for message in request.messages)
    cut = least > read and any(abs(read - context) <= _SLACK for context in _CONTEXTS)
    if payload.get("system_fingerprint") == "fp_ollama" and read and least > _LONG_PROMPT:
        cut = cut or read < least * _SURELY_LESS or read in (_OLLAMA_DEFAULT - 1, _OLLAMA_DEFAULT)
    if cut:
        raise TooLong(
            f"The server at {address} cut the prompt to {read:,} tokens, so its reply is not used. Give it a larger "
            "context: for Ollama, start the server with OLLAMA_CONTEXT_LENGTH=32768."
        )
