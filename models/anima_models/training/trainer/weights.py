"""GGUF files in the terms of transformers: a voice's weights, and an adapter's."""

from pathlib import Path
from typing import Any

import gguf
import numpy as np
import torch
from torch import Tensor
from transformers import AutoConfig

from anima_models.hub.convert import interleave_heads
from anima_models.hub.voices import CORRECTED_KEY

PARTS = {
    "self_attn.q_proj": "attn_q",
    "self_attn.k_proj": "attn_k",
    "self_attn.v_proj": "attn_v",
    "self_attn.o_proj": "attn_output",
    "mlp.gate_proj": "ffn_gate",
    "mlp.up_proj": "ffn_up",
    "mlp.down_proj": "ffn_down",
    "input_layernorm": "attn_norm",
    "post_attention_layernorm": "ffn_norm",
}

Adapter = dict[tuple[int, str], tuple[Tensor, Tensor]]
"""The A and B matrices for each layer and part. Their product is added unscaled."""


class VoiceFile:
    """Training on the quantised weights themselves needs no download, and fits the model that will really speak."""

    def __init__(self, path: Path) -> None:
        reader = gguf.GGUFReader(path)
        self._path = path
        self._places = {
            tensor.name: (tensor.data_offset, tensor.data.dtype, tensor.data.shape, tensor.tensor_type)
            for tensor in reader.tensors
        }
        # The layers take two bytes a weight there, and the embedding four.
        self.bytes_on_gpu = sum(
            int(tensor.n_elements) * (2 if tensor.name.startswith("blk.") else 4) for tensor in reader.tensors
        )
        self._architecture: str = reader.fields[gguf.Keys.General.ARCHITECTURE].contents()
        own = f"{self._architecture}."
        shape = {
            name.removeprefix(own): field.contents() for name, field in reader.fields.items() if name.startswith(own)
        }
        self.head_width: int = shape["embedding_length"] // shape["attention.head_count"]
        self.config: Any = AutoConfig.for_model(
            self._architecture,
            vocab_size=self._places["token_embd.weight"][2][0],
            hidden_size=shape["embedding_length"],
            intermediate_size=shape["feed_forward_length"],
            num_hidden_layers=shape["block_count"],
            num_attention_heads=shape["attention.head_count"],
            num_key_value_heads=shape["attention.head_count_kv"],
            rms_norm_eps=shape["attention.layer_norm_rms_epsilon"],
            rope_parameters={"rope_type": "default", "rope_theta": shape["rope.freq_base"]},
        )

    def weight(self, name: str) -> Tensor:
        offset, dtype, shape, kind = self._places[f"{name}.weight"]
        stored = np.fromfile(self._path, dtype, int(np.prod(shape)), offset=offset).reshape(shape)
        return torch.from_numpy(gguf.dequantize(stored, kind))

    def part(self, layer: int, part: str) -> Tensor:
        return self._from_llama_cpp(self.weight(f"blk.{layer}.{PARTS[part]}"), part)

    def read_adapter(self, path: Path) -> Adapter:
        tensors = {tensor.name: torch.tensor(tensor.data).float() for tensor in gguf.GGUFReader(path).tensors}
        return {
            (layer, part): (tensors[f"{name}_a"], self._from_llama_cpp(tensors[f"{name}_b"], part))
            for layer in sorted({int(name.split(".")[1]) for name in tensors})
            for part in PARTS
            if f"{(name := _lora_name(layer, part))}_a" in tensors
        }

    def write_adapter(self, adapter: Adapter, path: Path, corrected_share: float = 0.0) -> None:
        writer = gguf.GGUFWriter(path, self._architecture)
        writer.add_type(gguf.GGUFType.ADAPTER)
        writer.add_string(gguf.Keys.Adapter.TYPE, "lora")
        rank = len(next(iter(adapter.values()))[0])
        writer.add_float32(gguf.Keys.Adapter.LORA_ALPHA, rank)  # over the rank, the scale
        writer.add_float32(CORRECTED_KEY, corrected_share)
        for (layer, part), matrices in adapter.items():
            first, second = (matrix.detach().cpu().half().numpy() for matrix in matrices)
            writer.add_tensor(f"{_lora_name(layer, part)}_a", first)
            second = interleave_heads(second, len(second) // self.head_width) if _is_rotated(part) else second
            writer.add_tensor(f"{_lora_name(layer, part)}_b", second)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()

    def _from_llama_cpp(self, rows: Tensor, part: str) -> Tensor:
        """Undoes `interleave_heads`."""
        if not _is_rotated(part):
            return rows
        return rows.reshape(-1, self.head_width // 2, 2, rows.shape[1]).transpose(1, 2).reshape(rows.shape)


def _lora_name(layer: int, part: str) -> str:
    return f"blk.{layer}.{PARTS[part]}.weight.lora"


def _is_rotated(part: str) -> bool:
    return part.endswith(("q_proj", "k_proj"))
