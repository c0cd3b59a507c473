"""The conversation page."""

from collections.abc import Hashable
from functools import partial

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedWidget, QWidget

from anima_desktop.ui.conversation.actions import Actions
from anima_desktop.ui.conversation.bubble import Bubble, Shown, caption_of
from anima_desktop.ui.conversation.composer import Composer
from anima_desktop.ui.conversation.transcript import COLUMN, MARGIN, Transcript
from anima_desktop.ui.link import Link
from anima_desktop.ui.look import dates
from anima_desktop.ui.look.entries import EntryList
from anima_desktop.ui.look.widgets import Button, SearchField, card, column, holding, label, row, speak_aloud
from anima_desktop.ui.memory.lines import line_entry
from anima_desktop.ui.page import Page
from anima_engine.log.payloads import Payload
from anima_engine.memory.memory import Memory
from anima_engine.speech.sentences import joined
from anima_engine.views import conversation
from anima_engine.views.conversation import PAGE_LINES, Message

MOST_HELD = 3 * PAGE_LINES
MORE_LINES = PAGE_LINES // 2
READ_AHEAD_AFTER_MS = 700
WARM_AFTER_MS = 200
"""Loading the models would slow the drawing of the page."""
THINKING = "· · ·"


class ConversationPage(Page):
    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self.page = conversation.Page((), at_start=True, at_end=True)
        self.opened_at: int | None = None
        self._reading, self._jumping = False, True
        self.transcript, self.composer, self.search = (
            Transcript(),
            Composer(),
            SearchField("Search the conversation", 240),
        )
        self.actions_ = Actions(link, self.transcript.canvas, self._is_last)
        self.results = EntryList("Search results", "No message holds those words.")
        self.send = Button("Send", self._send_or_stop, "round", "send")
        self.send.setFixedSize(34, 34)
        self.latest = Button("Go to the latest", self.open_at, "link")
        self._greeting = label(role="title")
        self._stack = QStackedWidget()
        for view in (self.transcript, self._invitation(), holding(column(self.results, margins=(20, 0, 20, 0)))):
            self._stack.addWidget(view)
        line = row(self.composer, self.send)
        line.setAlignment(self.send, Qt.AlignmentFlag.AlignBottom)
        box = card(line, margins=(8, 7, 9, 7))
        box.setMaximumWidth(COLUMN)
        head = row(
            label("Conversation", "title", wrap=False), None, self.latest, 8, self.search, margins=(28, 20, 28, 0)
        )
        layout = column(head, self._stack, row(box, margins=(MARGIN, 0, MARGIN, 20)))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.composer)
        self._connect()
        self._follow()

    @property
    def in_view(self) -> bool:
        """Whether a new message would be seen."""
        return (
            self.isVisible() and not self.window().isMinimized() and self._following and self._stack.currentIndex() < 2
        )

    def refresh(self) -> None:
        held = self.page.messages
        if self._jumping:
            self.open_at(self.opened_at)
        elif self._following or not held:
            self._read(None, min(MOST_HELD, max(PAGE_LINES, len(held) + 2)), 0)
        else:
            self._read(held[0].line.id, 0, len(held) + 2 * self.page.at_end)
        if self.search.text():
            self._search(self.search.text().strip())

    def open_at(self, line: int | None = None) -> None:
        """With no line, at the latest."""
        self.opened_at, self._jumping = line, True
        self.search.clear()
        self._read(line, PAGE_LINES if line is None else MORE_LINES, MORE_LINES)

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(0, self, self._refresh_if_seen)  # or showing the page and filling it would be one stall
        if not self.window().isMinimized():
            QTimer.singleShot(WARM_AFTER_MS, self, self.link.runtime.warm)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange:
            self._follow()

    def leaveEvent(self, event: QEvent) -> None:
        self.actions_.hide()

    @property
    def _following(self) -> bool:
        return self.page.at_end and self.transcript.at_bottom

    def _invitation(self) -> QWidget:
        hint = label(
            "Say anything, or tell it what your week holds. It will think about it while you are away.", "muted"
        )
        for text in (self._greeting, hint):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        return holding(column(None, self._greeting, hint, None, margins=(60, 0, 60, 0)))

    def _connect(self) -> None:
        link, pause = self.link, QTimer(self, singleShot=True, interval=READ_AHEAD_AFTER_MS)
        pause.timeout.connect(self._read_ahead)
        self.composer.textChanged.connect(lambda: pause.start())
        self.composer.textChanged.connect(self._follow)
        self.composer.submitted.connect(self._send)
        self.composer.stopped.connect(link.runtime.stop)
        self.composer.stepped_up.connect(lambda: self._step(None, -1))
        self.composer.refused.connect(link.noticed)
        self.transcript.bubble_made.connect(self._adopt)
        self.transcript.neared_end.connect(self._extend)
        self.transcript.moved.connect(self._follow)
        self.search.searched.connect(self._search)
        self.results.chosen.connect(lambda line: self.open_at(line.id))
        link.talked.connect(self._refresh_if_seen)
        link.streamed.connect(lambda: None if self._reading else self._draw())
        link.said.connect(lambda sentence: speak_aloud(self, sentence))
        link.reached_out.connect(lambda reply: speak_aloud(self, reply.reply))
        link.changed.connect(self._follow)

    def _read(self, line: int | None, before: int, after: int) -> None:
        self._reading = True
        self._asked = asked = line, before, after
        self.link.read(lambda history: (asked, conversation.page(history, *asked)), self._arrived)

    def _arrived(self, answer: tuple[object, conversation.Page]) -> None:
        asked, page = answer
        if asked is not self._asked:
            return
        jumped, following = self._jumping, self._following
        if not page.messages and not (page.at_start and page.at_end):
            self.open_at(None)
            return
        if page != self.page:
            self.actions_.hide()
        self.page, self._reading, self._jumping = page, False, False
        self._draw(to_bottom=self.opened_at is None if jumped else following and self._asked[0] is None)
        if jumped:
            self.transcript.mark(self.opened_at)
        elif not following:
            self.transcript.tell_if_near_an_end()  # it may have got there while this was being read

    def _draw(self, to_bottom: bool | None = None) -> None:
        link, today, day = self.link, self.link.now().date(), None
        shown: dict[Hashable, Shown] = {}
        for message in self.page.messages:
            line = message.line
            new_day = "" if line.at.date() == day else dates.relative_day(day := line.at.date(), today)
            shown[line.id] = Shown(line.text, message.from_user, caption_of(message), new_day, message)
        if self.page.at_end:
            for sentences in list(link.drafts.values())[:1]:
                shown["draft"] = Shown(joined(sentences) or THINKING, False, "Writing")
            for place, text in enumerate(link.unheard):
                shown["unheard", place] = Shown(text, True, "" if link.awake else f"{link.name} is still waking up")
        self.transcript.fill(shown, to_bottom=self._following if to_bottom is None else to_bottom)
        if not self.search.text().strip():
            self._stack.setCurrentIndex(0 if shown else 1)
        self._follow()

    def _follow(self) -> None:
        link = self.link
        stopping = bool(link.drafts) and self.composer.document().isEmpty()
        if (name := "Stop" if stopping else "Send") != self.send.accessibleName():
            self.send.show_as(name, name.lower())
        self.composer.setPlaceholderText(f"Write to {link.name}")
        self._greeting.setText(f"{link.name} is here.")
        self.latest.setVisible(not self._following)
        if link.unread and self.in_view and self.isActiveWindow() and not self._reading:
            link.command(lambda companion: companion.mark_read())

    def _extend(self, later: bool) -> None:
        held = self.page.messages
        if self._reading or not held or (self.page.at_end if later else self.page.at_start):
            return
        kept = min(len(held), MOST_HELD - MORE_LINES)
        if later:
            self._read(held[-1].line.id + 1, kept, MORE_LINES)
        else:
            self._read(held[0].line.id, MORE_LINES, kept)

    def _adopt(self, bubble: Bubble) -> None:
        self.actions_.serve(bubble)
        bubble.stepped.connect(partial(self._step, bubble))

    def _step(self, bubble: Bubble | None, by: int) -> None:
        bubbles = list(self.transcript.bubbles.values())
        place = max(0, (bubbles.index(bubble) if bubble else len(bubbles)) + by)
        if place < len(bubbles):
            bubbles[place].text.setFocus()
            self.transcript.reveal(bubbles[place])
        else:
            self.composer.setFocus()

    def _is_last(self, message: Message) -> bool:
        return self.page.at_end and not self.link.drafts and message in self.page.messages[-1:]

    def _send_or_stop(self) -> None:
        if self.composer.document().isEmpty():
            self.link.runtime.stop()
        self.composer.submit()

    def _send(self, text: str) -> None:
        self.link.send(text, self.composer.give_back)
        self.transcript.mark(None)
        if not self.in_view:
            self.open_at(None)

    def _read_ahead(self) -> None:
        if draft := self.composer.toPlainText().strip():
            self.link.runtime.warm(draft)

    def _search(self, text: str) -> None:
        if text:
            self.link.read(lambda history: Memory(history.database, None).search(text), self._found)
        else:
            self.results.fill([])
            self._draw()

    def _found(self, lines: list[Payload]) -> None:
        if self.search.text().strip():
            self.results.fill([line_entry(line, self.link.name) for line in lines])
            self._stack.setCurrentIndex(2)
