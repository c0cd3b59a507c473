"""Messages to tokens, through the chat template in the GGUF file, so that text never becomes markup.

The template is rendered around placeholders. Only what the template itself wrote is searched for special tokens.
"""

import re
from collections.abc import Iterator, Sequence

from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from anima_engine.ports import VoiceError
from anima_models.voice.prompt import Message
from anima_models.voice.vocabulary import Vocabulary

PLACEHOLDER = "\ue000{}\ue001"
PLACEHOLDERS = re.compile(PLACEHOLDER.format(r"(\d+)"))
OWN_SYSTEM_TEXT = "/system_override"
"""Keeps SmolLM3's template from putting today's date first, which would void a saved state each day."""
EMPTY_THOUGHTS = {
    "<think>": "<think>\n\n</think>\n\n",
    "<thought>": "<thought>\n\n</thought>\n\n",
    "[THINK]": "[THINK][/THINK]",
}
"""By the tag that opens them. Gemma 4's is left to the sampler to forbid: after an empty thought, its E2B and E4B
think aloud (https://github.com/Comfy-Org/ComfyUI/pull/15278)."""


class Template:
    def __init__(self, model: Vocabulary, source: str) -> None:
        if not source:
            raise VoiceError("its file has no chat template; choose an instruct or chat model")
        self._model = model
        self._system_flag = OWN_SYSTEM_TEXT if OWN_SYSTEM_TEXT in source else ""
        self._formatter = Jinja2ChatFormatter(source, model.eos_text, model.bos_text)
        try:
            self._takes_system = PLACEHOLDER.format(0) in self._render(["system", "user"])
        except (ValueError, TemplateError):
            self._takes_system = False
        thoughts = {tag: model.tokenise(thought, markup=True) for tag, thought in EMPTY_THOUGHTS.items()}
        self.empty_thoughts = {
            tokens[0]: tokens for tag, tokens in thoughts.items() if tag in source or model.is_special(tokens[0])
        }
        """By their first token. A model that would begin with it is given the whole, and so goes on to its reply."""

    def tokens(self, messages: Sequence[Message], reply: str | None) -> list[int]:
        """The prompt up to the end of `reply`, or with None, up to the end of the last message's text."""
        if not self._takes_system:
            system, first, *rest = messages
            messages = [Message("user", f"{system.text}\n\n{first.text}"), *rest]
        parts = PLACEHOLDERS.split(self._render([message.role for message in messages]))
        tokens: list[int] = []
        text = ""
        for index, part in enumerate(parts[:-1] if reply is None else parts):
            for item in [messages[int(part)].text] if index % 2 else self._markup(part):
                if isinstance(item, str):
                    text += item
                else:
                    tokens += [*self._model.tokenise(text), item]
                    text = ""
        tokens += self._model.tokenise(text + (reply or ""))
        first_tokens = self._model.first_tokens
        return tokens if tokens[: len(first_tokens)] == first_tokens else first_tokens + tokens

    def _render(self, roles: Sequence[str]) -> str:
        messages = [{"role": role, "content": PLACEHOLDER.format(index)} for index, role in enumerate(roles)]
        if roles[0] == "system":
            messages[0]["content"] += self._system_flag
        prompt = self._formatter(messages=messages, enable_thinking=False).prompt  # type: ignore[arg-type]
        for tag, thought in EMPTY_THOUGHTS.items():  # some templates open a thought whatever they are told
            if prompt.rstrip().endswith(tag):
                return prompt.rstrip().removesuffix(tag) + thought
        return prompt

    def _markup(self, markup: str) -> Iterator[str | int]:
        """A template's own output, as special tokens and the text between them."""
        for token in filter(self._model.is_special, self._model.tokenise(markup, markup=True)):
            before, found, after = markup.partition(self._model.piece(token).decode(errors="replace"))
            if found:
                yield from (before, token)
                markup = after
        yield markup
