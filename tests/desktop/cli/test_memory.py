import json
from contextlib import nullcontext

import pytest

from anima_desktop.cli import terminal
from anima_desktop.runtime import Runtime

DOG, GREETING = "My dog is called Zorblax.", "Say hello to Zorblax from me!"
POTTERY = "The bowl collapsed in pottery class. \x1b[2J<img src=x> {0} {{user}}"
FOOD = "I love Thai food."
CHAT = {"2024-03-01T12:00": DOG, "2024-03-01T12:01": GREETING, "2024-03-02T23:30": POTTERY, "2024-03-03T00:10": FOOD}


def written(path, chat):
    lines = [{"is_user": text != GREETING, "send_date": at, "mes": text} for at, text in chat.items()]
    path.write_text("\n".join(map(json.dumps, lines)))
    return path


@pytest.fixture
def chat(tmp_path):
    return written(tmp_path / "chat.txt", CHAT)


def texts(answer):
    return [hit["text"] for hit in answer["hits"]]


def facts(anima, *options):
    return anima("facts", "--json", *options).rows


def forgotten(anima, *options):
    return anima("forget", "--json", "--yes", *options).row["forgotten"]


@pytest.mark.parametrize("running", [False, True], ids=["alone", "beside the app"])
def test_import_recall_and_forget(anima, home, chat, running):
    with Runtime(home, window=False) if running else nullcontext():
        first = anima("import", chat, "--json")
        assert (first.row["messages"], "Importing chat.txt" in first.err) == (4, True)
        assert anima("import", chat, "--json").row["messages"] == 0
        answers = anima("recall", "-k", 1, "--json", stdin=b"ceramics\n\nwhat food do I love?\n").rows
        assert list(map(texts, answers)) == [[POTTERY], [], [FOOD]]
        assert answers[0]["hits"][0]["at"].startswith("2024-03-02T23:30")
        unconfirmed = anima("forget", "--matching", "ZORBLAX")
        assert (unconfirmed.status, GREETING in unconfirmed.err, "add --yes" in unconfirmed.err) == (1, True, True)
        assert forgotten(anima, "--matching", "ZORBLAX") == 3
        assert not any(b"zorblax" in path.read_bytes().lower() for path in home.rglob("*") if path.is_file())
        assert anima("verify").status == 0


def test_facts_are_listed_pinned_corrected_and_deleted(anima, chat):
    anima("import", chat)
    dog, food = facts(anima)
    assert ("Zorblax" in dog["text"], dog["source"] in DOG) == (True, True)
    anima("facts", "pin", food["id"])
    edited = anima("facts", "edit", food["id"], "You love Lao food", "--json").row
    assert (edited["text"], edited["pinned"]) == ("You love Lao food", True)
    assert facts(anima) == [edited, dog]
    assert len(facts(anima, "--all")) == 3
    assert forgotten(anima, edited["id"]) == 1
    assert facts(anima) == [dog]
    assert "nothing has the ID" in anima("forget", edited["id"], "--yes").error


def test_a_range_of_days_includes_the_whole_last_day(anima, chat):
    anima("import", chat)
    assert forgotten(anima, "--from", "2024-03-02", "--until", "2024-03-02") == 1
    assert POTTERY not in texts(anima("recall", "pottery", "--json").row)
    assert "Choose one" in anima("forget", "--yes").error
    forgotten(anima, "--everything")
    assert (facts(anima), anima("recall", "food", "--json").row) == ([], {"hits": []})


@pytest.mark.parametrize(("answer", "facts_left"), [(b"n\n", 2), (b"y\n", 1)])
def test_at_a_terminal_it_asks_first(anima, chat, monkeypatch, answer, facts_left):
    anima("import", chat)
    monkeypatch.setattr(terminal, "interactive", lambda: True)
    anima("forget", "--matching", "Thai", stdin=answer)
    assert len(facts(anima)) == facts_left


def test_a_users_text_cannot_command_the_terminal(anima, chat):
    anima("import", chat)
    assert r"\x1b[2J<img src=x> {0} {{user}}" in anima("recall", '" OR NEAR( pottery \udcff').out


def test_what_was_imported_offline_is_embedded_once_the_model_is_here(anima, tmp_path, monkeypatch):
    chat = written(tmp_path / "long", CHAT | {f"2024-04-01T12:{minute}": "More soon." for minute in range(10, 60)})
    with monkeypatch.context() as offline:
        offline.setenv("ANIMA_MODELS", str(tmp_path / "no models"))
        assert "by words alone" in anima("import", chat).err
        assert texts(anima("recall", "ceramics", "--json").row) == []
    assert texts(anima("recall", "-k", 1, "ceramics", "--json").row) == [POTTERY]


def test_nothing_but_a_good_import_creates_a_companion(anima, home, chat):
    chat.write_text(chat.read_text() + "\n{")
    assert "line 5" in anima("import", chat).error
    assert "cannot read" in anima("import", chat.with_name("missing")).error
    for command in (["recall", "x"], ["facts"], ["facts", "pin", 1], ["forget", "--everything", "-y"]):
        assert "there is no companion" in anima(*command).error
    assert not home.exists()
