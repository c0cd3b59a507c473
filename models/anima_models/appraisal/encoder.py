"""Runs the fitted model's files on a text."""

from pathlib import Path

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from anima_engine.errors import AnimaError
from anima_models.appraisal.skim import worth_reading
from anima_models.appraisal.text import passages, plain


class Encoder:
    def __init__(self, folder: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # the caller's own thread: no pool to spin
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False
        try:
            self._session = onnxruntime.InferenceSession(
                folder / "model.onnx",
                options,
                ["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],  # the fused kernel is slower than its parts
            )
            self._tokenizer = Tokenizer.from_str((folder / "tokenizer.json").read_text(encoding="utf-8")).compile()
            self._skim_weights = np.load(folder / "skim.npy")
        except Exception as error:  # these libraries' errors have no narrower base
            raise AnimaError(f"the appraisal model in {folder} is missing or damaged: reinstall Anima") from error
        self._stops = frozenset(self._tokens(". ! ?"))

    def read(self, text: str) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
        """A row of outputs for each passage that was read, and the lengths of those passages. Blank text has none."""
        tokens = self._tokens(plain(text))
        read = worth_reading([tokens[part] for part in passages(tokens, self._stops)], self._skim_weights)
        # One run for each: a batch would share its quantisation range, and a passage's result would depend on the rest.
        rows = [self._session.run(None, {"tokens": np.array(passage, dtype=np.int64)})[0] for passage in read]
        return np.array(rows, dtype=np.float64), np.array([len(passage) for passage in read])

    def _tokens(self, text: str) -> list[int]:
        # A typed "[SEP]" is text, not markup.
        return list(self._tokenizer.encode(text, add_special_tokens=False, encode_special_tokens=True).ids)
