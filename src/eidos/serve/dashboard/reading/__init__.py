"""What the pages show. Each read is bounded, so none costs more as the log grows. Call them in `store.reading()`."""
