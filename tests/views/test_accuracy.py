"""How subjects and their standings are named."""

import pytest

from eidos.core.predictions import Subject
from eidos.loop import track
from eidos.sessions.replay.examples import replay_examples
from eidos.views.accuracy import track_records


@pytest.mark.parametrize(
    ("source", "name", "title", "reading"),
    [
        ("judge", "change/test-skipped", "A change flagged “test skipped” is later fixed", "always shown"),
        ("judge", "change/often-fixed", "Lines that were often fixed", "in review: quiet"),
        ("judge", "wording.maybe", "flagged by the wording rule “maybe”", "always shown"),
        ("judge", "tests.stale", "“Tests pass”, said after a later edit, is false", "in review: quiet"),
        ("judge", "verdict", "The verdict on an answer is right", "often wrong"),
        ("agent", "claim.lint", "“Lint is clean” is true", "often wrong"),
        ("instruction", "3f9a", "The agent follows AGENTS.md:3", "often broken"),
        ("deploys", "eta", "eta", "often wrong"),
    ],
)
def test_a_poor_record_is_called_quiet_only_where_it_silences_advice(store, source, name, title, reading):
    for _ in range(10):
        made = track.predict(store, "The agent follows AGENTS.md:3", Subject(source, name), 0.5, None, None)
        track.observe(store, made.id, 0)
    whole, subject = track_records(store)
    assert title in subject.title
    assert (subject.record.standing, subject.reading) == ("review", reading)
    assert "review" not in whole.reading


def test_no_subject_of_a_replay_goes_by_its_id(store):
    replay_examples(store)
    rows = [one for one in track_records(store) if one.record.name]
    assert any(one.title.startswith("Its fix works: ") for one in rows)
    assert [one.title for one in rows if one.title == one.record.name or "lesson:" in one.title] == []
