from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anima_engine.speech.plan import Expression, Intent, Plan, Profile, Reason
from anima_models.voice import default_persona
from anima_models.voice.cue import cue, opening
from anima_models.voice.prompt import MARKUP_TOKENS, REPLY_TOKENS, Prompter
from anima_models.voice.steering import BRIGHT_GAIN, LOW_GAIN, strengths


def measure(text):
    return -(-len(text.encode()) // 4)


clip = Prompter(measure).clip
texts = st.builds(lambda text, times: text * times, st.text(max_size=30), st.sampled_from([1, 10, 700]))


def flat(messages):
    return "\n".join(message.text for message in messages)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    said=st.lists(st.tuples(st.sampled_from(["user", "companion"]), texts, st.sampled_from([0, 3])), max_size=40),
    text=texts,
    intent=st.sampled_from(Intent),
    context=st.sampled_from([512, 2048]),
)
def test_any_conversation_alternates_and_leaves_room_for_the_reply(brief, line, said, text, intent, context):
    history = tuple(line(number, *each) for number, each in enumerate(said))
    filled = brief(
        text,
        intent,
        history=history,
        memories=history[:3],
        facts=(text,),
        topic=text,
        profile=Profile(text, text, text),
    )
    messages = Prompter(measure, context).messages(filled)
    assert [message.role for message in messages] == ["system", *["user", "assistant"] * (len(messages) // 2)][:-1]
    assert all(message.text for message in messages)
    assert sum(measure(message.text) + MARKUP_TOKENS for message in messages) <= context - REPLY_TOKENS


def test_over_200_turns_the_prompt_only_grows_but_for_rare_cuts(brief, line):
    prompter, prompts = Prompter(measure), []
    lines = [line(n, ("user", "companion")[n % 2], f"Line {n} is about the garden and its beans.") for n in range(402)]
    for turn in range(0, 400, 2):
        now = brief(lines[turn].text, history=tuple(lines[:turn][-40:]))
        prompts.append(flat(prompter.messages(now, cued=False)))
        assert flat(prompter.messages(now)).startswith(prompts[-1])
        assert turn == 0 or lines[turn - 2].text in prompts[-1]
    assert 0 < sum(not later.startswith(earlier) for earlier, later in pairwise(prompts)) <= 20


def test_a_long_paste_keeps_its_ends_and_the_persona(brief):
    messages = Prompter(measure).messages(brief(f"Read this: {'words ' * 3400} Is it any good?"))
    assert default_persona() in messages[0].text
    assert "Read this:" in messages[-1].text
    assert "Is it any good?" in messages[-1].text


def test_braces_stay_text(brief, line):
    odd = "{0} {{user}} {name}"
    filled = brief(odd, Intent.ASK, profile=Profile(odd, odd, odd), topic=odd, memories=(line(1, "user", odd),))
    assert flat(Prompter(measure).messages(filled)).count(odd) == 6


@pytest.mark.parametrize(
    "plans",
    [[Plan(intent) for intent in Intent], [Plan(Intent.REACH_OUT, reason=reason) for reason in Reason]],
    ids=["intents", "reasons"],
)
def test_each_plan_has_its_own_short_cue_with_or_without_details(brief, line, plans):
    details = {"topic": "your garden", "note": "I exist", "subject": line(1, "user", "The beans are up.")}
    for fields in ({}, details):
        cues = [cue(brief(plan=plan, **fields), clip) for plan in plans]
        assert len(set(cues)) == len(plans)
        assert max(map(measure, cues)) < 60
        assert not any("{" in opening(brief(plan=plan, **fields), clip, 0) for plan in plans)


def test_the_cue_gives_the_local_time_and_dates_its_memories(brief, line):
    assert "03:45 on Thursday, 4 March 2027" in cue(brief("Guess the time"), clip)
    asked = brief("What is my dog called?", Intent.REMEMBER, memories=(line(1, "user", "Biscuit is ill", 3),))
    assert 'On Monday I told you: "Biscuit is ill"' in cue(asked, clip)


def test_with_no_memory_it_begins_by_saying_so(brief):
    starts = {opening(brief("What did we talk about?", Intent.REMEMBER), clip, attempt) for attempt in range(3)}
    assert starts == {"I don't remember", "I have no memory of", "I don't recall"}


def test_no_two_expression_levels_begin_alike(brief):
    starts = [
        {opening(brief(plan=Plan(Intent.SHARE, expression=level)), clip, attempt) for attempt in range(4)}
        for level in Expression
    ]
    assert sum(map(len, starts)) == len(set().union(*starts))


def test_where_it_may_not_ask_it_begins_no_question(brief):
    plan = Plan(Intent.REACH_OUT, reason=Reason.FOLLOW_UP, may_ask=False)
    starts = [opening(brief("", plan=plan, topic="job interview"), clip, attempt) for attempt in range(4)]
    assert all("job interview" in start and "how" not in start.lower() for start in starts)


@settings(max_examples=60, derandomize=True)
@given(valence=st.floats(-5, 5), arousal=st.floats(-5, 5))
def test_steering_is_bounded_and_never_darkens_comfort(valence, arousal):
    assert -LOW_GAIN <= strengths(Plan(Intent.RESPOND, valence=valence, arousal=arousal))[0] <= BRIGHT_GAIN
    comfort = strengths(Plan(Intent.COMFORT, valence=valence, arousal=arousal))
    assert comfort[0] == 0
    assert comfort[1] <= 0


def test_an_earlier_conversation_leaves_the_prompt_once_the_new_one_is_under_way(brief, line):
    lines = [line(0, "user", "my test is on Thursday", 2), line(1, "companion", "Good luck.", 2)]
    lines += [line(n, speaker, f"line {n}", 0) for n, speaker in enumerate(["user", "companion"] * 2, 2)]
    prompter = Prompter(measure)
    prompts = [flat(prompter.messages(brief(history=tuple(lines[:count])))) for count in (2, 4, 6)]
    assert ["Thursday" in prompt for prompt in prompts] == [True, True, False]
    assert "line 2" in prompts[-1]
