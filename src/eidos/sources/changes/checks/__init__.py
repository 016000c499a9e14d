"""What agents do to get to green. Each module finds one kind of it in a change."""
