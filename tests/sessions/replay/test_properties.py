"""What must hold of any history, with all registered sources at work."""

import random

import pytest

from eidos.config.settings import Config
from eidos.core.steps import Step, Stop
from eidos.sessions.replay import run
from eidos.sessions.replay.finding import candidates
from eidos.sessions.replay.intake import Selection
from eidos.store.log import Store
from eidos.store.records import find_predictions
from tests.support.histories import history, replay_into
from tests.support.stores import assert_rebuilds_and_converges, events_of, tables
from tests.support.transcripts import atif_rows, claude_rows, write

pytestmark = pytest.mark.parametrize("seed", range(5))


def saved(folder, sessions, rows=claude_rows):
    for id, items in sessions.items():
        write(folder / f"{id}.jsonl", rows(id, items))
    return folder


def outcomes_of(sessions, flipped=False):
    return {id: (number % 3 == 0) == flipped for number, id in enumerate(sessions)}


def replayed(folder, **selection):
    store = Store()
    replay_into(store, folder, **selection)
    return store


def as_made(store, until=float("inf")):
    """Predictions without what became of them."""
    made = find_predictions(store, "created_at < ?1 OR (created_at = ?1 AND moment != 'after')", until)
    return [one[: one._fields.index("accuracy")] for one in made]


def facts(store):
    return sorted(event[:7] for event in events_of(store))


@pytest.mark.parametrize("rows", [claude_rows, atif_rows])
def test_replaying_twice_changes_nothing(seed, rows, tmp_path):
    sessions = history(seed)
    store = replayed(saved(tmp_path / "first", sessions, rows), outcomes=outcomes_of(sessions))
    before = events_of(store), tables(store)
    assert {"learning", "judge"} <= {one.source for one in find_predictions(store)}
    for folder in (tmp_path / "first", saved(tmp_path / "unstamped copy", sessions, rows)):
        assert replay_into(store, folder, outcomes=outcomes_of(sessions)).new == (0, 0, 0)
        assert (events_of(store), tables(store)) == before


def test_a_rebuild_gives_the_same_tables(seed, tmp_path):
    sessions = history(seed)
    assert_rebuilds_and_converges(replayed(saved(tmp_path, sessions), outcomes=outcomes_of(sessions)), seed)


def test_no_prediction_depends_on_a_later_step_or_on_its_own_result(seed, tmp_path):
    sessions = history(seed)
    whole = replayed(saved(tmp_path / "whole", sessions), outcomes=outcomes_of(sessions))
    warned_of = [one.created_at for one in find_predictions(whole, "moment = 'before'")]
    for cut in random.Random(seed).sample(warned_of, 2):
        changed = {id: [_otherwise(one) if one.at >= cut else one for one in items] for id, items in sessions.items()}
        outcomes = {id: outcomes_of(sessions, items[-1].at >= cut)[id] for id, items in sessions.items()}
        other = replayed(saved(tmp_path / str(cut), changed), outcomes=outcomes)
        assert as_made(other, cut) == as_made(whole, cut)
        assert as_made(other) != as_made(whole)


def test_a_backfill_learns_nothing_from_the_sessions_that_came_after_it(seed, tmp_path):
    sessions = list(history(seed, sessions=10, apart=3600).items())
    early, late = dict(sessions[:5]), dict(sessions[5:])
    otherwise = {id: [_otherwise(one) for one in items] for id, items in late.items()}
    made = []
    for flipped, future in enumerate((late, otherwise)):
        store = replayed(saved(tmp_path / f"late {flipped}", future), outcomes=outcomes_of(future, flipped))
        replay_into(store, saved(tmp_path / "early", early), outcomes=outcomes_of(early))
        made.append(as_made(store, sessions[4][1][-1].at))
    assert made[0] == made[1] != []


def grown(folder, sessions, cuts):
    store = Store()
    for cut in [*sorted(cuts), float("inf")]:
        so_far = {id: [one for one in items if one.at <= cut] for id, items in sessions.items()}
        replay_into(store, saved(folder, so_far))
    return store


def test_replaying_a_history_turn_by_turn_gives_what_replaying_it_once_does(seed, tmp_path):
    sessions = history(seed, apart=3600)
    stops = [one.at for items in sessions.values() for one in items if isinstance(one, Stop)]
    stores = grown(tmp_path, sessions, random.Random(seed).sample(stops, 3)), replayed(tmp_path)
    # Where a record ends, a claim that its own session backed is scored sooner, and alike, and stints are counted.
    in_parts, at_once = ([fact for fact in facts(store) if fact[1] not in ("outcome", "stints")] for store in stores)
    assert in_parts == at_once
    assert tables(stores[0])["stints"] == tables(stores[1])["stints"]
    assert len({tuple(one.accuracy for one in find_predictions(store)) for store in stores}) == 1


def test_a_replay_in_the_middle_of_turns_changes_no_lesson(seed, tmp_path):
    """It does end those turns early for the sources that sum a turn up."""
    sessions = history(seed)
    times = [one.at for items in sessions.values() for one in items]
    stores = grown(tmp_path, sessions, random.Random(seed).sample(times, 3)), replayed(tmp_path)
    in_parts, at_once = ([fact for fact in facts(store) if fact[1].startswith("lesson.")] for store in stores)
    assert in_parts == at_once != []


def test_an_interrupted_replay_carries_on_to_the_same_record(seed, tmp_path, monkeypatch):
    folder, store = saved(tmp_path, sessions := history(seed)), Store()
    expected = facts(replayed(folder, outcomes=outcomes_of(sessions)))
    pauses = iter(range(random.Random(seed).randrange(10, 50)))

    def progress(stage, done, total):
        if stage == "Learning" and next(pauses, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(run, "LONGEST_TRANSACTION", -1)
        run.replay(store, Config(), candidates([str(folder)]), Selection(outcomes=outcomes_of(sessions)), progress)
    assert 0 < len(facts(store)) < len(expected)
    replay_into(store, folder, outcomes=outcomes_of(sessions))
    assert facts(store) == expected


def _otherwise(item):
    if not isinstance(item, Step):
        return item._replace(text="Something else entirely")
    if item.exit_code:
        return item._replace(output="fine", exit_code=0, status="ok")
    return item._replace(output=f"bash: {item.command.partition(' ')[0]}: command not found", exit_code=127)
