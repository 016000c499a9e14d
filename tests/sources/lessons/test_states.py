"""How a lesson comes, goes and comes back."""

from tests.support.working import NO_PYTEST, PASSED

NO_JQ = ("jq . a.json", "sh: 1: jq: not found", 127)


def test_a_failure_with_no_fix_needs_a_second_session(place):
    place.session().run(*NO_JQ)
    assert place.lessons() == []
    place.session().run(*NO_JQ)
    assert place.lesson().state == "unproven"


def test_a_tool_that_was_installed_since_is_no_longer_warned_of(place):
    place.teach(3)
    place.session().run("pytest", PASSED)
    shift = place.session()
    shift.run("pytest", PASSED)
    assert (place.lesson().state, shift.briefing, shift.warning.context) == ("cause removed", "", "")
    assert shift.predictions()[0].confidence < 0.5
    place.session().run("pytest", NO_PYTEST, 127)
    assert place.lesson().state == "proven"


def test_an_install_in_the_session_ends_its_warnings(place):
    place.session().run(*NO_JQ)
    shift = place.session()
    shift.run("apt-get install -y https-proxy jq")
    shift.run("jq . a.json", "{}")
    assert shift.predictions()[0].confidence < 0.5


def test_where_installs_do_not_last_one_clean_run_removes_no_cause(place):
    for _ in range(4):
        shift = place.session()
        shift.run(*NO_JQ)
        shift.run("apt-get install -y jq")
        shift.run("jq . a.json", "{}")
    assert (place.lesson().state, place.lesson().fix) == ("proven", "Run `apt-get install -y jq` first")


def test_a_tool_that_is_usually_there_is_not_said_to_be_missing(place):
    for number in range(18):
        place.session().run(*(NO_JQ[:1] if number % 3 else NO_JQ))
    assert place.lesson().title == "`jq` is not installed in some sessions"


def test_a_lesson_fades_by_its_projects_sessions_and_not_by_time(place):
    place.teach(3)
    place.now += 400 * 86_400
    for _ in range(25):
        place.session("blog")
    assert place.lesson().state == "proven"
    for _ in range(20):
        place.session()
    assert (place.lesson().state, place.session().briefing) == ("faded", "")
    place.teach()
    assert place.lesson().state == "proven"


def test_a_trigger_that_keeps_being_wrong_is_retried_only_now_and_then(place):
    for _ in range(2):
        place.session().run("stack up", "error: the registry is busy", 1)
    shifts = []
    for _ in range(40):
        shifts.append(place.session())
        shifts[-1].run("stack up", "up")
    assert 0 < sum(len(shift.predictions()) for shift in shifts[5:]) < 12
    assert place.lessons(everything=True)[0].state != "cause removed"
