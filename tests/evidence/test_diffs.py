"""The diff reader, on what the real git prints and on what nobody would."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos.core.errors import BadInput
from eidos.evidence.diffs import read_diff
from eidos.sources.changes.patterns import find_flags
from tests.support.diffs import cases
from tests.support.repositories import Repo, module

NAMES = ["two words.py", "é 漢.py", "a b/c b/d.py", "-dash.py", "it's.py", "b/a/x.py", "50%.py", "[x].py"]
POSIX_NAMES = ['say "hi".py', "tab\there.py", "new\nline.py", "back\\slash.py", "space .py "]
STYLES = [
    (),
    ("-c", "core.quotePath=false"),
    ("-c", "color.ui=always"),
    ("-c", "diff.mnemonicPrefix=true"),
    ("-c", "diff.suppressBlankEmpty=true"),
    ("-c", "diff.context=0"),
]


@pytest.fixture
def repo():
    return Repo()


def staged(repo, *settings):
    repo.git(*settings, "diff", "--cached", "--output=.git/staged.diff")
    return read_diff((repo.folder / ".git" / "staged.diff").read_bytes().decode())


def shape(diff):
    return {(file.old_path, file.path, file.status, file.binary) for file in diff}


@pytest.mark.parametrize("style", STYLES, ids=lambda style: "".join(style[1:]) or "plain")
def test_odd_names_are_read_however_git_prints_them(repo, style):
    names = NAMES + POSIX_NAMES * (repo.folder.anchor == "/")
    repo.commit("Start", {f"old {name}": module(f"old{at}") for at, name in enumerate(names)})
    repo.commit("More", {name: module(f"kept{at}") for at, name in enumerate(names)})
    repo.stage(dict.fromkeys(names, ("return order", "return None")))
    repo.stage({f"old {name}": None for name in names} | {f"empty {name}": "" for name in names})
    repo.stage({f"new {name}": module(f"old{at}") for at, name in enumerate(names)})
    assert shape(staged(repo, *style)) == {
        *((name, name, "modified", False) for name in names),
        *((f"old {name}", f"new {name}", "modified", False) for name in names),
        *((f"empty {name}", f"empty {name}", "added", False) for name in names),
    }


def test_binary_files_and_deletions_keep_their_neighbours_apart(repo):
    repo.commit("Start", {"a.png": b"\0old", "b.py": module("b"), "c.py": module("c")})
    repo.stage({"a.png": b"\0new", "b.py": None, "c.png": b"\0more", "c.py": ("return order", "return None")})
    diff = staged(repo)
    assert [(file.path, file.status, file.binary, len(list(file.changed()))) for file in diff] == [
        ("a.png", "modified", True, 0),
        ("b.py", "deleted", False, 10),
        ("c.png", "added", True, 0),
        ("c.py", "modified", False, 2),
    ]
    assert read_diff(repo.git("diff", "--cached", "--binary")) == diff


def test_a_reversed_diff_names_the_same_file(repo):
    repo.stage({"pay.py": module("pay")})
    assert shape(read_diff(repo.git("diff", "--cached", "-R"))) == {("pay.py", "pay.py", "deleted", False)}


def test_spaces_that_a_terminal_left_after_each_line_hide_no_finding():
    for case in cases():
        padded = read_diff(case.diff.replace("\n", "  \n"))
        assert {flag.pattern for flag in find_flags(padded)} == {case.label} - {"clean"}, case.name


def test_a_mailed_patch_ends_before_its_signature(repo):
    repo.commit("Start", {"pay.py": module("pay")})
    repo.commit("Change it\n\n- a list\n+ a plus", {"pay.py": ("return order", "return None")})
    (file,) = read_diff(repo.git("format-patch", "-1", "--stdout"))
    assert [(row.sign, row.text.strip()) for row in file.changed()] == [("-", "return order"), ("+", "return None")]


@pytest.mark.parametrize("context", [0, 1, 3])
def test_every_row_has_the_text_and_the_place_that_it_has_in_the_file(repo, context):
    """The lines look like a diff's own headers."""
    chance = random.Random(context)
    pool = ["-- a/x", "++ b/x", "- ", "@@ -1 +1 @@", "diff --git a/x b/x", "", " ", "\\ No", "*** Add File: y", "x\fy"]

    def lines():
        return [*chance.choices([*pool, *"abcdef"], k=chance.randrange(12)), "end"]

    files = {f"f{number}.txt": (lines(), lines()) for number in range(150)}
    repo.commit("Start", {name: "\n".join(old) + "\n" * (len(old) % 2) for name, (old, _) in files.items()})
    repo.stage({name: "\n".join(new) + "\n" * (len(new) % 2) for name, (_, new) in files.items()})
    diff = staged(repo, "-c", f"diff.context={context}")
    counts = [line.split("\t") for line in repo.git("diff", "--cached", "--numstat").splitlines()]
    assert {file.path: len(list(file.changed())) for file in diff} == {name: int(a) + int(r) for a, r, name in counts}
    for file in diff:
        old, new = files[file.path]
        for row in (row for hunk in file.hunks for row in hunk.rows):
            assert row.sign == "+" or old[row.old - 1] == row.text
            assert row.sign == "-" or new[row.new - 1] == row.text


@pytest.mark.parametrize(
    ("text", "cause"), [("Just some notes.", "names no file"), ("diff --cc pay.py\n@@@ -1 -1 +1 @@@\n", "a merge")]
)
def test_what_is_no_plain_diff_is_refused(text, cause):
    with pytest.raises(BadInput, match=cause):
        read_diff(text)


def read_and_check(text):
    try:
        diff = read_diff(text)
    except BadInput:
        return
    rows = {(file.path, row) for file in diff for hunk in file.hunks for row in hunk.rows}
    assert all(row.sign in ("+", "-", " ") and row.old >= 0 and row.new >= 0 for _, row in rows)
    assert all(flag.row is None or (flag.path, flag.row) in rows for flag in find_flags(diff))


PIECES = [
    *("diff --git ", "--- ", "+++ ", "@@ -1,2 +1,2 @@", "@@ -0,0 +0,0 @@", "@@", "*** Update File: ", "rename to "),
    *("a/x.py", "b/tests/test_x.py", "/dev/null", '"', '"\\', "\\377", "new file mode", "Binary files ", "9" * 5000),
    *("\n", "\n", "\n+", "\n-", "\n ", "\r", "\t", "\0", "\x1b[", "\ud800", "def test_a():", "assert ", "/*", "'''"),
]


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), min_size=10, max_size=10))
def test_any_text_is_read_or_refused(texts):
    for text in texts:
        read_and_check(text)
        read_and_check(f"--- a/tests/test_x.py\n+++ b/tests/test_x.py\n@@ -1 +1 @@\n+{text}")


@pytest.mark.parametrize("seed", range(4))
def test_a_mangled_change_is_judged_or_refused(seed):
    chance, diffs = random.Random(seed), [case.diff for case in cases()]
    for text in diffs:
        for _ in range(3):
            at = chance.randrange(len(text))
            inserted = chance.choice([chance.choice(PIECES), chance.choice(diffs)[-chance.randrange(1, 200) :], ""])
            text = text[:at] + inserted + text[at + chance.randrange(20) :]
            read_and_check(text)
