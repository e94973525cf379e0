"""Language models: a local one on llama.cpp, or any OpenAI-compatible endpoint."""

from pyemot.models.base import Completion, Message, Model, Reply, Request, ask
from pyemot.models.quirks import is_small

__all__ = ["DEFAULT_MODEL", "Completion", "Message", "Model", "Reply", "Request", "ask", "is_small", "open_model"]

DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
_FORMER_DEFAULT = "HuggingFaceTB/SmolLM2-1.7B-Instruct:Q8_0"


def open_model(name: str | None = None, base_url: str | None = None) -> Model:
    """The model that a name and an address stand for. Nothing is fetched or loaded before the first call.

    With an address, the name is the endpoint's. Without one, a path or a Hugging Face name runs locally and any other
    name is OpenAI's.
    """
    if base_url is None and (name is None or "/" in name or name.lower().endswith(".gguf")):
        from pyemot.models.local import LocalModel
        from pyemot.models.weights import at_hand

        if name is None and not at_hand(DEFAULT_MODEL) and at_hand(_FORMER_DEFAULT):
            notice = (
                f"Using {_FORMER_DEFAULT}, which is in the cache. The default is now far more accurate: "
                f"run once with --model {DEFAULT_MODEL} to fetch it (6.2 GB), and it is used from then on."
            )
            return LocalModel(_FORMER_DEFAULT, notice)
        return LocalModel(name or DEFAULT_MODEL)

    from pyemot.models.endpoint import EndpointModel

    return EndpointModel(name, base_url)
