"""The user's and the project's config. Each package reads and checks its own section."""

import json
import os
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from eidos.config.home import Home, make_private, replace_file
from eidos.config.project import nearest
from eidos.core.errors import BadInput, EidosError
from eidos.core.events import key_of

PROJECT_CONFIG = os.path.join(".eidos", "config.yaml")
SECTIONS = ("advice", "changes", "checkpoints", "hooks", "instructions", "judge", "memory", "rewrites", "sync")
LARGEST = 256 * 1024


class Section:
    """Settings by name, in any letter case. A wrong one raises an error that names the file and the place."""

    def __init__(self, place: str, *layers: tuple[str, Any]) -> None:
        """`layers` are (file, mapping) pairs. A later one overrides an earlier one."""
        self.place = place
        self._values: dict[str, tuple[str, Any]] = {}
        for file, layer in layers:
            if layer is not None and not isinstance(layer, Mapping):
                raise BadInput(f"{file}: {place or 'the top level'} must be a mapping of names to values")
            self._values |= {_plain(name): (file, value) for name, value in (layer or {}).items() if value is not None}

    def only(self, names: Collection[str]) -> "Section":
        """Refuse any other setting, so that a misspelt one is not silently ignored."""
        for name in self._values:
            if name not in names:
                raise self.error(name, f"is not a setting; choose from {', '.join(names)}")
        return self

    def get(self, name: str, default: Any = None) -> Any:
        return self._values[name][1] if name in self._values else default

    def file(self, name: str) -> str:
        """The file that gave a setting."""
        return self._values[name][0] if name in self._values else "config"

    def error(self, name: str, problem: str) -> BadInput:
        return BadInput(f"{self.file(name)}: {self.place}{'.' if self.place else ''}{name} {problem}")

    def number(self, name: str, default: float, low: float, high: float) -> float:
        value = self.get(name, default)
        try:
            if not isinstance(value, bool) and low <= float(value) <= high:
                return float(value)
        except (TypeError, ValueError, OverflowError):
            pass
        raise self.error(name, f"must be a number from {low:g} to {high:g}, not {value!r}")

    def flag(self, name: str, default: bool) -> bool:
        return self.choice(name, str(default), ("true", "false")) == "true"

    def choice(self, name: str, default: str, choices: Collection[str]) -> str:
        value = self.get(name, default)
        if (word := str(value).strip().lower()) not in choices:
            raise self.error(name, f"must be one of {', '.join(choices)}, not {value!r}")
        return word

    def texts(self, name: str, default: Collection[str] = ()) -> tuple[str, ...]:
        """A list of strings. One string stands for a list of one."""
        value = self.get(name, list(default))
        items = [value] if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise self.error(name, f"must be a list of texts, not {value!r}")
        return tuple(items)


class Config(NamedTuple):
    """The two files as they were parsed. A project's comes with a clone, so it is not trusted to change commands."""

    user: Mapping[str, Any] = {}
    project: Mapping[str, Any] = {}
    user_file: str = "config"
    project_file: str = ""

    def section(self, name: str) -> Section:
        """A section, with the project's settings over the user's."""
        return Section(name, (self.user_file, self.user.get(name)), (self.project_file, self.project.get(name)))

    def replacing(self, sections: Mapping[str, Any]) -> "Config":
        """This config with the given sections in place of both files'."""
        given = _sections(sections, "config")
        project = {name: section for name, section in self.project.items() if name not in given}
        return self._replace(user={**self.user, **given}, project=project)


def load_config(home: Home | None, folder: str = "") -> Config:
    """The config that applies in `folder`. With no `home` there is no user's config, and nothing is cached."""
    root = nearest(os.path.abspath(folder), PROJECT_CONFIG) if folder else None
    project_file = os.path.join(root, PROJECT_CONFIG) if root else ""
    if home is None:
        return Config(project=_load(project_file, None), project_file=project_file)
    if project_file == home.config:  # EIDOS_HOME=~/.eidos
        project_file = ""
    return Config(_load(home.config, home), _load(project_file, home), home.config, project_file)


def parse_config(text: str, file: str) -> dict[str, Any]:
    from eidos.config.files import parse_yaml

    return _sections(parse_yaml(text, file), file)


def _sections(document: object, file: str) -> dict[str, Any]:
    top = Section("", (file, document)).only(SECTIONS)
    return {name: top.get(name) for name in SECTIONS if top.get(name) is not None}


def _load(file: str, home: Home | None) -> Mapping[str, Any]:
    """Parse a file, through a JSON copy where it has not changed: importing PyYAML would double a hook's time."""
    try:
        stat = os.stat(file)
    except OSError:
        return {}
    stamp = [stat.st_mtime_ns, stat.st_ctime_ns, stat.st_size]
    copy = home.path("cache", f"config-{key_of(file)}.json") if home else ""
    try:
        with open(copy, "rb") as cached:
            saved_stamp, saved = json.load(cached)
        if saved_stamp == stamp:
            return dict(saved)
    except (OSError, ValueError, TypeError):
        pass
    from eidos.config.files import read_text

    parsed = parse_config(read_text(file, LARGEST), file)
    if copy:
        _save_copy(copy, stamp, parsed)
    return parsed


def _save_copy(copy: str, stamp: list[int], parsed: dict[str, Any]) -> None:
    from eidos.core.text import redact_all

    if redact_all(parsed) != parsed:  # A secret stays in the one file where the user put it.
        return
    try:
        make_private(os.path.dirname(copy))
        replace_file(copy, json.dumps([stamp, parsed]).encode())
    except (OSError, EidosError):
        return  # The copy only saves time.


def _plain(name: object) -> str:
    return str(name).strip().lower().replace("-", "_")
