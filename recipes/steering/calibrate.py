"""Make a voice's control vectors, with llama.cpp alone.

    python recipes/steering/calibrate.py smollm2-1.7b resources/anima_resources/steering/smollm2-1.7b.npz

An axis is the mean difference between the hidden states of the high and the low replies in `pairs.toml`, for each of
the middle layers. Arousal's part along valence is taken out, so that a stirred voice is not also a happier one.
"""

import argparse
import ctypes
import tomllib
from pathlib import Path
from unittest.mock import patch

import llama_cpp
import numpy as np
from llama_cpp._ctypes_extensions import load_shared_library
from numpy.typing import NDArray

from anima_models import hub
from anima_models.voice.model import Model
from anima_models.voice.prompt import Message
from anima_models.voice.template import Template

STEERED_DEPTHS = (0.35, 0.65)
SYSTEM = Message("system", "You are chatting with a friend.")


class Watched:
    """A model whose steered layers' outputs are copied out as it reads."""

    def __init__(self, path: Path) -> None:
        self._ggml = load_shared_library("ggml-base", Path(llama_cpp.__file__).parent / "lib")
        self._ggml.ggml_get_name.restype, self._ggml.ggml_nbytes.restype = ctypes.c_char_p, ctypes.c_size_t
        self._outputs: dict[bytes, list[NDArray[np.float32]]] = {}
        settings = llama_cpp.llama_context_default_params()
        settings.cb_eval = self._callback = llama_cpp.ggml_backend_sched_eval_callback(self._watch)
        with patch.object(llama_cpp, "llama_context_default_params", lambda: settings):
            self._model = Model(path, 256)
        self._template = Template(self._model, self._model.chat_template)
        self.layers = range(*(round(depth * self._model.layers) for depth in STEERED_DEPTHS))

    def reply_state(self, message: str, reply: str) -> NDArray[np.float32]:
        """Each layer's output, averaged over the reply's tokens."""
        messages = [SYSTEM, Message("user", message)]
        tokens = self._template.tokens(messages, reply)
        list(self._model.read(tokens[: len(self._template.tokens(messages, ""))]))
        self._outputs = {b"l_out-%d" % layer: [] for layer in self.layers}
        list(self._model.read(tokens))
        outputs, self._outputs = self._outputs, {}
        return np.stack([np.concatenate(rows).mean(axis=0) for rows in outputs.values()])

    def _watch(self, address: int, asking: bool, _: object) -> bool:
        """llama.cpp first asks whether a tensor is wanted, and calls again once it is computed."""
        tensor = ctypes.c_void_p(address)
        rows = self._outputs.get(self._ggml.ggml_get_name(tensor))
        if rows is not None and not asking:
            values = np.empty(self._ggml.ggml_nbytes(tensor) // 4, np.float32)
            place, size = ctypes.c_void_p(values.ctypes.data), ctypes.c_size_t(values.nbytes)
            self._ggml.ggml_backend_tensor_get(tensor, place, ctypes.c_size_t(0), size)
            rows.append(values.reshape(-1, self._model.width))
        return rows is not None or not asking


def main() -> None:
    parser = argparse.ArgumentParser(description="Make a voice's control vectors.")
    parser.add_argument("voice")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    model = Watched(hub.fetch(arguments.voice))
    axes = {}
    for axis, pairs in tomllib.loads(Path(__file__).with_name("pairs.toml").read_text("utf-8")).items():
        states = np.array([[model.reply_state(said, reply) for reply in two] for said, *two in pairs])
        axes[axis] = (states[:, 0] - states[:, 1]).mean(axis=0)
    valence, arousal = axes["valence"], axes["arousal"]
    arousal -= valence * ((arousal * valence).sum(axis=1) / (valence**2).sum(axis=1))[:, None]
    np.savez(
        arguments.output, layers=np.array(model.layers), valence=valence.astype("f2"), arousal=arousal.astype("f2")
    )


if __name__ == "__main__":
    main()
