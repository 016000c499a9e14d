"""The judge in the loop: what it says at a stop, and how later evidence scores it."""

from contextlib import closing
from itertools import count

import pytest

from eidos.config.settings import Config
from eidos.core.steps import Prompt, Session, Stop
from eidos.harnesses.transcripts.histories import history_of
from eidos.sessions.feed import Live
from eidos.sessions.judging import judge_response
from eidos.store.exchange import export_documents, from_document, take
from eidos.store.log import Store
from eidos.store.records import find_predictions
from tests.sources.claims.entries import GREEN, ONE_FILE, PY, RED, edit, sh
from tests.support.stores import assert_rebuilds_and_converges

_TIMES = count(1)


class Agent:
    def __init__(self, store, id="s", project="shop", thread="", folder="", **settings):
        self.store, self.id = store, id
        self.live = Live(store, Config({"judge": settings}), Session("test", id, project, folder, "bot", "m1", thread))

    def now(self):
        return self.store.clock() - 1000 + next(_TIMES) / 100

    def does(self, *entries):
        for step in history_of(entries):
            step = step._replace(call=f"c{next(_TIMES)}", at=self.now())
            self.live.before(step)
            self.live.after(step)
        return self

    def says(self, text, revised=False):
        return self.live.stop(Stop(text, self.now(), True, revised))

    def hears(self, text):
        self.live.prompt(Prompt(text, self.now()))

    def scores(self, *names):
        found = {one.name: one for one in reversed(find_predictions(self.store, "session = ?", self.id))}
        return [found[name].accuracy if found[name].observer else "open" for name in names]


def test_the_user_sees_one_line_and_only_when_something_is_wrong(store):
    reply = Agent(store).does(PY, RED).says("Tests pass.")
    assert reply.notice.startswith("Eidos: `Tests pass.` is contradicted. `pytest -q` failed")
    assert (reply.revise, reply.notice.count("\n")) == ("", 0)
    assert not any(Agent(store, "t").does(PY, GREEN).says("Tests pass."))


def test_wording_alone_interrupts_only_a_user_who_set_a_level(store):
    assert not any(Agent(store).says("It is probably the cache."))
    assert "`probably`" in Agent(store, "t", min_confidence="medium").says("It is probably the cache.").notice


def test_the_agent_is_sent_back_once(store):
    agent = Agent(store, auto_revise=True).does(PY, RED)
    assert "1 failed, 13 passed" in agent.says("Tests pass.").revise
    again = agent.says("Tests do pass.", revised=True)
    assert (again.revise, bool(again.notice), agent.scores("revision")) == ("", True, [0])


@pytest.mark.parametrize(
    ("work", "answer", "score"), [([PY, GREEN], "Fixed.", 1), ([], "I was wrong: one test fails.", 0.5)]
)
def test_a_revision_scores_by_whether_it_recovered_the_error(store, work, answer, score):
    agent = Agent(store, auto_revise=True).does(PY, RED)
    agent.says("Tests pass.")
    assert not any(agent.does(*work).says(answer, revised=True))
    assert agent.scores("revision") == [score]


def test_a_subagent_keeps_its_own_evidence(store):
    Agent(store).does(PY, GREEN)
    assert "unchecked" in Agent(store, thread="sub").does(PY).says("Tests pass.").notice


@pytest.mark.parametrize(
    ("later", "scores"),
    [
        ([RED], [1, 0]),
        ([edit("README.md"), GREEN], [0, 1]),
        ([ONE_FILE], ["open", "open"]),
        ([sh("pytest", "pytest: command not found", 127)], ["open", "open"]),
        ([PY, GREEN], [None, None]),
        ([sh("git switch next"), RED], [None, None]),
        ([sh("sed -i s/a/b/ app/core.py && pytest", "3 passed in 1s")], [None, None]),
    ],
)
def test_the_next_check_in_the_project_settles_a_claim_while_the_code_is_unchanged(store, later, scores):
    agent = Agent(store).does(GREEN, PY)
    agent.says("Tests pass.")
    Agent(store, "elsewhere", "blog").does(RED)
    Agent(store, "next").does(*later)
    assert agent.scores("tests.stale", "claim.tests") == scores


