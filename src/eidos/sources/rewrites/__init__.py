"""Rewrite rules: running one command in place of another, and learning when not to."""
