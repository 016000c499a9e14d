import gzip
import json
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from eidos.config.home import find_home
from eidos.core.errors import BadInput
from eidos.serve.team.terraphim import Swap, read_markdown
from eidos.store.lessons.catalog import list_lessons
from eidos.store.log import Store
from tests.support.secrets import PLANTED, leaks_under
from tests.support.stores import tables
from tests.support.teamwork import fill, work_session

LEARNING = """---
id: 1
command: make ship TARGET="a: b" # {now}
exit_code: 2
source: Project
captured_at: 2025-03-01T10:00:00.123456789+00:00
working_dir: /work/shop
correction: make release
tags:
  - build
---

## Command

`make ship TARGET="a: b" # {now}`

## Error Output

```
error: there is no rule for ship
```
"""
CORRECTION = "---\ntype: correction\n---\n## Original\n\n`npm ci`\n\n## Corrected\n\n`bun ci`\n## Context\nWe moved.\n"
RULE = "# bun add\n\nA faster installer.\n\nsynonyms:: npm install, `yarn add`, bun add\n"
THESAURUS = {
    "name": "tools",
    "data": {"pip": {"id": 1, "nterm": "uv pip"}, "r": {"nterm": "x", "display_value": "R -q"}},
}


@pytest.fixture
def terraphim():
    folder = Path(".terraphim/learnings")
    folder.mkdir(parents=True)
    (folder / "learning-1.md").write_text(LEARNING)
    (folder / "correction-2.md").write_text(CORRECTION)
    (folder.parent / "bun.md").write_text(RULE)
    (folder.parent / "thesaurus.json").write_text(json.dumps(THESAURUS, indent=2))
    return folder


def opened():
    return closing(Store(find_home().store))


def lessons():
    with opened() as store:
        return sorted((one.title, one.fix, one.state) for one in list_lessons(store, everything=True))


@pytest.mark.parametrize("form", ["lines", "array", "gzip", "utf-16", "stdin"])
def test_an_export_comes_back_whole_and_twice_adds_nothing(cli, machine, form):
    with opened() as store:
        before = tables(fill(store))
    text = cli("export", *["--json"] * (form == "array")).stdout
    content = text.replace("\n", "\r\n\r\n").encode("utf-16") if form == "utf-16" else text.encode()
    Path("backup").write_bytes(gzip.compress(content) if form == "gzip" else content)
    machine("new")
    first, second = (cli.json("import", "-" if form == "stdin" else "backup", stdin=content) for _ in range(2))
    assert (first["skipped"], second["events"], second["known"]) == ([], 0, first["events"])
    with opened() as store:
        assert tables(store) == before


def test_bad_lines_are_named_and_the_rest_is_kept(cli, machine):
    cli("predict", "soon", "--name", "eta")
    good = cli("export").stdout
    Path("backup.jsonl").write_text(good.replace('"confidence"', '"sure"') + good[:50] + "\n" + good)
    machine("new")
    said = cli("import", "backup.jsonl").output
    assert "Imported 1 event." in said
    assert "backup.jsonl, line 1: its data.confidence is missing or not valid" in said
    assert "backup.jsonl, line 2: " in said


def test_terraphims_files_are_found_and_twice_adds_nothing(cli, terraphim):
    assert cli.json("import") == {"events": 0, "lessons": 2, "rules": 4, "known": 0, "skipped": []}
    assert lessons() == [
        ("The user corrected `npm ci`, saying `We moved.`", "Use `bun ci`", "yours"),
        (
            '`make ship TARGET="a: b" # {now}` fails with `error: there is no rule for ship`',
            "Use `make release`",
            "yours",
        ),
    ]
    before = cli("export").stdout
    assert cli("import", ".").output == "Imported nothing. Already here: 6.\n"
    assert cli("export").stdout == before
    with opened() as store:
        assert "make release" in work_session(store, "s", str(Path.cwd().resolve()))


