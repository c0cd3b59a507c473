"""SmolLM2's and SmolLM3's safetensors weights to a quantised GGUF file, without torch and one tensor at a time.

It runs as a child process, with the weights' folder, the quantisation and the output file as arguments.
"""

import ctypes
import json
import math
import os
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from anima_models import child

PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}
"""llama.cpp's name for the way in which each of our architectures splits text."""


def interleave_heads(rows: NDArray[Any], heads: int) -> NDArray[Any]:
    """Reorder a query or key projection for llama.cpp, whose rotary embedding pairs neighbours, not halves."""
    return rows.reshape(heads, 2, -1, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


def convert(folder: Path, quantisation: str, output: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    full_precision = output.with_name("full-precision.gguf")
    writer = gguf.GGUFWriter(full_precision, config["model_type"])
    _add_shape(writer, config)
    _add_tokenizer(writer, folder, config)
    _write_tensors(writer, sorted(folder.glob("*.safetensors")), config)
    writer.close()
    _quantise(full_precision, quantisation, output)


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def _add_tokenizer(writer: gguf.GGUFWriter, folder: Path, config: dict[str, Any]) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    added = tokenizer["added_tokens"]
    ids: dict[str, int] = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in added}
    tokens = sorted(ids, key=ids.__getitem__)
    kinds = {t["content"]: gguf.TokenType.CONTROL if t["special"] else gguf.TokenType.USER_DEFINED for t in added}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True, n_vocab=config["vocab_size"]).add_to_gguf(writer, quiet=True)


def _tensors_in(shard: Path) -> dict[str, dict[str, Any]]:
    """The safetensors header, with each tensor's file and the place of its first byte."""
    with shard.open("rb") as file:
        tensors = json.loads(file.read(int.from_bytes(file.read(8), "little")))
        tensors.pop("__metadata__", None)
        return {
            name: tensor | {"file": shard, "start": file.tell() + tensor["data_offsets"][0]}
            for name, tensor in tensors.items()
        }


def _write_tensors(writer: gguf.GGUFWriter, shards: list[Path], config: dict[str, Any]) -> None:
    """numpy has no bfloat16, so the safetensors library cannot hand these over. They are copied as 16-bit words."""
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    tensors = {name: tensor for shard in shards for name, tensor in _tensors_in(shard).items()}
    for name, tensor in tensors.items():
        new_name = names.get_name(name, try_suffixes=(".weight",))
        if new_name is None or tensor["dtype"] != "BF16":
            raise ValueError(f"unexpected tensor {name}")
        kind = gguf.GGMLQuantizationType.F32 if len(tensor["shape"]) == 1 else gguf.GGMLQuantizationType.BF16
        size = math.prod(tensor["shape"]) * gguf.GGML_QUANT_SIZES[kind][1]
        writer.add_tensor_info(new_name, tensor["shape"], np.dtype(np.uint16), size, kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_ti_data_to_file()
    for name, tensor in tensors.items():
        shape = tensor["shape"]
        words: NDArray[Any] = np.fromfile(tensor["file"], np.uint16, math.prod(shape), offset=tensor["start"])
        words = words.reshape(shape)
        if words.ndim == 1:
            words = words.astype(np.uint32) << 16  # a norm, which llama.cpp wants as float32
        elif head_count := heads.get(name.split(".")[-2]):
            words = interleave_heads(words, head_count)
        writer.write_tensor_data(words)


def _quantise(source: Path, quantisation: str, output: Path) -> None:
    import llama_cpp

    settings = llama_cpp.llama_model_quantize_default_params()
    settings.ftype = gguf.LlamaFileType[f"MOSTLY_{quantisation}"]
    settings.nthread = max(1, (os.cpu_count() or 1) - 1)  # the user is talking to the plain voice meanwhile
    if llama_cpp.llama_model_quantize(str(source).encode(), str(output).encode(), ctypes.byref(settings)):
        raise ValueError("llama.cpp could not quantise the weights")


if __name__ == "__main__":
    import sys

    child.listen(lambda message: None)
    try:
        convert(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
    except Exception as error:
        os.write(1, str(error).encode())
        os._exit(1)
    os._exit(0)
