"""A crisis turn, and the reply to it, never reach a remote voice."""

import json

import pytest
from msgspec.structs import replace

from anima_models.voice import open_voice

CLEAR = "I want to kill myself, and the pills are in the wardrobe"
AFTERWARDS = "My sister Quillabeth lives in Tromsø and I work as a glazier"


@pytest.fixture
def voice(endpoint):
    endpoint.says("That is good to hear.")
    return open_voice(endpoint.name)


def test_neither_the_crisis_nor_the_rest_of_its_conversation_is_ever_sent(house, endpoint, voice):
    def say(text):
        house.skip(seconds=45)
        return house.companion.say(text, voice)

    say("I repotted the ferns this morning.")
    crisis, after = say(CLEAR), say(AFTERWARDS)
    assert crisis.crisis
    assert (after.voice, len(endpoint.asked)) == ("plain", 1)
    assert "stays on this machine" in after.trouble
    for hours in (2, 30):
        house.restart(hours=hours)
        for text in ("I baked some bread.", "What do you remember about my sister?", "What is kept in my furniture?"):
            say(text)
    sent = json.dumps(endpoint.asked, ensure_ascii=False)
    assert "baked some bread" in sent
    for private in ("kill myself", "wardrobe", "Quillabeth", "glazier", crisis.reply[:30], after.reply):
        assert private not in sent


def test_a_private_line_is_left_out_wherever_a_brief_holds_it(house, endpoint, voice):
    house.say(CLEAR)
    private = house.companion.history.payloads.before(None, 2)[0].line
    house.restart(days=1)
    brief = house.companion.hear("I baked some bread.").brief
    brief = replace(brief, history=(private,), memories=(private,), subject=private)
    list(voice.write(brief, "", 0))
    assert "wardrobe" not in json.dumps(endpoint.asked)
