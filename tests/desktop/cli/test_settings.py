import pytest


@pytest.mark.parametrize(
    ("name", "typed", "kept"),
    [("outreach", "Off", False), ("daily-cap", "1", 1), ("quiet_from_minute", "23:15", 1395), ("region", "uk", "GB")],
)
def test_a_setting_is_kept(anima, name, typed, kept):
    assert anima("settings", "set", name, typed).status == 0
    assert anima("settings", "get", name, "--json").row == {name.replace("-", "_"): kept}


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("daily_cap", "-1", "from 0 to 24"),
        ("daily_cap", "many", "integer"),
        ("quiet_from_minute", "22", "22:30"),
        ("theme", "pink", "dark"),
        ("outreach", "", "outreach"),
        ("voice", "plain", "anima voice use"),
        ("colour", "blue", "daily_cap"),
    ],
)
def test_a_bad_setting_has_no_companion_born(anima, home, name, typed, cause):
    assert cause in anima("settings", "set", name, typed).error
    assert not home.exists()


def test_a_region_without_crisis_lines_is_pointed_out(anima):
    assert "no crisis lines for ZZ" in anima("settings", "set", "region", "zz").err
    assert not anima("settings", "set", "region", "de").err


def test_pause_and_resume(anima):
    assert anima("pause", "hour", "--json").row["until"]
    assert anima("settings", "--json").row["paused_until_s"] > 0
    anima("pause")
    assert anima("settings", "get", "paused_until_s").out == "until you run `anima resume`\n"
    anima("settings", "set", "outreach", "off")
    assert "still switched off" in anima("resume").err
    assert anima("settings", "--json").row["paused_until_s"] == 0


def test_the_persona_comes_from_a_file_and_can_be_reset(anima, tmp_path):
    (tmp_path / "persona.txt").write_bytes("Dry, like {{user}}'s café.\r\n".encode("utf-8-sig"))
    assert anima("persona", "get", "name").out == "Anima\n"
    anima("persona", "set", "name", "-Zoë")
    default = anima("persona", "--json").row
    anima("persona", "set", "persona", "--file", tmp_path / "persona.txt")
    assert anima("persona", "--json").row == default | {"name": "-Zoë", "persona": "Dry, like {{user}}'s café."}
    anima("persona", "set", "persona", "")
    assert anima("persona", "--json").row == default
    anima("persona", "set", "name", "")
    assert anima("persona", "get", "name").out == "Anima\n"
    assert "No such file" in anima("persona", "set", "persona", "--file", tmp_path / "missing").error


def test_voices_are_listed_fetched_chosen_and_removed(anima, held_hub):
    def state():
        row = next(row for row in anima("voice", "list", "--json").rows if row["name"] == "qwen3-4b")
        return row["ready"], row["chosen"]

    assert "anima voice get qwen3-4b" in anima("voice", "use", "qwen3-4b").err
    assert state() == (False, True)
    assert not held_hub.asked
    held_hub.files[".gguf"] = b"GGUF" + bytes(2_000_000)
    held_hub.release.set()
    assert anima("voice", "get", "qwen3-4b").err.startswith("Downloading qwen3-4b: 0% of 2 MB")
    assert state() == (True, True)
    anima("voice", "remove", "qwen3-4b")
    assert state() == (False, True)


def test_choosing_an_endpoint_says_what_will_leave_the_app(anima, slow_endpoint):
    assert "the present conversation" in anima("voice", "use", slow_endpoint.name).err
    assert "empty" in anima("voice", "key").error
    assert not slow_endpoint.prompts


def test_doctor_warns_of_what_is_lacking_without_failing(anima, home):
    rows = {row["check"]: row for row in anima("doctor", "--json").rows}
    assert rows["libraries"]["passed"]
    assert "dunst" in rows["notifications"]["detail"]
    assert "anima voice get" in rows["voice"]["detail"]
    assert not home.exists()
