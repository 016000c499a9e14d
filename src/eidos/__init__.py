"""Eidos gives an agent a track record."""
