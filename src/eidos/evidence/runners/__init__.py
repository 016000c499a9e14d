"""Which checks a step ran (tests, build, lint, types), and how they came out."""
