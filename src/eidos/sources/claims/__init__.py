"""The judge: a response, held against the evidence of its session."""
