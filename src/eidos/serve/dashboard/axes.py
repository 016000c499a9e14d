"""Chart geometry. Places are percentages of the plot, so a chart fits any width while its text keeps its size."""

import math
import time
from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeVar

from eidos.core.times import DAY

_CLOCK_STEPS = (1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200)
_MOST_TICKS = 4

T = TypeVar("T")


class Axis(NamedTuple):
    """The range of a chart's axis. Each tick is a value and its label."""

    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()

    def x(self, value: float) -> float:
        """A value's position in percent from the left. One off the axis is drawn at its end."""
        return round(min(max((value - self.low) / (self.high - self.low), 0), 1) * 100, 2)

    def y(self, value: float) -> float:
        """A value's position in percent from the top."""
        return round(100 - self.x(value), 2)


SHARES = Axis(0, 1, [(quarter / 4, f"{quarter / 4:.0%}") for quarter in range(5)])


def number_axis(values: Iterable[float], signed: bool = False) -> Axis:
    """Round ticks that take in zero and every value.

    >>> [label for _, label in number_axis([0.4, 2.7], signed=True).ticks]
    ['0', '+1', '+2', '+3']
    """
    low, high = min(values := [0.0, *values]), max(values)
    step = _round_step((high - low or 1) / _MOST_TICKS)
    first = math.floor(low / step)
    ticks = [round(n * step, 10) for n in range(first, max(math.ceil(high / step), first + 1) + 1)]
    labels = (f"{tick:{'+' if signed and tick else ''},g}".replace("-", "−") for tick in ticks)
    return Axis(ticks[0], ticks[-1], list(zip(ticks, labels, strict=True)))


def hundreds_axis(values: Iterable[float], unit: str) -> Axis:
    """An axis of so many in a hundred.

    >>> [label for _, label in hundreds_axis([0.05, 0.12], "%").ticks]
    ['0%', '5%', '10%', '15%']
    """
    axis = number_axis(100 * value for value in values)
    labels = (f"{at / 1000:g}k" if at >= 1000 else label + unit for at, label in axis.ticks)
    return axis._replace(ticks=[(at, label) for (at, _), label in zip(axis.ticks, labels, strict=True)])


def time_axis(times: Sequence[float]) -> Axis:
    """Ticks fall on round local times. A span of under five minutes has one, since seconds make labels collide."""
    low, high = min(times), max(times)
    if high - low < 300:
        margin = 1 if low == high else 0
        return Axis(low - margin, high + margin, [((low + high) / 2, _time_label(high, "%d %b, %H:%M"))])
    step, offset = _time_step(high - low), time.localtime(high).tm_gmtoff
    form = "%H:%M" if step < DAY else "%d %b" if step < 90 * DAY else "%b %Y"
    ticks = [n * step - offset for n in range(math.ceil((low + offset) / step), int((high + offset) // step) + 1)]
    return Axis(
        low, high, [(at, _time_label(at, "%d %b" if (at + offset) % DAY == 0 < DAY - step else form)) for at in ticks]
    )


def line(x: Axis, xs: Iterable[float], y: Axis, ys: Iterable[float]) -> str:
    """The `points` of an SVG polyline."""
    return " ".join(f"{x.x(across):g},{y.y(up):g}" for across, up in zip(xs, ys, strict=True))


def _time_label(at: float, form: str) -> str:
    label = time.strftime(form, time.localtime(at))
    return label.removeprefix("0") if form.startswith("%d") else label


def _time_step(length: float) -> float:
    least = length / _MOST_TICKS
    return next((step for step in _CLOCK_STEPS if step >= least), 0) or DAY * _round_step(max(least / DAY, 1))


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def thinned(items: Sequence[T], most: int) -> list[T]:
    """Evenly spaced items, the first and the last among them.

    >>> thinned(range(9), 3)
    [0, 4, 8]
    """
    if len(items) <= most:
        return list(items)
    return [items[place * (len(items) - 1) // (most - 1)] for place in range(most)]
