"""The SQL that sources and views ask for by name, one module for each."""
