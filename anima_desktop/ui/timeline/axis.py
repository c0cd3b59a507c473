"""The time axis: a span that zooms and pans within a life, and where its labels fall."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

HOUR_S = 3600
DAY_S = 24 * HOUR_S
MONTH_S = 30.44 * DAY_S
YEAR_S = 12 * MONTH_S
SHORTEST_S = 300
MARGIN_SHARE = 0.015

_STEPS_S = (
    *(60 * minutes for minutes in (1, 2, 5, 10, 30)),
    *(HOUR_S * hours for hours in (1, 3, 6, 12)),
    *(DAY_S * days for days in (1, 2, 7, 14)),
    *(MONTH_S * months for months in (1, 3, 6, 12, 24, 60, 120)),
)


@dataclass(frozen=True)
class Span:
    start_s: float
    end_s: float

    @property
    def length_s(self) -> float:
        return self.end_s - self.start_s

    def padded(self) -> "Span":
        length_s = max(self.length_s, SHORTEST_S)
        return Span(self.start_s - MARGIN_SHARE * length_s, self.start_s + (1 + MARGIN_SHARE) * length_s)

    def within(self, whole: "Span") -> "Span":
        length_s = min(max(self.length_s, SHORTEST_S), whole.length_s)
        start_s = min(max(self.start_s, whole.start_s), whole.end_s - length_s)
        return Span(start_s, start_s + length_s)

    def moved(self, by_s: float) -> "Span":
        return Span(self.start_s + by_s, self.end_s + by_s)

    def zoomed(self, factor: float, about_s: float) -> "Span":
        factor = max(factor, SHORTEST_S / self.length_s)
        return Span(about_s + (self.start_s - about_s) * factor, about_s + (self.end_s - about_s) * factor)

    def clamp(self, at_s: float) -> float:
        return min(max(at_s, self.start_s), self.end_s)


def local(at_s: float) -> datetime:
    return datetime.fromtimestamp(at_s).astimezone()


def ticks(span: Span, most: int) -> Iterator[tuple[float, str]]:
    """Round local times with their labels."""
    step_s = next((step for step in _STEPS_S if span.length_s / step <= most), _STEPS_S[-1])
    at = local(span.start_s).replace(hour=0, minute=0, second=0, microsecond=0, tzinfo=None)
    months = round(step_s / MONTH_S) if step_s >= MONTH_S else 0
    if months:
        at = at.replace(year=at.year - at.year % max(1, months // 12), month=1, day=1)
    else:
        at -= timedelta(days=(at.toordinal() - 1) % max(1, step_s // DAY_S))
    while (at_s := at.timestamp()) <= span.end_s:
        if at_s >= span.start_s:
            yield at_s, _label(at, by_month=bool(months))
        year, month = divmod(at.month - 1 + months, 12)
        at = at.replace(year=at.year + year, month=month + 1) if months else at + timedelta(seconds=step_s)


def _label(at: datetime, *, by_month: bool) -> str:
    if by_month:
        return f"{at:%Y}" if at.month == 1 else f"{at:%b}"
    return f"{at:%H:%M}" if at.hour or at.minute else f"{at.day} {at:%b}"
