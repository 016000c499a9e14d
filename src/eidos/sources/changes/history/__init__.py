"""What became of merged changes, as the repository and its test reports tell it."""
