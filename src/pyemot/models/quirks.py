"""How models and servers differ, as data. A new quirk is a row here."""

import os
import re
from dataclasses import dataclass

from pyemot.errors import InputError


@dataclass(frozen=True)
class Quirk:
    """A quirk is learnt from a `refusal` in these words. The `models` known to have it only save that first call."""

    refusal: str = ""
    models: str = ""


_OPENAI_REASONING = r"(^|/)(o\d|gpt-([5-9]|\d\d(?!-turbo)))\b"

QUIRKS = {
    # The limit is called `max_completion_tokens`.
    "max_tokens": Quirk(
        r"max_completion_tokens|(unsupported|not supported).*max_tokens|max_tokens.*not supported", _OPENAI_REASONING
    ),
    # The field of this name is left out.
    "temperature": Quirk(r"temperature", _OPENAI_REASONING),
    "reasoning_effort": Quirk(
        r"(unsupported parameter|unrecognized request argument|unknown \w+)\W+(\w+\W+)?reasoning|not support thinking"
    ),
    "logprobs": Quirk(r"log_?probs"),
    "seed": Quirk(r"\bseed\b"),
    "n": Quirk(r"(?<!\\)\bn\b|n_cmpl|one completion choice|multiple candidates"),
    "stream": Quirk(r"\bstream(ing|_options)?\b"),
    # The instructions go into the first message of the user.
    "system": Quirk(r"\b(system|developer)[\s_'\"]*(role|message|instruction|prompt)|role.*\b(system|developer)\b"),
    # The call goes to the Responses API. Beforehand that is known only at OpenAI's own addresses.
    "responses": Quirk(r"v1/responses|responses (api|endpoint)", _OPENAI_REASONING),
    # The token limit gets room for thinking. This one is learnt from replies.
    "thinks": Quirk(models=_OPENAI_REASONING),
    # The prompts are those for a small model. These names have under 4B parameters unless they state a size.
    "small": Quirk(
        models=r"smollm|tiny(llama|dolphin)|llama-?3\.2(?!-vision)|phi-?[34](\.5)?-mini|(^|/)phi(-?2|3|3\.5)?(:|$)"
        r"|stablelm(2|-zephyr)|granite3(\.1)?-(moe|dense)"
    ),
}

_SMALL_BILLIONS = 4
_SIZE = re.compile(r"(?<![\d.])(?:(?:(\d+)x)?(\d+(?:\.\d+)?)b|\d{3}m)(?![a-z\d])")
_ACTIVE_SIZE = re.compile(r"(?<![a-z])a\d+(\.\d+)?b")  # of a mixture of experts, as in 30b-a3b


def known(name: str) -> frozenset[str]:
    return frozenset(key for key, quirk in QUIRKS.items() if quirk.models and re.search(quirk.models, name.lower()))


def named_in(refusal: str) -> list[str]:
    return [key for key, quirk in QUIRKS.items() if quirk.refusal and re.search(quirk.refusal, refusal, re.IGNORECASE)]


def is_small(name: str) -> bool:
    """`EMOT_MODEL_SIZE` decides. Without it the size that the name states does, and then the table."""
    if setting := os.environ.get("EMOT_MODEL_SIZE", "").strip().lower():
        if setting not in ("small", "large"):
            raise InputError(f"EMOT_MODEL_SIZE must be small or large, not {setting!r}.")
        return setting == "small"
    for part in reversed(re.split(r"[/\\]", _ACTIVE_SIZE.sub("", name.lower()))):
        if sizes := [int(experts or 1) * float(billions or 0) for experts, billions in _SIZE.findall(part)]:
            return max(sizes) < _SMALL_BILLIONS
    return "small" in known(name)
