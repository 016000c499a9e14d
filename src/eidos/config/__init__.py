"""Settings, trust and projects, and the folders and files that they are read from."""