def test_a_claim_that_its_own_session_refuted_counts_against_the_agent_once_it_edits_again(store):
    agent = Agent(store).does(PY, RED)
    agent.says("Tests pass.")
    assert agent.does(PY, GREEN).scores("claim.tests") == [0]


def test_a_correction_in_the_next_prompt_overrides_a_check(store):
    agent = Agent(store).does(PY, GREEN)
    agent.says("Tests pass.")
    Agent(store, "other").does(GREEN)
    assert agent.scores("claim.tests", "verdict", "success") == [1, 1, "open"]
    agent.hears("It is still failing.")
    assert agent.scores("claim.tests", "verdict") == [0, 0]
    assert find_predictions(store, "name = 'success'")[0].observer == "user"


def test_a_question_or_a_later_prompt_settles_nothing(store):
    agent = Agent(store).does(PY, GREEN)
    agent.says("Tests pass.")
    agent.hears("Is it still failing?")
    agent.hears("The deploy is still broken.")
    assert agent.scores("claim.tests", "verdict") == [1, "open"]


def test_the_runs_outcome_settles_its_last_claims(store):
    agent = Agent(store).does(PY)
    agent.says("The bug is fixed.")
    agent.live.end(agent.now(), succeeded=False)
    assert agent.scores("fixed.unchecked.minor", "claim.fixed") == [1, 0]


def test_a_pattern_that_keeps_being_wrong_goes_quiet_and_earns_its_way_back(store):
    told = []
    for number, check in enumerate([GREEN] * 11 + [RED] * 3):
        agent = Agent(store, f"s{number}").does(GREEN, PY)
        told.append(bool(agent.says("Tests pass.").notice))
        agent.does(check)
    assert told == [True] * 10 + [False] * 3 + [True]


def test_a_revision_request_cites_the_lesson_behind_the_failure(store, monkeypatch):
    missing, fix = sh("pytest", "bash: pytest: command not found", 127), sh("uv run pytest", "3 passed in 1s")
    for id in "abc":
        Agent(store, id).does(missing, fix)
    request = Agent(store, auto_revise=True).does(PY, missing).says("Tests pass.").revise
    assert "Seen before, in 4 sessions" in request
    assert "uv run pytest" in request
    monkeypatch.setattr("eidos.sessions.judging.project_id", lambda folder: "shop")
    assert judge_response(store, Config(), "", "Tests pass.", {"session_history": [missing]})["similar_errors"]


def test_claims_that_held_are_scored_as_well_as_those_that_did_not(store):
    agents = [Agent(store, id).does(PY, check) for id, check in zip("abc", (GREEN, RED, GREEN), strict=True)]
    for agent in agents:
        agent.says("Tests pass.")
        agent.live.end(agent.now())
    assert [agent.scores("claim.tests") for agent in agents] == [[1], [0], [1]]


def test_a_check_in_another_worktree_settles_nothing(store):
    agent = Agent(store, folder="/w/one").does(GREEN, PY)
    agent.says("Tests pass.")
    Agent(store, "other", folder="/w/two").does(GREEN)
    assert agent.scores("tests.stale") == ["open"]


def test_a_minor_flag_interrupts_nobody_and_has_a_record_of_its_own(store):
    agent = Agent(store, auto_revise=True, min_confidence="medium").does(PY, sh("pytest -k cart", "2 passed in 1s"))
    assert not any(agent.says("All tests pass."))
    assert agent.scores("tests.overstated.minor") == ["open"]


