"""Where the work was: an episode for each turn, and the files that a new prompt is likely to need."""
