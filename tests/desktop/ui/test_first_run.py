from PySide6.QtCore import Qt

from anima_desktop.system import autostart


def test_it_says_what_it_is_and_keeps_the_answers(launch, qtbot, monkeypatch, tmp_path):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    user = launch(welcomed=False, hidden=True)
    steps = user.window.current
    assert not user.window.isMinimized()
    for statement in ("It is an AI", "emotions are simulated", "meant for adults", "no therapist", "no telemetry"):
        assert statement in user.reads()
    user.click(steps.next)
    assert steps.outreach.isChecked()
    assert not steps.show_text.isChecked()
    assert "At most 3 times a day, at least 2 hours apart, and never from 22:00 to 08:00" in user.reads()
    steps.name.selectAll()
    qtbot.keyClicks(steps.name, "Mira")
    qtbot.keyClicks(steps.user_name, "Sam")
    user.click(steps.outreach)
    qtbot.keyClick(steps.user_name, Qt.Key.Key_Return)
    steps.voice.choose("plain")
    user.click(steps.at_login)
    user.click(steps.next)
    user.say("Hello there.")
    assert len(user.lines()) == 2
    assert (user.settings.outreach, user.settings.notification_text, user.settings.voice) == (False, False, "plain")
    assert (user.window.sidebar.name.text(), user.link.latest.profile.user_name) == ("Mira", "Sam")
    assert autostart.is_enabled()
    user.quit()
    again = launch(at=user.clock(), welcomed=False)
    again.wait(lambda: again.lines()[:1] == ["Hello there."])


def test_one_can_talk_while_the_voice_downloads(launch, held_hub):
    held_hub.files[".gguf"] = b"GGUF" + bytes(5_000_000)
    user = launch(welcomed=False)
    steps, sidebar = user.window.current, user.window.sidebar
    user.click(steps.next)
    user.click(steps.next)
    steps.voice.choose("smollm2-360m")
    assert "a download of 386 MB" in user.reads()
    assert not held_hub.asked
    user.click(steps.next)
    user.wait(lambda: "of 5 MB" in sidebar.voice.text())
    assert sidebar.progress.isVisible()
    user.say("Hello there.")
    assert "Plain voice" in user.bubbles()[-1].shown.caption
    held_hub.release.set()
    user.wait(lambda: sidebar.voice.text() == "Speaks with SmolLM2 360M")
    assert not sidebar.progress.isVisible()
