"""The device that a user names."""

import torch

from rowtell.errors import OptionError


def usable_device(name: str) -> torch.device:
    try:
        probe = torch.zeros(1, device=name)
        probe.item()
    except (RuntimeError, AssertionError, ImportError) as error:
        raise OptionError(f"PyTorch cannot use the device {name!r} here. Try --device cpu.") from error
    return probe.device
