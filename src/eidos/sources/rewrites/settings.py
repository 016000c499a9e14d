"""The rules in the `rewrites` section of a config file."""

from collections.abc import Mapping, Sequence
from typing import Any

from eidos.config.settings import Config, Section
from eidos.core.errors import BadInput
from eidos.core.events import EVERYWHERE, key_of
from eidos.sources.rewrites.presets import preset_rules
from eidos.sources.rewrites.rules import Rule, checked_rule

MOST_RULES = 500


def user_rules(config: Config) -> list[Rule]:
    return _read(config.user, config.user_file, EVERYWHERE, "config")


def project_rules(config: Config, project: str) -> list[Rule]:
    return _read(config.project, config.project_file, project, "project")


def seal(rules: Sequence[Rule]) -> str:
    """What `eidos trust` approves. It changes with any rule or exception, and not with comments or other settings."""
    return key_of("trust", *sorted(rule.fingerprint for rule in rules))


def _read(document: Mapping[str, Any], file: str, scope: str, origin: str) -> list[Rule]:
    section = Section("rewrites", (file, document.get("rewrites"))).only(("rules", "except", "presets"))
    pairs, exceptions, presets = section.get("rules", {}), section.texts("except"), section.texts("presets")
    if not isinstance(pairs, Mapping) or not all(isinstance(value, str) for value in pairs.values()):
        raise section.error("rules", "must map each pattern to its replacement, as in: npm install: bun install")
    if len(pairs) + len(exceptions) + len(presets) > MOST_RULES:
        raise section.error("rules", f"has more than the limit of {MOST_RULES} rules and exceptions")
    try:
        rules = [checked_rule(str(pattern), replacement, scope, origin) for pattern, replacement in pairs.items()]
        rules += [checked_rule(pattern, None, scope, origin) for pattern in exceptions]
        return rules + [rule for name in presets for rule in preset_rules(name, scope, origin)]
    except BadInput as error:
        raise BadInput(f"{file}: rewrites: {error}", error.hint) from error
