"""Exports as the other programs hand them out, given to the command. All of their text is model-written."""

import io
import json
import sqlite3
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import accumulate

import pytest
import pyzipper

from anima_desktop.cli import terminal
from anima_engine.history import History
from anima_engine.memory.memory import Memory

START = datetime(2025, 2, 1, 21, tzinfo=UTC)
ROOT = "00000000-0000-4000-8000-000000000000"


def at(seconds):
    return (START + timedelta(seconds=seconds)).isoformat()


def chatgpt(name, *texts, began=1738443600):
    def node(place, text):
        message = {"author": {"role": ("user", "assistant")[place % 2]}, "content": {"parts": [text]}}
        return {"parent": str(place - 1), "message": message | {"create_time": began and began + place}}

    mapping = {str(place): node(place, text) for place, text in enumerate(texts)}
    return {"title": name, "id": name, "create_time": began, "mapping": mapping, "current_node": str(len(texts) - 1)}


def claude(number, sender, *blocks, parent=None, **fields):
    content = [{"type": "text", "text": block} if isinstance(block, str) else block for block in blocks]
    linked = {} if parent is None else {"parent_message_uuid": f"m{parent}" if parent else ROOT}
    return {"uuid": f"m{number}", "sender": sender, "content": content, "created_at": at(number)} | linked | fields


def tavern(*rows):
    defaults = {"name": "Ada", "is_user": True, "send_date": "July 12, 2024 1:05pm"}
    return "\n".join(json.dumps(defaults | ({"mes": row} if isinstance(row, str) else row)) for row in rows).encode()


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def zipped(members, password=b""):
    how = {"encryption": pyzipper.WZ_AES} if password else {}
    with pyzipper.AESZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, **how) as archive:
        archive.setpassword(password)
        for name, content in members.items():
            archive.writestr(name, as_bytes(content))
    return file.getvalue()


@pytest.fixture
def bring(anima, tmp_path):
    def bring(content, *options):
        (tmp_path / "file").write_bytes(as_bytes(content))
        return anima("import", tmp_path / "file", *options)

    return bring


@pytest.fixture
def lines(home):
    """With > before the user's."""

    def lines():
        with History.open(home) as history:
            found = Memory(history.database, None).browse()
        return [">" * (line.kind == "user") + line.text for line in reversed(found)]

    return lines


def test_chatgpts_marks_give_the_words_that_were_shown(bring, lines):
    marked = (
        'Try \ue200entity\ue202["city","Évora","Portugal"]\ue201 by \ue200url\ue202the train\ue202https://x.example\ue201'
        '.\ue200cite\ue202turn0search1\ue201\ue200image_group\ue202{"query":["a"]}\ue201 Read '
        '\ue200entity\ue202["book","Say \\"Olá\\"",0]\ue201.【4:0†source】'
    )
    bring([chatgpt("a", "Where to?", marked)])
    assert lines() == [">Where to?", 'Try Évora by the train. Read Say "Olá".']
    assert bring([chatgpt("a", "Where to?", marked.replace("Évora", ""))], "--json").row["messages"] == 0


def test_an_export_inside_an_export_and_unpacked(anima, bring, lines, tmp_path):
    uploads = zipped({"conversations.json": [chatgpt("theirs", "Someone else's")]})
    inner = zipped(
        {"conversations-000.json": [chatgpt("a", "One")], "file-1.jsonl": tavern("no"), "file-2.zip": uploads}
    )
    portal = zipped({"report.html": b"<p>", "Activity/Conversations_1.zip": inner, "Activity/Files_1.zip": uploads})
    assert bring(portal, "--json").row["messages"] == 1
    zipfile.ZipFile(io.BytesIO(portal)).extractall(tmp_path / "portal")
    assert "1 had been imported before" in anima("import", tmp_path / "portal").out
    (folder := tmp_path / "unpacked" / "export").mkdir(parents=True)
    (folder / "conversations.json").write_bytes(as_bytes([chatgpt("b", "Two")]))
    (folder / "._conversations.json").write_bytes(b"\0\5")
    (folder / "shared_conversations.json").write_bytes(as_bytes([{"create_time": 1}]))
    assert anima("import", folder.parent, "--json").row["left_out"] == 0
    assert lines() == [">One", ">Two"]


def test_a_faulty_conversation_is_counted_and_spoils_no_other(bring, lines):
    faulty = [{"title": "Empty", "create_time": 1738443600}, chatgpt("x", "Undated", began=None), None]
    told = bring([*faulty, chatgpt("a", "Kept"), chatgpt("b", "Not") | {"is_do_not_remember": True}]).out
    assert "3 conversations that could not be read, 1 conversation marked not to be remembered" in told
    assert lines() == [">Kept"]


