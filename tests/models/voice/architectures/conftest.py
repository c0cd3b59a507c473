"""Tiny random models in the real architectures of Qwen3.5 and Gemma 4, whose tokens are bytes."""

import gguf
import numpy as np
import pytest
from gguf.vocab import bytes_to_unicode

WIDTH, HEAD, HEADS, LAYERS, WINDOW = 32, 16, 2, 4, 24
CONTROL = ["<bos>", "<eos>", "<|im_start|>", "<|im_end|>", "<|turn>", "<turn|>", "<|think|>"]
ADDED = ["<think>", "</think>", "<|channel>", "<channel|>", "<|tool_response>", "\n\n"]
TOKENS = [*bytes_to_unicode().values(), "ĠĠ", *CONTROL, *ADDED]

# As Qwen's do, it trims, and gives a thought to a reply only while no message follows it.
QWEN = """{% for turn in messages %}<|im_start|>{{ turn.role }}
{% if turn.role == 'assistant' and loop.last %}{{ '<think>\n\n</think>\n\n' }}{% endif %}\
{{ turn.content | trim }}<|im_end|>
{% endfor %}<|im_start|>assistant
{{ '<think>\n\n</think>\n\n' if enable_thinking is false else '<think>\n' }}"""
# As Gemma's does, it is told to think at the very top, and has two tokens that end a turn, neither of them <eos>.
GEMMA = """{{ bos_token }}{% for turn in messages %}<|turn>{{ turn.role | replace('assistant', 'model') }}
{{ '<|think|>' if loop.first and enable_thinking }}{{ turn.content | trim }}\
{{ '<|tool_response>' if turn.tool_calls else '<turn|>' }}
{% endfor %}<|turn>model{{ '\n' }}"""


def hybrid():
    """Three gated delta layers and one of attention."""
    settings = {
        "rope.dimension_sections": [4, 2, 2, 0],
        "ssm.conv_kernel": 4,
        "ssm.inner_size": WIDTH,
        "ssm.state_size": HEAD,
        "ssm.time_step_rank": HEADS,
        "ssm.group_count": 1,
        "full_attention_interval": LAYERS,
    }
    mixed = 2 * HEAD + WIDTH
    delta = {
        "attn_qkv.weight": (mixed, WIDTH),
        "attn_gate.weight": (WIDTH, WIDTH),
        "ssm_conv1d.weight": (mixed, 4),
        "ssm_dt.bias": (HEADS,),
        "ssm_a": np.full(HEADS, -0.01),  # a slow decay, so that a wrong state shows long after
        "ssm_beta.weight": (HEADS, WIDTH),
        "ssm_alpha.weight": (HEADS, WIDTH),
        "ssm_norm.weight": (HEAD,),
        "ssm_out.weight": (WIDTH, WIDTH),
    }
    return settings, [delta] * (LAYERS - 1) + [attention(queries=2 * WIDTH)], {}


