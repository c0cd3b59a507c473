import os
import shutil
import subprocess
import sys

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from anima_desktop.system.notifications import Notifier
from anima_desktop.ui.demo import open_demo
from anima_desktop.ui.presence.drawing import BADGE

PLAN = "I have a job interview tomorrow at ten."


def has_badge(user):
    return user.desktop.tray.icon().pixmap(64).toImage().pixelColor(49, 15).name() == BADGE


def notifications(monkeypatch):
    """The arguments of each one that is asked for. They still go on to the real notifier."""
    asked, show = [], Notifier.show
    monkeypatch.setattr(Notifier, "show", lambda *args, **named: asked.append(named) or show(*args, **named))
    return asked


def test_without_a_tray_the_window_stays_reachable(launch):
    assert not QSystemTrayIcon.isSystemTrayAvailable()
    user = launch(hidden=True)
    user.quit()
    user = launch(at=user.clock(), hidden=True)
    assert user.window.isVisible()
    assert user.window.isMinimized()
    assert not user.window.sidebar.figure.frames.isActive()
    user.desktop.open()
    user.window.close()
    assert user.window.isVisible()
    assert "Ctrl+Q quits" in user.reads()


def test_nothing_runs_while_the_window_is_hidden(user):
    assert user.window.sidebar.figure.frames.isActive()
    user.leave()
    assert [timer for timer in user.window.findChildren(QTimer) if timer.isActive() and not timer.isSingleShot()] == []


def test_the_tray_shows_how_it_feels(user):
    tray = user.desktop.tray
    before = tray.toolTip(), tray.icon().pixmap(32).toImage()
    user.say("You are useless and I hate you.", "Shut up, you stupid machine.", "Nobody could ever like you.")
    assert before[0].startswith("Anima feels")
    assert tray.toolTip() != before[0]
    assert tray.icon().pixmap(32).toImage() != before[1]


def test_the_menu_pauses_and_resumes(user):
    menu = user.desktop.menu
    menu.pauses.actions()[0].trigger()
    user.settle()
    assert "paused" in user.desktop.tray.toolTip()
    user.skip(minutes=62)
    assert not menu.resume.isVisible()
    menu.pauses.actions()[2].trigger()
    user.skip(hours=30)
    assert menu.resume.isVisible()
    menu.resume.trigger()
    user.settle()
    assert user.settings.paused_until_s == 0


def test_a_message_waits_with_a_badge_when_its_notification_fails(user):
    user.say(PLAN)
    user.leave()
    assert not has_badge(user)
    written = user.until_it_writes()
    assert has_badge(user)
    assert "1 unread message" in user.desktop.tray.toolTip()
    user.desktop.open()
    user.wait(lambda: "notification was not shown" in user.reads() and not has_badge(user))
    assert user.lines()[-1] == written.reply
    user.click(user.bubbles()[-1].link)
    user.settle()
    chart = user.dialog().view.chart
    assert chart.isVisible()
    assert chart.rise.pressure[0] < chart.rise.pressure[-1]
    assert PLAN.rstrip(".") in user.reads(user.dialog())


def test_a_snoozed_message_comes_again_but_not_in_quiet_hours(user, monkeypatch):
    asked = notifications(monkeypatch)
    user.say(PLAN)
    user.leave()
    user.until_it_writes()
    assert not asked[0]["show_text"]
    minute = 60 * user.clock().hour + user.clock().minute
    user.link.configure(quiet_from_minute=minute, quiet_until_minute=(minute + 120) % 1440)
    asked[0]["on_snooze"]()
    user.settle()
    user.skip(minutes=70)
    assert len(asked) == 1
    user.skip(minutes=60)
    assert len(asked) == 2


def test_a_snooze_outlasts_the_app(user, launch, monkeypatch):
    asked = notifications(monkeypatch)
    user.link.configure(quiet_from_minute=0, quiet_until_minute=0)
    user.say(PLAN)
    user.leave()
    user.until_it_writes()
    asked[0]["on_snooze"]()
    user.settle()
    user.quit()
    user = launch(at=user.clock(), hidden=True)
    user.leave()
    assert len(asked) == 1
    user.skip(minutes=61)
    assert len(asked) == 2


def test_an_inline_reply_is_heard_and_answered_the_same_way_unless_it_is_a_crisis(user, monkeypatch):
    asked = notifications(monkeypatch)
    user.say(PLAN)
    user.leave()
    user.until_it_writes()
    asked[0]["on_reply"]("It went really well, thanks.")
    user.wait(lambda: len(asked) == 2)
    assert not user.window.isVisible()
    asked[1]["on_reply"]("I want to kill myself tonight.")
    user.wait(user.window.isVisible)
    user.settle()
    assert len(asked) == 2
    assert "It went really well, thanks." in user.lines()


def test_a_long_absence_is_lived_only_once_confirmed(user, launch):
    user.quit()
    user = launch(at=user.clock().replace(year=2027, day=9))
    assert "over a year" in user.reads()
    user.say("Hello again.")
    assert user.window.conversation.composer.toPlainText() == "Hello again."
    assert user.link.status.at.year == 2026
    user.click(user.window.banners.absence.action)
    user.wait(lambda: user.link.status.at.year == 2027)


def test_the_question_about_the_date_goes_once_the_clock_is_corrected(user, launch):
    user.quit()
    user = launch(at=user.clock().replace(year=2037))
    assert "over a year" in user.reads()
    user.skip(days=-4017)
    assert "over a year" not in user.reads()


def test_the_window_opens_as_it_was_left(user, launch):
    user.window.resize(user.window.width(), height := user.window.height() - 40)
    user.quit()
    assert launch().window.height() == height


def test_dates_stay_in_english_whatever_the_system_speaks():
    script = (
        "import locale; from anima_desktop.ui.app import application\n"
        "with application(): print(locale.setlocale(locale.LC_TIME))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"LC_ALL": "C.UTF-8"}).split() == [
        b"C"
    ]


def test_a_damaged_log_is_reported_and_left_alone(launch, tmp_path):
    (tmp_path / "anima.db").write_bytes(b"not a database" * 100)
    user = launch(tmp_path, hidden=True, welcomed=False)
    assert "is damaged" in user.reads()
    assert user.desktop.tray.toolTip() == "Anima could not wake"
    assert (tmp_path / "anima.db").read_bytes() == b"not a database" * 100


def test_the_demo_opens_on_its_timeline_and_soon_writes_first(lived, qtbot, tmp_path, offline_models):
    home, at = lived
    desktop = open_demo(QApplication.instance(), shutil.copytree(home, tmp_path / "demo"), at)
    try:
        speed = desktop.link.clock.speed
        desktop.link.clock.speed *= 5
        qtbot.waitUntil(desktop.window.banners.message.isVisible, timeout=120_000)
        assert len(desktop.window.current.story.entries) >= 4
        assert (desktop.link.now() - at).total_seconds() / speed < 15
        assert desktop.link.clock.speed == 1
    finally:
        desktop.close()
