from hypothesis import given, settings
from hypothesis import strategies as st

from eidos.store import search
from eidos.store.log import Store
from tests.support.memories import Clock, memory_of, recalled
from tests.support.stores import assert_rebuilds_and_converges, events_of

TEXTS = ["Ship with `make ship` today.", "ship with `make ship` today", "`make ship` hangs", "Ship it?", "東京 ship"]
ACTS = {
    "remember": lambda memory, _, text: memory.remember(text, thread="ops"),
    "backfill": lambda memory, _, text: memory.remember(text, created_at=memory._store.clock() - 4e7),
    "revise": lambda memory, id, text: memory.revise(id, text),
    "supersede": lambda memory, id, text: memory.supersede(id, text),
    "expire": lambda memory, id, _: memory.expire(id),
    "forget": lambda memory, id, _: memory.forget(id),
    "rate": lambda memory, id, text: memory.feedback(memory.recall(text).id, {id: "positive"}),
    "sleep": lambda memory, *_: memory.sleep(),
}


def copy_of(events, clock):
    other = Store(clock=clock)
    with other.writing():
        for event in events:
            other.append(event)
    return other


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(st.sampled_from(list(ACTS)), st.integers(0, 9), st.sampled_from(TEXTS)), min_size=6, max_size=25
    ),
    st.randoms(),
)
def test_any_history_gives_the_same_tables_and_recalls_in_any_order_of_arrival(acts, chance):
    store = Store(clock=Clock())
    memory = memory_of(store, threshold=1)
    for act, n, text in acts:
        notes = memory.notes() or [memory.remember("Ship early.", thread=str(store.clock()))]
        ACTS[act](memory, notes[n % len(notes)].id, text)
    store.db.execute("INSERT INTO memory_search (memory_search) VALUES ('integrity-check')")
    events = events_of(store)
    chance.shuffle(events)
    other, words = copy_of(events, store.clock), ["ship", "hang", "東京"]
    assert search.holders(other, "agent:builder", words) == search.holders(store, "agent:builder", words)
    assert recalled(memory_of(other), "make ship") == recalled(memory, "make ship")
    assert_rebuilds_and_converges(store)


def test_events_whose_text_stayed_on_another_machine_make_no_memory():
    store = Store(clock=Clock())
    memory = memory_of(store, threshold=1)
    for text in TEXTS:
        note = memory.revise(memory.remember(text).id, f"{text}!")
    memory.feedback(memory.recall("ship").id, {note.id: "positive"})
    memory.sleep()
    other = memory_of(copy_of([event._replace(text=None) for event in events_of(store)], store.clock))
    assert (other.notes(), other.reflections(), recalled(other, "ship")) == ([], [], [])
    assert other.weight_history() == memory.weight_history()
