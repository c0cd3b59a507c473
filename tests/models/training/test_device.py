import pytest


@pytest.mark.parametrize(("free_gb", "chosen"), [(8, "cuda"), (4, "cpu"), (0, "cpu")])
def test_a_gpu_is_used_only_if_the_weights_fit(monkeypatch, free_gb, chosen):
    import torch

    from anima_models.training.trainer import device

    def memory():
        if not free_gb:
            raise RuntimeError("CUDA error: out of memory")
        return free_gb * 10**9, 8 * 10**9

    monkeypatch.setattr(torch.accelerator, "current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr(torch.accelerator, "get_memory_info", memory)
    assert device.with_room_for(3_600_000_000).type == chosen