def test_an_imported_rule_waits_for_approval(cli, terraphim):
    assert "No imported rule runs until you approve it" in cli("import").output
    assert cli.json("rewrite", "yarn add left-pad")["command"] == "yarn add left-pad"
    assert "R -q" in cli("rules").output


@pytest.mark.parametrize("correction", ["", "correction: sudo make ship\n"])
def test_a_learning_with_no_fix_or_a_risky_one_is_only_proposed(cli, correction):
    Path("learning-1.md").write_text(LEARNING.replace("correction: make release\n", correction))
    assert "wait for your approval" in cli("import", "learning-1.md").output
    assert [state for _, _, state in lessons()] == ["proposed"]


def test_a_forgotten_lesson_is_not_imported_again(cli, terraphim):
    cli("import", terraphim / "correction-2.md")
    with opened() as store:
        (lesson,) = list_lessons(store)
    cli("lessons", "forget", lesson.id)
    cli("import", terraphim / "correction-2.md")
    assert lessons() == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_as_the_clean_one(cli, terraphim, encoding):
    cli("import")
    for number, text in enumerate((LEARNING, CORRECTION, RULE)):
        saved = "\n" + text.replace("## Command", "## COMMAND").replace("synonyms:: npm ", "Synonyms:: npm\xa0")
        (terraphim / f"{number}.MD").write_text(saved, encoding, newline="\r\n")
    assert cli.json("import") == {"events": 0, "lessons": 0, "rules": 0, "known": 10, "skipped": []}


def test_secrets_in_imported_files_are_not_stored_or_printed(cli, home, terraphim):
    for number, secret in enumerate(PLANTED):
        text = LEARNING.replace("make ship", f"ship{number}; {secret}").replace("make release", secret)
        (terraphim / f"learning-{number}.md").write_text(text.replace("error: there", f"error: {secret} there"))
    (terraphim / "rule.md").write_text(f"# git push {PLANTED[0]}\nsynonyms:: ship\n")
    assert "holds a secret" in cli("import").output
    assert leaks_under(home) == []


def test_what_cannot_be_read_is_bad_input_with_its_cause(cli):
    Path("notes.md").write_text("# Notes\n")
    Path("broken.md").write_text(CORRECTION.replace("## Corrected", "##"))
    assert "no Terraphim folder here" in cli("import", status=2).output
    assert "no such file" in cli("import", "absent.jsonl", status=2).output
    assert "neither an Eidos export nor" in cli("import", "notes.md", status=2).output
    assert "lacks its Original or its Corrected" in cli("import", "broken.md", status=2).output


@pytest.mark.parametrize(("title", "offered"), [("rg", 1), ("acme -q", 1), ("Git Flow", 0), ("knowledge graph", 0)])
def test_only_a_command_is_offered_as_a_rule(cli, tmp_path, title, offered):
    (tmp_path / "term.md").write_text(f"# {title}\nsynonyms:: grep\n")
    (tmp_path / "other.md").write_text("# bunx\nsynonyms:: npx\n")
    cli("import", tmp_path)
    assert [rule["replacement"] for rule in cli.json("rules") if rule["pattern"] == "grep"] == [title] * offered


def test_synonyms_may_stand_in_the_front_matter_and_not_in_code():
    text = "---\nsynonyms:: npx\n---\n# bunx\n```\n# a comment\nsynonyms:: no\n```\n# uv\nsynonyms:: pipx"
    assert read_markdown(text) == [Swap("npx", "bunx"), Swap("pipx", "uv")]


@given(st.lists(st.sampled_from((LEARNING + CORRECTION + RULE).splitlines()) | st.text(max_size=8)))
def test_any_markdown_is_read_or_refused(lines):
    try:
        assert all(item[0] for item in read_markdown("\n".join(["---", *lines])))
    except BadInput as error:
        assert str(error).startswith(("the learning", "the correction"))
