"""What a server's error means, whether it comes as a status or inside a reply."""

import re
from typing import Any

from pyemot.errors import Declined, EmotError, TooLong, UnavailableError
from pyemot.redaction import redact

_LONGEST_CAUSE = 400  # characters
_TOO_LARGE = 413
_REFUSING = (400, 403, 422)
_NOT_FOUND = (404, 405, 410)
_RETIRED = re.compile(
    r"\bmodel\b.*\b(has been|was|is) (deprecated|retired|decommissioned|shut down|no longer (available|supported))"
    r"|end of life|model_?(decommissioned|deprecated|retired)",
    re.IGNORECASE,
)
_NO_MODEL = re.compile(r"model_?not_?found|\bmodels?\b.*(not exist|not found)", re.IGNORECASE)
_UNAUTHORISED = (401, 403)


class Refused(UnavailableError):
    """The server will not take the request as it is. `cause` is the server's own wording."""

    cause = ""


class NotFound(UnavailableError):
    """The server has no such route, or says that it `is_model` which it lacks."""

    is_model = False


class OutputLimit(UnavailableError):
    """OpenAI's error for a model that thought until its tokens ran out."""


class Interrupted(UnavailableError):
    """The server began a reply and then failed. Another try may work."""


_WORDINGS: dict[type[EmotError], str] = {
    OutputLimit: r"output limit was reached",
    TooLong: r"context[ _](length|size|window)|(prompt|input) is too long|input token count.*exceeds"
    r"|max_(completion_|new_)?tokens.*(too large|less than|at most|must be <=)",
    Declined: r"content[ _](filter|policy|management)|invalid_prompt|moderation|\bflagged\b",
}


def failure(address: str, status: int, body: object, key_name: str = "") -> EmotError:
    """`key_name` is the variable whose key this server is sent."""
    cause, code = _explained(body)
    message = f"The model at {address} answered {status}: {redact(cause)[:_LONGEST_CAUSE]}"
    if status == _TOO_LARGE:
        return TooLong(message)
    if status in (400, *_NOT_FOUND) and (lack := _lack(f"{cause} {code}")):
        missing = NotFound(f"{message} ({lack})")
        missing.is_model = True
        return missing
    if status in _NOT_FOUND:
        return NotFound(f"{message} (check the model's name, and that the address ends in /v1)")
    hint = f" (set this server's key in {key_name})" if key_name and status in _UNAUTHORISED else ""
    if status not in _REFUSING:
        return UnavailableError(message + hint)
    for kind, wording in _WORDINGS.items():
        if re.search(wording, f"{cause} {code}", re.IGNORECASE):
            return kind(message)
    refusal = Refused(message + hint)
    refusal.cause = cause
    return refusal


def _lack(cause: str) -> str:
    if _RETIRED.search(cause):
        return "this model has been retired: name a current one with --model"
    return "the model is misspelt or retired: name a current one with --model" if _NO_MODEL.search(cause) else ""


def failure_inside(address: str, error: object) -> EmotError:
    """OpenRouter has sent its 200 before the provider answers, so the real status is the error's `code`."""
    code = str(error.get("code")) if isinstance(error, dict) else ""
    status = int(code) if code.isdecimal() else 200
    found = failure(address, status, error)
    return found if 400 <= status < 500 and status not in (408, 429) else Interrupted(str(found))


def _explained(body: Any) -> tuple[str, str]:
    """An error's words and its code. Gemini wraps it in a list, and OpenRouter puts the provider's own in `raw`."""
    if isinstance(body, list) and body:
        return _explained(body[0])
    if not isinstance(body, dict):
        return str(body), ""
    if body.get("error") and "message" not in body:
        return _explained(body["error"])
    raw = body["metadata"].get("raw") if isinstance(body.get("metadata"), dict) else None
    words = body.get("message") or body.get("detail") or body
    return f"{words}{f': {raw}' if raw else ''}", str(body.get("code") or "")
