"""The verdicts of other judges: linters, scanners and models."""
