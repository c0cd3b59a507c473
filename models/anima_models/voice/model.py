"""A GGUF model in llama.cpp, with a cache of the tokens it has read. Only the voice process imports this."""

import ctypes
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from anima_engine.ports import VoiceError
from anima_models.threads import thread_count
from anima_models.voice.vocabulary import Vocabulary, unreadable

CPU_BATCH_TOKENS = 32
"""Reading can be interrupted between batches, and a processor gains little from larger ones."""
GPU_BATCH_TOKENS = 512
ALL_LAYERS = 999
RUNTIME = llama_cpp.__version__


class Model(Vocabulary):
    def __init__(self, path: Path, context_tokens: int) -> None:
        llama_cpp.llama_backend_init()
        # A model that does not fit the GPU still runs on the processor.
        for gpu_layers in (ALL_LAYERS, 0) if llama_cpp.llama_supports_gpu_offload() else (0,):
            if self._load(path, context_tokens, gpu_layers):
                break
        else:
            raise unreadable(path)
        super().__init__(self._model)
        self._memory = llama_cpp.llama_get_memory(self.context)
        self.layers: int = llama_cpp.llama_model_n_layer(self._model)
        self.width: int = llama_cpp.llama_model_n_embd(self._model)
        self._cached: list[int] = []
        """The tokens that were read unsteered. Whatever llama.cpp holds after them is dropped by the next `read`."""
        self._adapter: llama_cpp.llama_adapter_lora_p | None = None
        self._adapting = False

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

    def read(self, tokens: Sequence[int]) -> Iterator[int]:
        """Make the cache hold just these tokens, as the bare model reads them. Yields the size of each new batch."""
        self.steer(None)
        self._adapt(False)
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

    def use_adapter(self, path: Path | None) -> None:
        """It acts on a reply's tokens and never on what `read` takes in, so the cache serves every adapter."""
        adapter = llama_cpp.llama_adapter_lora_init(self._model, os.fsencode(path)) if path else None
        if path and not adapter:
            raise VoiceError(f"its adapter {path.name} is missing, damaged or made for another model")
        self._adapt(False)
        if self._adapter:
            llama_cpp.llama_adapter_lora_free(self._adapter)
        self._adapter = adapter

    def adapter_number(self, key: str) -> float:
        """From the metadata of the adapter in use, and 0 if it has none of that name."""
        text = ctypes.create_string_buffer(32)
        llama_cpp.llama_adapter_meta_val_str(self._adapter, key.encode(), text, len(text))
        return float(text.value or 0)

    def step(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        """Take in more of a reply and give the logits of its next token, which hold until the next call."""
        self._adapt(True)
        for start in range(0, len(tokens), self._batch_tokens):
            self._decode(tokens[start : start + self._batch_tokens])
        return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(self.context, -1), (self.size,))

    def logits_after_each(self, tokens: Sequence[int]) -> NDArray[np.float32]:
        """Take in a whole reply, as `step` would."""
        self._adapt(True)
        rows = []
        for start in range(0, len(tokens), self._batch_tokens):
            self._decode(batch := tokens[start : start + self._batch_tokens], all_logits=True)
            rows.append(np.ctypeslib.as_array(llama_cpp.llama_get_logits(self.context), (len(batch), self.size)).copy())
        return np.concatenate(rows)

    def _adapt(self, wanted: bool) -> None:
        if self._adapter and wanted != self._adapting:
            adapters = (llama_cpp.llama_adapter_lora_p_ctypes * 1)(self._adapter)  # type: ignore[misc]
            llama_cpp.llama_set_adapters_lora(self.context, adapters, int(wanted), (ctypes.c_float * 1)(1.0))
            self._adapting = wanted

    def _decode(self, tokens: Sequence[int], *, all_logits: bool = False) -> None:
        array = (llama_cpp.llama_token * len(tokens))(*tokens)
        batch = llama_cpp.llama_batch_get_one(array, len(tokens))
        if all_logits:
            batch.logits = (ctypes.c_int8 * len(tokens))(*[1] * len(tokens))
        if status := llama_cpp.llama_decode(self.context, batch):
            raise VoiceError(f"llama.cpp failed with status {status}")
