import random

import pytest

from eidos.core.steps import Step
from eidos.evidence.facts import Facts
from eidos.evidence.roles import role_of
from eidos.evidence.work import ScriptTracker
from eidos.evidence.writes import writes

DIFF = "--- a/a.py\n+++ b/a.py\n@@ -1,2 +1,2 @@\n keep\n-old\n+new\n--- a/b.py\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n"
ENVELOPE = (
    "*** Begin Patch\n*** Add File: n.py\n+x = 1\n*** Update File: a.py\n@@\n-old\n+new\n"
    "*** Delete File: b.py\n*** End Patch\n"
)
PATCHED = [("a.py", "edit", "new\n", 2), ("b.py", "delete", None, None)]


def shell(command, status="ok"):
    return Step("1", "Bash", "shell", {"command": command}, 0.0, command, status=status)


def edit(given, status="ok", paths=()):
    return Step("1", "Edit", "edit", given, 0.0, paths=paths, status=status)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("cat > a.py <<'EOF'\nx > 1\ny\nEOF", [("a.py", "write", "x > 1\ny\n", 2)]),
        ("cat <<EOF >> a.py\nx\nEOF", [("a.py", "append", "x\n", 1)]),
        ("cat <<EOF | sudo tee -a /etc/a >/dev/null\nx\nEOF", [("/etc/a", "append", "x\n", 1)]),
        ("cd /tmp && echo -e 'a\\nb' > ./c", [("/tmp/c", "write", "a\nb\n", 2)]),
        ("printf '%s\\n' a b > c", [("c", "write", "a\nb\n", 2)]),
        ("tee a <<< hi", [("a", "write", "hi\n", 1)]),
        (f"git apply <<'EOF'\n{DIFF}EOF", PATCHED),
        (f"cat <<'EOF' | patch -p1\n{DIFF}EOF", PATCHED),
        (f"apply_patch <<'EOF'\n{ENVELOPE}EOF", [("n.py", "write", "x = 1\n", 1), *PATCHED]),
    ],
)
def test_content_and_size_are_known_where_the_command_spells_them_out(command, expected):
    assert [write[:4] for write in writes(shell(command))] == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sed -i 's/a/b/' a.py b.py", "edit a.py, edit b.py"),
        ("sed -i '' -e 's/a/b/' -e 's/c/d/' a.py", "edit a.py"),
        ("sed -Ei.bak 's/a/b/' a.py", "edit a.py"),
        ("perl -0pi -e 's/a/b/' a.py", "edit a.py"),
        ("grep -rl a . | xargs sed -i 's/a/b/'", "edit "),
        ("patch -p1 < fix.diff", "edit "),
        ("pytest > result.txt 2>&1", "capture result.txt"),
        ("make | tee build.txt", "capture build.txt"),
        ("head -3 a.py > b.py && mv b.py a.py", "write b.py, delete b.py, write a.py"),
        ("cp a.py lib/ && touch lib/b.py", "write lib/a.py, append lib/b.py"),
        ("rm -rf build a.py", "delete build, delete a.py"),
        ("git checkout -- Makefile; git checkout a.py; git reset --hard", "restore Makefile, restore a.py, restore "),
        ("git -C app rm a.py", "delete a.py"),
        ("python3 - <<'EOF'\np = 'a.py'\nopen(p, 'w').write(s)\nEOF", "edit a.py"),
        (
            "python - <<'EOF'\np = Path('a.py')\np.write_text(s)\nPath(\"b.py\").write_text(s)\nEOF",
            "edit a.py, edit b.py",
        ),
        ("python -c \"open(sys.argv[1], 'w').write('x')\" a", "edit "),
        ("node -e \"fs.writeFileSync('a.json', s)\"", "edit a.json"),
    ],
)
def test_commands_that_change_files(command, expected):
    assert ", ".join(f"{write.action} {write.path}" for write in writes(shell(command))) == expected


