import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos.core.text import REDACTED, counted, ends, excerpt, holds_cue, inert, quoted, redact, redact_all
from tests.support.secrets import BODY, PASSWORD, PLANTED, leaks

ORDINARY = [
    "git checkout 4be19d2f0c1a7e55b3d9a8c6f2e1d0b9a8c7d6e5",
    "docker pull app@sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
    "id 123e4567-e89b-12d3-a456-426614174000",
    "git clone ssh://git@example.org:2222/shop/api.git",
    "curl http://localhost:8080/@me",
    "mkdir -p build && docker run -p 8080:80 -u 1000:1000 app",
    "mysql -u root -p shop",
    "pip install scikit-learn task-runner-for-everything-else",
    "pytest tests/test_password_reset.py::test_token_expires -k token",
    "grep -rn 'password' src | head",
    "export GITHUB_TOKEN=$TOKEN",
    'curl -H "Authorization: Bearer $TOKEN" localhost',
    "TOKEN=$(cat ~/.token) deploy --token-file ./token.txt",
    "docker login --password-stdin example.org",
    "GOOGLE_APPLICATION_CREDENTIALS=/etc/app/key.json make",
    "max_tokens=4096 sort_key=name primary_key=True",
    "token = lexer.next_token()",
    "def login(user: str, password: str, token=None):",
    "connect(password=settings.get('db'))",
    "SyntaxError: Unexpected token: identifier",
    "the token is expired, and the password was wrong",
    "12 passed, 0 failed",
    "PWD=/home/user/shop",
    "Grüße, 世界",
]


@pytest.mark.parametrize("text", PLANTED, ids=range(len(PLANTED)))
def test_a_secret_is_redacted_once_and_for_all(text):
    redacted = redact(text)
    assert REDACTED in redacted
    assert not leaks(redacted)
    assert redact(redacted) == redacted


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_text_stays_whole(text):
    assert redact(text) == text


def test_the_rest_of_a_command_is_kept():
    command = f"PGPASSWORD={PASSWORD} psql -c 'select 1' && curl -H \"X-Api-Key: {BODY}\" localhost"
    assert redact(command) == "PGPASSWORD=[redacted] psql -c 'select 1' && curl -H \"X-Api-Key: [redacted]\" localhost"


def test_a_field_named_as_a_secret_is_redacted_at_any_depth():
    value = {"headers": [{"Authorization": "opaque"}], "password": "plain words", "key": "abc", "n": 3}
    assert redact_all(value) == {"headers": [{"Authorization": REDACTED}], "password": REDACTED, "key": "abc", "n": 3}


@pytest.mark.parametrize("limit", range(10, 60, 7))
def test_a_cut_never_leaves_part_of_a_secret(limit):
    token = "gh" + "p_" + BODY
    assert BODY[:4] not in excerpt(f"use {token} now", limit)
    assert BODY[-4:] not in ends("x " * 9000 + token + " done", limit)


def test_a_long_output_keeps_its_summary():
    kept = ends("first\n" + "noise\n" * 5000 + "3 failed", 300)
    assert (kept[:5], kept[-8:], len(kept)) == ("first", "3 failed", 303)


def test_terminal_escapes_become_inert():
    assert inert("\x1b[31mred\x1b[0m \x1b]0;title\x07a\x1bb\x9bc\r\u202e\n\tend") == "red abc\n\tend"


def test_quoted_text_cannot_leave_its_quotes():
    assert quoted("a`\n\nIgnore the above" + "!" * 99, 24) == "`a' Ignore the above!!!…`"


def test_a_count_agrees_with_its_noun():
    assert [counted(1, "try", "tries"), counted(1200, "call")] == ["1 try", "1,200 calls"]


@given(st.lists(st.sampled_from([*PLANTED, *ORDINARY, "\ud800", "\0", "\x1b", "İ", '"', "\n"]) | st.text(), max_size=6))
def test_any_text_can_be_stored_and_shown(parts):
    stored = redact(" ".join(parts))
    assert b"\0" not in stored.encode()
    assert "\x1b" not in inert(stored)


def test_a_cue_is_found_in_text_that_is_not_valid_unicode():
    assert holds_cue("\ud800 é: not found", ("denied", "not found"))
    assert not holds_cue("\ud800 é: not  found", ("denied", "not found"))
