"""Where the judges' settings come from: each `pre-response` hook, and over them the `judge` section."""

from collections.abc import Iterator, Mapping
from typing import Any, Literal

from eidos.config.settings import Config, Section

CHECK_KINDS: tuple[Literal["tests", "build", "lint", "types"], ...] = ("tests", "build", "lint", "types")
_KEYS = ("min_confidence", "auto_revise", "checklists", "role", "roles", "checks", "commands")


def auto_revise(config: Config) -> bool:
    """Whether a serious finding sends the agent back. Otherwise only the user is told."""
    giving = [layer for layer in layers_of(config) if layer.get("auto_revise") is not None]
    return bool(giving) and giving[-1].flag("auto_revise", False)


def hook_names(config: Config) -> list[str]:
    """What `eidos process --hook` accepts."""
    hooks = (hook for file, layer in _files(config) for hook in _hooks(file, layer))
    return ["judge", *(str(hook.get("name")) for hook in hooks if hook.get("name"))]


def _files(config: Config) -> tuple[tuple[str, Mapping[str, Any]], ...]:
    return (config.user_file, config.user), (config.project_file, config.project)


def layers_of(config: Config) -> Iterator[Section]:
    for file, layer in _files(config):
        for hook in _hooks(file, layer):
            yield Section(f"{hook.place}.config", (file, hook.get("config"))).only(_KEYS)
    yield config.section("judge").only(_KEYS)


def _hooks(file: str, layer: Mapping[str, Any]) -> Iterator[Section]:
    section = Section("hooks", (file, layer.get("hooks"))).only(("pre_response",))
    listed = section.get("pre_response", [])
    for number, given in enumerate(listed if isinstance(listed, list) else [listed]):
        hook = Section(f"hooks.pre-response[{number}]", (file, given)).only(("name", "type", "config"))
        hook.choice("type", "judge", ("judge",))
        yield hook


def entries(layers: list[Section], key: str) -> dict[str, Section]:
    """For each name in a mapping that several layers may add to, the part that gives it."""
    found: dict[str, Section] = {}
    for layer in layers:
        if given := layer.get(key):
            part = Section(f"{layer.place}.{key}", (layer.file(key), given))
            found |= dict.fromkeys(map(plain_name, given), part.only(CHECK_KINDS) if key == "commands" else part)
    return found


def plain_name(name: str) -> str:
    return name.strip().lower().replace("-", "_")
