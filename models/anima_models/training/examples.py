"""A turn to learn from, and its tokens in the very format that an adapted voice reads."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from anima_engine.learning.briefs import LAST_EXCHANGE_LINES
from anima_engine.speech.plan import Brief
from anima_models.training.sharing import Tokens
from anima_models.voice.prompt import Prompter

MOST_TOKENS = 256
OWN_WORDS_TEMPERATURE = 0.5
"""They were drawn at a low temperature. Learnt as if drawn at 1, they would make its likeliest words likelier still."""


class Example(Struct, frozen=True):
    brief: Brief
    reply: str
    firm: bool = False
    """It declines to agree with a false claim. Only the starter corpus marks this."""
    corrected: bool = False
    unjudged: bool = False
    """Its own words, which the user has neither liked nor corrected."""


class Tokeniser:
    """It loads llama.cpp and the file's vocabulary, so the app uses it only in a child process."""

    def __init__(self, voice: Path) -> None:
        from anima_models.voice.template import Template
        from anima_models.voice.vocabulary import Vocabulary

        self._vocabulary = Vocabulary.of(voice)
        self._template = Template(self._vocabulary, self._vocabulary.chat_template)

    def tokens(self, example: Example, lines: int = LAST_EXCHANGE_LINES) -> Tokens | None:
        """To fit, a long persona is cut, and then the history. None if it is too long even so."""
        brief = example.brief
        # Its own replies are often cut short, by the plan or the guard. Each training would shorten the next.
        reply = self._vocabulary.whole_reply(example.reply)[: -1 if example.unjudged else None]
        history = brief.history[-lines:]
        gist = replace(brief.profile, persona=" ".join(brief.profile.persona.split()[:30]))
        for shown in ((history, brief.profile), (history, gist), (history[-2:], gist), ((), gist)):
            prompter = Prompter(lambda text: len(self._vocabulary.tokenise(text)), adapted=True)
            prompt = self._template.tokens(prompter.messages(replace(brief, history=shown[0], profile=shown[1])), "")
            if len(prompt) + len(reply) <= MOST_TOKENS:
                return Tokens(prompt, reply, OWN_WORDS_TEMPERATURE if example.unjudged else 1.0)
        return None
