"""Keeps the thinking that a server leaves in a reply's text from being shown.

Some chat templates open the tag themselves, so that the thinking reads as a reply until its closing tag comes. Such a
model does that every time. Its text is therefore held back until one reply has shown which kind of model it is.
"""

import re
from typing import Literal

from anima_engine.ports import Retracted

Habit = Literal["unknown", "marks its thinking", "only closes the tag"]

SHORT_HOLD_S = 0.25
"""Even a known model's text waits this long, since a server may have been given another under the same name."""
STALL_S = 2.0
"""An unknown model that falls silent for this long has what it wrote shown. Thinking flows without such gaps."""

_TAG = re.compile(r"<(/?)(?:think|thinking|thought|reasoning)>|\[(/?)THINK\]", re.IGNORECASE)
_PART_OF_A_TAG = re.compile(r"[<\[]/?[A-Za-z]{0,9}\Z")


class ThinkingFilter:
    """For one reply. `habit` is what is known of the model, before and after it."""

    def __init__(self, habit: Habit) -> None:
        self.habit = habit
        self.thinking = self.spoke = False
        self._held = self._tail = ""
        self._past_thinking = False
        self._first_s: float | None = None
        self._latest_s = 0.0

    def feed(self, text: str, now_s: float) -> str:
        """What may be shown now. Feed it nothing while nothing arrives. Raises Retracted."""
        if text.strip():
            self._first_s, self._latest_s = now_s if self._first_s is None else self._first_s, now_s
        text, start = self._tail + text, 0
        for tag in _TAG.finditer(text):
            self._hold(text[start : tag.start()])
            self._pass(closing=bool(tag[1] or tag[2]))
            start = tag.end()
        end = part.start() if (part := _PART_OF_A_TAG.search(text, start)) else len(text)
        self._hold(text[start:end])
        self._tail = text[end:]
        return self._release() if self._may_show(now_s) else ""

    def ended(self) -> str:
        """The rest of a reply that came whole."""
        self._hold(self._tail)
        if self.habit == "unknown" and self._held.strip():
            self.habit = "marks its thinking"
        return self._release()

    def broke_off(self) -> str:
        """What is left of a reply that did not, unless it may be thinking."""
        return self._release() if self.habit == "marks its thinking" else ""

    def _hold(self, text: str) -> None:
        if not self.thinking:
            self._held += text

    def _pass(self, *, closing: bool) -> None:
        if closing and not self.thinking:
            self.habit, self._held = "only closes the tag", ""
            if self.spoke:
                raise Retracted("What the model began with was its thinking, so that was taken back.")
        self.thinking, self._past_thinking = not closing, closing

    def _may_show(self, now_s: float) -> bool:
        if self._past_thinking or self.spoke:
            return True
        if self._first_s is None or self.habit == "only closes the tag":
            return False
        return now_s - self._latest_s >= STALL_S if self.habit == "unknown" else now_s - self._first_s >= SHORT_HOLD_S

    def _release(self) -> str:
        text, self._held = self._held, ""
        self.spoke = self.spoke or bool(text.strip())
        return text
