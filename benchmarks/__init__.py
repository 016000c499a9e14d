"""Speed and memory, measured as ratios to a plain baseline on the same machine."""
