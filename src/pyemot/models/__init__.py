"""Language models: a local one on llama.cpp, or any OpenAI-compatible endpoint."""

from pyemot.models.addresses import address_of
from pyemot.models.base import Completion, Message, Model, Reply, Request, ask
from pyemot.models.quirks import is_small

__all__ = [
    "DEFAULT_MODEL",
    "Completion",
    "Message",
    "Model",
    "Reply",
    "Request",
    "ask",
    "endpoint_of",
    "is_small",
    "open_model",
]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"


def open_model(name: str | None = None, base_url: str | None = None, effort: str | None = None) -> Model:
    """The model that a name and an address stand for. Nothing is fetched or loaded before the first call.

    With an address, the name is the endpoint's. Without one, a path or a Hugging Face name runs locally and any other
    name is OpenAI's. `effort` is how hard an endpoint's model is to reason.
    """
    if not endpoint_of(name, base_url):
        from pyemot.models.local import LocalModel

        return LocalModel(name or DEFAULT_MODEL)

    from pyemot.models.endpoint import EndpointModel

    return EndpointModel(name, base_url, effort)


def endpoint_of(name: str | None, base_url: str | None) -> str:
    """The address that this model's prompts go to. It is empty for a model that pyemot runs itself."""
    is_local = base_url is None and (name is None or "/" in name or name.lower().endswith(".gguf"))
    return "" if is_local else str(address_of(base_url))
