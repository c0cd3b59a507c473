import json
import threading

import gguf
import numpy as np
import psutil
import pytest

from anima_engine.errors import AnimaError
from anima_models import hub

VOICE = "smollm2-360m"
WIDTH = 64
CONFIG = {
    "num_hidden_layers": 1, "max_position_embeddings": 64, "hidden_size": WIDTH, "intermediate_size": WIDTH,
    "num_attention_heads": 2, "num_key_value_heads": 2, "rms_norm_eps": 1e-5, "rope_theta": 1e4, "vocab_size": 4,
    "model_type": "llama",
}  # fmt: skip
QUERY = np.repeat(np.arange(WIDTH, dtype=np.float32), WIDTH).reshape(WIDTH, WIDTH)


def safetensors_in_bfloat16(tensors):
    header, data = {}, b""
    for name, values in tensors.items():
        words = (values.view(np.uint32) >> 16).astype(np.uint16).tobytes()
        header[name] = {"dtype": "BF16", "shape": values.shape, "data_offsets": [len(data), len(data) + len(words)]}
        data += words
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


@pytest.fixture
def weights_only(mock_hub):
    """A hub that refuses the publisher's GGUF."""
    tokenizer = {
        "model": {"vocab": {"<end>": 0, "a": 1, "b": 2, "ab": 3}, "merges": ["a b"]},
        "added_tokens": [{"id": 0, "content": "<end>", "special": True}],
    }
    tensors = {
        "model.embed_tokens.weight": np.ones((4, WIDTH), np.float32),
        "model.layers.0.self_attn.q_proj.weight": QUERY,
        "model.norm.weight": np.full(WIDTH, 1.5, np.float32),
    }
    mock_hub.files |= {
        "config.json": json.dumps(CONFIG).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": json.dumps({"eos_token": "<end>", "chat_template": "{{ messages }}"}).encode(),
        "model.safetensors": safetensors_in_bfloat16(tensors),
    }
    return mock_hub


def test_weights_are_converted_quantised_and_cleared_away(weights_only):
    reader = gguf.GGUFReader(hub.fetch(VOICE))
    tensors = {tensor.name: tensor for tensor in reader.tensors}
    query = tensors["blk.0.attn_q.weight"]
    assert query.tensor_type == gguf.GGMLQuantizationType.Q8_0
    rows = gguf.dequantize(query.data, query.tensor_type)[:, 0].round().tolist()
    assert (rows[:4], rows[32:36]) == ([0, 16, 1, 17], [32, 48, 33, 49])
    assert set(tensors["output_norm.weight"].data) == {1.5}
    assert reader.fields["tokenizer.chat_template"].contents() == "{{ messages }}"
    assert not list(hub.models_folder().rglob("*.safetensors"))


def test_cancelling_a_conversion_ends_its_process_and_keeps_the_download(weights_only):
    cancel, before = threading.Event(), psutil.Process().children()
    with pytest.raises(hub.Cancelled):
        hub.fetch(VOICE, lambda progress: progress.stage == "converting" and cancel.set(), cancel)
    assert set(psutil.Process().children()) <= set(before)
    assert (hub.is_ready(VOICE), hub.download_size(VOICE)) == (False, 0)


def test_a_failed_conversion_names_its_cause(weights_only):
    weights_only.files["model.safetensors"] = safetensors_in_bfloat16({"stray.weight": QUERY})
    with pytest.raises(AnimaError, match="unexpected tensor stray"):
        hub.fetch(VOICE)
    assert not hub.is_ready(VOICE)
