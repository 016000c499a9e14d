"""Replay on the terminal. Each section of the report is a module, and `report` orders them."""
