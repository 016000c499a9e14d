"""The three ways to drive the loop: a hook, a replay, and the session API."""
