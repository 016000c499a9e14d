"""Named queries: one module for each source or subject. Call them inside `reading()` or `writing()`."""
