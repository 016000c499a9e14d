"""Verdicts on code changes, and the history that scores them."""
