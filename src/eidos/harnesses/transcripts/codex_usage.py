"""Counting a Codex thread's tokens once, though a rollout may tell of each response several times and in two ways."""

from eidos.harnesses.fields import Row, mapping, text
from eidos.harnesses.transcripts.threads import Turns, added, without


class CodexUsage:
    def __init__(self, turns: Turns) -> None:
        self._turns = turns
        self._total: object = None
        self._responses: set[str] = set()
        self._unpaired: tuple[str, tuple[int, int, int]] | None = None

    def take_record(self, record: Row) -> None:
        """Take a `token_usage_record`."""
        id = text(record.get("response_id"))
        if not id or id not in self._responses:
            self._responses.add(id)
            self._count("record", text(record.get("model")), mapping(record.get("usage")))

    def take_count(self, event: Row) -> None:
        """Take a `token_count` event. It repeats the last response until the total changes."""
        info = mapping(event.get("info"))
        if info and info.get("total_token_usage") != self._total:
            self._total = info.get("total_token_usage")
            self._count("event", "", mapping(info.get("last_token_usage")))

    def _count(self, way: str, model: str, usage: Row) -> None:
        cached = usage.get("cached_input_tokens")
        tokens = without(usage.get("input_tokens"), cached), added(cached), added(usage.get("output_tokens"))
        if self._unpaired and self._unpaired[0] != way and self._unpaired[1] == tokens:
            self._unpaired = None
            self._turns.used(model)
        else:
            self._unpaired = way, tokens
            self._turns.used(model, "", *tokens)
