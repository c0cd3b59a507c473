from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QInputMethodEvent
from PySide6.QtWidgets import QApplication, QLabel, QMenu, QPlainTextEdit

from anima_desktop.ui.conversation.page import MOST_HELD
from anima_desktop.ui.look.widgets import tip

AWKWARD = '<img src=x> <b>bold</b> <|im_end|> " OR NEAR( {0} {{user}} &amp;'


def test_a_real_model_answers_and_is_named(user):
    user.link.use_voice("smollm2-135m")
    user.say("I went for a long walk by the river today.")
    mine, its = user.bubbles()
    assert (mine.shown.day, mine.shown.from_user, its.shown.from_user) == ("Today", True, False)
    for _ in range(3):  # the guard may turn down all of a tiny model's drafts
        if "SmolLM2 135M" not in user.bubbles()[-1].shown.caption:
            user.say("Tell me something nice.")
    assert "SmolLM2 135M" in user.bubbles()[-1].shown.caption


def test_a_reply_streams_and_can_be_stopped(user, slow_endpoint):
    user.link.use_voice(slow_endpoint.name)
    user.send("I went for a long walk by the river today.")
    slow_endpoint.pieces.put("That sounds peaceful. The")
    user.wait(lambda: user.lines()[-1] == "That sounds peaceful.")
    send = user.window.conversation.send
    assert send.accessibleName() == "Stop"
    user.click(send)
    user.wait(lambda: "Stopped" in user.bubbles()[-1].shown.caption)
    assert user.lines() == ["I went for a long walk by the river today.", "That sounds peaceful."]
    assert send.accessibleName() == "Send"


def test_two_messages_in_a_row_are_both_answered(user):
    user.send("I baked bread.")
    user.say("It came out flat.")
    assert [bubble.shown.from_user for bubble in user.bubbles()].count(False) == 2
    assert {"I baked bread.", "It came out flat."} < set(user.lines())


def test_enter_does_not_send_while_an_input_method_composes(user, qtbot):
    composer = user.window.conversation.composer
    composer.insertPlainText("I am ")
    QApplication.sendEvent(composer, QInputMethodEvent("たなか", []))
    qtbot.keyClick(composer, Qt.Key.Key_Return)
    confirmed = QInputMethodEvent()
    confirmed.setCommitString("田中")
    QApplication.sendEvent(composer, confirmed)
    user.settle()
    assert (user.lines(), composer.toPlainText()) == ([], "I am 田中")
    qtbot.keyClick(composer, Qt.Key.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    user.say("Hello")
    assert user.lines()[0] == "I am 田中\nHello"


def test_markup_stays_text_everywhere(user):
    user.say(AWKWARD)
    page = user.window.conversation
    assert user.lines()[0] == AWKWARD
    user.act_on(user.bubbles()[1], "why")
    assert "<img src=x>" in user.reads(user.dialog())
    user.dialog().reject()
    page.search.setText('" OR NEAR( {0}')
    user.wait(lambda: page.results.isVisible())
    assert AWKWARD in [entry.text for entry in page.results.entries]
    settings = user.go("Settings")
    settings.name.setText("<img src=x>")
    user.click(settings.save)
    for name in ("Timeline", "Inner life", "Memory"):
        user.go(name)
    assert user.window.sidebar.name.text().startswith("<img")
    assert {label.textFormat() for label in user.window.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    assert "<" not in user.desktop.tray.toolTip()
    assert "<img" not in tip(AWKWARD)


def test_thumbs_are_kept_and_can_be_taken_back(user):
    user.say("Hello there.")
    for glyph, rating in (("like", 1), ("dislike", -1), ("dislike", 0)):
        user.act_on(user.bubbles()[1], glyph)
        user.wait(lambda rating=rating: user.bubbles()[1].shown.message.rating == rating)


def test_only_the_last_reply_can_be_said_differently(user):
    user.say("Hello there.", "I baked bread today.")
    user.bubbles()[1].pointed_at.emit()
    assert not user.window.conversation.actions_.buttons["again"].isVisible()
    old = user.bubbles()[-1].shown.message.line.id
    user.act_on(user.bubbles()[-1], "again")
    user.wait(lambda: (last := user.bubbles()[-1].shown.message) and last.line.id > old)
    assert len(user.lines()) == 4


def test_the_keyboard_reaches_each_message_and_its_actions(user, qtbot):
    user.say("Hello there.")
    user.wait(user.window.isActiveWindow)
    qtbot.keyClick(user.window.conversation.composer, Qt.Key.Key_Up)
    assert QApplication.focusWidget() is user.bubbles()[1].text
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Up)
    qtbot.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    (menu,) = [menu for menu in user.window.findChildren(QMenu) if menu.isVisible()]
    assert [action.text() for action in menu.actions()] == ["Copy", "Forget"]
    menu.actions()[0].trigger()
    menu.close()
    assert QApplication.clipboard().text() == "Hello there."
    QApplication.clipboard().clear()


def test_a_huge_paste_is_refused_and_a_long_one_is_kept_whole(user):
    composer = user.window.conversation.composer
    QApplication.clipboard().setText("word " * 200_000)
    composer.paste()
    QApplication.clipboard().clear()
    assert "1,000,000 characters" in user.reads()
    assert composer.document().isEmpty()
    user.say("x" * 20_000)
    bubble = user.bubbles()[0]
    assert bubble.box.width() <= bubble.width()
    user.click(bubble.link)
    assert user.dialog().findChild(QPlainTextEdit).toPlainText() == "x" * 20_000


def test_scrolling_back_loads_more_and_keeps_its_place(old_friend):
    user, page = old_friend, old_friend.window.conversation
    bar, newest = page.transcript.verticalScrollBar(), user.bubbles()[-1].shown.message.line.id
    for step in range(8):
        top = user.bubbles()[0]
        if step % 2:
            page.link.talked.emit()  # so that the top is reached in the middle of another read
        bar.setValue(0)
        place = top.mapTo(page, top.box.topLeft())
        user.settle()
        assert user.bubbles()[0] is not top
        assert top.mapTo(page, top.box.topLeft()) == place
        assert len(user.bubbles()) <= MOST_HELD
    assert newest not in page.transcript.bubbles
    user.click(page.latest)
    user.settle()
    assert user.bubbles()[-1].shown.message.line.id == newest
    assert page.in_view


def test_a_search_result_opens_at_that_message(old_friend, qtbot):
    user, page = old_friend, old_friend.window.conversation
    page.search.setText("SISTER")
    user.wait(lambda: page.results.isVisible() and page.results.indexAt(QPoint(40, 20)).isValid())
    found = page.results.entries[0].key
    qtbot.mouseClick(page.results.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(40, 20))
    user.wait(lambda: page.transcript.isVisible() and found.id in page.transcript.bubbles)
    bubble = page.transcript.bubbles[found.id]
    assert bubble.marked
    assert not bubble.visibleRegion().isEmpty()


def test_escape_leaves_a_search(user, qtbot):
    user.say("Hello there.")
    page = user.window.conversation
    page.search.setText("zebu")
    user.wait(page.results.isVisible)
    qtbot.keyClick(page.search, Qt.Key.Key_Escape)
    user.wait(page.transcript.isVisible)
