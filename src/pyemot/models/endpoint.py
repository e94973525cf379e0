"""A model behind an OpenAI-compatible endpoint: OpenAI, Azure, Gemini, OpenRouter, Ollama, vLLM, llama-server."""

import re
import time
from dataclasses import replace
from typing import Any

from pyemot.budget import Budget, Usage
from pyemot.errors import Declined, PromptError, TooLong, UnavailableError
from pyemot.models import quirks, responses
from pyemot.models.addresses import address_of
from pyemot.models.base import Completion, Message, OnText, Reply, Request
from pyemot.models.chat import Sampler, chat_body, exchange
from pyemot.models.failures import Interrupted, NotFound, OutputLimit, Refused
from pyemot.models.replies import read_completion
from pyemot.models.transport import Transport
from pyemot.models.truncation import check_read_whole

_TRIES = 4
_PAUSE_SECONDS = 0.25  # after a reply that broke off; it doubles each time
_HARMLESS = "Say yes."
_AZURE_V1 = ".azure.com/openai/v1"
_AZURE_DEPLOYMENT = re.compile(r"/openai/deployments/([^/]+)$")


class EndpointModel:
    """Without a name, the server's first model is used."""

    def __init__(self, name: str | None, base_url: str | None, effort: str | None = None) -> None:
        address = address_of(base_url)
        self._transport, self._effort = Transport(address), effort
        deployment = _AZURE_DEPLOYMENT.search(self._transport.address)
        self._name = name or (deployment[1] if deployment else None)
        self._quirks = quirks.known(self._name or "")
        if not (address.is_openai or address.by_default or address.url.endswith(_AZURE_V1)):
            self._quirks -= {"responses"}
        self._sampler = Sampler("thinks" in self._quirks or effort not in (None, "none"))

    @property
    def name(self) -> str:
        return self._name or self._transport.address

    def complete(self, request: Request, budget: Budget, on_text: OnText | None = None) -> Completion:
        self._find_name(budget)
        self._transport.confirm(self.name, "--base-url", budget)
        try:
            return self._sampler.gather(request, lambda rest: self._call(rest, budget, on_text))
        except Refused as refusal:
            if self._takes_another_prompt(request, budget):
                raise Declined(f"{refusal} (it does answer other prompts)") from None
            raise

    def close(self) -> None:
        self._transport.close()

    def _call(self, request: Request, budget: Budget, on_text: OnText | None) -> Completion:
        """A quirk is kept only once it has helped, so that one bad prompt changes no later request."""
        address, known, limit, failures = self._transport.address, self._quirks, True, 0
        request, may_reroute = replace(request, n=1) if on_text else request, True
        while True:
            watcher = None if "stream" in known else on_text
            try:
                send = responses.exchange if "responses" in known else exchange
                body = chat_body(self.name, request, known, limit, self._effort)
                payload = send(self._transport, body, budget, watcher)
                if completion := read_completion(payload):
                    break
                if not watcher:
                    raise Interrupted(f"The server at {address} does not answer with chat completions.")
                known |= {"stream"}
            except OutputLimit:
                return Completion([Reply("", cut=True)], Usage(1, 0, request.max_tokens), thought=True)
            except TooLong:
                if not limit:
                    raise
                limit = False  # with none given, a server allows what still fits
            except NotFound as error:  # a gateway may lack the Responses API, and some models have no other
                if not may_reroute or "responses" not in {*known, *quirks.named_in(str(error))} or error.is_model:
                    raise
                known, may_reroute = known ^ {"responses"}, False
            except Refused as refusal:
                if not (new := [quirk for quirk in quirks.named_in(refusal.cause) if quirk not in known]):
                    raise
                known |= {new[0]}
            except Interrupted:
                if (failures := failures + 1) == _TRIES:
                    raise
                time.sleep(min(_PAUSE_SECONDS * 2 ** (failures - 1), budget.remaining()))
                budget.check()
        self._quirks = known | (self._quirks - {"responses"})
        check_read_whole(address, request, payload, completion.usage.prompt_tokens)
        if on_text and not watcher:
            on_text(completion.replies[0].text)
        return completion

    def _takes_another_prompt(self, request: Request, budget: Budget) -> bool:
        """Tells a refusal of this prompt, which fails one task, from one that every task would meet."""
        other = replace(request, messages=[Message(message.role, _HARMLESS) for message in request.messages], n=1)
        try:
            budget.spend(self._call(other, budget, None).usage)
        except (UnavailableError, PromptError):
            return False
        return True

    def _find_name(self, budget: Budget) -> None:
        if self._name is None:
            listing: Any = self._transport.call("/models", None, budget)
            try:
                self._name = str(listing["data"][0]["id"])
            except (LookupError, TypeError):
                raise UnavailableError(f"{self._transport.address} lists no model. Name one with --model.") from None
