"""The pretrained models that adapters are trained on, each pinned to one revision of its hub repository."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rowtell.errors import ModelError, OptionError

TOKENIZER = "spiece.model"


class BaseUnavailableError(ModelError):
    """The base model is not on this machine, and the hub cannot be reached."""


@dataclass(frozen=True)
class Base:
    name: str
    revision: str

    def fetch(self) -> Path:
        """The folder that holds the model's files. The network is touched only if one of them is absent."""
        from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url, try_to_load_from_cache

        # The hub client logs every retry, where one line from us says it all.
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        for file in ("config.json", TOKENIZER, "model.safetensors"):
            path = try_to_load_from_cache(self.name, file, revision=self.revision)
            if not isinstance(path, str):
                try:
                    # This fails at once with no network, where a download would retry for half a minute.
                    url = hf_hub_url(self.name, file, revision=self.revision)
                    get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)
                    path = hf_hub_download(self.name, file, revision=self.revision)
                except Exception as error:  # the client lets its HTTP library's own errors through
                    raise BaseUnavailableError(
                        f"Cannot download {self.name} ({type(error).__name__}). "
                        "Connect to the network once, or name a prepared model folder with --model."
                    ) from error
        return Path(str(path)).parent


BASES = {
    "flan-t5-small": Base("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab"),
    "flan-t5-base": Base("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"),
}


def base_named(name: str) -> Base:
    if name not in BASES:
        raise OptionError(f"There is no base model {name!r}. Choose {' or '.join(BASES)}.")
    return BASES[name]


def base_of(config: Mapping[str, Any]) -> Base:
    """The base that a model folder's config names."""
    return Base(str(config["base"]["name"]), str(config["base"]["revision"]))
