"""Finding secrets in text: by their own shape, by the name or the option before them, and by looking random."""
