"""The dates that a query names, and how close a memory is to them. Days are in UTC."""

import math
import re
import time
from calendar import monthrange, timegm
from datetime import MAXYEAR
from typing import NamedTuple

from eidos.core.times import DAY
from eidos.store.projections.memory import date_terms

_MONTHS = "jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)? "
_MONTHS += "nov(?:ember)? dec(?:ember)?"
_DAY = r"(\d\d?)(?:st|nd|rd|th)?"
_WRITTEN = rf"\b(in |during )?(?:{_DAY} (?:of )?)?({_MONTHS.replace(' ', '|')})\b\.?(?: {_DAY}\b)?(?:,? ?(\d{{4}})\b)?"
_ISO = r"\b(\d{4})-(\d\d)(?:-(\d\d))?(?!\d)"
# How many days ago each phrase begins, and how many it lasts.
_RELATIVE = {"yesterday": (1, 1), "this week": (6, 7), "last week": (13, 13), "last month": (60, 53)}
# Things are mostly told of soon after they happen, and seldom long before.
_DAYS_AFTER, _DAYS_BEFORE = 7, 2
_OUTSIDE = 0.9
_A_LEAP_YEAR = 2000


class Period(NamedTuple):
    """Some days from a date. With no `year` it comes round every year."""

    year: int | None
    month: int
    day: int
    days: int

    def closeness(self, at: float) -> float:
        """1 inside the period, and fading outside it."""
        year = time.gmtime(at).tm_year
        starts = [self._start(one) for one in ([year] if self.year else [year - 1, year, min(year + 1, MAXYEAR)])]
        return max(self._closeness((at - start) / DAY) for start in starts)

    def terms(self) -> list[str]:
        """The index's terms for the month, and for each day of a shorter period."""
        days = [date_terms(self._start(_A_LEAP_YEAR) + n * DAY) for n in range(self.days)]
        return [month for month, _ in days] + [day for _, day in days if self.days < 28]

    def _closeness(self, days_in: float) -> float:
        if 0 <= days_in < self.days:
            return 1.0
        return _OUTSIDE * math.exp(days_in / _DAYS_BEFORE if days_in < 0 else (self.days - days_in) / _DAYS_AFTER)

    def _start(self, year: int) -> float:
        return timegm((self.year or year, self.month, self.day, 0, 0, 0))


def periods_in(query: str, now: float) -> list[Period]:
    """The periods that a query names.

    >>> periods_in("What broke on 24 May, 2023?", 0)
    [Period(year=2023, month=5, day=24, days=1)]
    """
    query = " ".join(query.lower().split())
    periods = [_period(year, int(month), day) for year, month, day in re.findall(_ISO, query)]
    for preposition, before, name, after, year in re.findall(_WRITTEN, query):
        if preposition or before or after or year or len(name) > len("march"):  # Alone, "may" and "march" are verbs.
            month = next(n for n, pattern in enumerate(_MONTHS.split(), 1) if pattern.startswith(name[:3]))
            periods.append(_period(year, month, before or after))
    for phrase, (ago, days) in _RELATIVE.items():
        if phrase in query:
            periods.append(Period(*time.gmtime(max(now - ago * DAY, 0))[:3], days))
    return [period for period in dict.fromkeys(periods) if period]


def _period(year: str, month: int, day: str) -> Period | None:
    if not 1 <= month <= 12 or (year and not 1970 <= int(year) < 3000):
        return None
    days = monthrange(int(year or _A_LEAP_YEAR), month)[1]
    if day and not 1 <= int(day) <= days:
        return None
    return Period(int(year) if year else None, month, int(day or 1), 1 if day else days)
