"""The event log, its projections, and working evidence, in SQLite."""
