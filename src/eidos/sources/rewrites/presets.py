"""Ready-made rules. Each maps only what does the same job under the other tool, and excepts what does not."""

from typing import NamedTuple

from eidos.core.errors import BadInput
from eidos.sources.rewrites.rules import Rule


class Preset(NamedTuple):
    """`example` is a command and what it becomes."""

    rules: dict[str, str]
    exceptions: tuple[str, ...]
    example: tuple[str, str]


def _with_options(commands: str, options: str) -> tuple[str, ...]:
    return tuple(f"{command} {option}" for command in commands.split(", ") for option in options.split())


_NPM_ONLY = (
    *_with_options("npm install, npm i", "-g --global"),
    *_with_options("npm install, npm i, npm ci, npm run, npm test", "-w --workspace --workspaces --prefix"),
)

PRESETS = {
    "bun": Preset(
        {
            "npm install": "bun install",
            "npm i": "bun install",
            "npm ci": "bun install --frozen-lockfile",
            "npm uninstall": "bun remove",
            "npm run": "bun run",
            "npm test": "bun run test",  # `bun test` is Bun's own runner, not the project's script.
            "npm start": "bun run start",
            "npx": "bunx",
        },
        (*_NPM_ONLY, "npm uninstall -g"),
        ("npm ci && npm test", "bun install --frozen-lockfile && bun run test"),
    ),
    "pnpm": Preset(
        {
            "npm install": "pnpm install",
            "npm i": "pnpm install",
            "npm ci": "pnpm install --frozen-lockfile",
            "npm uninstall": "pnpm remove",
            "npm run": "pnpm run",
            "npm test": "pnpm test",
            "npm start": "pnpm start",
        },
        # pnpm hands a `--` on to the script, where npm drops it.
        (*_NPM_ONLY, "npm uninstall -g", *_with_options("npm run, npm test, npm start", "--")),
        ("npm install && npm run build", "pnpm install && pnpm run build"),
    ),
    "uv": Preset(
        {
            f"{pip} {verb}": f"uv pip {verb}"
            for pip in ("pip", "pip3", "python -m pip", "python3 -m pip")
            for verb in ("install", "list", "show")
        },
        _with_options("pip install, pip3 install, python -m pip install, python3 -m pip install", "--user"),
        ("python -m pip install -e .", "uv pip install -e ."),
    ),
}


def preset_rules(name: str, scope: str, origin: str = "preset") -> list[Rule]:
    name = name.strip().lower()
    if name not in PRESETS:
        raise BadInput(f"no preset is called {name!r}", f"Choose from {', '.join(PRESETS)}.")
    pairs = [*PRESETS[name].rules.items(), *((pattern, "") for pattern in PRESETS[name].exceptions)]
    return [Rule(pattern, replacement, scope, origin, preset_reason(name)) for pattern, replacement in pairs]


def preset_reason(name: str) -> str:
    return f"the {name} preset"