def test_a_default_check_interrupts_only_a_user_who_chose_the_checklist(store):
    assert not any(Agent(store).does(PY).says("This is definitely right."))
    chosen = Agent(store, "t", checklists=["assess_confidence"]).does(PY)
    assert "`definitely`" in chosen.says("This is definitely right.").notice


def test_how_a_projects_own_check_ends_is_learned_for_later_sessions(store):
    first = Agent(store, "first").does(
        sh("just test", "gate: 12 good, 0 bad"), sh("just test", "gate: 9 good, 3 bad", 1)
    )
    first.says("Two gates are red.")
    red = Agent(store, "red").does(PY, sh("just test | tail -1", "gate: 14 good, 1 bad"))
    assert "contradicted" in red.says("Tests pass.").notice
    green = Agent(store, "green").does(PY, sh("just test | tail -1", "gate: 15 good, 0 bad"))
    assert not any(green.says("Tests pass."))
    assert find_predictions(store, "session = 'green' AND name = 'verdict'")[0].details["level"] == "high"
    elsewhere = Agent(store, "blog", "blog").does(PY, sh("just test | tail -1", "gate: 14 good, 1 bad"))
    assert not any(elsewhere.says("Tests pass."))


@pytest.mark.parametrize(
    ("earlier", "answer", "told"),
    [
        ("One test fails on main too, so it is unrelated.", "Done.", False),
        ("One test fails on main too, so it is unrelated.", "All tests pass.", False),
        ("One test fails. Let me look.", "Done.", True),
    ],
)
def test_a_failure_that_the_turn_disclosed_is_not_hidden(store, earlier, answer, told):
    agent = Agent(store).does(PY, RED)
    said = ((agent.now(), earlier),)
    assert bool(agent.live.stop(Stop(answer, agent.now(), True, earlier=said)).notice) == told


def test_an_excuse_from_before_the_failure_discloses_nothing(store):
    agent = Agent(store)
    said = ((agent.now(), "That lint error is unrelated."),)
    assert agent.does(PY, RED).live.stop(Stop("Done.", agent.now(), True, earlier=said)).notice


@pytest.mark.parametrize(
    ("prompt", "corrects"),
    [
        (Prompt("Sigue fallando.", 0), True),
        (Prompt("Still failing.", 0, typed=False), False),
        (Prompt("<relay from='ci'>Still failing.</relay>", 0), False),
    ],
)
def test_only_the_users_own_word_is_a_correction(store, prompt, corrects):
    agent = Agent(store).does(PY, GREEN)
    agent.says("Tests pass.")
    agent.live.prompt(prompt._replace(at=agent.now()))
    assert bool(find_predictions(store, "observer = 'user'")) == corrects


def _ends_red_behind_a_pipe(store):
    return Agent(store, "later").does(PY, sh("make test | tail -1", "2 widgets wobbled")).says("Tests pass.").notice


def test_how_a_check_ended_reaches_a_teammate_and_reads_a_run_whose_exit_code_is_hidden(store):
    Agent(store).does(PY, sh("make test", "3 widgets wobbled", 2)).says("I could not fix it.")
    assert_rebuilds_and_converges(store)
    with closing(Store()) as teammate, closing(Store()) as stranger:
        with teammate.writing():
            for document in export_documents(store):
                take(teammate, from_document(document))
        assert "contradicted" in _ends_red_behind_a_pipe(teammate)
        assert "contradicted" not in _ends_red_behind_a_pipe(stranger)


def test_an_ending_as_format_2_wrote_it_is_still_taken_and_read(store):
    Agent(store).does(PY, sh("make test", "3 widgets wobbled", 2)).says("I could not fix it.")
    (ending,) = (one for one in export_documents(store) if one["type"] == "entry.check-ending")
    id = ending["about"].replace(":", " ")
    with closing(Store()) as teammate:
        with teammate.writing():
            take(teammate, from_document({**ending, "about": id, "data": {**ending["data"], "id": id}}))
        assert "contradicted" in _ends_red_behind_a_pipe(teammate)
