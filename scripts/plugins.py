"""Write the plugins and their marketplace files from the harnesses' values: python scripts/plugins.py"""

import json
import tomllib
from pathlib import Path

from eidos.harnesses.install.setup import hook_entries
from eidos.harnesses.registry import harness_named

ROOT = Path(__file__).parents[1]
_FOLDERS = {"claude": "${CLAUDE_PLUGIN_ROOT}", "codex": "${PLUGIN_ROOT}", "gemini": "${extensionPath}"}
_RUNNER = """#!/bin/sh
# Runs Eidos for the plugin. Written by scripts/plugins.py.
PATH="$PATH:$HOME/.local/bin"
export EIDOS_PLUGIN=HARNESS
missing="The Eidos plugin needs the eidos command. In a clone of its repository, run: pipx install '.[mcp]'"

if command -v eidos >/dev/null; then
  [ "$1" = mcp ] && exec eidos mcp
  exec eidos hook HARNESS 2>/dev/null
fi
[ "$1" = mcp ] && { echo "$missing" >&2; exit 1; }

cat >/dev/null
told="${XDG_STATE_HOME:-$HOME/.local/state}/eidos/missing-in-HARNESS"
if [ "$1" = start ] && [ ! -e "$told" ] && mkdir -p "${told%/*}" && touch "$told"; then
  printf '{"systemMessage": "%s"}\\n' "$missing"
fi 2>/dev/null
exit 0
"""


def files() -> dict[str, str]:
    """The content of each file, by its path in the repository."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    about = {"name": "eidos", "version": project["version"], "description": project["description"]}
    listed = {"name": "eidos", "description": project["description"]}
    documents = {
        ".claude-plugin/marketplace.json": {
            **listed,
            "owner": {"name": "Eidos"},
            "plugins": [{**listed, "source": "./plugins/claude"}],
        },
        ".agents/plugins/marketplace.json": {
            "name": "eidos",
            "plugins": [{**listed, "source": {"source": "local", "path": "./plugins/codex"}}],
        },
        "plugins/claude/.claude-plugin/plugin.json": {**about, "author": {"name": "Eidos"}, **_servers("claude")},
        "plugins/codex/.codex-plugin/plugin.json": {**about, "mcpServers": "./.mcp.json"},
        "plugins/codex/.mcp.json": _servers("codex"),
        "plugins/gemini/gemini-extension.json": {**about, **_servers("gemini")},
        **{f"plugins/{name}/hooks/hooks.json": _hooks(name) for name in _FOLDERS},
    }
    runners = {f"plugins/{name}/run.sh": _RUNNER.replace("HARNESS", name) for name in _FOLDERS}
    return runners | {path: json.dumps(document, indent=2) + "\n" for path, document in documents.items()}


def _hooks(name: str) -> dict[str, object]:
    harness, groups = harness_named(name), {}
    for event, hook in hook_entries(harness, {"command": ""}).items():
        hook["command"] = f'sh "{_FOLDERS[name]}/run.sh" {"start" if event == "SessionStart" else "hook"} || true'
        matcher = {"matcher": harness.matchers[event]} if event in harness.matchers else {}
        groups[event] = [{**matcher, "hooks": [hook]}]
    return {"hooks": groups}


def _servers(name: str) -> dict[str, object]:
    """Codex fills in no folder for a server, so there the command is found on PATH."""
    if name == "codex":
        server = {"command": "sh", "args": ["-c", 'PATH="$PATH:$HOME/.local/bin" exec eidos mcp']}
    else:
        server = {"command": "sh", "args": [f"{_FOLDERS[name]}/run.sh", "mcp"]}
    return {"mcpServers": {"eidos": {**server, **harness_named(name).mcp_options}}}


if __name__ == "__main__":
    for path, content in files().items():
        (ROOT / path).parent.mkdir(parents=True, exist_ok=True)
        (ROOT / path).write_text(content, "utf-8", newline="\n")
