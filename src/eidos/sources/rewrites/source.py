"""Rewrite rules as a source. Every hook imports this module, so it only asks whether there could be work."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from eidos.core.events import Event
from eidos.core.moments import Moment
from eidos.core.text import REDACTED
from eidos.loop.scene import Scene
from eidos.sources.rewrites.notes import PROGRAMS, RewriteNotes, is_configured, stamp

if TYPE_CHECKING:
    from eidos.core.predictions import OfferedAdvice, Outcome, Proposal

_FEW = 64  # Looking for this many one by one costs less than an import.
_BOUNDARIES = " \t\n;&|()<>\\"


def settle(scene: Scene, moment: Moment) -> "Iterable[Outcome]":
    notes = scene.notes(RewriteNotes)
    if moment.name != "after" or not (notes.pending or notes.on_trial):
        return ()
    from eidos.sources.rewrites import results

    return results.settle(scene, moment)


def distill(scene: Scene, moment: Moment) -> Iterable[Event]:
    if not scene.notes(RewriteNotes).blamed:
        return ()
    from eidos.sources.rewrites import exceptions

    return exceptions.learn_exceptions(scene, moment)


def speak(scene: Scene, moment: Moment) -> "Iterable[Proposal | OfferedAdvice]":
    notes = scene.notes(RewriteNotes)
    if moment.name == "after" and (notes.blamed or notes.doubted):
        from eidos.sources.rewrites import exceptions

        return exceptions.explain(scene)
    if moment.name == "briefing" and not moment.text and is_configured(scene.config):
        from eidos.sources.rewrites import firing

        return firing.check_config(scene)
    if moment.name == "before" and moment.step and moment.step.command and _may_match(scene, moment.step.command):
        from eidos.sources.rewrites import firing

        return firing.fire(scene, moment.call, moment.step.command)
    return ()


def _may_match(scene: Scene, command: str) -> bool:
    if REDACTED in command:  # A secret was taken out of it, and a rewrite would run it so.
        return False
    programs = {program for approved in scene.store.local(PROGRAMS, {}).values() for program in approved}
    if section := scene.config.user.get("rewrites"):
        programs.update(_configured_programs(scene, section))
    if len(programs) <= _FEW and not any(program in command for program in programs):
        return False
    return _names_any(command, list(programs))


def _configured_programs(scene: Scene, section: object) -> list[str]:
    """The programs that the user's config names, worked out once a session, since that takes the parser."""
    notes, version = scene.notes(RewriteNotes), stamp(repr(section))
    if notes.config != version:
        from eidos.sources.rewrites import firing

        notes.config, notes.programs = version, firing.configured_programs(scene.config)
    return notes.programs


def _names_any(command: str, programs: Sequence[str]) -> bool:
    """One Aho-Corasick pass: whether any of the programs stands in the command as a whole word."""
    from eidos.core.automata import Automaton

    text = f" {command} ".encode("utf-8", "replace").decode()
    hits = Automaton(programs).matches(text)
    return any(text[start - 1] in _BOUNDARIES and text[end] in _BOUNDARIES for _, start, end in hits)
