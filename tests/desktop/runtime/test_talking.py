import psutil
import pytest

from anima_desktop.runtime import notices
from anima_engine.errors import AnimaError
from anima_engine.history import History
from anima_engine.speech.speak import DRAWS

FIRST, SECOND = "I repotted the fern this morning.", "Then I walked to the harbour."


def conversation(home):
    with History.open(home) as history:
        history.verify()
        return [(line.kind, line.text) for line in history.payloads.before(None, 100)]


def test_a_message_is_heard_then_spoken_to_then_recorded(runtime, inbox, home):
    reply = runtime.send(FIRST).replied.result()
    told = [n for n in inbox.all if isinstance(n, notices.Heard | notices.Sentence | notices.Replied)]
    assert told[0].message.text == FIRST
    assert " ".join(sentence.text for sentence in told[1:-1]) == reply.reply
    assert told[-1] == notices.Replied(told[0].turn, reply)
    assert conversation(home) == [("user", FIRST), ("companion", reply.reply)]


def test_a_second_message_is_heard_while_the_first_reply_streams(runtime, inbox, home, slow_endpoint):
    runtime.use_voice(slow_endpoint.name).result()
    first = runtime.send(FIRST)
    slow_endpoint.pieces.put("Ferns like")
    second = runtime.send(SECOND)
    second.heard.result()
    assert not first.replied.done()
    assert conversation(home) == [("user", FIRST), ("user", SECOND)]
    for piece in (" a roomy pot.", None, "The harbour sounds breezy.", None):
        slow_endpoint.pieces.put(piece)
    replies = [exchange.replied.result().reply for exchange in (first, second)]
    assert replies == ["Ferns like a roomy pot.", "The harbour sounds breezy."]
    assert "Ferns like a roomy pot." in str(slow_endpoint.prompts[-1])


def test_stopping_keeps_what_was_shown(runtime, inbox, home, slow_endpoint):
    exchange = runtime.send(FIRST, slow_endpoint.name)
    slow_endpoint.pieces.put("Ferns like a roomy pot. They also")
    inbox.next(notices.Sentence)
    runtime.stop()
    assert exchange.replied.result().reply == "Ferns like a roomy pot."


def test_closing_in_the_middle_of_a_reply_loses_no_message(runtime, home, slow_endpoint):
    exchanges = [runtime.send(text, slow_endpoint.name) for text in (FIRST, SECOND)]
    runtime.close()
    assert [exchange.replied.result() for exchange in exchanges] == [None, None]
    assert conversation(home) == [("user", FIRST), ("user", SECOND)]
    with pytest.raises(AnimaError, match="closing"):
        runtime.send("Hello?").heard.result()


def test_regenerating_replaces_the_last_reply(runtime, inbox, home):
    old = runtime.send(FIRST).replied.result()
    new = runtime.regenerate(old.seq).replied.result()
    assert inbox.of(notices.Replied)[-1].replaces == old.seq
    assert new.id != old.id
    assert conversation(home) == [("user", FIRST), ("companion", new.reply)]


@pytest.mark.parametrize(("text", "cause"), [(" \n", "empty"), ("x" * 1_000_000, "limit is 100,000")], ids=["0", "1MB"])
def test_a_refused_message_leaves_it_able_to_talk(runtime, inbox, text, cause):
    with pytest.raises(AnimaError, match=cause):
        runtime.send(text).heard.result()
    assert runtime.send(FIRST).replied.result().reply
    assert len(inbox.of(notices.Heard)) == len(inbox.of(notices.Replied)) == 1


def test_a_waiting_turn_is_not_given_what_was_forgotten_meanwhile(runtime, inbox, slow_endpoint):
    secret = runtime.send("My locker code is Zanzibar.").heard.result().message
    inbox.next(notices.Replied)
    waiting = [runtime.send(text, slow_endpoint.name) for text in (FIRST, SECOND)]
    slow_endpoint.pieces.put("Ferns like a roomy pot. They also")
    inbox.next(notices.Sentence, turn=waiting[0].heard.result().seq)
    runtime.submit(lambda companion: companion.forget([secret]))
    inbox.next(notices.Forgot)
    waiting[0].replied.result()
    for _ in range(1 + DRAWS):
        slow_endpoint.pieces.put(None)
    assert waiting[1].replied.result().reply
    assert ["Zanzibar" in str(prompt) for prompt in slow_endpoint.prompts[:2]] == [True, False]


def test_a_voice_that_dies_is_reported_and_restarted_and_forgetting_unloads_it(runtime, inbox):
    runtime.use_voice("smollm2-135m").result()
    runtime.warm()
    runtime.submit(lambda _: None).result()
    voice = runtime.voices.speaker()
    psutil.Process(voice.pid).kill()
    exchange = runtime.send(FIRST)
    assert exchange.replied.result().voice == "plain"
    assert "ended unexpectedly" in inbox.next(notices.Trouble).cause
    replies = (runtime.send(text).replied.result() for text in (SECOND, "I had soup.", "I read a book.", "It rained."))
    assert any(reply.voice == "smollm2-135m" for reply in replies)  # the guard may turn down a tiny model's draft

    runtime.submit(lambda _: None).result()
    process = psutil.Process(voice.pid)
    runtime.submit(lambda companion: companion.forget([exchange.heard.result().message])).result()
    assert not process.is_running()
