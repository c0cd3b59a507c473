"""The embedder, as a running companion needs it: no reply waits for its download or fails for want of it."""

import threading
import time
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from anima_engine.errors import AnimaError
from anima_models.embedding import MiniLmEmbedder

RETRY_AFTER_S = 3600.0


class PatientEmbedder:
    """Fetches its model on first use. Until that is here, recall goes by words alone."""

    def __init__(self, on_fetched: Callable[[], None]) -> None:
        self._model, self._on_fetched = MiniLmEmbedder(), on_fetched
        self._fetcher: threading.Thread | None = None
        self._cancel = threading.Event()
        self._retry_at_s = 0.0

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        vectors = self._model.embed(texts)
        if vectors is None and texts and time.monotonic() >= self._retry_at_s:
            self._retry_at_s = time.monotonic() + RETRY_AFTER_S
            self._fetcher = threading.Thread(target=self._fetch, name="embedder", daemon=True)
            self._fetcher.start()
        return vectors

    def close(self, patience_s: float) -> None:
        """Give a download that long to finish. The next one resumes it."""
        if self._fetcher:
            self._fetcher.join(patience_s)
        self._cancel.set()

    def _fetch(self) -> None:
        try:
            self._model.fetch(cancel=self._cancel)
        except AnimaError:
            return  # being offline is ordinary, and `anima doctor` names what is missing
        self._on_fetched()
