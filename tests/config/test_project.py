import subprocess

import pytest

from eidos.config.project import current_branch, normalise_remote, project_id, project_name


def git(folder, *args):
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    subprocess.run(["git", "-C", folder, *identity, *args], check=True, capture_output=True)


@pytest.mark.parametrize(
    "url",
    [
        "https://example.org/shop/api",
        "https://me:word@example.org/Shop/API.git/",
        "git@example.org:shop/api.git",
        "ssh://git@example.org:2222/shop/api.git",
    ],
)
def test_every_spelling_of_a_remote_is_one_project(url):
    assert normalise_remote(url) == "example.org/shop/api"


@pytest.mark.parametrize("url", ["/srv/git/api.git", "../api", "file:///srv/api", "C:\\repos\\api", ""])
def test_a_local_remote_names_no_project(url):
    assert normalise_remote(url) == ""


def test_worktrees_and_subfolders_share_a_project(tmp_path):
    main, tree = tmp_path / "shop", tmp_path / "branch"
    (main / "src").mkdir(parents=True)
    assert project_id(str(main)) == str(main)
    git(main, "init")
    git(main, "commit", "--allow-empty", "-m", "first")
    git(main, "worktree", "add", tree)
    assert project_id(str(main / "src")) == project_id(str(tree)) == str(main / ".git")
    assert project_name(project_id(str(tree))) == "shop"
    git(main, "remote", "add", "origin", "git@example.org:shop/api.git")
    assert project_id(str(tree)) == "example.org/shop/api"


def test_a_folder_of_another_machine_is_its_own_project():
    assert project_id("/no/such/shop/") == "/no/such/shop"


def test_each_work_tree_has_its_own_branch(tmp_path):
    git(tmp_path, "init", "-b", "trunk", "shop")
    git(tmp_path / "shop", "commit", "--allow-empty", "-m", "Start")
    git(tmp_path / "shop", "worktree", "add", "-b", "fix/cart", "../cart")
    git(tmp_path / "shop", "worktree", "add", "--detach", "../loose")
    branches = [current_branch(str(tmp_path / name)) for name in ("shop", "cart", "loose", "gone")]
    assert branches == ["trunk", "fix/cart", "", ""]
