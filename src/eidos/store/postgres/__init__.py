"""The team's log in PostgreSQL."""
