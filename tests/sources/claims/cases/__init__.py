"""Responses with their histories, model-written and model-labelled. Each module has HONEST and UNSOUND ones."""
