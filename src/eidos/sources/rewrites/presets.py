"""Ready-made rules. Each maps only what does the same job under the other tool, and leaves the rest alone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from eidos.core.errors import BadInput
from eidos.sources.rewrites.rules import Rule


class Translation(NamedTuple):
    """A replacement, and the options that mean the same to it. A command with any other option is not rewritten.

    `runs` says that the first operand names a script or a program. What follows a "program" is its own. npm keeps the
    options after a "script" for itself, where the other tools hand them on; only a `--` in `options` may stand there.
    With "named", the pattern itself names the script.

    `variables` are how the names of those variables start that only the original heeds.
    """

    replacement: str
    options: str = ""
    runs: str = ""
    variables: tuple[str, ...] = ("NPM_CONFIG_",)


class Preset(NamedTuple):
    """One tool's ready-made rules. `example` is a command and what it becomes."""

    rules: Mapping[str, Translation]
    example: tuple[str, str]


def _in_place_of_npm(tool: str, quietly: str, adding: str, script: str) -> dict[str, Translation]:
    installing = f"{quietly} --ignore-scripts --prefer-offline --offline"
    adding = f"{installing} -D --save-dev -E --save-exact --save-optional --save-prod {adding}"
    variables = ("NPM_CONFIG_", "NODE_ENV")  # In production, npm leaves out the packages for development.
    return {
        "npm install": Translation(f"{tool} install", adding, variables=variables),
        "npm i": Translation(f"{tool} install", adding, variables=variables),
        "npm ci": Translation(f"{tool} install --frozen-lockfile", installing, variables=variables),
        "npm uninstall": Translation(f"{tool} remove"),
        "npm run": Translation(f"{tool} run", f"{quietly} --if-present {script}", "script"),
    }


_PIP = {
    "install": """-r --requirement -e --editable -c --constraint -U --upgrade -q -qq --quiet -v --verbose --no-deps
        --pre --no-cache-dir --force-reinstall --no-build-isolation --no-binary --only-binary -i --index-url --no-index
        -f --find-links -t --target --dry-run --require-hashes --disable-pip-version-check""",
    "list": "--format --outdated -e --editable --exclude-editable",
    "show": "-f --files",
}

PRESETS = {
    "bun": Preset(
        {
            **_in_place_of_npm("bun", "--silent", "--save --no-save --dry-run --no-audit --no-fund", "--"),
            "npm test": Translation("bun run test", "--", "named"),  # `bun test` is Bun's own runner.
            "npm start": Translation("bun run start", "--", "named"),
            "npx": Translation("bunx", "-y --yes --no-install", "program"),
        },
        ("npm ci && npm test", "bun install --frozen-lockfile && bun run test"),
    ),
    "pnpm": Preset(
        {  # pnpm hands a `--` on to the script, where npm drops it.
            **_in_place_of_npm("pnpm", "--silent -s", "-O", ""),
            "npm test": Translation("pnpm test", "", "named"),
            "npm start": Translation("pnpm start", "", "named"),
        },
        ("npm install && npm run build", "pnpm install && pnpm run build"),
    ),
    "uv": Preset(
        {
            f"{pip} {verb}": Translation(f"uv pip {verb}", options, variables=("PIP_",))
            for pip in ("pip", "pip3", "python -m pip", "python3 -m pip")
            for verb, options in _PIP.items()
        },
        ("python -m pip install -e .", "uv pip install -e ."),
    ),
}


def preset_rules(name: str, scope: str, origin: str = "preset") -> list[Rule]:
    """The rules of the preset with this name."""
    name = name.strip().lower()
    if name not in PRESETS:
        raise BadInput(f"no preset is called {name!r}", f"Choose from {', '.join(PRESETS)}.")
    rules = PRESETS[name].rules.items()
    return [Rule(pattern, one.replacement, scope, origin, preset_reason(name)) for pattern, one in rules]


def preset_reason(name: str) -> str:
    """What marks a stored rule as a preset's. Stores hold this text, so it never changes."""
    return f"the {name} preset"


def keeps_meaning(rule: Rule, arguments: Sequence[str], before: str) -> bool:
    """Whether a preset's replacement would do as the original does. The user's own rules always would.

    `before` is the text that stands before the command, where a variable may be set for it.
    """
    preset = next((one for name, one in PRESETS.items() if rule.reason == preset_reason(name)), None)
    if preset is None or (translation := preset.rules.get(rule.pattern)) is None:
        return True
    if any("=" in word and word.startswith(translation.variables) for word in before.upper().replace("(", " ").split()):
        return False
    known, past_the_script = translation.options.split(), translation.runs == "named"
    for word in arguments:
        if word == "--":
            return past_the_script and word in known
        if word.startswith("$") and "/" not in word:  # It may hold any option.
            return False
        if word.startswith("-"):
            if past_the_script or word.partition("=")[0] not in known:
                return False
        elif translation.runs == "program":
            return True
        else:
            past_the_script = bool(translation.runs)
    return True
