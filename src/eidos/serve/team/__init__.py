"""Sharing with other machines and tools: sync through PostgreSQL, and import."""
