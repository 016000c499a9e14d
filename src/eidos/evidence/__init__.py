"""A step, read once into facts: its commands, its checks and what they showed, its files and commits."""
