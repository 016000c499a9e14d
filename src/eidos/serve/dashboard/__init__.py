"""The dashboard: pages that `eidos serve` serves, and that `eidos report` writes as one file."""
