"""Runs the fitted model's files on a text."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from anima_engine.errors import AnimaError
from anima_models.appraisal.skim import MOST_PASSAGES, worth_reading
from anima_models.appraisal.text import passages, plain
from anima_models.tokens import load_tokenizer


class Encoder:
    def __init__(self, folder: Path) -> None:
        try:
            self._reader, self._skimmer = _Graph(folder / "model.onnx"), _Graph(folder / "skim.onnx")
            self._tokenizer = load_tokenizer(folder / "tokenizer.json")
        except Exception as error:  # these libraries' errors have no narrower base
            raise AnimaError(f"the appraisal model in {folder} is missing or damaged: reinstall Anima") from error
        self._stops = frozenset(self._tokens(". ! ?"))

    def read(self, text: str) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """A row of outputs for each passage that was read, and the lengths of those passages. Blank text has none."""
        tokens = self._tokens(plain(text))
        parts = passages(tokens, self._stops)
        if len(parts) > MOST_PASSAGES:
            parts = worth_reading(parts, self._skimmer.run(tokens))
        # One run for each: a batch would share its quantisation range, and a passage's result would depend on the rest.
        rows = [self._reader.run(tokens[part]) for part in parts]
        return np.array(rows, dtype=np.float64), np.array([part.stop - part.start for part in parts])

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.ids(text, marked=False)


class _Graph:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the caller's own thread: no pool to spin
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        slower_than_its_parts = ["SkipLayerNormFusion"]
        self._session = onnxruntime.InferenceSession(
            path, options, ["CPUExecutionProvider"], disabled_optimizers=slower_than_its_parts
        )

    def run(self, tokens: list[int]) -> NDArray[np.float32]:
        outputs: NDArray[np.float32] = self._session.run(None, {"tokens": np.array(tokens, dtype=np.int64)})[0]
        return outputs
