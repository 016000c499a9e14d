"""Limits that both a hook and its installer must know."""

PATIENCE = 5  # seconds; the harness is told to wait for twice as long
