"""Conversations with questions about them, one a line, as in LoCoMo (Maharana et al., 2024)."""

import gzip
import json
from pathlib import Path
from typing import Any


def read_conversations(path: Path) -> list[dict[str, Any]]:
    """Each has `turns` (id, thread, time, text) and `questions` (query, and the ids of its evidence)."""
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines() if line.strip()]
