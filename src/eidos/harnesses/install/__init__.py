"""Putting Eidos into each harness's settings, taking it out again, and checking that it works."""