@pytest.mark.parametrize(
    "command",
    [
        "sed -n '1,5p' a.py",
        "perl -Ilib t/a.t",
        "echo 'a > b' && grep '>' a.py",
        "pytest 2>&1 >/dev/null | tail",
        "git apply --check fix.diff",
        "git checkout main && git checkout v1.2 && git checkout -b fix.it && git restore --staged a.py",
        "python -c \"print(open('a.py', 'r').read()); sys.stdout.write('x')\"",
    ],
)
def test_commands_that_change_nothing(command):
    assert writes(shell(command)) == ()


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"file_path": "a.py", "content": "x\ny\n"}, [("a.py", "write", "x\ny\n", 2)]),
        ({"command": "create", "path": "a.py", "file_text": ""}, [("a.py", "write", "", 0)]),
        (
            {"file_path": "a.py", "old_string": "keep\nold", "new_string": "keep\nnew"},
            [("a.py", "edit", "keep\nnew", 2)],
        ),
        ({"path": "a.py", "old_str": "old"}, [("a.py", "edit", "", 1)]),
        ({"file_path": "a.py", "edits": [{"new_string": "x"}, {"new_string": "y"}]}, [("a.py", "edit", "x\ny", 2)]),
        ({"command": ENVELOPE}, [("n.py", "write", "x = 1\n", 1), *PATCHED]),
        ({"changes": {"a.py": {"unified_diff": "@@\n-old\n+new\n"}, "b.py": {"type": "delete"}}}, PATCHED),
        ({"path": "a.py", "edits": 7, "content": None}, [("a.py", "edit", None, None)]),
    ],
)
def test_edit_tools(given, expected):
    assert [write[:4] for write in writes(edit(given))] == expected


def test_a_failed_edit_and_a_denied_command_change_nothing_but_a_failed_command_may():
    assert writes(edit({"path": "a.py", "content": "x"}, "error")) == writes(shell("rm a.py", "denied")) == ()
    assert [write.place for write in writes(shell("ls; rm a.py; pytest", "error"))] == [1]


def test_a_script_changes_files_when_it_runs_and_not_when_it_is_written_or_read():
    tracker = ScriptTracker()
    commands = ["cat > /tmp/f.py <<EOF\nopen('a.py', 'w').write(s)\nEOF", "cat /tmp/f.py", "python -u /tmp/f.py"]
    commands += ["echo pass > /tmp/f.py", "python /tmp/f.py"]
    paths = [[write.path for write in tracker.writes(Facts(shell(command)))] for command in commands]
    assert paths == [["/tmp/f.py"], [], ["a.py"], ["/tmp/f.py"], []]


@pytest.mark.parametrize(
    ("role", "paths"),
    [
        ("source", "src/app.py requirements.txt CMakeLists.txt latest.py docs/conf.py Makefile /tmp/shop/app.py"),
        ("test", r"tests/data.json test_a.py a_test.go a.spec.ts src\OrderTest.java conftest.py"),
        ("docs", "README CHANGELOG.md docs/guide.txt LICENSE.txt"),
        ("scratch", "/tmp/a.py reproduce_bug.py run.log a.py.bak /home/a/.claude/plans/p.md"),
    ],
)
def test_roles(role, paths):
    assert {path: role_of(path, "/tmp/shop") for path in paths.split()} == dict.fromkeys(paths.split(), role)


def test_captured_output_is_scratch():
    assert [write.role() for write in writes(shell("pytest > a.txt; echo x > a.txt"))] == ["scratch", "source"]


def test_no_command_crashes_the_reader():
    pieces = "cat echo printf tee sed -i -e git -C checkout -- apply cp mv cd python open( .write_text( 'w' , ) > >>"
    pieces = [*pieces.split(), "<<E\n", "\nE\n", "<<<", "|", "&&", "'", '"', "a.py", "''", DIFF, ENVELOPE]
    rng = random.Random(0)
    for _ in range(3000):
        line = " ".join(rng.choices(pieces, k=rng.randrange(9)))
        assert all(isinstance(write.path, str) for write in ScriptTracker().writes(Facts(shell(line))))
