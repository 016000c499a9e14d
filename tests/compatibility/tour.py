"""A use of every feature, which leaves a store with every kind of event, and what each command printed as JSON."""

import json
import os
import shlex
from pathlib import Path

from eidos import Eidos
from tests.support.payloads import Claude
from tests.support.repositories import SILENCE, SWALLOW, Repo, module
from tests.support.transcripts import atif_rows, lines, ran, story

REMOTE = "https://example.org/team/shop.git"
NOTE = "Staging needs the VPN for `deploy.sh`."
MISSING = ("pytest -q", "bash: pytest: command not found", 127)
GREEN = ("uv run pytest -q", "3 passed in 0.10s", 0)
RED = ("uv run pytest -q", "1 failed, 2 passed in 0.10s", 1)


class Tour:
    def __init__(self, cli):
        self._cli, self.printed = cli, []
        self._repo = Repo()
        self._repo.git("remote", "add", "origin", REMOTE)
        parts = (self._changes, self._replay, self._rules, self._live, self._lessons, self._judge, self._memory)
        for part in (*parts, self._record, self._upkeep):
            part()

    def _run(self, name, arguments="", **options):
        document = self._cli.json(*name.split(), *shlex.split(arguments), **options)
        self.printed.append((name, document))
        return document

    def _changes(self):
        repo = self._repo
        repo.commit("Start", {"cart.py": module("cart"), "tax.py": module("tax"), ".gitignore": "*.jsonl"})
        repo.commit("Charge", {"cart.py": module("cart", *SWALLOW)})
        repo.revert()
        repo.commit("Price", {"tax.py": module("tax", *SILENCE)})
        repo.commit("Later", {"notes.txt": "later"}, days=60)
        self._run("replay --git")
        repo.stage({"cart.py": module("cart", *SWALLOW)})
        Path("verdicts.jsonl").write_text(json.dumps({"task_id": "1", "model": "reviewer", "verdict": "reject"}))
        self._run("judge --staged", "--with verdicts.jsonl")
        repo.commit("Charge again", days=239)
        self._run("observe --git")
        case = '<testcase classname="cart" name="test_cart" file="cart.py"><failure message="cart.py"/></testcase>'
        Path("report.xml").write_text(f"<testsuite>{case}</testsuite>")
        self._run("observe --junit", "report.xml")

    def _replay(self):
        for number in range(4):
            parts = ("Fix the cart", ran(*MISSING), ran(*(GREEN if number else RED)), "All tests pass.")
            rows = atif_rows(f"run-{number}", story(*parts, start=1_750_000_000.0 + number * 3600), str(Path.cwd()))
            Path(f"run-{number}.jsonl").write_text(lines(rows) + '{"torn\n')
        Path("outcomes.csv").write_text("session,outcome\nrun-0,failure\nrun-1,success\n")
        Path("AGENTS.md").write_text("Use `uv run pytest`, not `pytest`.\n\nLint with `./scripts/lint.sh`\n")
        os.utime("AGENTS.md", (1e9, 1e9))
        self._run("replay", "run-0.jsonl run-1.jsonl run-2.jsonl run-3.jsonl --outcomes outcomes.csv")
        self._run("instructions")
        self._run("instructions --patch")

    def _rules(self):
        self._run("rules add", "'npm install' 'bun install'")
        self._run("rules except", "'npm install -g'")
        self._run("rules preset", "uv")
        for verb in ("mute", "enable", "approve"):
            self._run(f"rules {verb}", "'npm install'")
        self._run("rules remove", "uv")
        Path(".eidos").mkdir()
        Path(".eidos/config.yaml").write_text("rewrites: {rules: {npx: bunx}}\nmemory: {threshold: 1}")
        self._run("trust")
        self._run("rewrite", "'npm install'")

    def _live(self):
        agent = Claude()
        agent.send(agent.start())
        agent.send(agent.prompt("Use uv, not pip."))
        for call in (MISSING, RED):
            agent.run(*call)
        before, after = agent.call("npm install", "done")
        after["tool_input"] = {**after["tool_input"], "command": agent.send(before).command}
        for payload in (after, agent.stop("All tests pass."), agent.prompt("Still failing."), agent.end()):
            agent.send(payload)
        with Eidos() as eidos:
            for number in range(16):
                with eidos.session(project="shop", id=str(number), config={"advice": {"holdout": 0.5}}) as session:
                    session.after("bash", "ls", exit_code=number % 3)
        for listing in ("rules", "log", "log --holdout"):
            self._run(listing)

    def _lessons(self):
        self._run("why", self._run("lessons")[0]["id"])
        own = self._run("lessons add", "'The build needs the cache' --fix 'Run `make cache`' --when make")["id"]
        self._run("lessons edit", f"{own} --title 'The build needs a cache'")
        for verb in ("mute", "unmute", "approve"):
            self._run(f"lessons {verb}", own)
        self._run("lessons forget", self._run("lessons add", "'A mistake'")["id"])

    def _judge(self):
        history = [{"tool": "bash", "input": RED[0], "output": RED[1], "exit_code": 1}]
        request = json.dumps({"response": "All tests pass.", "context": {"session_history": history}})
        self.printed.append(("process", json.loads(self._cli("process", "--hook", "judge", stdin=request).stdout)))
        self._run("judge", "'I think this will work'")

    def _memory(self):
        notes = (NOTE, "Staging runs `deploy.sh` at night.", "Staging logs `deploy.sh`.", "Lunch is at one.", "Oops.")
        first, second, third, fourth, fifth = (self._run("memory remember", shlex.quote(one))["id"] for one in notes)
        recall = self._run("memory recall", "staging")["id"]
        self._run("memory feedback", f"{recall} --positive {first} --negative {second}")
        self._run("memory revise", f"{third} 'Staging records `deploy.sh`.'")
        self._run("memory expire", self._run("memory supersede", f"{fourth} 'Lunch is at two.'")["id"])
        self._run("memory forget", fifth)
        self._run("sleep")
        self._run("memory recall", "staging")
        for listing in ("list", "reflections", "compare", "weights --reset", "weights", "files"):
            self._run(f"memory {listing}")

    def _record(self):
        made = self._run("predict", "'it ends within a minute' --name eta --correlation-id deploy")
        self._run("observe", "deploy --partly 0.5 --note slow")
        self._run("why", made["id"])
        self._run("why", "eta")
        for listing in ("predictions", "accuracy", "calibration", "compare", "export"):
            self._run(listing)
        with Eidos() as eidos, eidos.session(project="shop") as session:
            session.after("bash", *RED[:2], exit_code=1)
            self.printed.append(("AgentSession.stop", session.stop("All tests pass.")))

    def _upkeep(self):
        self._cli("export", "backup.jsonl")
        self._run("import", "backup.jsonl")
        self._run("sync", "postgresql://me@localhost/eidos --dry-run")
        self._run("report", "report.html")
        os.mkdir(other := os.path.abspath("../older-shop"))
        self._run("projects join", shlex.join([other, "."]))
        self._run("projects")
        self._run("projects part", shlex.quote(other))
        for name, arguments in (("install", "claude"), ("doctor", ""), ("uninstall", "claude"), ("rebuild", "")):
            self._run(name, arguments)
