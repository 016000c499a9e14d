"""The read model of lessons: each one's state and best fix, derived from what is stored."""
