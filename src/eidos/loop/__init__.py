"""The loop: its five stages, what a source may look at, exposure, and the track record."""
