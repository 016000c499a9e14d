"""The store's long jobs. Each works in short transactions with pauses between, and carries on after a kill."""

import time
from collections.abc import Iterable

from eidos.core.events import fresh_key
from eidos.store import archive, cleaning, expiry, folding, packs, projections, rebuilding
from eidos.store.database import IN_MEMORY, is_sparse, last_knock, scrub
from eidos.store.log import ERASING, PAUSE, TRACES, UNFINISHED, UPKEPT_AT, VERSIONS, VERSIONS_FOUND, Store
from eidos.store.queries.events import last_seq

_STEP_ASIDE = 0.05  # seconds, for a writer that waited: a hook takes the lock more than once.


def adopt_versions(store: Store) -> None:
    """Start what a new release calls for, inside `writing()`. This is quick however large the store is."""
    found = store.local(VERSIONS_FOUND, {})
    rebuilding.adopt_projections(store, found)
    if last_seq(store):
        store.set_local(UNFINISHED, True)
        if found.get("redaction", 1) < VERSIONS["redaction"]:
            cleaning.start(store)
    else:
        store.set_local(UPKEPT_AT, store.clock())
    store.set_local(VERSIONS_FOUND, VERSIONS)


def finish(store: Store) -> None:
    """Finish whatever was begun: cleaning, building projections, and erasing what was forgotten."""
    with store.writing():
        began = store.local(UNFINISHED) and fresh_key()
        store.set_local(UNFINISHED, began)
    _work_through(store, cleaning.clean(store))
    _work_through(store, rebuilding.build(store))
    _erase(store)
    with store.writing():
        if store.local(UNFINISHED) == began:  # Else another process has begun something, and will see to it.
            store.set_local(UNFINISHED, False)


def rebuild(store: Store) -> None:
    """Recreate every projection from the log. The old tables serve until the new ones are ready."""
    with store.writing():
        rebuilding.start(store, projections.VERSIONS)
    keep_up(store)


def keep_up(store: Store) -> None:
    """Do everything that is due."""
    finish(store)
    _work_through(store, expiry.expire(store))
    compact(store)
    with store.writing():
        store.set_local(UPKEPT_AT, store.clock())
    store.upkeep_is_due = False


def compact(store: Store) -> None:
    """Pack old events, archive settled predictions, and give the disk its space back if much came free."""
    _work_through(store, packs.pack_old_events(store))
    _work_through(store, archive.archive_old_predictions(store))
    _work_through(store, folding.fold_seen_marks(store))
    with store.alone():
        if is_sparse(store.db):
            scrub(store.db)


def _erase(store: Store) -> None:
    with store.reading():
        abouts = store.local(ERASING, [])
    if abouts:
        rewritten = _work_through(store, packs.erase_packed_texts(store, abouts))
        rewritten += _work_through(store, archive.erase_archived(store, abouts))
        with store.writing():
            store.set_local(ERASING, store.local(ERASING)[len(abouts) :])
            store.set_local(TRACES, bool(rewritten or store.local(TRACES)))
    with store.alone():
        if store.local(TRACES) and scrub(store.db):
            with store.writing():
                store.set_local(TRACES, False)


def _work_through(store: Store, steps: Iterable[object]) -> int:
    """Returns how many steps there were."""
    count, knock = 0, last_knock(store.path)
    for _ in steps:
        count += 1
        if store.path != IN_MEMORY:
            time.sleep(PAUSE if last_knock(store.path) == knock else _STEP_ASIDE)
            knock = last_knock(store.path)
    return count
