"""What Eidos reads from the machine: its folders, the project, config and users' files."""
