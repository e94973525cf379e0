"""The models that are published as safetensors, and that pyemot converts itself."""

import re
from dataclasses import dataclass

_SETTINGS = ("config.json", "tokenizer.json", "tokenizer_config.json")


@dataclass(frozen=True)
class Family:
    """`architecture` and `pre_tokenizer` are llama.cpp's names. `template` takes the place of the model's own."""

    repos: str
    architecture: str
    pre_tokenizer: str
    shards: tuple[str, ...]
    template: str = ""

    @property
    def files(self) -> tuple[str, ...]:
        return (*_SETTINGS, *self.shards)


_FAMILIES = (
    Family(r"HuggingFaceTB/SmolLM2-[\d.]+[MB]-Instruct", "llama", "smollm", ("model.safetensors",)),
    Family(
        r"HuggingFaceTB/SmolLM3-3B",
        "smollm3",
        "smaug-bpe",
        ("model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors"),
        "smollm3.jinja",
    ),
)


def family_of(repo: str) -> Family | None:
    return next((family for family in _FAMILIES if re.fullmatch(family.repos, repo.partition("@")[0])), None)
