"""A GGUF model's tokens and chat template. Only child processes import this."""

import ctypes
import os
from functools import cache, cached_property
from pathlib import Path

import llama_cpp
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from anima_engine.ports import VoiceError

SPECIAL = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED


def unreadable(path: Path) -> VoiceError:
    return VoiceError(f"{path} is damaged, too large or of an unknown kind; delete it and get it again")


class Vocabulary:
    def __init__(self, model: llama_cpp.llama_model_p) -> None:
        self._model = model
        self._vocabulary = llama_cpp.llama_model_get_vocab(model)
        self.size: int = llama_cpp.llama_vocab_n_tokens(self._vocabulary)
        self._eos: int = llama_cpp.llama_vocab_eos(self._vocabulary)
        self.piece = cache(self._piece)

    @staticmethod
    def of(path: Path) -> "Vocabulary":
        """Without loading the weights."""
        settings = llama_cpp.llama_model_default_params()
        settings.vocab_only = True
        if not (model := llama_cpp.llama_model_load_from_file(os.fsencode(path), settings)):
            raise unreadable(path)
        return Vocabulary(model)

    @property
    def chat_template(self) -> str:
        return (llama_cpp.llama_model_chat_template(self._model, None) or b"").decode()

    @property
    def bos_text(self) -> str:
        return self._text_of(llama_cpp.llama_vocab_bos(self._vocabulary))

    @property
    def eos_text(self) -> str:
        return self._text_of(self._eos)

    @cached_property
    def end_of_turn(self) -> int:
        """The token with which its template ends a reply. Gemma's is not the one that ends a text."""
        talk = [{"role": role, "content": f"({role})"} for role in ("user", "assistant", "user")]
        formatter = Jinja2ChatFormatter(self.chat_template, self.eos_text, self.bos_text)
        _, _, after = formatter(messages=talk).prompt.partition("(assistant)")  # type: ignore[arg-type]
        return next(filter(self.ends_turn, self.tokenise(after, markup=True)), self._eos)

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

    def whole_reply(self, text: str) -> list[int]:
        """As a voice would write it: ending its turn."""
        return [*self.tokenise(text.strip()), self.end_of_turn]

    def _spelled_out(self, token: int) -> list[int]:
        """llama.cpp matches a vocabulary's added tokens, such as <think>, even when told to match no special ones."""
        piece = self.piece(token)
        if len(piece) > 1 and piece[:1] in b"<[" and self.is_special(token):
            return self.tokenise(piece[:1].decode()) + self.tokenise(piece[1:].decode(errors="replace"))
        return [token]

    def is_special(self, token: int) -> bool:
        """Some vocabularies have line breaks among their added tokens, and those are text."""
        added = llama_cpp.llama_vocab_get_attr(self._vocabulary, token) & SPECIAL
        return bool(added) and not self.piece(token).isspace()

    def ends_turn(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._vocabulary, token))

    def _piece(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(1024)
        size = llama_cpp.llama_token_to_piece(self._vocabulary, token, buffer, len(buffer), 0, True)
        return buffer.raw[: max(0, size)]

    def _text_of(self, token: int) -> str:
        return self.piece(token).decode(errors="replace") if token >= 0 else ""
