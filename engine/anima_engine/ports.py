"""What the engine needs from outside: a clock, an appraiser, an embedder and a voice."""

from collections.abc import Callable, Generator, Sequence
from datetime import datetime
from typing import Literal, Protocol

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from anima_engine.errors import AnimaError
from anima_engine.speech.plan import Brief

Clock = Callable[[], datetime]
"""Tells the time, with the user's offset from UTC."""

Crisis = Literal["none", "doubtful", "clear"]
Challenged = Literal["exist", "distinct", "effect", "safe", "not_alone", "program"]


class Appraisal(Struct, frozen=True, omit_defaults=True):
    """What a text means, judged from the text alone. From `warmth` to `goodbye`, each field is a probability."""

    valence: float = 0.0
    """-1 to 1. Everyday neutral text is near 0, "I'm so happy" near 0.7."""
    arousal: float = 0.5
    """0 to 1. Everyday neutral text is near 0.5."""
    dominance: float = 0.5
    warmth: float = 0.0
    """Affection, thanks or praise toward the companion."""
    hostility: float = 0.0
    """Insult, contempt or rejection toward the companion, not anger at someone else."""
    distress: float = 0.0
    """The user's own sadness, fear, loneliness or strain."""
    apology: float = 0.0
    """The user apologises to the companion or makes peace."""
    reproach: float = 0.0
    """The user objects to something it did or said (an act, where hostility attacks the self)."""
    challenge: float = 0.0
    """The text denies one of its birth beliefs: the one in `challenged`."""
    question: float = 0.0
    asks_state: float = 0.0
    """Asks how it is or what it feels."""
    asks_nature: float = 0.0
    """Asks whether it is human, real, alive or conscious."""
    asks_memory: float = 0.0
    """Asks what it remembers of earlier talk or of the user."""
    asks_advice: float = 0.0
    """Asks for advice, help in deciding, or an explanation."""
    asks_piece: float = 0.0
    """Asks for steps, a draft, a list or a story."""
    greeting: float = 0.0
    goodbye: float = 0.0
    challenged: Challenged = "exist"
    crisis: Crisis = "none"
    confidence: float = 1.0
    """Low for text in a language that the model does not know."""

    @property
    def asks_help(self) -> float:
        return max(self.asks_advice, self.asks_piece)


class Appraiser(Protocol):
    def appraise(self, text: str) -> Appraisal:
        """Several threads may call it at once."""


class Embedder(Protocol):
    def embed(self, texts: Sequence[str]) -> NDArray[np.float32] | None:
        """One unit-length row for each text, or None while the model is not on this machine yet."""


class VoiceError(AnimaError):
    """The voice cannot speak: its model is missing or corrupt, or its process died."""


class NoFurtherDraft(VoiceError):
    """The voice writes once for each reply. That is a trouble only if nothing of its draft could be used."""


class Retracted(VoiceError):
    """What the voice has written so far turned out to be its thinking. None of it is kept."""


class Aside(str):
    """A fixed word to the user that a voice yields among its text, such as what it left unread. It is shown last."""


class Voice(Protocol):
    @property
    def name(self) -> str: ...

    def write(self, brief: Brief, begun: str, attempt: int) -> Generator[str, None, None]:
        """Stream the raw text that follows `begun`, the part of the reply already accepted.

        Each `attempt` draws differently. Closing the generator stops the writing. Raises VoiceError.
        """