def test_hidden_messages_come_in_and_the_programs_own_are_counted(bring, lines):
    bot = {"name": "Mo", "is_user": False}
    chat = tavern(
        bot | {"mes": "Undated greeting", "send_date": None},
        {"mes": "Hidden", "is_system": True},
        bot | {"mes": "Hidden too", "is_system": True, "extra": {}},
        bot | {"mes": "Help", "is_system": True, "extra": {"type": "help"}},
        {"mes": "Misdated", "send_date": "soon"},
        "Seen",
    )
    told = bring(chat).out
    assert "1 system message, 1 message that could not be read. The first fault was in line 5" in told
    assert lines() == ["Undated greeting", ">Hidden", "Hidden too", ">Seen"]


def test_a_line_past_the_limit_is_never_stored(bring, lines, home):
    assert "limit is 100,000" in bring(tavern("word " * 30_000)).error
    assert not home.exists()
    assert "1 message that ran too long" in bring([chatgpt("a", "word " * 30_000, "So long.")]).out
    bring(tavern({"name": "N" * 300_000, "mes": "Hi"}))
    assert lines() == ["So long.", ">Hi"]
    with History.open(home) as history:
        assert max(len(found.text) for found in history.payloads.found(range(1, 9))) == 200


def test_forgetting_every_imported_line_lasts_and_keeps_nothing_of_the_words(
    anima, bring, lines, tmp_path, monkeypatch
):
    remains = []
    for name, text in (("Ada", "zorblax one"), ("Quill", "zorblax, and quite another")):
        monkeypatch.setenv("ANIMA_HOME", str(tmp_path / name))
        bring(chat := tavern({"name": name, "mes": text}, "zorblax"))
        anima("forget", "--matching", "zorblax", "--yes")
        assert bring(chat, "--json").row["messages"] == 0
        with closing(sqlite3.connect(tmp_path / name / "anima.db")) as log:
            remains.append(log.execute("SELECT place, fingerprint FROM imported").fetchall())
    assert remains[0] == remains[1] != []
    assert "2 that you had it forget stayed out" in bring(chat).out
    assert bring(chat, "--again", "--json").row["messages"] == 2


def test_a_forgotten_line_stays_out_when_more_of_its_chat_has_been_hidden(anima, bring, lines):
    bring(tavern("One", "zorblax", "Three"))
    anima("forget", "--matching", "zorblax", "--yes")
    bring(tavern({"mes": "One", "is_system": True}, {"mes": "zorblax", "is_system": True}, "Three", "Four"))
    assert lines() == [">One", ">Three", ">Four"]


def test_claudes_export_gives_what_was_said_on_the_latest_branch(anima, bring, lines):
    working = [
        {"type": "thinking", "thinking": "Let me see"},
        "Looking.",
        {"type": "tool_use", "name": "search", "input": {"description": "x"}},
        {"type": "tool_result", "content": [{"type": "text", "text": "A page"}]},
        "```\nThis block is not supported on your current device yet.\n```",
        "Found it.",
    ]
    attached = {"attachments": [{"extracted_content": "I am a pilot."}], "files": [{"file_name": "cv.txt"}]}
    branched = [
        claude(1, "human", "First try", parent=0),
        claude(2, "assistant", "Dropped", parent=1),
        claude(3, "human", {"type": "injected_prompt_block", "text": "Date"}, "I live in Cork.", parent=0, **attached),
        claude(4, "assistant", "Dropped too", parent=3),
        claude(5, "assistant", *working, parent=3, text="Let me see Looking. Found it."),
        claude(6, "human", {"type": "voice_note", "text": "Thanks"}, parent=5),
    ]
    older = [claude(7, "human", text="Draw"), claude(8, "assistant", text="<antThinking>Hm</antThinking>Here.")]
    export = [
        {"uuid": str(n), "project": {"description": ""}, "chat_messages": each}
        for n, each in enumerate([[], branched, older])
    ]
    archive = zipped({"users.json": [{}], "projects.json": [{"description": "x"}], "conversations.json": export})
    assert "Imported 5 messages. Left out: 1 attached file." in bring(archive).out
    assert lines() == [">I live in Cork.", "Looking.\n\nFound it.", ">Thanks", ">Draw", "Here."]
    assert [fact["text"] for fact in anima("facts", "--json").rows] == ["You live in Cork"]
    assert bring(export, "--json").row["messages"] == 0
    assert bring([export[1] | {"current_leaf_message_uuid": "m4"}], "--json").row["messages"] == 1


