"""Shows what a character card would change, and adopts it."""

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QPlainTextEdit

from anima_desktop.runtime import notices
from anima_desktop.ui.keeping.keeper import Keeper, Report
from anima_desktop.ui.keeping.portrait import Portrait
from anima_desktop.ui.keeping.sheets import NOT_IMPORTED
from anima_desktop.ui.look.widgets import column, label, named, row
from anima_desktop.ui.settings.fields import Choice
from anima_engine.keeping.cards import Card
from anima_engine.keeping.persona import Adopted, adopt, preview
from anima_engine.views.story import counted

PORTRAIT_PX = 84
PERSONA_HEIGHT = 170


def choose_card(keeper: Keeper, cards: list[Card]) -> None:
    if len(cards) == 1:
        _preview(keeper, cards[0])
        return
    names = named(Choice({str(place): card.name or "No name" for place, card in enumerate(cards)}), "Character")
    sheet = keeper.sheet("Which character?", "You will see it before anything changes.", names, dismiss="Cancel")
    sheet.offer("Show", lambda: _preview(keeper, cards[names.currentIndex()]))
    keeper.show(sheet)


def _preview(keeper: Keeper, card: Card) -> None:
    def look(_: Report) -> Adopted:
        return keeper.desktop.link.runtime.submit(lambda companion: preview(companion, card)).result()

    keeper.work("Reading", look, lambda offered: _show(keeper, card, offered), NOT_IMPORTED)


def _show(keeper: Keeper, card: Card, offered: Adopted) -> None:
    portrait = Portrait(PORTRAIT_PX)
    persona = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Its manner")
    persona.setPlainText(offered.persona)
    persona.setPlaceholderText("The card describes no manner, so it would have the usual one.")
    persona.setFixedHeight(PERSONA_HEIGHT)
    stays = label("This replaces its name and its manner. Its past, its feelings and its limits stay.", "muted")
    head = row(portrait, column(None, label(offered.name, "heading"), stays, None, gap=3), gap=16)
    head.setStretch(1, 1)
    notes = []
    if offered.greets:
        notes.append("It will greet you as the card does.")
    if offered.examples:
        notes.append("It will take after the card's example dialogue.")
    if offered.lore:
        notes.append(f"It will remember {counted(offered.lore, 'piece')} of lore.")
    if offered.unused:
        notes.append(f"Not used: {', '.join(offered.unused)}.")
    small = label(" ".join(notes), "small") if notes else ""
    sheet = keeper.sheet("Use this character?", head, persona, small, dismiss="Cancel")
    portrait.show_image(QImage.fromData(card.picture))
    sheet.offer("Use it", lambda: _adopt(keeper, card))
    keeper.show(sheet)


def _adopt(keeper: Keeper, card: Card) -> None:
    runtime = keeper.desktop.link.runtime

    def take_on(_: Report) -> None:
        runtime.submit(lambda companion: adopt(companion, card)).result()
        runtime.tell(notices.ChangedByCommand())
        runtime.tidy()

    keeper.work("Importing", take_on, lambda _: None, "The card was not imported")
