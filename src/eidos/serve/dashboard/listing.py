"""One page of a list, filtered as the address asks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

PER_PAGE = 50

T = TypeVar("T")


class Listing(NamedTuple):
    """One page of a filtered list.

    `rows` are on this `page` of `pages`. `total` counts all, and `kinds` those that each kind would show.
    """

    rows: Sequence[Any]
    total: int
    page: int
    pages: int
    kinds: dict[str, int]


def listing(
    items: Iterable[T],
    asked: Mapping[str, str] | None,
    text: Callable[[T], Iterable[object]],
    kinds: Mapping[str, Callable[[T], object]] | None = None,
    per_page: int = PER_PAGE,
) -> Listing:
    """The rows whose `text` has every word of `q`, and that are of the kind `show`. A report gets all.

    A page past the last is the last, since a decision may just have emptied it.
    """
    rows, kinds = list(items), kinds or {}
    total = len(rows)
    if asked is None:
        return Listing(rows, total, 1, 1, {})
    if words := asked.get("q", "").replace("`", "").lower().split():
        texts = (" ".join(map(str, text(row))).replace("`", "").lower() for row in rows)
        rows = [row for row, said in zip(rows, texts, strict=True) if all(word in said for word in words)]
    counts = {"": len(rows)} | {name: sum(bool(test(row)) for row in rows) for name, test in kinds.items()}
    if test := kinds.get(asked.get("show", "")):
        rows = list(filter(test, rows))
    pages = max(-(-len(rows) // per_page), 1)
    page = min(int(asked.get("page", 1)), pages)
    return Listing(rows[(page - 1) * per_page : page * per_page], total, page, pages, counts)