def sliding():
    """Windowed and full layers in turn, of which the last two use the keys and values of the first two."""
    settings = {
        "attention.sliding_window": WINDOW,
        "attention.sliding_window_pattern": [True, False] * (LAYERS // 2),
        "attention.shared_kv_layers": 2,
        "attention.key_length_swa": HEAD,
        "attention.value_length_swa": HEAD,
        "embedding_length_per_layer_input": HEAD,
    }
    layer = attention(queries=WIDTH) | {
        "attn_q_norm.weight": np.full(HEAD, HEAD**-0.5),  # Gemma 4 does not scale its attention
        "ffn_norm.weight": (WIDTH,),
        "post_ffw_norm.weight": (WIDTH,),
        "inp_gate.weight": (HEAD, WIDTH),
        "proj.weight": (WIDTH, HEAD),
        "post_norm.weight": (WIDTH,),
    }
    others = {
        "rope_freqs.weight": (HEAD // 2,),
        "per_layer_token_embd.weight": (len(TOKENS), HEAD * LAYERS),
        "per_layer_model_proj.weight": (HEAD * LAYERS, WIDTH),
        "per_layer_proj_norm.weight": (HEAD,),
    }
    return settings, [layer] * LAYERS, others


def attention(queries):
    rows = {"attn_q": queries, "attn_k": HEAD, "attn_v": HEAD, "attn_output": WIDTH}
    norms = {"attn_q_norm.weight": (HEAD,), "attn_k_norm.weight": (HEAD,)}
    return {f"{name}.weight": (count, WIDTH) for name, count in rows.items()} | norms


def write(file, tensors):
    """A tensor is an array, or the shape of a random matrix, or that of a row of ones."""
    random = np.random.default_rng(0)
    for name, tensor in tensors.items():
        if isinstance(tensor, tuple):
            tensor = random.normal(0, tensor[1] ** -0.5, tensor) if len(tensor) == 2 else np.ones(tensor)
        file.add_tensor(name, tensor.astype(np.float32))
    file.write_header_to_file()
    file.write_kv_data_to_file()
    file.write_tensors_to_file()
    file.close()


def add_vocabulary(file, template, eos):
    kinds = dict.fromkeys(CONTROL, gguf.TokenType.CONTROL) | dict.fromkeys(ADDED, gguf.TokenType.USER_DEFINED)
    file.add_tokenizer_model("gpt2")
    file.add_tokenizer_pre("qwen2")
    file.add_token_list(TOKENS)
    file.add_token_types([kinds.get(token, gguf.TokenType.NORMAL) for token in TOKENS])
    file.add_token_merges(["Ġ Ġ"])
    file.add_bos_token_id(TOKENS.index("<bos>"))
    file.add_eos_token_id(TOKENS.index(eos))
    file.add_add_bos_token("bos_token" in template)
    file.add_chat_template(template)


@pytest.fixture(scope="module")
def tiny_model(tmp_path_factory):
    def make(architecture, template=None, favourite=None):
        """`favourite` is a token that the model puts first, whatever it has read."""
        shape, usual, eos = {"qwen35": (hybrid, QWEN, "<|im_end|>"), "gemma4": (sliding, GEMMA, "<eos>")}[architecture]
        settings, layers, tensors = shape()
        file = gguf.GGUFWriter(path := tmp_path_factory.mktemp(architecture) / "model.gguf", architecture)
        settings |= {"context_length": 8192, "embedding_length": WIDTH, "feed_forward_length": WIDTH}
        settings |= {"block_count": LAYERS, "attention.head_count": HEADS, "attention.head_count_kv": 1}
        for key, value in settings.items():
            (file.add_array if isinstance(value, list) else file.add_uint32)(f"{architecture}.{key}", value)
        file.add_layer_norm_rms_eps(1e-6)
        add_vocabulary(file, template or usual, eos)
        embedding, output = np.random.default_rng(1).normal(0, WIDTH**-0.5, (2, len(TOKENS), WIDTH))
        if favourite:
            embedding[:, 0] = output[TOKENS.index(favourite), 0] = 20
        tensors |= {"token_embd.weight": embedding, "output.weight": output, "output_norm.weight": (WIDTH,)}
        common = {f"ffn_{part}.weight": (WIDTH, WIDTH) for part in ("gate", "up", "down")}
        common |= {"attn_norm.weight": (WIDTH,), "post_attention_norm.weight": (WIDTH,)}
        for number, layer in enumerate(layers):
            tensors |= {f"blk.{number}.{name}": tensor for name, tensor in (common | layer).items()}
        write(file, tensors)
        return path

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANIMA_VOICE_THREADS", "1")
        yield make


@pytest.fixture(scope="module", params=["qwen35", "gemma4"])
def architecture(request):
    return request.param


@pytest.fixture(scope="module")
def model_file(tiny_model, architecture):
    return tiny_model(architecture)


@pytest.fixture(scope="module")
def adapter_file(model_file, architecture):
    file = gguf.GGUFWriter(path := model_file.with_name("adapter.gguf"), architecture)
    file.add_type(gguf.GGUFType.ADAPTER)
    file.add_string(gguf.Keys.Adapter.TYPE, "lora")
    write(file, {"blk.0.ffn_down.weight.lora_a": (4, WIDTH), "blk.0.ffn_down.weight.lora_b": (WIDTH, 4)})
    return path
