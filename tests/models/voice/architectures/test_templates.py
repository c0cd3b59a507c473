"""Chat templates that think, trim, or end a turn with a token of their own."""

from itertools import islice

import numpy as np
import pytest

from anima_models.voice.prompt import Message
from anima_models.voice.sampling import Sampler
from anima_models.voice.template import Template
from anima_models.voice.vocabulary import Vocabulary
from anima_models.voice.writer import Writer

TALK = [Message("system", "Be kind."), Message("user", "Hi"), Message("assistant", "Hello."), Message("user", "Tea?")]
PLAIN = "{% for turn in messages %}{{ turn.content }}<|im_end|>{% endfor %}<|im_start|>"


@pytest.fixture(scope="module")
def vocabulary(model_file):
    return Vocabulary.of(model_file)


def spelled(vocabulary, tokens):
    return b"".join(map(vocabulary.piece, tokens)).decode(errors="replace")


def test_thinking_is_switched_off(vocabulary, architecture):
    expected = {
        "qwen35": "<|im_start|>system\nBe kind.<|im_end|>\n<|im_start|>user\nHi<|im_end|>\n"
        "<|im_start|>assistant\n<think>\n\n</think>\n\n",
        "gemma4": "<bos><|turn>system\nBe kind.<turn|>\n<|turn>user\nHi<turn|>\n<|turn>model\n",
    }
    tokens = Template(vocabulary, vocabulary.chat_template).tokens(TALK[:2], "")
    assert tokens == vocabulary.tokenise(expected[architecture], markup=True)


def test_the_prompt_grows_from_turn_to_turn(vocabulary):
    template = Template(vocabulary, vocabulary.chat_template)
    earlier, typed, sent = template.tokens(TALK[:2], None), template.tokens(TALK, None), template.tokens(TALK, "")
    assert typed[: len(earlier)] == earlier
    assert sent[: len(typed)] == typed
    assert "think" not in spelled(vocabulary, typed)


def test_a_reply_ends_with_the_token_that_its_template_uses(vocabulary, architecture, brief):
    ending, eos = {"qwen35": ("<|im_end|>", "<|im_end|>"), "gemma4": ("<turn|>", "<eos>")}[architecture]
    assert spelled(vocabulary, vocabulary.whole_reply("Hello.")) == f"Hello.{ending}"
    assert vocabulary.eos_text == eos
    logits = np.zeros(vocabulary.size, np.float32)
    logits[:40], logits[vocabulary.tokenise(ending, markup=True)] = 30, 22  # far from the likeliest
    assert Sampler(vocabulary, brief(), "The beans are doing well. " * 10, 0).choose(logits) is None


def test_a_line_break_that_is_an_added_token_can_be_written(vocabulary, brief):
    logits = np.zeros(vocabulary.size, np.float32)
    (line_break,) = vocabulary.tokenise("\n\n")
    logits[line_break] = 30
    assert Sampler(vocabulary, brief(), "Dear Sam,", 0).choose(logits) == line_break


@pytest.mark.parametrize("tag", ["think", "thought"])
def test_a_thought_that_the_template_always_opens_is_closed(vocabulary, tag):
    tokens = Template(vocabulary, PLAIN + f"{{{{ '<{tag}>\n' }}}}").tokens(TALK, "Yes")
    assert spelled(vocabulary, tokens).endswith(f"Tea?<|im_end|><|im_start|><{tag}>\n\n</{tag}>\n\nYes")


def written(path, brief):
    """What the model took in from the prompt's last token on, and what was shown."""
    writer = Writer(path, "tiny", 4096)
    stepped, step = [], writer.model.step
    writer.model.step = lambda tokens, strength: stepped.extend(tokens) or step(tokens, strength)
    shown = "".join(islice(filter(None, writer.write(brief(), "", 0)), 12))
    return spelled(writer.model, stepped), shown


def test_a_model_that_begins_to_think_is_led_past_it_unseen(tiny_model, brief):
    stepped, shown = written(tiny_model("qwen35", PLAIN, favourite="<think>"), brief)
    assert stepped.startswith("<|im_start|><think>\n\n</think>\n\n")
    assert shown
    assert "think" not in shown


def test_gemma_is_kept_from_opening_a_thought(tiny_model, brief):
    stepped, shown = written(tiny_model("gemma4", favourite="<|channel>"), brief)
    assert shown
    assert "channel" not in stepped + shown


def test_a_reply_may_begin_with_the_first_character_of_a_tag(tiny_model, brief):
    assert written(tiny_model("qwen35", PLAIN, favourite="<"), brief) == ("<|im_start|>" + "<" * 11, "<" * 12)
