"""A GGUF model in llama.cpp, with a cache of the tokens it has read. Only the voice process imports this."""

import ctypes
import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import llama_cpp
import numpy as np
import psutil
from numpy.typing import NDArray

from anima_engine.ports import VoiceError

CPU_BATCH_TOKENS = 32
"""Reading can be interrupted between batches, and a processor gains little from larger ones."""
GPU_BATCH_TOKENS = 512
MOST_THREADS = 8
"""Writing is bound by memory bandwidth, which this many cores use up."""
ALL_LAYERS = 999
RUNTIME = llama_cpp.__version__
SPECIAL = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED


def thread_count() -> int:
    if chosen := os.environ.get("ANIMA_VOICE_THREADS", "").strip():
        if not chosen.isdecimal() or not int(chosen):
            raise VoiceError(f"ANIMA_VOICE_THREADS must be a positive number, not {chosen!r}")
        return int(chosen)
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(allowed, max(2, psutil.cpu_count(logical=False) or allowed), MOST_THREADS)


class Model:
    def __init__(self, path: Path, context_tokens: int) -> None:
        llama_cpp.llama_backend_init()
        # A model that does not fit the GPU still runs on the processor.
        for gpu_layers in (ALL_LAYERS, 0) if llama_cpp.llama_supports_gpu_offload() else (0,):
            if self._load(path, context_tokens, gpu_layers):
                break
        else:
            raise VoiceError(f"{path} is damaged, too large or of an unknown kind; delete it and get it again")
        self._memory = llama_cpp.llama_get_memory(self.context)
        self._vocabulary = llama_cpp.llama_model_get_vocab(self._model)
        self._vocabulary_size: int = llama_cpp.llama_vocab_n_tokens(self._vocabulary)
        self.layers: int = llama_cpp.llama_model_n_layer(self._model)
        self.width: int = llama_cpp.llama_model_n_embd(self._model)
        self._cached: list[int] = []
        """The tokens that were read unsteered. Whatever llama.cpp holds after them is dropped by the next `read`."""
        self.piece = cache(self._piece)

    def _load(self, path: Path, context_tokens: int, gpu_layers: int) -> bool:
        model_settings = llama_cpp.llama_model_default_params()
        model_settings.n_gpu_layers = gpu_layers
        model = llama_cpp.llama_model_load_from_file(os.fsencode(path), model_settings)
        if not model:
            return False
        self._batch_tokens = GPU_BATCH_TOKENS if gpu_layers else CPU_BATCH_TOKENS
        self.context_tokens = min(context_tokens, llama_cpp.llama_model_n_ctx_train(model) or context_tokens)
        settings = llama_cpp.llama_context_default_params()
        settings.n_ctx = self.context_tokens
        settings.n_batch = settings.n_ubatch = self._batch_tokens
        settings.n_threads = settings.n_threads_batch = thread_count()
        if not gpu_layers:  # on a processor it is a fifth slower, once a conversation has some length
            settings.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        context = llama_cpp.llama_init_from_model(model, settings)
        if not context:
            llama_cpp.llama_model_free(model)
            return False
        self._model, self.context = model, context
        return True

    @property
    def chat_template(self) -> str:
        return (llama_cpp.llama_model_chat_template(self._model, None) or b"").decode()

    @property
    def bos_text(self) -> str:
        return self._text_of(llama_cpp.llama_vocab_bos(self._vocabulary))

    @property
    def eos_text(self) -> str:
        return self._text_of(llama_cpp.llama_vocab_eos(self._vocabulary))

    @property
    def first_tokens(self) -> list[int]:
        """What this model wants at the start of every prompt."""
        wanted = llama_cpp.llama_vocab_get_add_bos(self._vocabulary)
        return [llama_cpp.llama_vocab_bos(self._vocabulary)] if wanted else []

    def tokenise(self, text: str, *, markup: bool = False) -> list[int]:
        """Unless the text is a template's markup, none of it becomes a special token."""
        data = text.encode(errors="replace")
        room = 3 * len(data) + 3  # some vocabularies spell a space in three bytes, and add one
        buffer = (llama_cpp.llama_token * room)()
        tokens: list[int] = buffer[
            : llama_cpp.llama_tokenize(self._vocabulary, data, len(data), buffer, room, False, markup)
        ]
        return tokens if markup else [plain for token in tokens for plain in self._spelled_out(token)]

    def _spelled_out(self, token: int) -> list[int]:
        """llama.cpp matches a vocabulary's added tokens, such as <think>, even when told to match no special ones."""
        piece = self.piece(token)
        if len(piece) > 1 and piece[:1] in b"<[" and self.is_special(token):
            return self.tokenise(piece[:1].decode()) + self.tokenise(piece[1:].decode(errors="replace"))
        return [token]

    def is_special(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_get_attr(self._vocabulary, token) & SPECIAL)

    def ends_turn(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._vocabulary, token))

    def _piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(1024)
        size = llama_cpp.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, True)
        return buffer.raw[: max(0, size)]

    def _text_of(self, token: int) -> str:
        return self.piece(token).decode(errors="replace") if token >= 0 else ""

    def read(self, tokens: Sequence[int]) -> Iterator[int]:
        """Make the cache hold just these tokens, unsteered, reusing what it can. Yields the size of each batch."""
        self.steer(None)
        kept = 0
        while kept < min(len(tokens), len(self._cached)) and tokens[kept] == self._cached[kept]:
            kept += 1
        if not llama_cpp.llama_memory_seq_rm(self._memory, 0, kept, -1):  # a recurrent model cannot step back
            llama_cpp.llama_memory_clear(self._memory, True)
            kept = 0
        del self._cached[kept:]
        for start in range(kept, len(tokens), self._batch_tokens):
            batch = tokens[start : start + self._batch_tokens]
            self._decode(batch)
            self._cached += batch
            yield len(batch)

    def has_read(self, tokens: list[int]) -> bool:
        return self._cached[: len(tokens)] == tokens

    def state(self) -> bytes:
        """The cache as the last `read` left it."""
        buffer = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(self.context, 0))()
        return bytes(memoryview(buffer)[: llama_cpp.llama_state_seq_get_data(self.context, buffer, len(buffer), 0)])

    def restore(self, tokens: list[int], state: bytes) -> bool:
        """Take over a `state` in which these tokens had been read, and say whether llama.cpp accepted it."""
        llama_cpp.llama_memory_clear(self._memory, False)
        buffer = (ctypes.c_uint8 * len(state)).from_buffer_copy(state)
        self._cached = list(tokens) if llama_cpp.llama_state_seq_set_data(self.context, buffer, len(state), 0) else []
        return bool(self._cached)

    def steer(self, vectors: NDArray[np.float32] | None) -> None:
        """Add a row to each layer's output from now on. Layer 0 cannot be steered, so the rows start at layer 1."""
        data = None if vectors is None else np.ctypeslib.as_ctypes(vectors.ravel())
        size = 0 if vectors is None else vectors.size
        if llama_cpp.llama_set_adapter_cvec(self.context, data, size, self.width, 1, self.layers):
            raise VoiceError("its control vectors do not fit the model")

    def step(self, token: int) -> NDArray[np.float32]:
        """Take in one more token and give the logits of the next, which hold until the next call."""
        self._decode([token])
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self.context, -1), (self._vocabulary_size,))

    def _decode(self, tokens: Sequence[int]) -> None:
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        if status := llama_cpp.llama_decode(self.context, llama_cpp.llama_batch_get_one(array, len(tokens))):
            raise VoiceError(f"llama.cpp failed with status {status}")
