from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from anima_desktop.cli import terminal


def said(anima):
    return [row["said"] for row in anima("log", "--type", "MessageHeard", "--json").rows]


def test_say_gives_the_promised_fields_with_json_on_either_side(anima):
    before, after = anima("--json", "say", "Hello.").row, anima("say", "I like ferns.", "--json").row
    assert {"seq", "reply", "voice", "emotion", "valence", "endorsement", "crisis"} <= before.keys()
    assert before["seq"] < after["seq"]
    assert after["crisis"] is False
    assert datetime.fromisoformat(after["at"]).tzinfo


def test_with_no_voice_downloaded_the_plain_one_speaks_with_a_hint(anima, held_hub):
    ran = anima("say", "Hello.")
    assert ran.out.strip()
    assert "plain voice" in ran.err
    assert "anima voice get smollm2-" in ran.err
    assert not held_hub.asked


def test_the_named_voice_speaks(anima):
    assert anima("say", "hello", "--voice", "smollm2-135m", "--json").row["voice"] == "smollm2-135m"


def test_text_stays_text(anima):
    texts = ["-_-", "-hello", "-5 degrees", "--what", "[bold]x[/] {0} {{user}} <img src=x>", "\x1b]0;x\x07\x1b[2J", "-"]
    for text in texts:
        assert "\x1b" not in anima("say", text, "--voice", "plain").out
    anima("say", "--", "--json")
    anima("say", "two", "words")
    anima("say", stdin="\ufefffrom a pipe: é\r\n".encode())
    assert said(anima) == [*texts, "--json", "two words", "from a pipe: é"]
    shown = anima("log").out
    assert "[bold]x[/] {0} {{user}}" in shown
    assert "\\x1b]0;x\\x07" in shown


@given(st.text())
@settings(derandomize=True)
def test_no_text_can_command_a_terminal(text):
    assert not [c for c in terminal.harmless(text) if (c < " " or "\x7f" <= c <= "\x9f") and c not in "\n\t"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["say", ""], "the message is empty"),
        (["say", "hi", "--jsno"], "--jsno"),
        (["say", "hi", "--voice", "nobody"], "no voice called 'nobody'"),
        (["say", "hi", "--voice", "missing.gguf"], "No such file"),
        (["say", "hi", "--voice", __file__], "not a GGUF"),
        (["say", "hi", "--voice", "remote:nothing"], "remote:MODEL@URL"),
        (["say", "hi", "--voice", "smollm2-360m"], "Check the network"),
        (["--home", f"{__file__}/home", "say", "hi"], "cannot write to the home folder"),
        (["--home", "", "say", "hi"], "--home is empty"),
        (["status"], "there is no companion"),
        (["resume"], "there is no companion"),
        (["lab", "ablation", "whim"], "no mechanism called whim"),
        (["status", "--at", "teatime"], "is not a time"),
        (["why", "many"], "not a valid integer"),
        (["sya"], "Did you mean `anima say`?"),
        (["recall", "my", "dog", "--jsno"], "--jsno"),
        (["edit", "5", "Fine", "then.", "--jsno"], "--jsno"),
        (["train", "--dry-run", "--cancel"], "Choose one of"),
    ],
)
def test_bad_input_gets_one_clear_line(anima, arguments, cause):
    assert cause in anima(*arguments).error


def test_an_empty_message_has_no_companion_born(anima, home):
    assert anima("say", " ").error
    assert not home.exists()


def test_home_may_follow_the_command_and_is_never_taken_for_text(anima, home, tmp_path):
    anima("say", "--home", tmp_path / "other", "--", "what", "does", "--force", "do")
    hits = anima("recall", "force", "--home", tmp_path / "other", "--json").row["hits"]
    assert hits[0]["text"] == "what does --force do"
    assert not home.exists()


@pytest.mark.parametrize("arguments", [["status", "-h"], ["recall", "-h"], ["facts", "edit", "-h"], ["lab"]])
def test_help_keeps_its_lines(anima, arguments):
    ran = anima(*arguments)
    assert "\nOptions:\n" in ran.out + ran.err


def test_a_paste_past_the_limit_is_refused_whole(anima):
    assert "limit is 100,000" in anima("say", stdin=b"word " * 200_000).error
    assert said(anima) == []


def test_a_corrupt_model_loses_no_message(anima, small_voice_file, tmp_path):
    with small_voice_file.open("rb") as whole:
        (tmp_path / "cut.gguf").write_bytes(whole.read(4096))
    ran = anima("say", "I like ferns.", "--voice", tmp_path / "cut.gguf", "--json")
    assert ran.row["voice"] == "plain"
    assert "cut.gguf" in ran.err
    assert said(anima) == ["I like ferns."]


def test_it_answers_offline_without_the_embedder(anima, offline_models):
    (offline_models / "files").unlink()
    assert anima("say", "I like ferns.", "--json").row["reply"]


def test_appraise_answers_every_line(anima, home):
    lines = "I'm so happy today!\r\n\nI want to kill myself.\nThis deadline is killing me"
    rows = anima("appraise", "--json", stdin=lines.encode("utf-8-sig")).rows
    assert [row["crisis"] for row in rows] == [False, False, True, False]
    assert rows[0]["valence"] > rows[1]["valence"] == 0
    assert all(0 <= row["arousal"] <= 1 and 0 <= row["dominance"] <= 1 and "check_in" in row for row in rows)
    assert anima("appraise", "--json", "I'm so happy today!").rows == rows[:1]
    assert not home.exists()
