"""Where the training runs."""

import torch

WORKING_BYTES = 10**9
"""For the adapter, its optimiser and the activations of a batch."""


def with_room_for(weight_bytes: int) -> torch.device:
    """A GPU if there is one with enough free memory, and otherwise the processor."""
    gpu = torch.accelerator.current_accelerator(check_available=True)
    return gpu if gpu and _free_bytes(gpu) >= weight_bytes + WORKING_BYTES else torch.device("cpu")


def _free_bytes(gpu: torch.device) -> int:
    try:
        return torch.mps.recommended_max_memory() if gpu.type == "mps" else torch.accelerator.get_memory_info()[0]
    except RuntimeError:  # a full GPU has no room even for the asking
        return 0
