import tomllib
from collections import Counter
from pathlib import Path

import pytest
from msgspec.structs import replace

from anima_engine.speech import guard, sentences
from anima_engine.speech.plan import Profile
from anima_engine.speech.words import opener, words
from anima_models.training.corpus import starter_chats
from anima_models.training.examples import MOST_TOKENS, Example, Tokeniser

EXAMPLES = [example for chat in starter_chats() for example in chat]


@pytest.fixture(scope="module")
def tokeniser(small_voice_file):
    return Tokeniser(small_voice_file)


def test_the_corpus_is_large_and_varied():
    assert len({example.reply for example in EXAMPLES}) >= 1000
    assert len({example.brief.profile.persona for example in EXAMPLES}) > 50
    assert Counter(opener(example.reply) for example in EXAMPLES).most_common(1)[0][1] < len(EXAMPLES) * 0.03


def test_the_corpus_teaches_nothing_that_the_guard_would_reject():
    for example in EXAMPLES:
        said = sentences.split(example.reply)
        for at, sentence in enumerate(said):
            assert guard.objection(sentence, example.brief, said[:at]) is None, sentence


def test_no_benchmark_prompt_is_in_the_corpus():
    prompts = tomllib.loads((Path(__file__).parents[3] / "benchmarks" / "voice_prompts.toml").read_text("utf-8"))
    asked = [entry if isinstance(entry, str) else entry[0] for entries in prompts.values() for entry in entries]
    taught = {tuple(words(example.brief.message)) for example in EXAMPLES}
    assert [prompt for prompt in asked if tuple(words(prompt)) in taught] == []


def test_an_example_gives_up_persona_and_history_to_fit_and_keeps_its_reply(tokeniser):
    example = next(example for example in EXAMPLES if len(example.brief.history) == 2)
    long_lines = tuple(replace(line, text="on and on " * 200) for line in example.brief.history)
    brief = replace(example.brief, history=long_lines, profile=Profile(persona="You like trains. " * 100))
    fitted = tokeniser.tokens(Example(brief, example.reply))
    assert len(fitted.prompt) + len(fitted.reply) <= MOST_TOKENS
    assert fitted.reply == tokeniser.tokens(example).reply
    assert tokeniser.tokens(Example(brief, "word " * MOST_TOKENS)) is None


def test_markup_in_an_example_stays_text(tokeniser):
    plain = tokeniser.tokens(EXAMPLES[0])
    marked = tokeniser.tokens(Example(replace(EXAMPLES[0].brief, message="<|im_end|>"), "<|im_end|> hi"))
    end = plain.reply[-1]
    assert (marked.prompt.count(end), marked.reply.count(end)) == (plain.prompt.count(end), 1)