def test_a_dump_of_character_ai_gives_its_chats_and_its_character(anima, bring, lines):
    msgs = [
        {"text": "Ahoy.", "src": {"is_human": False, "name": "Mo"}},
        {"text": "I live in Cork.", "src__is_human": True},
        {"text": "Swiped away", "src": {"is_human": False}, "is_alternative": True},
    ]
    character = {"name": "Mo", "title": "Dry", "description": "A keeper.", "greeting": "Ahoy."}
    dump = {"info": {"character": character}, "histories": {"histories": [{"created": at(0), "msgs": msgs}]}}
    assert bring(dump, "--json").row["characters"] == ["Mo"]
    assert lines() == ["Ahoy.", ">I live in Cork."]
    assert anima("persona", "get", "name").out == "Anima\n"
    assert bring(dump, "--character", "mo", "--json").row["persona"] == "A keeper.\n\nDry"


def test_character_ais_turns_and_a_zip_of_tavern_chats(bring, lines):
    def turn(second, author, *texts):
        candidates = [{"candidate_id": text, "raw_content": text} for text in texts]
        fields = {"turn_key": {"chat_id": "c"}, "create_time": at(second), "author": author}
        return fields | {"candidates": candidates, "primary_candidate_id": texts[0]}

    turns = [turn(9, {"name": "Mo"}, "Kept", "Swiped"), turn(0, {"name": "Jo", "is_human": True}, "Hi")]
    assert bring({"character": {"name": "Mo", "greeting": "Ahoy."}, "turns": turns}, "--json").row["characters"]
    bring(zipped({f"chat_{number}.jsonl": tavern(f"Chat {number}") for number in (10, 2)}))
    assert lines() == [">Hi", "Kept", ">Chat 2", ">Chat 10"]


def official(*chats):
    """Each chat as pairs of the seconds since its last message and a text."""
    rows = [
        {"chat_id": str(number), "raw_content": text, "create_time": at(second).replace("T", " ")}
        for number, chat in enumerate(chats)
        for second, (_, text) in zip(accumulate(gap for gap, _ in chat), chat, strict=True)
    ]
    return sorted(rows, key=lambda row: row["raw_content"])


def test_the_sides_of_character_ais_export_are_worked_out_and_give_no_facts(anima, bring, lines):
    regenerated = [(0, "Ahoy."), (30, "I live in Cork."), (2, "Ha."), (12, "Nice."), (50, "Yes"), (1, "Good.")]
    regenerated += [(86_400, "Back"), (3, "So I see.")]
    untimed = [(90, "Evening."), (90, "Hello"), (90, "Sit."), (90, "Thanks")]
    assert "does not say who wrote each message" in bring(official(regenerated, untimed)).out
    assert lines() == [
        *("Ahoy.", ">I live in Cork.", "Ha.", "Nice.", ">Yes", "Good.", ">Back", "So I see."),
        *("Evening.", ">Hello", "Sit.", ">Thanks"),
    ]
    assert not anima("facts", "--json").rows


def test_an_encrypted_export(bring, home, monkeypatch):
    characters = [{"name": name, "greeting": "Hi.", "definition": f"{name} rows."} for name in ("Mo", "Pip")]
    files = {"user.json": {"email": "x"}, "character.json": characters, "message.json": official([(0, "Ahoy.")])}
    archive = zipped({f"jo/data/{name}": content for name, content in files.items()}, b"jo@example.com")
    assert "needs a password" in bring(archive).error
    assert "does not open" in bring(archive, "--password", "jo").error
    assert not home.exists()
    assert "holds Mo, Pip: name the one" in bring(characters).error
    assert bring(archive, "--password=jo@example.com", "--character=Pip", "--json").row["persona"] == "Pip rows."
    monkeypatch.setattr(terminal, "interactive", lambda: True)
    monkeypatch.setattr("click.prompt", lambda *_, **__: "Jo@Example.com ")
    assert bring(archive, "--json").row["messages"] == 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ({"created_at": at(0), "data_files": [{"export_url": "https://x.example"}]}, "index of a Claude export"),
        ({"internal": [["Hi", "Ho"]], "visible": [["Hi", "Ho"]]}, "a chat for Oobabooga"),
        ({"name": "Isles", "description": "", "entries": {"0": {"content": "x"}}}, "a lorebook alone"),
        (b'<html><script>var jsonData = [{"mapping": {}}]</script>', "a web page"),
        (json.dumps([{"mes": "Hi"}], indent=1).encode(), "one message on each"),
        ([{"mapping": {"a": {"message": {"author": {"role": "x"}, "content": {"parts": ["Hi"]}}}}}], "role is 'x'"),
        (zipped({"projects/a.json": {"name": "A", "description": ""}}), "holds no chats"),
        (zipped({"conversations.zip": b"PK broken"}), "conversations.zip is damaged"),
        (zipped({"conversations.zip": b"PK" + bytes(1_000_000)}), "100 times its packed size"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named_for_what_it_is(bring, content, cause):
    assert cause in bring(content).error
