"""Where a request goes, and which key may go with it."""

import ipaddress
import os
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

from pyemot.errors import InputError
from pyemot.redaction import redact

OPENAI_URL = "https://api.openai.com/v1"
OPENAI_KEY = "OPENAI_API_KEY"
_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Address:
    """`key_name` is the one variable whose key is sent here. One `by_default` was not named to pyemot."""

    url: str
    query: dict[str, str] = field(default_factory=dict)
    key_name: str = ""
    by_default: bool = False

    def __str__(self) -> str:
        return redact(self.url)

    @property
    def key(self) -> str:
        key = os.environ.get(self.key_name, "").strip()
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.key_name} holds a character that no key has. Copy the key again.")
        return key

    @property
    def is_openai(self) -> bool:
        return _origin(self.url) == _origin(OPENAI_URL)

    @property
    def is_loopback(self) -> bool:
        host = urlsplit(self.url).hostname or ""
        try:
            return ipaddress.ip_address(host).is_loopback or ipaddress.ip_address(host).is_unspecified
        except ValueError:
            return host.rpartition(".")[2] == "localhost"

    def may_redirect_to(self, url: str) -> bool:
        """Only within the server, or from its HTTP to its HTTPS."""
        (scheme, host, port), target = _origin(self.url), _origin(url)
        return target == (scheme, host, port) or (port == _PORTS["http"] and target == ("https", host, _PORTS["https"]))


def address_of(url: str | None, key_name: str = "EMOT_API_KEY") -> Address:
    """Without a `url` it is OpenAI's. OpenAI's key stands in for a missing one only at OpenAI's own addresses."""
    configured = os.environ.get("OPENAI_BASE_URL", "").strip()
    if not url:
        return Address(*_parsed(configured or OPENAI_URL), OPENAI_KEY, by_default=True)
    named = Address(*_parsed(url), key_name)
    if not named.key and (named.is_openai or named.url == configured.rstrip("/")):
        return Address(named.url, named.query, OPENAI_KEY)
    return named


def _origin(url: str) -> tuple[str, str | None, int | None]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or _PORTS.get(parts.scheme)


def _parsed(url: str) -> tuple[str, dict[str, str]]:
    """The base address and its query. Portals show the address of a route itself, so that is taken too."""
    try:
        parts = urlsplit(url.strip())
        usable = parts.scheme in _PORTS and bool(parts.hostname) and parts.port != 0
    except ValueError:
        usable = False
    if not usable:
        raise InputError(f"{redact(url)!r} is no server address. It should look like http://localhost:11434/v1.")
    path = parts.path.rstrip("/").removesuffix("/chat/completions")
    return f"{parts.scheme}://{parts.netloc}{path}", dict(parse_qsl(parts.query))
