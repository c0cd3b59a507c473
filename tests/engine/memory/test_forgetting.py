import random
import re
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest

from anima_engine.errors import AnimaError
from anima_engine.memory.echoes import ECHO_LINES


def test_a_message_takes_all_that_came_of_it_and_leaves_no_bytes(talk):
    talk.say("The ferry was late.")
    talk.reply("That is a long wait.")
    talk.say("My dog is called Zorblax. I have a Zorblax exam on Thursday.")
    secret = talk.last
    talk.reply("What a name!")
    talk.say("Anyway, it is raining.")
    talk.reply("Does zorblax mind the rain?")
    talk.say("The ferry is moving.")
    talk.reply("Enjoy the ferry.")
    talk.wait(days=3)
    talk.say("Thinking about pets.")
    talk.reply("You once told me of a pet.", recalled=[secret])
    talk.memory.catch_up()
    assert b"zorblax" in talk.on_disk()
    talk.forget(ids=[secret])
    assert b"zorblax" not in talk.on_disk()
    assert talk.facts(include_replaced=True) == []
    assert talk.lines() == [
        "The ferry was late.",
        "That is a long wait.",
        "Anyway, it is raining.",
        "The ferry is moving.",
        "Enjoy the ferry.",
        "Thinking about pets.",
    ]
    assert talk.found("boat delayed")[0] == "The ferry was late."
    talk.journal.events.check()


def chatter(talk, lines):
    for _ in range(lines):
        talk.hear("Mm.")


def test_a_word_is_an_echo_only_while_a_line_that_goes_has_it_in_sight(by_words):
    first = by_words.hear("I pawned the trombone.").id
    chatter(by_words, ECHO_LINES - 1)
    by_words.reply("Is the trombone back? And how is the allotment?")
    chatter(by_words, ECHO_LINES - 1)
    by_words.reply("I was asking about the trombone.")
    by_words.reply("And about the allotment, and the kayak.")
    chatter(by_words, ECHO_LINES)
    by_words.reply("A trombone is a brass instrument.")
    second = by_words.hear("I sank the kayak.").id
    going = by_words.memory.doomed(ids=[first, second])
    assert [line.text for line in going if line.kind == "companion"] == [
        "Is the trombone back? And how is the allotment?",
        "I was asking about the trombone.",
    ]
    assert by_words.memory.doomed(ids=[line.id for line in going]) == going


def test_a_kept_line_excuses_an_echo_only_while_it_is_in_sight_too(by_words):
    by_words.hear("My neighbour has a trombone.")
    secrets = [by_words.hear("I stole that trombone.").id]
    chatter(by_words, 1)
    by_words.reply("A trombone is loud.")
    chatter(by_words, ECHO_LINES)
    secrets.append(by_words.hear("I pawned the trombone.").id)
    chatter(by_words, 1)
    by_words.reply("Is the trombone back?")
    assert by_words.forget(ids=secrets) == ["I stole that trombone.", "I pawned the trombone.", "Is the trombone back?"]


def test_text_is_matched_in_any_case_form_and_spacing(by_words):
    lines = ["JÉRÔME’S\nsecret", "je\u0301ro\u0302me's  secret!", "Jerome has no secret"]
    for line in lines:
        by_words.hear(line)
    by_words.forget(matching="Jérôme's secret")
    assert by_words.lines() == lines[2:]
    with pytest.raises(AnimaError, match="empty"):
        by_words.forget(matching=" ")


def test_a_date_range_and_everything(by_words):
    began = by_words.now
    for line in ("I love plums", "I love quinces", "I love medlars"):
        by_words.say(line)
        by_words.wait(days=1)
    by_words.forget(between=(began + timedelta(days=1), began + timedelta(days=2)))
    assert by_words.lines() == ["I love plums", "I love medlars"]
    assert b"quinc" not in by_words.on_disk()
    by_words.forget(everything=True)
    assert (by_words.lines(), by_words.facts(), by_words.found("plums")) == ([], [], [])
    assert not re.search(rb"plum|medlar", by_words.on_disk())


def test_a_facts_id_takes_the_fact_alone_and_it_stays_gone(by_words):
    by_words.say("I love plums")
    (fact,) = by_words.memory.facts()
    assert by_words.forget(ids=[fact.id]) == [fact.text]
    by_words.database.connection.exec_driver_sql("DROP TABLE memory_lines")
    by_words.restart()
    by_words.memory.catch_up()
    assert (by_words.lines(), by_words.facts()) == (["I love plums"], [])


def test_rows_that_moved_between_pages_leave_no_copy(by_words):
    """SQLite's secure_delete alone fails this."""
    chance, markers = random.Random(0), {}
    with by_words.journal.transaction():
        for number in range(3000):
            text = f"zq{number}x" + "." * 4 * int(chance.expovariate(1 / 60))
            markers[by_words.journal.payloads.add("user", text, seq=1, at=by_words.now, chat=1)] = number
    for _ in range(8):
        going = chance.sample(list(markers), len(markers) // 4)
        by_words.forget(ids=going)
        markers = {line: markers[line] for line in sorted(markers.keys() - set(going))}
        assert {int(found) for found in re.findall(rb"zq(\d+)x\.", by_words.on_disk())} <= set(markers.values())


def test_a_reader_that_blocks_the_scrub_is_reported_and_the_next_start_finishes(by_words):
    by_words.say("zorblax")
    by_words.database.pragma("busy_timeout=10")
    with closing(sqlite3.connect(by_words.database.path)) as other:
        other.execute("BEGIN")
        other.execute("SELECT * FROM payloads").fetchall()
        with pytest.raises(AnimaError, match="another program is reading"):
            by_words.forget(matching="zorblax")
        other.rollback()
        assert b"zorblax" in by_words.on_disk()
        by_words.restart()
        assert b"zorblax" not in by_words.on_disk()


def test_a_scrub_inside_a_transaction_is_refused_before_it_can_cascade(by_words):
    by_words.say("I love plums")
    with by_words.journal.transaction(), pytest.raises(RuntimeError, match="inside a transaction"):
        by_words.memory.scrub()
    assert len(by_words.facts()) == 1


def test_a_fact_takes_only_the_replies_that_used_it(by_words):
    by_words.say("I love plums")
    (fact,) = by_words.memory.facts()
    by_words.say("hello")
    by_words.reply("Good evening.", recalled=[fact.id])
    by_words.reply("Had a plum today?", recalled=[fact.id])
    assert by_words.forget(ids=[fact.id]) == [fact.text, "Had a plum today?"]
