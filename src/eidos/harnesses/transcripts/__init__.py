"""The formats in which harnesses record their sessions."""
