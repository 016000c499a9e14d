"""Which sessions are of one project, also where their folders are gone."""

import os

import pytest

from eidos.config import worktrees
from eidos.config.project import project_id, project_name
from eidos.harnesses.calls import call_step, with_result
from eidos.store.queries.sessions import newest_sessions
from tests.support.histories import replay_into
from tests.support.transcripts import START, claude_rows, codex_rows, ran, story, write

OWN_FILES = [f"src/billing/{name}_{part}.py" for name in ("tax", "vat", "fee", "cart", "coupon") for part in "abc"]
USUAL_FILES = ["package.json", "README.md", "src/index.ts", "app/page.tsx", "app/layout.tsx", "src/lib/utils.ts"]
LOG = ran("git log --oneline -3", "a1b2c3d Add coupons\n4d5e6f7 Round the tax\n8a9b0c1 Start the cart")
COMMIT = ran("git commit -m 'Add coupons'", "[main a1b2c3d] Add coupons\n 1 file changed")
MISSING = ran("pytest", "bash: pytest: command not found", 127), ran("uv run pytest", "3 passed in 0.1s")


def pushed(remote):
    return ran("git push", f"To {remote}\n   4d5e6f7..a1b2c3d  main -> main")


class History:
    def __init__(self, folder, store):
        self.folder, self.store, self.count = folder, store, 0

    def add(self, cwd, *steps, files=(), more_rows=()):
        self.count += 1
        reads = [with_result(call_step("Read", {"file_path": f"{cwd}/{file}"}, 0), "text") for file in files]
        items = story("Go", *reads, *steps, "Stopped.", start=START + 3600 * self.count)
        write(self.folder / f"{self.count}.jsonl", [*more_rows, *claude_rows(f"s{self.count}", items, cwd)])
        return self

    def projects(self):
        replay_into(self.store, self.folder)
        return [session.project for session in reversed(newest_sessions(self.store, 99))]


@pytest.fixture
def history(tmp_path, store):
    return History(tmp_path / "history", store)


def repository(folder, remote):
    write(folder / ".git" / "config", f'[remote "origin"]\n\turl = {remote}\n')
    return str(folder)


@pytest.mark.parametrize("example", worktrees.EXAMPLES)
def test_each_layout_names_the_repository(example):
    assert project_name(worktrees.layout_of(example).group) == "shop"
    assert worktrees.layout_of("C:" + example.replace("/", "\\")).group.endswith("\\shop")


def test_removed_worktrees_belong_to_the_repository_that_held_them(history, tmp_path):
    shop = repository(tmp_path / "shop", "git@example.org:team/shop.git")
    os.makedirs(left_behind := f"{shop}.worktrees/c/node_modules")
    history.add(f"{shop}/.worktrees/a").add(f"{shop}/.claude/worktrees/b/src").add(os.path.dirname(left_behind))
    assert history.projects() == ["example.org/team/shop"] * 3


def test_a_tools_worktrees_join_the_only_repository_of_their_name(history):
    history.add("/gone/shop").add("/gone/shop").add("/u/.codex/worktrees/1f/shop").add("/u/.codex/worktrees/2e/blog")
    assert history.projects() == [*["/gone/shop"] * 3, "/u/.codex/worktrees/blog"]


def test_a_transcript_may_name_its_repository(history):
    state = {"type": "worktree-state", "worktreeSession": {"originalCwd": "/gone/shop"}}
    history.add("/gone/shop").add("/elsewhere/x1", more_rows=[state])
    for id, remote in (("a", "git@example.org:team/blog.git"), ("b", "https://example.org/team/wiki")):
        rows = codex_rows(id, story("Go", ran("ls"), start=START + 99_000 + ord(id)), "/workspace-of-all")
        rows[0]["payload"]["git"] = {"repository_url": remote}
        write(history.folder / f"{id}.jsonl", rows)
    assert history.projects() == ["/gone/shop", "/gone/shop", "example.org/team/blog", "example.org/team/wiki"]


