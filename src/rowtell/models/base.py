"""The pretrained models that adapters are trained on, each pinned to one revision of its hub repository."""

import errno
import logging
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rowtell.errors import ModelError, OptionError

TOKENIZER = "spiece.model"
BASE_WEIGHTS = "model.safetensors"
BASE_FILES = ("config.json", TOKENIZER, BASE_WEIGHTS)

_BUSY_STATUSES = (408, 429, 500, 502, 503, 504)
_WAITS = (1, 2, 4, 8, 16)
_DISK_CURES = {
    **dict.fromkeys((errno.ENOSPC, errno.EDQUOT), "Free some space, or set HF_HUB_CACHE to a folder with room."),
    **dict.fromkeys(
        (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR), "Set HF_HUB_CACHE to a folder that you can write."
    ),
}


class BaseUnavailableError(ModelError):
    """The base model is not on this machine, and the hub cannot be reached."""


@dataclass(frozen=True)
class PretrainedBase:
    name: str
    revision: str

    def fetch(self) -> Path:
        """The folder that holds the model's files. The network is touched only if one of them is absent."""
        with _quiet_hub():
            return [self._file(name) for name in BASE_FILES][-1].parent

    def _file(self, name: str) -> Path:
        from huggingface_hub import try_to_load_from_cache

        with self._disk_faults():
            cached = try_to_load_from_cache(self.name, name, revision=self.revision)
        if isinstance(cached, str):
            return Path(cached)
        waits = iter(_WAITS)
        while True:
            try:
                return self._download(name)
            except ModelError:
                raise
            except Exception as error:  # the client lets its HTTP library's own errors through
                status = getattr(getattr(error, "response", None), "status_code", None)
                if status in _BUSY_STATUSES and (wait := next(waits, None)):
                    time.sleep(wait)
                    continue
                cure = "The hub is busy: try again later" if status in _BUSY_STATUSES else "Connect to the network once"
                raise BaseUnavailableError(
                    f"Cannot download {self.name} ({status or type(error).__name__}). "
                    f"{cure}, or name a prepared model folder with --model."
                ) from error

    def _download(self, name: str) -> Path:
        from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

        # This fails at once with no network, where a download would retry for half a minute.
        get_hf_file_metadata(hf_hub_url(self.name, name, revision=self.revision), timeout=constants.HF_HUB_ETAG_TIMEOUT)
        with self._disk_faults():
            return Path(hf_hub_download(self.name, name, revision=self.revision))

    @contextmanager
    def _disk_faults(self) -> Iterator[None]:
        from huggingface_hub import constants

        try:
            yield
        except (OSError, RuntimeError) as error:
            for code, cure in _DISK_CURES.items():
                # The client's native downloader gives the system's words, but no errno.
                if getattr(error, "errno", None) == code or f"{os.strerror(code)} (os error" in str(error):
                    raise ModelError(
                        f"Cannot store {self.name} in {constants.HF_HUB_CACHE}: {os.strerror(code)}. {cure}"
                    ) from error
            raise


@contextmanager
def _quiet_hub() -> Iterator[None]:
    """The hub client logs every retry, where one line from us says it all."""
    from huggingface_hub.utils import logging as hub_logging  # importing it sets the level, so that comes first

    logger = hub_logging.get_logger()
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


BASES = {
    "flan-t5-small": PretrainedBase("google/flan-t5-small", "0fc9ddf78a1e988dac52e2dac162b0ede4fd74ab"),
    "flan-t5-base": PretrainedBase("google/flan-t5-base", "7bcac572ce56db69c1ea7c8af255c5d7c9672fc2"),
}


def base_named(name: str) -> PretrainedBase:
    if name not in BASES:
        raise OptionError(f"There is no base model {name!r}. Choose {' or '.join(BASES)}.")
    return BASES[name]


def base_of(config: Mapping[str, Any]) -> PretrainedBase:
    """The base that a model folder's config names."""
    return PretrainedBase(str(config["base"]["name"]), str(config["base"]["revision"]))
