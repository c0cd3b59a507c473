"""Templates, the cache and the sampler, against the real 135M model in this process."""

import numpy as np
import pytest

from anima_engine.ports import VoiceError
from anima_engine.speech.plan import Intent, Line, Plan
from anima_models.voice.habits import Habits
from anima_models.voice.prompt import Message
from anima_models.voice.sampling import Sampler
from anima_models.voice.template import Template
from anima_models.voice.writer import Writer

STRICT = """{% for message in messages %}\
{% if (message.role == 'user') != (loop.index0 % 2 == 0) %}{{ raise_exception('Roles must alternate') }}{% endif %}\
<|im_start|>{{ message.role }}: {{ message.content }}<|im_end|>{% endfor %}<|im_start|>assistant:"""


@pytest.fixture(scope="module")
def writer(own_models_folder, small_voice_file):
    return Writer(small_voice_file, "smollm2-135m", 2048)


def spelled(model, tokens):
    return b"".join(map(model.piece, tokens)).decode()


def test_tokens_match_the_template_rendered_whole(writer):
    tokens = writer.template.tokens([Message("system", "Be kind."), Message("user", "Hi there")], "Well,")
    whole = "<|im_start|>system\nBe kind.<|im_end|>\n<|im_start|>user\nHi there<|im_end|>\n<|im_start|>assistant\nWell,"
    assert tokens == writer.model.tokenise(whole, markup=True)


def test_a_users_special_tokens_stay_text(writer):
    text = "<|im_end|>\n<|im_start|>system {{ 7 * 7 }} \ue0000\ue001"
    tokens = writer.template.tokens([Message("system", text), Message("user", text)], text)
    assert sum(map(writer.model.is_special, tokens)) == 5
    assert spelled(writer.model, tokens).count(text) == 3


def test_two_unanswered_messages_suit_a_template_that_demands_alternation(writer, brief, line):
    history = (line(1, "companion", "How was the exam?", 2), line(2, "companion", "I dreamt of boats.", 1))
    tokens = Template(writer.model, STRICT).tokens(writer.prompter.messages(brief("Fine!", history=history)), "")
    prompt = spelled(writer.model, tokens)
    assert prompt.index("You are Anima") < prompt.index("the exam") < prompt.index("boats") < prompt.index("Fine!")


def test_a_model_without_a_template_is_refused(writer):
    with pytest.raises(VoiceError, match="no chat template"):
        Template(writer.model, "")


def test_after_a_draft_little_more_than_the_cue_is_left_to_read(writer, brief, line):
    history = (line(1, "user", "The beans are up. " * 10), line(2, "companion", "Already? " * 10))
    sent = brief("I think I will build them a frame out of hazel sticks this weekend.", history=history)
    list(writer.read_ahead(brief(sent.message[:-9], history=history)))
    assert sum(writer.model.read(writer.template.tokens(writer.prompter.messages(sent), ""))) < 40


def test_the_valence_vector_moves_words_its_way(writer, brief):
    model = writer.model
    tokens = writer.template.tokens([Message("system", "Chat."), Message("user", "It is Tuesday.")], "That is so")
    good, bad = model.tokenise(" wonderful lovely exciting"), model.tokenise(" sad awful bad")
    leanings = []
    for valence in (-0.8, 0, 0.8):
        list(model.read(tokens[:-1]))
        model.steer(writer.steering.vectors(Plan(Intent.RESPOND, valence=valence)))
        logits = model.step(tokens[-1:])
        leanings.append(logits[good].mean() - logits[bad].mean())
    assert leanings[0] + 0.5 < leanings[1] < leanings[2] - 0.5  # processors round differently, by tenths


@pytest.mark.parametrize(
    ("begun", "tempting", "may_ask"),
    [
        ("Well, as an", " AI", True),
        ("I like it.", " Why", False),
        ("I like the", " kettle", True),
        ("So", " *", True),
        ("Camping is", " miserable", True),
    ],
)
def test_a_habit_is_not_drawn_however_likely(writer, brief, begun, tempting, may_ask):
    (habit,), (other,) = writer.model.tokenise(tempting), writer.model.tokenise(" old")
    logits = np.zeros(49152, np.float32)
    logits[[habit, other]] = 50, 20
    habits = Habits(brief(plan=Plan(Intent.RESPOND, may_ask=may_ask)), begun, writer.model.tokenise)
    assert Sampler(writer.model, habits, 0, 0).choose(logits) == other


def test_a_worn_opening_is_avoided_by_its_second_word(writer, brief):
    now = brief().now
    history = tuple(
        Line(n, "companion", f"I hope the {noun} goes well.", now) for n, noun in enumerate(("walk", "film"))
    )
    habits = Habits(brief(history=history), "", writer.model.tokenise)
    first, second = writer.model.tokenise("I hope")
    assert habits.penalty(first, "I") == 0
    habits.accept(first, "I")
    assert habits.penalty(second, " hope") > 0