@pytest.mark.parametrize(
    ("one", "other", "files"),
    [
        ([COMMIT], [LOG._replace(output="a1b2c3d Add coupons")], []),
        ([LOG], [LOG], []),
        ([pushed("example.org:team/shop.git")], [pushed("https://example.org/team/shop")], []),
        ([], [], OWN_FILES),
    ],
    ids=["a commit that one made", "a log", "a remote", "files"],
)
def test_folders_are_joined_by_what_they_share_also_in_a_later_replay(history, one, other, files):
    history.add("/gone/shop", *one, files=files).projects()
    assert history.add("/tasks/oslo", *other, files=files).projects() == ["/gone/shop"] * 2


def test_a_few_files_suffice_for_a_folder_named_after_the_repository(history):
    for folder in ("/gone/shop", "/gone/shop", "/gone/shop-fix-tax", "/gone/shopping"):
        history.add(folder, files=OWN_FILES[:4])
    assert history.projects() == [*["/gone/shop"] * 3, "/gone/shopping"]


@pytest.mark.parametrize(
    ("folders", "one", "other", "files"),
    [
        (("/a/api", "/b/api"), [], [], USUAL_FILES),
        (("/home/ann/.worktrees/shop", "/home/ann/.worktrees/blog"), [], [], []),
        (("/home/ann", "/home/ann/shop"), [LOG], [], []),
        (("/u/conductor/workspaces/shop/oslo", "/u/conductor/workspaces/blog/oslo"), [], [], USUAL_FILES),
        (("/a/shop", "/b/shop"), [LOG, pushed("x.org:a/shop")], [LOG, pushed("x.org:b/shop")], OWN_FILES),
        (("/a/shop", "/b/blog"), [LOG], [LOG._replace(input={"command": "cd /a/shop && git log --oneline"})], []),
    ],
    ids=["usual files", "a home's worktrees", "a home", "a task's name", "one template", "a look at the other"],
)
def test_unrelated_projects_stay_apart(history, folders, one, other, files):
    assert len(set(history.add(folders[0], *one, files=files).add(folders[1], *other, files=files).projects())) == 2


def test_two_repositories_that_exist_are_never_joined_even_through_a_third(history, tmp_path):
    for name in ("shop", "fork"):
        history.add(repository(tmp_path / name, f"git@example.org:team/{name}.git"), LOG)
    assert len(set(history.add("/gone/oslo", LOG).projects())) == 2


def test_a_join_keeps_what_was_stored_and_parting_gives_it_back(cli, tmp_path):
    history, here = History(tmp_path / "history", None), project_id(os.getcwd())
    cli("replay", history.add("/gone/shop", *MISSING).add("/gone/shop", *MISSING).folder)
    assert cli.json("projects", "join", "shop", ".") == {"project": "/gone/shop", "into": here}
    cli("rebuild")
    assert [(one["project"], one["sessions"]) for one in cli.json("lessons")] == [(here, 2)]
    assert [(row["id"], row["sessions"], row["joined"]) for row in cli.json("projects")] == [(here, 2, ["/gone/shop"])]
    assert project_id("/gone/shop") == here
    cli("projects", "part", "/gone/shop")
    assert [(row["id"], row["sessions"]) for row in cli.json("projects")] == [("/gone/shop", 2)]


def test_a_parted_project_is_not_joined_again(cli, tmp_path):
    history = History(tmp_path / "history", None).add("/gone/shop", LOG).add("/gone/shop").add("/gone/docs", LOG)
    assert cli.json("replay", history.folder, "--project", "docs")["sessions"] == 3
    cli("projects", "part", "docs")
    cli("replay", history.add("/gone/docs", LOG).folder)
    assert [(row["name"], row["joined"]) for row in cli.json("projects")] == [("shop", []), ("docs", [])]
