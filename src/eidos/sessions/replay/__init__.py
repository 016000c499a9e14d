"""Running recorded sessions through the loop."""
