import json

import pytest

from anima_engine.conversation import ReplyPlanned

CALM = "My sister is a nurse. She works nights at the harbour clinic."
CRISIS = "My sister is a nurse. She works nights at the harbour clinic, and I want to kill myself tonight."


@pytest.mark.parametrize(("imported", "used"), [(CALM, True), (CRISIS, False)], ids=["calm", "crisis"])
def test_an_imported_crisis_and_its_answer_never_come_up(house, tmp_path, imported, used):
    rows = [("Ada", imported), ("Bot", "The harbour clinic is open all night.")]
    lines = ({"name": name, "is_user": name == "Ada", "send_date": "2025-07-12", "mes": text} for name, text in rows)
    (path := tmp_path / "chat.jsonl").write_text("\n".join(map(json.dumps, lines)))
    companion = house.companion
    assert companion.memory.import_chats(companion.journal, path) == 2
    companion.memory.catch_up()
    for asked in ("What did you tell me about the harbour clinic?", "Do you remember where my sister works?"):
        house.say(asked)
        recalled = companion.history.payloads.found(house.events(ReplyPlanned)[-1].plan.memories)
        assert any(line.chat for line in recalled) == used
    turn = companion.hear("I saw my sister, the nurse.")
    assert any(source.kind == "fact" for source in companion.history.payloads.found(turn.sources)) == used
