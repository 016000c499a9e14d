"""Real git repositories, whose commits are dated as a test says."""

import os
import subprocess
import time
from pathlib import Path

from eidos.core.times import DAY


class Repo:
    """Its history starts `days_ago`, and each commit comes an hour after the last."""

    def __init__(self, folder=".", days_ago=300):
        self.folder = Path(folder).resolve()
        self.folder.mkdir(exist_ok=True)
        self.at = int(time.time() - days_ago * DAY)
        self.git("init", "-q", "-b", "main")

    def git(self, *args, stdin=""):
        people = {"NAME": "Test", "EMAIL": "test@example.org", "DATE": f"{self.at} +0000"}
        env = {f"GIT_{who}_{what}": value for who in ("AUTHOR", "COMMITTER") for what, value in people.items()}
        env = os.environ | env | {"GIT_CONFIG_NOSYSTEM": "1"}
        command = ["git", *map(str, args)]
        done = subprocess.run(command, input=stdin.encode(), cwd=self.folder, env=env, capture_output=True, check=True)
        return done.stdout.decode().strip()

    def stage(self, files):
        """A value is a file's content, or a pair of an old and a new text in it, or None to delete it."""
        for name, content in files.items():
            path = self.folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, tuple):
                assert content[0] in path.read_text(), content
                content = path.read_text().replace(*content, 1)
            if content is None:
                path.unlink()
            else:
                path.write_bytes(content if isinstance(content, bytes) else content.encode())
        self.git("add", "-A")

    def commit(self, message, files=None, days=1 / 24):
        self.at += int(days * DAY)
        if files:
            self.stage(files)
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def revert(self, revision="HEAD"):
        self.at += 3600
        self.git("revert", "--no-edit", revision)


def module(name, *extra):
    """A source file of ten lines that no other shares. `extra` lines go in the middle."""
    lines = [f"    step_{number} = {name}_stage({number}, order)" for number in range(8)]
    return "\n".join([f"def {name}(order):", *lines[:4], *extra, *lines[4:], "    return order\n"])


SWALLOW = ("    try:", "        charge(order)", "    except Exception:", "        pass")
SILENCE = ("    total = price_of(order)  # type: ignore",)
