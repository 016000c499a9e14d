"""The real agent CLIs, each run with a throwaway home, a dummy key and the scripted model."""

import json
import os
import shutil
import subprocess
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from tests.support.model import Call, ScriptedModel, texts

CLIS = "AGENT_CLIS"  # The folder that holds them. A CLI on PATH is the developer's own, and is never used.


class Run(NamedTuple):
    """`heard[i]` is all the text that the model had been sent when it took turn i."""

    heard: list[str]
    printed: str


class Agent:
    name = ""

    def __init__(self, program: Path, user: Path, project: Path, state: Path):
        self.program, self.user, self.project = program, user, project
        self.model = ScriptedModel()
        self.tools = user / "bin"
        for folder in (self.tools, user / "tmp", user / f".{self.name}"):
            folder.mkdir(exist_ok=True)
        if node := shutil.which("node"):
            (self.tools / "node").symlink_to(node)
        path = os.pathsep.join([str(self.tools), os.defpath])
        self.environment = {"HOME": str(user), "EIDOS_HOME": str(state), "TMPDIR": str(user / "tmp"), "PATH": path}
        self.environment |= {"SHELL": "/bin/bash", "LANG": "C.UTF-8", "NO_COLOR": "1", **self.configure()}

    def run(self, prompt, *script, approved=True, options=()):
        """One headless session. Where not `approved`, nobody is there to allow a command."""
        self.model.script[:], self.model.requests[:] = script, []
        printed = self.command(*self.arguments(approved), *options, *self.asking(prompt))
        return Run(["\n".join(texts(request)) for request in self.model.requests], printed)

    def command(self, *arguments):
        """What the CLI prints for these arguments."""
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            env=self.environment,
            cwd=self.project,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    @contextmanager
    def started(self, *arguments):
        """The CLI as a process that runs until the block ends."""
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        with subprocess.Popen([self.program, *arguments], env=self.environment, cwd=self.project, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    def put(self, name, settings):
        (self.user / name).parent.mkdir(parents=True, exist_ok=True)
        (self.user / name).write_text(json.dumps(settings))

    def asking(self, prompt):
        return ["-p", prompt]

    def trust_ls_but_not(self, program):
        """Let `ls` run unasked, where `program` needs approval. Claude Code does so by itself."""


class Claude(Agent):
    name = "claude"

    def configure(self):
        return {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": "dummy",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "DISABLE_AUTOUPDATER": "1",
            "DISABLE_TELEMETRY": "1",
        }

    def arguments(self, approved):
        return ["--permission-mode", "manual", *(["--allowedTools", "Bash,Write,Edit"] if approved else [])]

    def shell(self, command):
        return Call("Bash", {"command": command, "description": "Run it"})

    def write(self, name, content):
        return Call("Write", {"file_path": str(self.project / name), "content": content})

    def edit(self, name, old, new):
        return Call("Edit", {"file_path": str(self.project / name), "old_string": old, "new_string": new})


class Codex(Agent):
    name = "codex"

    def configure(self):
        (self.user / ".codex" / "config.toml").write_text(
            f"""model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
allow_login_shell = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features.plugins = false
features.apps = false
features.shell_snapshot = false

[model_providers.scripted]
name = "scripted"
base_url = "{self.model.url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
"""
        )
        return {"SCRIPTED_KEY": "dummy"}

    def arguments(self, approved):
        # The first option stands in for the user's visit to /hooks.
        return ["exec", "--dangerously-bypass-hook-trust", "--skip-git-repo-check", "--sandbox", "danger-full-access"]

    def trust_ls_but_not(self, program):
        (rules := self.user / ".codex" / "rules").mkdir()
        (rules / "default.rules").write_text(f'prefix_rule(pattern=["{program}"], decision="prompt")\n')

    def asking(self, prompt):
        return [prompt]

    def shell(self, command):
        return Call("exec_command", {"cmd": command})

    def write(self, name, content):
        lines = "".join(f"+{line}\n" for line in content.splitlines())
        return Call("apply_patch", f"*** Begin Patch\n*** Add File: {name}\n{lines}*** End Patch\n")


class Gemini(Agent):
    name = "gemini"

    def configure(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "tools": {"useRipgrep": False},
        }
        (self.user / ".gemini" / "settings.json").write_text(json.dumps(settings))
        return {
            "GOOGLE_GEMINI_BASE_URL": self.model.url,
            "GEMINI_API_KEY": "dummy",
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "GEMINI_CLI_NO_RELAUNCH": "true",
        }

    def arguments(self, approved):
        return ["-m", "gemini-2.5-flash", "--approval-mode", "yolo" if approved else "default"]

    def trust_ls_but_not(self, program):
        file = self.user / ".gemini" / "settings.json"
        settings = json.loads(file.read_text())
        settings["tools"]["allowed"] = ["run_shell_command(ls)"]
        file.write_text(json.dumps(settings))

    def shell(self, command):
        return Call("run_shell_command", {"command": command, "description": "Run it"})

    def write(self, name, content):
        return Call("write_file", {"file_path": str(self.project / name), "content": content})


class OpenCode(Agent):
    name = "opencode"

    def configure(self):
        provider = {"anthropic": {"options": {"baseURL": f"{self.model.url}/v1", "apiKey": "dummy"}}}
        self.put(".config/opencode/opencode.json", {"provider": provider, "share": "disabled"})
        offline = ("AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS")
        return {"npm_config_offline": "true", **{f"OPENCODE_DISABLE_{name}": "1" for name in offline}}

    def arguments(self, approved):
        return ["run", "-m", "anthropic/claude-sonnet-4-5"]

    def asking(self, prompt):
        return prompt.split()

    @contextmanager
    def kept_open(self, prompt, *script):
        with self.started("serve", "--port", "0", "--hostname", "127.0.0.1") as server:
            address = next(line for line in server.stdout if "http://" in line).split()[-1]
            self.run(prompt, *script, options=["--attach", address])
            yield

    def trust_ls_but_not(self, program):
        self.environment["OPENCODE_PERMISSION"] = json.dumps({"bash": {"*": "allow", f"{program}*": "deny"}})

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def edit(self, name, old, new):
        return Call("edit", {"filePath": str(self.project / name), "oldString": old, "newString": new})


class Copilot(Agent):
    name = "copilot"

    def configure(self):
        provider = {"BASE_URL": self.model.url, "TYPE": "anthropic", "API_KEY": "dummy"}
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_AUTO_UPDATE": "false",
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "XDG_CACHE_HOME": str(self.program.parents[2] / "unpacked"),  # It unpacks itself there, which is slow.
            **{f"COPILOT_PROVIDER_{name}": value for name, value in provider.items()},
        }

    def arguments(self, approved):
        return ["--allow-all-tools"] if approved else []

    def shell(self, command):
        return Call("bash", {"command": command, "description": "Run it"})

    def edit(self, name, old, new):
        return Call("edit", {"path": str(self.project / name), "old_str": old, "new_str": new})


class Pi(Agent):
    name = "pi"

    def configure(self):
        provider = {"baseUrl": self.model.url, "api": "anthropic-messages", "apiKey": "dummy", "models": [{"id": "m"}]}
        self.put(".pi/agent/models.json", {"providers": {"scripted": provider}})
        return {"PI_OFFLINE": "1"}

    def arguments(self, approved):
        return ["--provider", "scripted", "--model", "m"]

    @contextmanager
    def kept_open(self, prompt, *script):
        self.model.script[:] = script
        with self.started(*self.arguments(True), "--mode", "rpc") as process:
            print(json.dumps({"type": "prompt", "message": prompt}), file=process.stdin, flush=True)
            yield

    def shell(self, command):
        return Call("bash", {"command": command})

    def edit(self, name, old, new):
        return Call("edit", {"path": name, "edits": [{"oldText": old, "newText": new}]})


AGENTS = {agent.name: agent for agent in (Claude, Codex, Gemini, OpenCode, Copilot, Pi)}
