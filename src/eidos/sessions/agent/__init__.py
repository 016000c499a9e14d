"""The session API, for agents written in Python."""
