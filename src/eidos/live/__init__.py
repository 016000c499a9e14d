"""Sessions as they happen: the hook process, and the session API for agents written in Python."""
