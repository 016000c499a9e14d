"""A long history, made by appending a short one again and again under new ids and at later times."""

import json
import re
from contextlib import closing
from itertools import count, islice
from unittest.mock import patch

from eidos.core.events import Event
from eidos.core.times import DAY
from eidos.store.log import Store
from tests.serve.dashboard.records import fill_every_page

COPIES_AN_ERA = 20  # Lessons last this long. Then others take their place, so that lessons grow with the log too.
_COPY, _ERA = "@copy", "@era"


class History:
    def __init__(self):
        with closing(Store()) as seed:
            fill_every_page(seed)
            events = [event for _, event in seed.events() if event.type != "entry.rule"]
            lessons = {id for (id,) in seed.db.execute("SELECT id FROM lessons")}
            memories = {id for (id,) in seed.db.execute("SELECT id FROM memories")}
            sessions = {id for (id,) in seed.db.execute("SELECT id FROM sessions")}
        marked = {id: id[:-6] + _COPY for id in {event.key for event in events} | memories}
        marked |= {id: id[:-6] + _ERA for id in lessons} | {id: f"{id}-{_COPY}" for id in sessions}
        self._text = re.sub(r"[\w-]+", lambda word: marked.get(word[0], word[0]), json.dumps(events))
        self._events, self._length = self._endless(), len(events)

    def __len__(self):
        """The events in one copy."""
        return self._length

    def grow(self, store, events):
        """Append this many more. They were redacted once already, and doing it again would double the time."""
        with patch("eidos.store.log.redact_all", lambda value, *depth: value), store.writing():
            for event in islice(self._events, events):
                assert store.append(event)

    def _endless(self):
        for copy in count():
            text = self._text.replace(_COPY, f"{copy:06x}")
            text, later = text.replace(_ERA, f"{copy // COPIES_AN_ERA:06x}"), copy * 14 * DAY
            for key, kind, at, scope, data, *rest in json.loads(text):
                if "expires_at" in data:
                    data["expires_at"] += later
                yield Event(key, kind, at + later, scope, data, *rest)
