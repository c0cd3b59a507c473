"""Runs the fitted model's files on a text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from anima_engine.errors import AnimaError
from anima_models.appraisal.outputs import OUTPUTS
from anima_models.appraisal.skim import MOST_PASSAGES, worth_reading
from anima_models.appraisal.text import passages, plain
from anima_models.tokens import load_tokenizer

SECOND_FILE = "second.onnx"
SIGN = OUTPUTS.index("crisis_sign")


class Encoder:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with _loading(folder):
            self._reader, self._skimmer = _Graph(folder / "model.onnx"), _Graph(folder / "skim.onnx")
            self._tokenizer = load_tokenizer(folder / "tokenizer.json")
        self._stops = frozenset(self._tokens(". ! ?"))

    def passages(self, text: str) -> tuple[list[list[int]], NDArray[np.float64]]:
        """The tokens of each passage that was read, and a row of outputs for each. Blank text has none."""
        tokens = self._tokens(plain(text))
        parts = passages(tokens, self._stops)
        if len(parts) > MOST_PASSAGES:
            parts = worth_reading(parts, self._skimmer.run(tokens))
        # One run for each: a batch would share its quantisation range, and a passage's result would depend on the rest.
        read = [tokens[part] for part in parts]
        return read, np.array([self._reader.run(part) for part in read], dtype=np.float64).reshape(-1, len(OUTPUTS))

    def second_opinion(self, read: list[list[int]]) -> NDArray[np.float64]:
        """Each passage's chance of being a sign of crisis. This model is seldom needed, so it is not kept loaded."""
        with _loading(self._folder):
            second = _Graph(self._folder / SECOND_FILE)
        return np.concatenate([second.run(tokens) for tokens in read], dtype=np.float64)

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.ids(text, marked=False)


@contextmanager
def _loading(folder: Path) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # these libraries' errors have no narrower base
        raise AnimaError(f"the appraisal model in {folder} is missing or damaged: reinstall Anima") from error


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
