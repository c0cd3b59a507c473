from PySide6.QtCore import Qt, QTime
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QWidget

from anima_desktop.ui.look.colours import DARK, LIGHT, colours
from anima_desktop.ui.window.sidebar import AI_STATEMENT, PAGES
from anima_engine.history import History
from anima_engine.settings import Settings


def test_a_changed_setting_is_in_the_log(user, qtbot):
    fields = user.go("Settings").fields
    assert set(Settings.__struct_fields__) - set(fields) == {
        "first_run_done",
        "paused_until_s",
        "voice",
        "agreed_voices",
        "answered_offer",
        "coming_voice",
        "night_training",
    }
    qtbot.keyClick(fields["daily_cap"], Qt.Key.Key_Down)
    fields["quiet_from_minute"].setTime(QTime(21, 30))
    fields["region"].choose("IE")
    user.click(fields["notification_text"])
    user.settle()
    with History.open(user.home) as history:
        kept = history.state().settings
    assert (kept.daily_cap, kept.quiet_from_minute, kept.region, kept.notification_text) == (
        2,
        21 * 60 + 30,
        "IE",
        True,
    )


def test_a_setting_changed_elsewhere_shows(user):
    fields = user.go("Settings").fields
    user.link.runtime.configure(gap_minutes=300)
    user.wait(lambda: fields["gap_minutes"].value() == 300)


def test_it_says_which_country_the_system_names(user, monkeypatch):
    monkeypatch.setattr("anima_desktop.ui.settings.page.region", lambda: "PT")
    assert user.go("Settings").fields["region"].currentText() == "System: Portugal"


def test_the_theme_changes_at_once(user):
    theme = user.go("Settings").fields["theme"]
    for name, wanted in (("dark", DARK), ("light", LIGHT)):
        theme.choose(name)
        user.settle()
        assert colours() is wanted
        assert user.window.grab().toImage().pixelColor(2, 2).name() == wanted.side


def test_a_test_notification_says_why_it_failed(user):
    page = user.go("Settings")
    user.click(page.test)
    user.wait(lambda: "no notification service" in page.tested.text())


def test_every_page_says_that_it_is_an_ai_and_names_its_controls(user):
    user.say("Hello there.")
    for name in PAGES:
        user.go(name)
        assert AI_STATEMENT in user.reads()
        kinds = (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit)
        controls = [part for part in user.window.findChildren(QWidget) if isinstance(part, kinds) and part.isVisible()]
        assert [part for part in controls if not (part.accessibleName() or isinstance(part.parent(), kinds))] == []
