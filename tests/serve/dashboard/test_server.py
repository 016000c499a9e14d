"""What the server refuses. Every request goes to the test's own server, whatever its headers say."""

import json
import socket

from eidos.serve.dashboard.server import Dashboard
from eidos.sources.lessons.curation import add_lesson
from tests.serve.dashboard.records import lesson_called
from tests.serve.dashboard.serving import serving


def test_it_listens_on_loopback_only():
    with Dashboard(lambda: None, 0)._socket as listening:
        assert listening.getsockname()[0] == "127.0.0.1"


def test_a_request_must_name_loopback_and_come_from_the_dashboard(served):
    port = served.host.partition(":")[2]
    for host in (served.host, f"localhost:{port}", "LOCALHOST:9000"):
        assert served.ask(Host=host)[0] == 200
    for path in ("", "static/reading.js", "missing"):
        for host in (f"other.test:{port}", "localhost.other.test", "127.0.0.1:80@other.test", ""):
            assert served.ask(path, Host=host)[0] == 403
        assert served.ask(path, Origin="http://other.test")[0] == 403


def test_a_change_needs_the_origin_and_even_reading_needs_this_launchs_token(served, store):
    muting = json.dumps({"lesson": add_lesson(store, "shop", "Staging is slow").id, "verb": "mute"})
    with serving() as other:
        for origin in (None, "null", "http://other.test", f"http://{other.host}", f"https://{served.host}"):
            assert served.change(muting, Origin=origin)[0] == 403
        for token in ("", "%C3%A9", "%FF", served.token[:-1], other.token):
            assert served.change(muting, token=token)[0] == 403
            for path in ("", "lessons", "static/reading.js"):
                status, text, _ = served.ask(path, token=token)
                assert status == 403 and "Staging" not in text and "eidos serve" in text
    assert lesson_called(store, "Staging").state == "yours"
    assert served.change(muting)[0] == 200
    assert lesson_called(store, "Staging").state == "muted"


def test_no_page_gives_the_token_away_or_may_be_framed(served):
    for path in ("", "review", "static/changing.js", "missing"):
        _, text, headers = served.ask(path)
        assert served.token not in text + str(headers)
        assert {"default-src 'none'", "frame-ancestors 'none'"} <= set(headers["Content-Security-Policy"].split("; "))


def test_a_bad_request_is_refused_with_its_cause(served, store):
    id = add_lesson(store, "shop", "Staging is slow").id
    for body, cause in (
        ("{", "not JSON"),
        ("[" * 10_000, "not JSON"),
        (" " * 100_001, "limit of 100,000 bytes"),
        ('{"lesson": 1}', "values are text"),
        ("{}", "a lesson or a rule"),
        ('{"lesson": "\\ud800"}', "lesson is gone"),
        ('{"rule": "none"}', "rule is gone"),
        (json.dumps({"lesson": id, "verb": "eat"}), "can be approved"),
    ):
        status, text, _ = served.change(body)
        assert status in (400, 413) and cause in json.loads(text)["message"]
    for path in ("missing", "static/missing.js", "session?id=none", "sessions?page=0", "sessions?page=x"):
        status, text, _ = served.ask(path)
        assert status == 404 and "no such" in text


def test_a_config_that_breaks_is_named_and_the_dashboard_recovers(served, store, home):
    (home / "config.yaml").write_text("rewrites: [")
    status, text, _ = served.ask()
    assert status == 400 and "config.yaml" in text
    (home / "config.yaml").unlink()
    assert served.ask()[0] == 200


def test_a_port_that_is_taken_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"cannot listen on port {port}" in cli("serve", "--port", port, status=2).stderr
