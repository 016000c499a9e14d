"""The hook: one process for one moment of a live session."""
