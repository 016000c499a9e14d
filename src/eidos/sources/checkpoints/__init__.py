"""A look at a long task every so often, to tell the agent if it is stuck."""
