"""What shell commands and their output mean."""
