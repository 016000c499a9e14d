"""Made-up sessions, for a user who has no history yet. They belong in a store of their own, never in the user's."""

from contextlib import closing

from eidos.config.settings import Config
from eidos.sessions.replay.contents import pack_thread
from eidos.sessions.replay.examples.sessions import example_sessions
from eidos.sessions.replay.holdings import Holdings
from eidos.sessions.replay.intake import Selection
from eidos.sessions.replay.run import Summary, learn
from eidos.sessions.replay.schedule import Schedule
from eidos.sessions.replay.workers import Workers
from eidos.store.log import Store


def replay_examples(store: Store) -> Summary:
    """Fill `store` by running the examples through the real loop. They are dated in the days before its clock."""
    held, outcomes = Holdings(), {}
    with closing(Schedule(Workers())) as schedule:
        for thread, succeeded in example_sessions(store.clock()):
            held.count(packed := pack_thread(thread))
            schedule.add(schedule.set_aside(packed))
            outcomes[thread.session.id] = succeeded
        return Summary(held, learn(store, Config(), schedule, Selection(outcomes=outcomes))[0])
