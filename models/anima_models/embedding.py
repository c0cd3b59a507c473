"""Sentence vectors from MiniLM-L6, as int8 ONNX. The model loads on first use and is fetched only by `fetch`."""

import logging
import os
import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anima_models.hub.download import cached_file, fetch_file
from anima_models.hub.progress import OnProgress

REPO = "Xenova/all-MiniLM-L6-v2"
TOKENIZER_FILE = "tokenizer.json"
MODEL_FILE = "onnx/model_quantized.onnx"
DIMENSIONS = 384
MAX_TOKENS = 48
"""Time grows with length. Memory sends only the telling words of a line, so this covers about 100 words of talk."""
MAX_CHARACTERS = 16 * MAX_TOKENS
MAX_THREADS = 4

log = logging.getLogger(__name__)


class MiniLmEmbedder:
    def __init__(self) -> None:
        self._model: _Model | None = None
        self._loading = threading.Lock()

    @property
    def present(self) -> bool:
        return all(cached_file(REPO, name) for name in (TOKENIZER_FILE, MODEL_FILE))

    def fetch(self, on_progress: OnProgress | None = None, cancel: threading.Event | None = None) -> None:
        """Download the model, unless it is here. Raises AnimaError."""
        fetch_file(REPO, TOKENIZER_FILE, cancel=cancel)
        fetch_file(REPO, MODEL_FILE, on_progress, cancel)

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        """One unit-length row for each text, or None while the model is absent."""
        if (model := self._loaded()) is None:
            return None
        # Texts are never batched: int8 activations share one scale across a batch, so a text's vector would depend
        # on its company. On a processor it is no slower.
        if len(texts) <= 1:
            rows = [model.vector(text) for text in texts]
        else:
            with ThreadPoolExecutor(min(MAX_THREADS, os.cpu_count() or 1)) as pool:
                rows = list(pool.map(model.vector, texts))
        return np.array(rows, np.float32).reshape(-1, DIMENSIONS)

    def _loaded(self) -> "_Model | None":
        with self._loading:
            if self._model is None:
                tokenizer, weights = cached_file(REPO, TOKENIZER_FILE), cached_file(REPO, MODEL_FILE)
                if tokenizer and weights:
                    self._model = _load(tokenizer, weights)
            return self._model


def _load(tokenizer: Path, weights: Path) -> "_Model | None":
    """With None, the conversation goes on by words. Damaged files are deleted, for the next `fetch` to replace."""
    import onnxruntime
    from onnxruntime.capi.onnxruntime_pybind11_state import InvalidArgument, InvalidGraph, InvalidProtobuf

    from anima_models.tokens import load_tokenizer

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # a pool would spin between messages
    options.enable_cpu_mem_arena = False
    try:
        return _Model(
            load_tokenizer(tokenizer),
            onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"]),
        )
    except (ValueError, InvalidArgument, InvalidGraph, InvalidProtobuf):
        tokenizer.unlink(missing_ok=True)
        weights.unlink(missing_ok=True)
    except Exception:  # such as a lack of memory, or a file that a virus scanner holds: the next call tries again
        log.warning("The embedder could not be loaded", exc_info=True)
    return None


class _Model:
    def __init__(self, tokenizer: Any, session: Any) -> None:
        self._tokenizer, self._session = tokenizer, session

    def vector(self, text: str) -> NDArray[np.float32]:
        tokens = self._tokenizer.ids(text[:MAX_CHARACTERS], marked=True)
        ids = np.array([[*tokens[:-1][: MAX_TOKENS - 1], tokens[-1]]], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        pooled: NDArray[np.float32] = self._session.run(None, feed)[0][0].mean(axis=0)
        pooled /= np.linalg.norm(pooled)
        return pooled
