"""Lessons: the mistakes that an agent repeats, what in a call triggers them, and what fixes them."""
