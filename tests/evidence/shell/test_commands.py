import random

import pytest

from eidos.evidence.shell.commands import WRAPPERS, split


def shape(line):
    return [(" ".join(one.argv), one.operator) for one in split(line)]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("", []),
        ("ls -la", [("ls -la", "")]),
        ("a && b || c; d | e & f\ng\n", [*zip("abcdefg", ["&&", "||", ";", "|", "&", ";", ""], strict=True)]),
        ("a &&\n  b |\n c", [("a", "&&"), ("b", "|"), ("c", "")]),
        ("a \\\n  -x # note; b\n# c\nd", [("a -x", ";"), ("d", "")]),
        (
            "(cd x; make) && { a; b; } | c",
            [("cd x", ";"), ("make", "&&"), ("a", ";"), ("b", ";"), ("", "|"), ("c", "")],
        ),
        ("for f in a b; do wc $f; done", [("", ";"), ("wc $f", ";"), ("", "")]),
        ("if ! make; then echo no; fi", [("make", ";"), ("echo no", ";"), ("", "")]),
        ("bash -lc 'cd x && make' | tail", [("cd x", "&&"), ("make", "|"), ("tail", "")]),
        ("CI=1 timeout 9 .venv/bin/python3 -u -m pytest -q", [("pytest -q", "")]),
        ("python script.py -m x", [("python script.py -m x", "")]),
        ("uv pip install x; env; timeout", [("uv pip install x", ";"), ("env", ";"), ("timeout", "")]),
        ("diff <(a | b) <(c); x=(1 2); d", [("diff <(a | b) <(c)", ";"), ("", ";"), ("d", "")]),
        ("echo $((1 << 2))\nls", [("echo $((1 << 2))", ";"), ("ls", "")]),
        ("echo 'unclosed; ls", [("echo unclosed; ls", "")]),
    ],
)
def test_a_line_splits_into_its_simple_commands(line, expected):
    assert shape(line) == expected


def test_words_are_unquoted_and_not_expanded():
    (command,) = split(r"""echo 'a; b' "c \" \d $HOME ${x:-1}" e\ f g#h '' $'i\'\n' `j k`""")
    assert command.args == ("a; b", r'c " \d $HOME ${x:-1}', "e f", "g#h", "", "i'\n", "`j k`")


def test_redirects_are_kept_apart_from_words():
    (command,) = split("A=1 npm 2>/dev/null install >>'my log' 2>&1")
    assert (command.argv, command.env) == (("npm", "install"), {"A": "1"})
    assert command.redirects == (("2>", "/dev/null"), (">>", "my log"), ("2>&", "1"))


def test_a_heredoc_belongs_to_the_command_that_opened_it():
    python, tail, ls = split("python3 - <<'EOF' 2>&1 | tail\nprint('EOF; it is')\nEOF\nls")
    assert (python.heredoc, python.text) == ("print('EOF; it is')\n", "python3 - <<'EOF' 2>&1")
    assert (tail.heredoc, ls.program) == ("", "ls")


def test_a_heredoc_inside_a_substitution_stays_in_its_word():
    commit, push = split('git commit -m "$(cat <<\'EOF\'\nDon\'t (ever) "run" pytest\nEOF\n)" && git push')
    assert (len(commit.argv), push.argv) == (4, ("git", "push"))


@pytest.mark.parametrize("name", WRAPPERS)
def test_each_wrapper_is_seen_through(name):
    (command,) = split(f"{WRAPPERS[name].example} ./bin/tool -v")
    assert (command.program, command.args, command.wrappers) == ("tool", ("-v",), (name,))


def test_any_text_is_read_without_an_error():
    pieces = [*"'\"\\`$(){}<>|&;#=\n -", "$(", "<<", "EOF", "bash -c ", "if", "sudo", "python -m", "a", "\0", "\r"]
    chance = random.Random(0)
    for _ in range(3_000):
        line = "".join(chance.choices(pieces, k=chance.randrange(30)))
        assert all(one.text in line or one.wrappers for one in split(line))
    for piece in pieces:
        assert len(split(piece * 5_000)) <= 5_000


@pytest.mark.parametrize("wrapper", ["env", "dotenv"])
def test_only_so_many_wrappers_are_seen_through(wrapper):
    (few,), (endless,) = (split(f"{wrapper} " * count + "pytest") for count in (3, 5_000))
    assert (few.program, endless.program, len(endless.wrappers)) == ("pytest", wrapper, 16)
