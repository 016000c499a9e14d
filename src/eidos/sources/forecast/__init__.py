"""A calibrated forecast of whether a run succeeded, from general signs in its steps."""
