"""macOS and Windows, where none of this has run: desktop-notifier's own backends, over stubs of the systems' APIs."""

import platform
import sys
from queue import SimpleQueue
from types import SimpleNamespace
from unittest.mock import AsyncMock, MagicMock
from xml.etree import ElementTree

import desktop_notifier.main  # noqa: F401  (imported while the system is still this one)
import pytest
from packaging.version import Version
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from anima_desktop.system import notifications, screen

WINRT = "system windows.applicationmodel.core windows.data.xml.dom windows.ui.notifications"
WAIT_S = 10


@pytest.fixture
def become(monkeypatch):
    def become(system, stubs):
        monkeypatch.setattr(platform, "system", lambda: system)
        monkeypatch.setattr(platform, "version", lambda: "10.0.22631")
        monkeypatch.setattr(notifications, "daemon_capabilities", AsyncMock(return_value=[]))
        monkeypatch.setattr(screen, "is_locked", AsyncMock(return_value=False))
        for name, stub in stubs.items():
            monkeypatch.setitem(sys.modules, name, stub)

    yield become
    for backend in ("winrt", "macos"):
        sys.modules.pop(f"desktop_notifier.backends.{backend}", None)


@pytest.fixture
def windows(become, monkeypatch):
    """Its notification centre, as a list of toasts."""
    winrt, centre = MagicMock(unbox_string=str, XmlDocument=MagicMock), []
    winrt.ToastNotification = lambda document: MagicMock(xml=ElementTree.fromstring(*document.load_xml.call_args.args))
    manager = winrt.ToastNotificationManager.get_default()
    manager.create_toast_notifier_with_id().configure_mock(
        setting=winrt.NotificationSetting.ENABLED, show=centre.append
    )
    manager.history.clear_with_id = lambda _: centre.clear()
    monkeypatch.setattr(sys, "getwindowsversion", lambda: SimpleNamespace(build=22631), raising=False)
    become("Windows", {"winreg": MagicMock()} | {f"winrt.{name}": winrt for name in WINRT.split()})
    return centre


class Cocoa(SimpleNamespace):
    """An Objective-C object."""

    @classmethod
    def alloc(cls):
        return SimpleNamespace(init=cls)


@pytest.fixture
def macos(become):
    """Its notification centre. The user has not been asked for permission yet."""
    categories, centre = [], MagicMock(status=0, questions=[], shown=[])
    registered = SimpleNamespace(allObjects=lambda: categories, setByAddingObject=categories.append)
    centre.configure_mock(
        categories=categories,
        getNotificationCategoriesWithCompletionHandler=lambda done: done(registered),
        requestAuthorizationWithOptions=lambda _, completionHandler: centre.questions.append(completionHandler),
        addNotificationRequest=lambda new, withCompletionHandler: (centre.shown.append(new), withCompletionHandler(0)),
    )

    def tell_settings(done):
        with pytest.raises(Exception, match="FINISHED"):  # the backend answers its own future twice
            done(Cocoa(authorizationStatus=centre.status))

    def made(identifier, **fields):
        return Cocoa(identifier=identifier, **fields)

    centre.getNotificationSettingsWithCompletionHandler = tell_settings
    classes = MagicMock(actionWithIdentifier=made, categoryWithIdentifier=made, requestWithIdentifier=made)
    classes.currentNotificationCenter = lambda: centre
    rubicon = MagicMock(NSObject=Cocoa, ObjCClass=lambda _: classes, objc_method=lambda f: f, py_from_ns=lambda x: x)
    support = MagicMock(macos_version=Version("14.0"))
    stubs = {"rubicon.objc": rubicon, "rubicon.objc.runtime": rubicon}
    become("Darwin", stubs | {"desktop_notifier.backends.macos_support": support})
    return centre


@pytest.mark.parametrize(("pressed", "outcome"), [(None, "clicked"), ("Send", "Fine, thanks."), ("Snooze", "snoozed")])
def test_on_windows_a_notification_is_still_answered_after_its_banner_has_gone(windows, pressed, outcome):
    with notifications.Notifier() as notifier:
        came = SimpleQueue()
        notifier.show("Anima", "Hello.", show_text=True, on_click=lambda: came.put("another")).result()
        notifier.show(
            "Anima",
            "How was it?",
            show_text=True,
            on_click=lambda: came.put("clicked"),
            on_reply=came.put,
            on_snooze=lambda: came.put("snoozed"),
        ).result()
        toast = windows[-1]
        toast.add_dismissed.call_args.args[0](toast, SimpleNamespace(reason="TimedOut"))
        actions = {action.get("content"): action.get("arguments") for action in toast.xml.iter("action")}
        arguments = actions[pressed] if pressed else toast.xml.get("launch")
        activation = SimpleNamespace(arguments=arguments, user_input={"textBox": "Fine, thanks."})
        toast.add_activated.call_args.args[0](toast, SimpleNamespace(as_=lambda _: activation))
        assert came.get(timeout=WAIT_S) == outcome


def test_on_windows_any_text_makes_a_valid_toast(windows):
    with notifications.Notifier() as notifier:
        notifier.show("Anima", "How \x1b<b>was</b> it?", show_text=True).result()
    assert [text.text for text in windows[0].xml.iter("text")] == ["Anima", "How <b>was</b> it?"]


def test_on_windows_what_a_run_that_crashed_left_on_show_is_taken_back(windows, launch, qtbot):
    windows.append("a toast whose reply would reach nobody")
    launch()
    qtbot.waitUntil(lambda: not windows, timeout=1000 * WAIT_S)


def test_on_macos_every_notification_can_be_snoozed_and_not_only_the_first(macos):
    macos.status, came = 2, SimpleQueue()
    with notifications.Notifier() as notifier:
        for name in ("first", "second"):
            notifier.show("Anima", "Hello.", show_text=True, on_snooze=lambda name=name: came.put(name)).result()
        ((snooze,),) = [category.actions for category in macos.categories]
        response = Cocoa(notification=Cocoa(request=macos.shown[1]), actionIdentifier=snooze.identifier)
        macos.delegate.userNotificationCenter_didReceiveNotificationResponse_withCompletionHandler_(0, response, int)
        assert came.get(timeout=WAIT_S) == "second"


def test_on_macos_the_first_run_asks_for_permission_and_a_refusal_is_told(macos, launch, qtbot):
    user = launch(welcomed=False)
    user.settle()
    assert not macos.questions
    user.link.configure(first_run_done=True, voice="plain")
    qtbot.waitUntil(lambda: len(macos.questions) == 1, timeout=1000 * WAIT_S)
    macos.questions[0](False, None)
    user.wait(lambda: "switched off for Anima" in user.reads())


def test_on_macos_a_click_in_the_dock_opens_the_window_and_starting_at_login_does_not(macos, launch):
    macos.status = 2
    user = launch()
    user.quit()
    user = launch(at=user.clock(), hidden=True)
    user.window.hide()
    for opened in (False, True):
        QApplication.instance().applicationStateChanged.emit(Qt.ApplicationState.ApplicationActive)
        assert user.window.isVisible() == opened
