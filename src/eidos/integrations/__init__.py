"""One thin adapter for each agent framework. Each needs the extra of its name."""
