from datetime import datetime

import pytest
from PySide6.QtCore import Qt

from anima_engine.learning import files
from anima_models.training import libraries


@pytest.fixture
def teacher(launch, corrected_home):
    user = launch(corrected_home, datetime.now().astimezone(), welcomed=False)
    user.settle()
    return user


def test_a_reply_is_edited_in_place_and_becomes_an_example(user, qtbot):
    user.say("I swept the yard")
    user.act_on(user.bubbles()[-1], "edit")
    dialog = user.dialog()
    dialog.text.clear()
    user.click(dialog.save)
    user.wait(lambda: "The correction is empty." in user.reads(dialog))
    dialog.text.setPlainText("<b>Brooms</b> do honest work.")
    qtbot.keyClick(dialog.text, Qt.Key.Key_Return)
    user.wait(lambda: user.lines()[-1] == "<b>Brooms</b> do honest work.")
    assert "Edited by you" in user.bubbles()[-1].shown.caption

    page = user.go("Voice")
    assert "cannot be trained" in user.reads()
    assert not page.training.start.isVisible()
    user.link.use_voice("smollm2-135m")
    user.wait(lambda: "needs 29 more replies" in user.reads())
    page.examples.list.select(page.examples.list.entries[0].key)
    user.click(page.examples.strike)
    user.wait(lambda: "needs 30 more replies" in user.reads())
    assert page.examples.strike.accessibleName() == "Put back"


def test_one_click_starts_a_training_that_chat_outlives_and_cancel_erases(teacher, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(libraries, "installed", lambda: False)
        page = teacher.go("Voice")
        assert page.training.start.accessibleName() == "Install and train"
        assert "downloads up to" in teacher.reads()
    page.refresh()
    teacher.wait(lambda: page.training.start.accessibleName() == "Train")
    assert "GB of memory" in teacher.reads()
    teacher.click(page.training.night)
    teacher.click(page.training.start)
    teacher.wait(lambda: "left." in teacher.reads())
    assert teacher.link.runtime.send("still there?", "plain").replied.result().reply
    assert list((teacher.home / files.WORK).iterdir())
    teacher.click(page.training.cancel)
    teacher.wait(lambda: page.training.start.isVisible() and not page.training.cancel.isVisible())
    assert not list((teacher.home / files.WORK).iterdir())
    assert teacher.settings.night_training


def test_versions_show_before_and_after_and_switch_the_running_voice(teacher, pupil):
    teacher.go("Memory")
    runtime, made = teacher.link.runtime, []
    runtime.voices.speaker().close()  # these adapters hold no weights, so it must not load them
    for passed in (True, True, False):
        teacher.link.command(lambda companion, passed=passed: pupil.adopt(companion, passed=passed), made.append)
    teacher.wait(lambda: len(made) == 3 and "stays as it was" in teacher.reads())
    teacher.click(teacher.window.voice_news.action)
    teacher.settle()
    versions = teacher.window.current.versions
    assert "less cleanly when you said goodbye" in teacher.reads(versions)
    assert "How nice!\n<b>Good.</b>" in teacher.reads(versions)
    assert not versions.use.isEnabled()

    def speaks_with():
        return runtime.voices.speaker()._adapter

    assert speaks_with() == files.adapter_file(teacher.home, made[1].run)
    teacher.click(versions.roll_back)
    teacher.wait(lambda: speaks_with() == files.adapter_file(teacher.home, made[0].run))
    versions.list.select(2)
    teacher.wait(lambda: versions.list.entries[2].note.startswith("In use"))
    teacher.click(versions.use)
    teacher.wait(lambda: speaks_with() == files.adapter_file(teacher.home, made[1].run))

    teacher.link.command(lambda companion: companion.forget([companion.memory.search("porridge")[0].id]))
    teacher.wait(lambda: "Train it again" in teacher.reads())
    assert speaks_with() is None
    assert "How nice!" not in teacher.reads()
