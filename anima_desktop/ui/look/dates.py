"""Times as people say them."""

from datetime import date, datetime


def clock(at: datetime) -> str:
    return f"{at:%H:%M}"


def day(at: date) -> str:
    return f"{at.day} {at:%b %Y}"


def moment(at: datetime) -> str:
    return f"{at:%a} {day(at)}, {clock(at)}"


def relative_day(at: date, today: date) -> str:
    if 0 <= (ago := (today - at).days) < 2:
        return ("Today", "Yesterday")[ago]
    return f"{at:%A} {at.day} {at:%B}" + ("" if at.year == today.year else f" {at.year}")


def span(start: datetime, end: datetime | None) -> str:
    if end is None:
        return f"Since {day(start)}"
    if start.date() == end.date():
        return day(start)
    return f"{f'{start.day} {start:%b}' if start.year == end.year else day(start)} – {day(end)}"


def minute_of_day(minute: int) -> str:
    return f"{minute // 60:02}:{minute % 60:02}"
