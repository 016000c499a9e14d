"""What the judge accepts, and which checks it applies."""

from collections.abc import Mapping
from typing import Literal, NamedTuple, cast

from eidos.config.judge import auto_revise, entries, layers_of, plain_name
from eidos.config.settings import Config, Section
from eidos.core.errors import BadInput
from eidos.evidence.runners.own import own_commands
from eidos.sources.claims.checklists import CHECKS, Checker

Level = Literal["low", "medium", "high"]
LEVELS: tuple[Level, ...] = ("low", "medium", "high")
_USUAL = ("verify_tools_used", "check_alternatives", "assess_confidence")
ROLES: Mapping[str, tuple[str, ...]] = {
    "developer": (*_USUAL, "test_changes"),
    "reviewer": (*_USUAL, "cite_sources"),
    "researcher": ("check_alternatives", "assess_confidence", "cite_sources"),
}


class JudgeSettings(NamedTuple):
    """What the judge accepts, and its checklist.

    `strict` is set where the user chose what is accepted, so that wording alone may interrupt a live session.
    `chosen` is set where they chose the checklist, so that a failed check may.
    """

    min_confidence: Level
    auto_revise: bool
    checklist: Mapping[str, Checker]
    strict: bool
    chosen: bool


def judge_settings(config: Config, role: str | None = None) -> JudgeSettings:
    """Read the judge's settings, with the project's over the user's."""
    layers = list(layers_of(config))

    def giving(name: str) -> Section:
        return next((layer for layer in reversed(layers) if layer.get(name) is not None), Section("judge"))

    level = cast(Level, giving("min_confidence").choice("min_confidence", "medium", LEVELS))
    own = {name: _own_check(part, name) for name, part in entries(layers, "checks").items()}
    roles = entries(layers, "roles")
    section, key = giving("checklists"), "checklists"
    names = section.texts(key, (*_USUAL, *own))
    if role is not None or giving("role").get("role"):
        choices = list({**ROLES, **roles})
        key = giving("role").choice("role", "", choices) if role is None else plain_name(role)
        if key not in choices:
            raise BadInput(f"the role must be one of {', '.join(choices)}, not {role!r}")
        section = roles.get(key, section)
        names = section.texts(key) if key in roles else (*ROLES[key], *own)
    checklist = _resolve([plain_name(name) for name in names], {**CHECKS, **own}, section, key)
    own_commands(config)  # Refuses bad ones now, with the other settings.
    strict = any(layer.get("min_confidence") for layer in layers)
    chosen = bool(own) or any(layer.get(name) is not None for layer in layers for name in ("role", "checklists"))
    return JudgeSettings(level, auto_revise(config), checklist, strict, chosen)


def _own_check(part: Section, name: str) -> Checker:
    from eidos.sources.claims.own_checks import own_check

    return own_check(part, name).issue_in


def _resolve(names: list[str], known: dict[str, Checker], section: Section, key: str) -> dict[str, Checker]:
    if not all(name in known for name in names):
        from eidos.sources.claims.own_checks import plug_ins

        known = {**known, **{name: check for name, check in plug_ins().items() if name not in known}}
    for name in names:
        if name not in known:
            raise section.error(key, f"names the unknown check {name!r}; choose from {', '.join(known)}")
    return {name: known[name] for name in names}
