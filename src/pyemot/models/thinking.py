"""Sets a model's thinking aside, in whichever markup it arrives."""

import re

from pyemot.models.base import Reply

_TAG = re.compile(
    r"(?P<opens><(?:\w+:)?(?:think|thinking|reasoning|thought)>|\[THINK\]|◁think▷|<\|channel>thought)"
    r"|</(?:\w+:)?(?:think|thinking|reasoning|thought)>|\[/THINK\]|◁/think▷|<channel\|>",
    re.IGNORECASE,
)
# gpt-oss writes in channels, of which only `final` is for the user.
_CHANNEL = re.compile(r"(?:<\|start\|>\s*assistant[^<]*)?<\|channel\|>\s*(analysis|commentary|final|)")
_CHANNEL_BODY = re.compile(r"(?:.*?<\|message\|>)?(.*?)(?:<\|(?:end|return|call|start)\|>|\Z)", re.DOTALL)
# A server that drops special tokens leaves the channels' names run into the text.
_BARE_ANALYSIS = re.compile(r"\s*analysis(?=[A-Z\d])")
_BARE_FINAL = "assistantfinal"
# Granite 3.2 uses words for tags.
_IN_WORDS = re.compile(r"\s*Here(?: is|'s) my thought process:(.*?)Here(?: is|'s) my response:(.*)", re.DOTALL)


def split_thinking(content: str) -> Reply:
    """Thinking that never ends makes the reply `cut`."""
    if _CHANNEL.search(content):
        return _by_channel(content)
    if _BARE_FINAL in content or _BARE_ANALYSIS.match(content):
        thinking, ended, text = content.partition(_BARE_FINAL)
        return Reply(text.strip(), thinking.strip().removeprefix("analysis").strip(), cut=not ended)
    if parts := _IN_WORDS.match(content):
        return Reply(parts[2].strip(), parts[1].strip())
    return _by_tag(content)


def _by_channel(content: str) -> Reply:
    before, *rest = _CHANNEL.split(content)
    text: list[str] = []
    thinking: list[str] = []
    for channel, message in [("", before), *zip(rest[::2], rest[1::2], strict=True)]:
        body = _CHANNEL_BODY.match(message)
        assert body
        (text if channel == "final" else thinking).append(body[1])
    return Reply("\n".join(text).strip(), "\n".join(thinking).strip(), cut=not text)


def _by_tag(content: str) -> Reply:
    """Some chat templates open the thinking in the prompt, so a closing tag may stand alone."""
    text: list[str] = []
    thinking: list[str] = []
    inside, position = False, 0
    for tag in _TAG.finditer(content):
        closes = not tag["opens"]
        (thinking if inside else text).append(content[position : tag.start()])
        if closes and not inside:
            thinking, text = thinking + text, []
        inside, position = not closes, tag.end()
    (thinking if inside else text).append(content[position:])
    return Reply("".join(text).strip(), "".join(thinking).strip(), cut=inside)
